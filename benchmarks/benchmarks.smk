# Targets outside the default study. docs/performance.md describes them.

EVERY_CORE = 1024  # Snakemake lowers it to the cores that it was given
BENCHMARK = {
    "sizes": [2000],
    "instances": [
        *("mixture-200", "digits-500", "moons-500"),
        *("digits-1797", "moons-1500", "separable-2000"),
    ],
    "data": "",
    "files": [],
    "works": [],
} | settings.get("benchmark", {})
OTHER_STUDY = BENCHMARK.pop("study", None)  # a config to time in place of the usual one


rule benchmark:
    """simgood against its peers. It takes every core, so that nothing runs beside it."""
    output:
        "<results>/benchmarks/speed.csv",
        "<results>/benchmarks/speed.png",
    log:
        "<results>/logs/benchmark.log",
    localrule: True
    conda:
        "../workflow/envs/simgood.yaml"
    threads: EVERY_CORE
    resources:
        mem_mb=8000,
        runtime=120,
    params:
        **BENCHMARK,
    shell:
        '"$SIMGOOD_PYTHON" -m benchmarks.speed {output:q} --sizes {params.sizes}'
        " --instances {params.instances:q} --data {params.data:q} --files {params.files:q}"
        " --works {params.works:q} 2>&1 | tee {log:q}"


rule assess_time:
    """`assess` against a nested search, and the time and memory of its command."""
    output:
        "<results>/benchmarks/assess_time.csv",
    log:
        "<results>/logs/assess_time.log",
    localrule: True
    conda:
        "../workflow/envs/simgood.yaml"
    threads: EVERY_CORE
    resources:
        mem_mb=5000,
        runtime=60,
    shell:
        '"$SIMGOOD_PYTHON" -m benchmarks.assess_time {output:q} 2>&1 | tee {log:q}'


rule baselines:
    """The landmark learner against SVMs and nearest neighbours, on public data."""
    output:
        "<results>/benchmarks/baselines.csv",
    log:
        "<results>/logs/baselines.log",
    localrule: True
    conda:
        "../workflow/envs/simgood.yaml"
    threads: EVERY_CORE
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        data=Path(BENCHMARK["data"]),
    shell:
        '"$SIMGOOD_PYTHON" -m benchmarks.baselines {params.data:q} {output:q} 2>&1 | tee {log:q}'


rule models:
    """The saved model against scikit-learn's tuned learners, on public data."""
    output:
        "<results>/benchmarks/models.csv",
    log:
        "<results>/logs/models.log",
    localrule: True
    conda:
        "../workflow/envs/simgood.yaml"
    threads: EVERY_CORE
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        data=Path(BENCHMARK["data"]),
    shell:
        '"$SIMGOOD_PYTHON" -m benchmarks.models {params.data:q} {output:q} --jobs {threads}'
        " 2>&1 | tee {log:q}"


rule decisions:
    """Power, false alarms and coverage of `simgood assess`, on simulated data."""
    output:
        "<results>/benchmarks/decisions.csv",
    log:
        "<results>/logs/decisions.log",
    localrule: True
    conda:
        "../workflow/envs/simgood.yaml"
    threads: EVERY_CORE
    resources:
        mem_mb=2000,
        runtime=180,
    shell:
        '"$SIMGOOD_PYTHON" -m benchmarks.decisions {output:q} --jobs {threads} 2>&1 | tee {log:q}'


rule shuffles:
    """False alarms of `simgood assess`, on sonar with its labels shuffled."""
    output:
        "<results>/benchmarks/shuffles.csv",
    log:
        "<results>/logs/shuffles.log",
    localrule: True
    conda:
        "../workflow/envs/simgood.yaml"
    threads: EVERY_CORE
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        data=Path(BENCHMARK["data"], "sonar.csv"),
    shell:
        '"$SIMGOOD_PYTHON" -m benchmarks.shuffles {params.data:q} {output:q} 2>&1 | tee {log:q}'


rule large_study:
    """The cost of the large study, from a real run of one replicate of each problem."""
    input:
        config=OTHER_STUDY or "config/large.yaml",
    output:
        "<results>/benchmarks/large_study.csv",
    log:
        "<results>/logs/large_study.log",
    localrule: True
    conda:
        "../workflow/envs/simgood.yaml"
    threads: EVERY_CORE
    resources:
        mem_mb=20000,
        runtime=240,
    shell:
        '"$SIMGOOD_PYTHON" -m benchmarks.large_study {input.config:q} {output:q}'
        " --cores {threads} 2>&1 | tee {log:q}"


rule study_time:
    """The time of the default study, run from nothing in a folder of its own."""
    input:
        config=OTHER_STUDY or "config/config.yaml",
    output:
        "<results>/benchmarks/study_time.csv",
    log:
        "<results>/logs/study_time.log",
    localrule: True
    conda:
        "../workflow/envs/simgood.yaml"
    threads: EVERY_CORE
    resources:
        mem_mb=4000,
        runtime=15,
    shell:
        '"$SIMGOOD_PYTHON" -m benchmarks.study_time {input.config:q} {output:q}'
        " --cores {threads} 2>&1 | tee {log:q}"
