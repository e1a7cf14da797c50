# Tables: every number recomputed from the stored witnesses, and the verdicts on the claims.


rule measurements:
    """Every value and bound of one similarity, from its stored matrix, duals and weights."""
    input:
        dataset="<results>/datasets/{problem}.npz",
        matrix=matrix_file,
        duals=stage_file("duals"),
        proof_weights=stage_file("proof_weights"),
        best_weights=rules.best_weights.output.best_weights,
        transformed=stage_file("transformed"),
        reasonable_weights=stage_file("reasonable_weights"),
        trials=stage_file("trials"),
        outdated=outdated("measurements"),
    output:
        measurements="<results>/measurements/{problem}/{similarity}.npz",
        checksums="<results>/checksums/measurements/{problem}/{similarity}.sha256",
    log:
        "<results>/logs/measurements/{problem}/{similarity}.log",
    group:
        group_if_small
    conda:
        ENVIRONMENT
    threads: cores
    resources:
        mem_mb=memory(copies=5),
        runtime=minutes(per_million=0.1, in_group=1),
        group_turn=turn_in_group,
    params:
        tol=settings["tol"],
        code=code_hash("measurements"),
        recipe=recipe("measurements"),
    message:
        briefly("Measuring {wildcards.problem}, {wildcards.similarity}")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline measurements --threads {threads}'
        " --dataset {input.dataset:q} --matrix {input.matrix:q}"
        " --solutions {input.duals:q} {input.proof_weights:q} {input.best_weights:q}"
        " {input.transformed:q} {input.reasonable_weights:q} {input.trials:q} --tol {params.tol}"
        " --out {output.measurements:q} --checksums {output.checksums:q}"
        " --recipe {params.recipe:q} 2> {log:q}"


rule collect:
    """The measurements of all problems, as tidy tables."""
    input:
        measurements=plan.every("measurements"),
        outdated=outdated("collect"),
    output:
        tables=expand("<results>/tables/{table}.csv", table=MEASUREMENTS),
        checksums="<results>/checksums/collect.sha256",
    log:
        "<results>/logs/collect.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=cost.BASE_MEGABYTES,
        runtime=cost.BASE_MINUTES,
    params:
        code=code_hash("collect"),
        recipe=recipe("collect"),
    message:
        briefly("Collecting the measurements")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline collect'
        " --measurements {input.measurements:q}"
        " --out {output.tables:q} --checksums {output.checksums:q}"
        " --recipe {params.recipe:q} 2> {log:q}"


rule table:
    """The table of one experiment or sweep, from the stages that it reads."""
    input:
        stages=experiment_files,
        outdated=outdated("table"),
    output:
        table="<results>/tables/{experiment}.csv",
        checksums="<results>/checksums/tables/{experiment}.sha256",
    log:
        "<results>/logs/tables/{experiment}.log",
    wildcard_constraints:
        experiment=one_of(plan.experiments),  # the leaderboard has a rule of its own
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=cost.BASE_MEGABYTES,
        runtime=cost.BASE_MINUTES,
    params:
        module=table_module,
        seed=settings["seed"],
        code=table_code,
        recipe=recipe("table"),
    message:
        briefly("Making the table {wildcards.experiment}")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline table'
        " --stages {input.stages:q} --module {params.module} --seed {params.seed}"
        " --out {output.table:q} --checksums {output.checksums:q}"
        " --recipe {params.recipe:q} 2> {log:q}"


rule claims:
    """A computed verdict on each claim. This rule succeeds even where a claim fails."""
    input:
        measurements=rules.collect.output.tables,
        experiments=expand(rules.table.output.table, experiment=plan.experiments),
        conjectures=plan.search.table,
        outdated=outdated("claims"),
    output:
        claims=report(
            "<results>/tables/claims.csv", caption="../report/claims.rst", category="Claims"
        ),
        evidence="<results>/tables/evidence.csv",
        checksums="<results>/checksums/claims.sha256",
    log:
        "<results>/logs/claims.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=cost.BASE_MEGABYTES,
        runtime=cost.BASE_MINUTES,
    params:
        code=code_with_parts("claims", "claims"),
        recipe=recipe("claims"),
    message:
        briefly("Judging the claims")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline claims'
        " --tables {input.measurements:q} {input.experiments:q} {input.conjectures:q}"
        " --out {output.claims:q} {output.evidence:q} --checksums {output.checksums:q}"
        " --recipe {params.recipe:q} 2> {log:q}"
