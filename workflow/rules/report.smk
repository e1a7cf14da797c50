rule latex:
    """The headline tables, for a paper."""
    input:
        expand("<results>/tables/{table}.csv", table=jobs.headlines),
    output:
        expand("<results>/tables/{table}.tex", table=jobs.headlines),
    log:
        "<results>/logs/latex.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.memory(copies=0),
        runtime=jobs.minutes(per_million=0),
    params:
        job=jobs.fixed("latex"),
    shell:
        STAGE


rule figure:
    """The figure of one experiment, drawn from its table alone."""
    input:
        rules.table.output.table,
    output:
        png=report(
            "<results>/figures/{experiment}.png",
            caption="../report/figure.rst",
            category="Figures",
            labels={"figure": "{experiment}"},
        ),
        others=expand("<results>/figures/{{experiment}}.{type}", type=jobs.other_formats),
    log:
        "<results>/logs/figures/{experiment}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.memory(copies=0),
        runtime=jobs.minutes(per_million=0),
    params:
        job=jobs.figure,
    shell:
        STAGE


rule page:
    """One offline page that tells the findings."""
    input:
        rules.claims.output.claims,
        rules.claims.output.evidence,
        rules.claims.input,
        expand(rules.figure.output.png, experiment=jobs.figures),
    output:
        "<results>/report.html",
    log:
        "<results>/logs/page.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.memory(copies=0),
        runtime=jobs.minutes(per_million=0),
    params:
        job=jobs.fixed("page", width=jobs.config["figures"]["width"]),
    shell:
        STAGE


rule provenance:
    """The resolved config, checksums of the data, and the versions of the code and its packages."""
    input:
        jobs.inputs,
    output:
        "<results>/provenance.json",
    log:
        "<results>/logs/provenance.log",
    priority: 1
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.memory(copies=0),
        runtime=jobs.minutes(per_million=0),
    params:
        job=jobs.provenance,
    shell:
        STAGE


rule gate:
    """Fails if a claim does, or if a stored file is damaged. It runs last, because Snakemake stops at a failure."""
    input:
        rules.claims.output.claims,
        rules.claims.output.evidence,
        rules.page.output,
        rules.latex.output,
        rules.provenance.output,
        expand(rules.figure.output, experiment=jobs.figures),
        jobs.checksums,
    output:
        "<results>/verified.txt",
    log:
        "<results>/logs/gate.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=jobs.memory(copies=0),
        runtime=jobs.minutes(per_million=0),
    params:
        job=jobs.gate(CHECKSUMS),
    shell:
        STAGE
