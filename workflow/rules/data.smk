rule dataset:
    """Objects, labels and masses; a parameter sweep is one job."""
    input:
        jobs.files,
    output:
        "<results>/datasets/{problem}.npz",
        checksums="<results>/checksums/datasets/{problem}.sha256",
    log:
        "<results>/logs/datasets/{problem}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.memory(copies=0),
        runtime=jobs.minutes(per_million=0),
    params:
        job=jobs.dataset,
    shell:
        STAGE


rule matrix:
    """A kernel or another similarity, fitted on the data set."""
    input:
        jobs.stages("datasets"),
    output:
        "<results>/matrices/{problem}/{similarity}.npz",
        checksums="<results>/checksums/matrices/{problem}/{similarity}.sha256",
    log:
        "<results>/logs/matrices/{problem}/{similarity}.log",
    group:
        jobs.group
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.memory(copies=2.5),
        runtime=jobs.minutes(per_million=0.02),
    params:
        job=jobs.matrix,
    shell:
        STAGE


# A big matrix is removed once the last job that reads it is done.
use rule matrix as big_matrix with:
    output:
        temp("<results>/big_matrices/{problem}/{similarity}.npz"),
