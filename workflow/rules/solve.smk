# The optima: the SVM dual, the weights that the proofs build from it, and the best weights.


rule svm_dual:
    """The kernel's own hinge curve, the SVM path (4), and the dual that each proof asks for."""
    input:
        dataset="<results>/datasets/{problem}.npz",
        matrix=matrix_file,
        outdated=outdated("svm_dual"),
    output:
        duals="<results>/duals/{problem}/{similarity}.npz",
        checksums="<results>/checksums/duals/{problem}/{similarity}.sha256",
    log:
        "<results>/logs/duals/{problem}/{similarity}.log",
    priority: EARLY
    group:
        group_if_small
    conda:
        ENVIRONMENT
    threads: cores
    resources:
        mem_mb=memory(copies=4),
        runtime=minutes(per_million=1),
        group_turn=turn_in_group,
    params:
        kernel_margins=of_problem("kernel_margins"),
        epsilon1=of_problem("epsilon1"),
        margins=of_problem("margins"),  # the path is solved at C = 1/margin
        tol=settings["tol"],
        solver=settings["solver"],
        code=code_hash("svm_dual"),
        recipe=recipe("svm_dual"),
    message:
        briefly("Solving the SVM duals of {wildcards.problem}, {wildcards.similarity}")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline svm_dual --threads {threads}'
        " --dataset {input.dataset:q} --matrix {input.matrix:q}"
        " --kernel-margins {params.kernel_margins} --epsilon1 {params.epsilon1}"
        " --margins {params.margins} --tol {params.tol} --solver {params.solver}"
        " --out {output.duals:q} --checksums {output.checksums:q}"
        " --recipe {params.recipe:q} 2> {log:q}"


rule proof_weights:
    """Weights from the duals by (8) and (29), and their margins."""
    input:
        dataset="<results>/datasets/{problem}.npz",
        matrix=matrix_file,
        duals=rules.svm_dual.output.duals,
        outdated=outdated("proof_weights"),
    output:
        proof_weights="<results>/proof_weights/{problem}/{similarity}.npz",
        checksums="<results>/checksums/proof_weights/{problem}/{similarity}.sha256",
    log:
        "<results>/logs/proof_weights/{problem}/{similarity}.log",
    group:
        group_if_small
    conda:
        ENVIRONMENT
    threads: cores
    resources:
        mem_mb=memory(copies=1.5),
        runtime=minutes(per_million=0.05),
        group_turn=turn_in_group,
    params:
        code=code_hash("proof_weights"),
        recipe=recipe("proof_weights"),
    message:
        briefly("Building the proofs' weights for {wildcards.problem}, {wildcards.similarity}")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline proof_weights --threads {threads}'
        " --dataset {input.dataset:q} --matrix {input.matrix:q}"
        " --duals {input.duals:q}"
        " --out {output.proof_weights:q} --checksums {output.checksums:q}"
        " --recipe {params.recipe:q} 2> {log:q}"


rule best_weights:
    """The weights of least hinge loss at each margin, and of widest margin at each target loss."""
    input:
        dataset="<results>/datasets/{problem}.npz",
        matrix=matrix_file,
        outdated=outdated("best_weights"),
    output:
        best_weights="<results>/best_weights/{problem}/{similarity}.npz",
        checksums="<results>/checksums/best_weights/{problem}/{similarity}.sha256",
    log:
        "<results>/logs/best_weights/{problem}/{similarity}.log",
    group:
        group_if_small
    conda:
        ENVIRONMENT
    threads: cores
    resources:
        mem_mb=memory(copies=4),
        runtime=minutes(per_million=1),
        group_turn=turn_in_group,
    params:
        definitions=of_problem("definitions"),
        tau=of_problem("tau"),
        margins=of_problem("margins"),
        targets=of_problem("targets"),
        tol=settings["tol"],
        solver=settings["solver"],
        code=code_hash("best_weights"),
        recipe=recipe("best_weights"),
    message:
        briefly("Solving for the best weights of {wildcards.problem}, {wildcards.similarity}")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline best_weights --threads {threads}'
        " --dataset {input.dataset:q} --matrix {input.matrix:q}"
        " --definitions {params.definitions} --tau {params.tau} --margins {params.margins}"
        " --targets {params.targets:q} --tol {params.tol} --solver {params.solver}"
        " --out {output.best_weights:q} --checksums {output.checksums:q}"
        " --recipe {params.recipe:q} 2> {log:q}"
