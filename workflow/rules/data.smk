# Generation: the objects with their labels and masses, and each similarity's matrix on them.


rule dataset:
    """Draw, read or copy the data. All the points of a sweep are made in one job."""
    input:
        files=as_inputs(data_files),
        outdated=outdated("dataset"),
    output:
        dataset="<results>/datasets/{problem}.npz",
        checksums="<results>/checksums/datasets/{problem}.sha256",
    log:
        "<results>/logs/datasets/{problem}.log",
    priority: EARLY
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=cost.BASE_MEGABYTES,
        runtime=cost.BASE_MINUTES,
    params:
        data=of_problem("data"),
        seed=settings["seed"],
        file_contents=data_checksums,
        code=dataset_code,  # includes the user's generator
        recipe=recipe("dataset", dataset_sources),
    message:
        briefly("Making the data set {wildcards.problem}")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline dataset'
        " --problem {wildcards.problem:q} --data {params.data:q} --seed {params.seed}"
        " --out {output.dataset:q} --checksums {output.checksums:q}"
        " --recipe {params.recipe:q} 2> {log:q}"


rule matrix:
    """Fit a similarity on the data set. One that is said to be a kernel is checked."""
    input:
        dataset="<results>/datasets/{problem}.npz",
        outdated=outdated("matrix"),
    output:
        matrix="<results>/matrices/{problem}/{similarity}.npz",
        checksums="<results>/checksums/matrices/{problem}/{similarity}.sha256",
    log:
        "<results>/logs/matrices/{problem}/{similarity}.log",
    priority: EARLY
    group:
        group_if_small
    conda:
        ENVIRONMENT
    threads: cores
    resources:
        mem_mb=memory(copies=2.5),
        runtime=minutes(per_million=0.02, in_group=1),
        group_turn=turn_in_group,
    params:
        similarity=similarity_options,
        kernel=is_kernel,
        landmarks=of_problem("landmarks"),
        seed=settings["seed"],
        code=matrix_code,  # includes the user's similarity
        recipe=recipe("matrix", matrix_sources),
    message:
        briefly("Computing the matrix of {wildcards.problem}, {wildcards.similarity}")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline matrix --threads {threads}'
        " --dataset {input.dataset:q} --label {wildcards.similarity:q}"
        " --similarity {params.similarity:q} --kernel {params.kernel}"
        " --landmarks {params.landmarks} --seed {params.seed}"
        " --out {output.matrix:q} --checksums {output.checksums:q}"
        " --recipe {params.recipe:q} 2> {log:q}"


# A big matrix is removed once the last job that reads it is done.
use rule matrix as big_matrix with:
    output:
        matrix=temp("<results>/big_matrices/{problem}/{similarity}.npz"),
        checksums=temp("<results>/big_matrices/{problem}/{similarity}.sha256"),
    priority: 0  # or all of them would be on the disk at once
