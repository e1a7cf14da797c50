rule readme:
    """The README's findings and figure. Git tracks them, so they are outside the default study."""
    input:
        figure="<results>/figures/answer.png",
        tables=expand(
            "<results>/tables/{table}.csv",
            table=["claims", "answer", "headroom", "learning_curves"],
        ),
    output:
        "docs/headline.png",
    log:
        "<results>/logs/readme.log",
    localrule: True
    conda:
        "../workflow/envs/simgood.yaml"
    threads: 1
    resources:
        mem_mb=600,
        runtime=5,
    shell:
        '"$SIMGOOD_PYTHON" tools/readme.py {input.figure:q} {output:q} {input.tables:q} 2> {log:q}'
