# Section 6: functions of a kernel, such as its distance, and the revised definition of the margin.


rule transformed:
    """For each transform f with a guarantee, the SVM duals of the kernel f(K), and its optimum."""
    input:
        dataset="<results>/datasets/{problem}.npz",
        matrix=matrix_file,
        duals=rules.svm_dual.output.duals,
        outdated=outdated("transformed"),
    output:
        transformed="<results>/transformed/{problem}/{similarity}.npz",
        checksums="<results>/checksums/transformed/{problem}/{similarity}.sha256",
    log:
        "<results>/logs/transformed/{problem}/{similarity}.log",
    group:
        group_if_small
    conda:
        ENVIRONMENT
    threads: cores
    resources:
        mem_mb=memory(copies=6),
        runtime=minutes(per_million=3),
        group_turn=turn_in_group,
    params:
        best_gamma=is_configured,
        tol=settings["tol"],
        solver=settings["solver"],
        code=code_hash("transformed"),
        recipe=recipe("transformed"),
    message:
        briefly("Solving the transforms of {wildcards.problem}, {wildcards.similarity}")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline transformed --threads {threads}'
        " --dataset {input.dataset:q} --matrix {input.matrix:q} --duals {input.duals:q}"
        " --best-gamma {params.best_gamma} --tol {params.tol} --solver {params.solver}"
        " --out {output.transformed:q} --checksums {output.checksums:q}"
        " --recipe {params.recipe:q} 2> {log:q}"


rule reasonable_weights:
    """The best margin of a kernel at each mass τ of reasonable points."""
    input:
        dataset="<results>/datasets/{problem}.npz",
        matrix=matrix_file,
        duals=rules.svm_dual.output.duals,
        outdated=outdated("reasonable_weights"),
    output:
        weights="<results>/reasonable_weights/{problem}/{similarity}.npz",
        checksums="<results>/checksums/reasonable_weights/{problem}/{similarity}.sha256",
    log:
        "<results>/logs/reasonable_weights/{problem}/{similarity}.log",
    group:
        group_if_small
    conda:
        ENVIRONMENT
    threads: cores
    resources:
        mem_mb=memory(copies=6),
        runtime=minutes(per_million=3),
        group_turn=turn_in_group,
    params:
        taus=of_problem("taus"),
        loss=of_problem("reasonable_loss"),
        tol=settings["tol"],
        solver=settings["solver"],
        code=code_hash("reasonable_weights"),
        recipe=recipe("reasonable_weights"),
    message:
        briefly("Solving for reasonable points of {wildcards.problem}, {wildcards.similarity}")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline reasonable_weights --threads {threads}'
        " --dataset {input.dataset:q} --matrix {input.matrix:q} --duals {input.duals:q}"
        " --taus {params.taus} --loss {params.loss} --tol {params.tol} --solver {params.solver}"
        " --out {output.weights:q} --checksums {output.checksums:q}"
        " --recipe {params.recipe:q} 2> {log:q}"
