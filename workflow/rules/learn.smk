# Learning: errors on rows that the weights have not seen.


rule trials:
    """Learners, landmark draws and best margins, for the learning study."""
    input:
        dataset="<results>/datasets/{problem}.npz",
        matrix=matrix_file,
        duals=stage_file("duals"),  # only a kernel has them
        best_weights=rules.best_weights.output.best_weights,
        outdated=outdated("trials"),
    output:
        trials="<results>/trials/{problem}/{similarity}.npz",
        checksums="<results>/checksums/trials/{problem}/{similarity}.sha256",
    log:
        "<results>/logs/trials/{problem}/{similarity}.log",
    group:
        group_if_small
    conda:
        ENVIRONMENT
    threads: cores
    resources:
        mem_mb=memory(copies=5),
        runtime=minutes(per_million=1),
        group_turn=turn_in_group,
    params:
        modules=constant(catalogue.modules("trials")),
        seed=settings["seed"],
        tol=settings["tol"],
        solver=settings["solver"],
        code=code_with_parts("trials", "trials"),
        recipe=recipe("trials"),
    message:
        briefly("Learning from {wildcards.problem}, {wildcards.similarity}")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline trials --threads {threads}'
        " --dataset {input.dataset:q} --matrix {input.matrix:q}"
        " --duals {input.duals:q} --best-weights {input.best_weights:q}"
        " --modules {params.modules:q} --seed {params.seed}"
        " --tol {params.tol} --solver {params.solver}"
        " --out {output.trials:q} --checksums {output.checksums:q}"
        " --recipe {params.recipe:q} 2> {log:q}"


rule held_out:
    """The cross-validated error of the best weights, at each point of a sweep."""
    input:
        dataset="<results>/datasets/{problem}.npz",
        matrix=matrix_file,
        outdated=outdated("held_out"),
    output:
        held_out="<results>/held_out/{problem}/{similarity}.npz",
        checksums="<results>/checksums/held_out/{problem}/{similarity}.sha256",
    log:
        "<results>/logs/held_out/{problem}/{similarity}.log",
    group:
        group_if_small
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(copies=1),
        runtime=minutes(per_million=1, in_group=1),
        group_turn=turn_in_group,
    params:
        definitions=of_problem("definitions"),
        tau=of_problem("tau"),
        seed=settings["seed"],
        code=code_hash("held_out"),
        recipe=recipe("held_out"),
    message:
        briefly("Cross-validating {wildcards.problem}, {wildcards.similarity}")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline held_out'
        " --dataset {input.dataset:q} --matrix {input.matrix:q}"
        " --definitions {params.definitions} --tau {params.tau} --seed {params.seed}"
        " --out {output.held_out:q} --checksums {output.checksums:q}"
        " --recipe {params.recipe:q} 2> {log:q}"
