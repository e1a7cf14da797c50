rule measurements:
    """Every value and bound, recomputed from the stored matrix, duals and weights."""
    input:
        jobs.stages("datasets", "matrices", "duals", "proof_weights", "best_weights", "trials"),
    output:
        "<results>/measurements/{problem}/{similarity}.npz",
        checksums="<results>/checksums/measurements/{problem}/{similarity}.sha256",
    log:
        "<results>/logs/measurements/{problem}/{similarity}.log",
    group:
        jobs.group
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.memory(copies=5),
        runtime=jobs.minutes(per_million=0.1),
    params:
        job=jobs.measurements,
    shell:
        STAGE


rule collect:
    """The measurements of all problems, as tidy tables."""
    input:
        jobs.everything("measurements"),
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
        mem_mb=jobs.memory(copies=0),
        runtime=jobs.minutes(per_million=0),
    params:
        job=jobs.fixed("collect"),
    shell:
        STAGE


rule table:
    """The table of one experiment."""
    input:
        jobs.table_inputs,
    output:
        table="<results>/tables/{experiment}.csv",
        checksums="<results>/checksums/tables/{experiment}.sha256",
    log:
        "<results>/logs/tables/{experiment}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.memory(copies=0),
        runtime=jobs.minutes(per_million=0),
    params:
        job=jobs.table,
    shell:
        STAGE


rule claims:
    """A computed verdict on each claim. This rule succeeds even where a claim fails."""
    input:
        rules.collect.output.tables,
        expand(rules.table.output.table, experiment=jobs.experiments),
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
        mem_mb=jobs.memory(copies=0),
        runtime=jobs.minutes(per_million=0),
    params:
        job=jobs.fixed("claims"),
    shell:
        STAGE
