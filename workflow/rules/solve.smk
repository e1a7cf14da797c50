rule svm_dual:
    """The kernel's own hinge curve, the SVM path, and the dual that each proof asks for."""
    input:
        jobs.stages("datasets", "matrices"),
    output:
        "<results>/duals/{problem}/{similarity}.npz",
        checksums="<results>/checksums/duals/{problem}/{similarity}.sha256",
    log:
        "<results>/logs/duals/{problem}/{similarity}.log",
    group:
        jobs.group
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.memory(copies=4),
        runtime=jobs.minutes(per_million=1),
    params:
        job=jobs.duals,
    shell:
        STAGE


rule proof_weights:
    """Weights from the duals by (8) and (29), and their margins."""
    input:
        jobs.stages("datasets", "matrices", "duals"),
    output:
        "<results>/proof_weights/{problem}/{similarity}.npz",
        checksums="<results>/checksums/proof_weights/{problem}/{similarity}.sha256",
    log:
        "<results>/logs/proof_weights/{problem}/{similarity}.log",
    group:
        jobs.group
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.memory(copies=1.5),
        runtime=jobs.minutes(per_million=0.05),
    params:
        job=jobs.fixed("proof_weights"),
    shell:
        STAGE


rule best_weights:
    """The weights that minimise the loss or maximise the margin, and their margins."""
    input:
        jobs.stages("datasets", "matrices"),
    output:
        "<results>/best_weights/{problem}/{similarity}.npz",
        checksums="<results>/checksums/best_weights/{problem}/{similarity}.sha256",
    log:
        "<results>/logs/best_weights/{problem}/{similarity}.log",
    group:
        jobs.group
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.memory(copies=4),
        runtime=jobs.minutes(per_million=1),
    params:
        job=jobs.best_weights,
    shell:
        STAGE


rule trials:
    """Learners, landmark draws and best margins, for the learning study."""
    input:
        jobs.stages("datasets", "matrices", "duals", "best_weights"),
    output:
        "<results>/trials/{problem}/{similarity}.npz",
        checksums="<results>/checksums/trials/{problem}/{similarity}.sha256",
    log:
        "<results>/logs/trials/{problem}/{similarity}.log",
    group:
        jobs.group
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.memory(copies=5),
        runtime=jobs.minutes(per_million=1),
    params:
        job=jobs.trials,
    shell:
        STAGE
