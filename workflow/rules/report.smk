# Figures and the report, and last the gate that fails the run if a claim fails.


rule figure:
    """The figure of one experiment or sweep, drawn from its table alone."""
    input:
        table=figure_table,
        outdated=outdated("figure"),
    output:
        png=report(
            "<results>/figures/{experiment}.png",
            caption="../report/figure.rst",
            category="Figures",
            labels={"figure": "{experiment}"},
        ),
        others=expand("<results>/figures/{{experiment}}.{type}", type=plan.other_formats),
    log:
        "<results>/logs/figures/{experiment}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=cost.BASE_MEGABYTES,
        runtime=cost.BASE_MINUTES,
    params:
        module=figure_module,
        caption=figure_caption,  # for report/figure.rst
        width=settings["figures"]["width"],
        titles=constant(settings["figures"]["titles"]),
        style=constant(settings["figures"]["style"]),
        style_contents=style_checksum(settings["figures"]["style"]),
        code=figure_code,
        recipe=recipe("figure"),
    message:
        briefly("Drawing the figure {wildcards.experiment}")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline figure'
        " --table {input.table:q} --module {params.module} --width {params.width}"
        " --titles {params.titles} --style {params.style:q}"
        " --out {output.png:q} {output.others:q}"
        " --recipe {params.recipe:q} 2> {log:q}"


rule latex:
    """The headline tables, for a paper."""
    input:
        tables=expand("<results>/tables/{table}.csv", table=plan.headlines),
        outdated=outdated("latex"),
    output:
        tables=expand("<results>/tables/{table}.tex", table=plan.headlines),
    log:
        "<results>/logs/latex.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=cost.BASE_MEGABYTES,
        runtime=cost.BASE_MINUTES,
    params:
        modules=headline_modules(),
        code=code_hash("latex", *headline_modules()),
        recipe=recipe("latex"),
    message:
        briefly("Writing the LaTeX tables")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline latex'
        " --tables {input.tables:q} --modules {params.modules} --out {output.tables:q}"
        " --recipe {params.recipe:q} 2> {log:q}"


rule page:
    """One offline page that tells the findings."""
    input:
        claims=if_solved(rules.claims.output.claims),
        evidence=if_solved(rules.claims.output.evidence),
        measurements=if_solved(rules.claims.input.measurements),
        experiments=rules.claims.input.experiments,
        verdicts=plan.search.verdicts,
        certificates=plan.search.certificates,
        figures=expand(rules.figure.output.png, experiment=plan.figures),
        outdated=outdated("page"),
    output:
        page="<results>/report.html",
    log:
        "<results>/logs/page.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=cost.BASE_MEGABYTES,
        runtime=cost.BASE_MINUTES,
    params:
        width=settings["figures"]["width"],
        code=page_code(),
        recipe=recipe("page"),
    message:
        briefly("Writing the report")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline page'
        " --tables {input.claims:q} {input.evidence:q} {input.measurements:q}"
        " {input.experiments:q} --figures {input.figures:q} --width {params.width}"
        " --verdicts {input.verdicts:q} --certificates {input.certificates:q}"
        " --out {output.page:q}"
        " --recipe {params.recipe:q} 2> {log:q}"


rule provenance:
    """The resolved config, checksums of the data, and the versions of the code and its packages."""
    input:
        users_files=as_inputs(all_sources),
        datasets=plan.every("datasets"),
        outdated=outdated("provenance"),
    output:
        record="<results>/provenance.json",
    log:
        "<results>/logs/provenance.log",
    priority: 1
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=cost.BASE_MEGABYTES,
        runtime=cost.BASE_MINUTES,
    params:
        users_files=all_sources,
        covers=constant([file.removeprefix("<results>/") for file in plan.published]),
        config=constant(settings),
        software=constant(software()),
        code=code_hash("provenance"),
        recipe=recipe("provenance", all_sources),
    message:
        briefly("Recording the provenance")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline provenance'
        " --inputs {params.users_files:q} {input.datasets:q} --covers {params.covers:q}"
        " --config {params.config:q} --software {params.software:q}"
        " --out {output.record:q}"
        " --recipe {params.recipe:q} 2> {log:q}"


rule gate:
    """Fails if a claim does, or a stored file is damaged. Snakemake then stops, so it runs last."""
    input:
        claims=if_solved(rules.claims.output.claims),
        evidence=if_solved(rules.claims.output.evidence),
        verdicts=plan.search.verdicts,
        page=rules.page.output.page,
        latex=if_solved(rules.latex.output.tables),
        provenance=rules.provenance.output.record,
        figures=expand(rules.figure.output, experiment=plan.figures),
        checksums=plan.checksums,
        outdated=outdated("gate"),
    output:
        summary="<results>/verified.txt",
    log:
        "<results>/logs/gate.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=cost.BASE_MEGABYTES,
        runtime=cost.BASE_MINUTES,
    params:
        damaged=damaged_files,
        code=code_hash("gate"),
        recipe=recipe("gate"),
    message:
        briefly("Checking the verdicts and the stored files")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline gate'
        " --claims {input.claims:q} --evidence {input.evidence:q} --verdicts {input.verdicts:q}"
        " --report {input.page:q} --checksum-lists {input.checksums:q}"
        " --out {output.summary:q}"
        " --recipe {params.recipe:q} 2> {log:q}"
