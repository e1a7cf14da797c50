# Conjectures: seeded searches for a counter-example, their verdicts, and exact certificates.


rule search:
    """One batch of starts. It depends on its number and the seed, and on no other batch."""
    input:
        outdated=outdated("search"),
    output:
        search="<results>/searches/{conjecture}/{batch}.json",
        checksums="<results>/checksums/searches/{conjecture}/{batch}.sha256",
    log:
        "<results>/logs/searches/{conjecture}/{batch}.log",
    priority: EARLY
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=search_memory,
        runtime=search_minutes,
    params:
        conjecture=conjecture_entry,
        seed=settings["seed"],
        code=conjecture_code("search"),
        recipe=recipe("search", conjecture_sources),
    message:
        briefly("Searching against {wildcards.conjecture}, batch {wildcards.batch}")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline search'
        " --conjecture {params.conjecture:q} --batch {wildcards.batch} --seed {params.seed}"
        " --out {output.search:q} --checksums {output.checksums:q}"
        " --recipe {params.recipe:q} 2> {log:q}"


rule verdict:
    """The smallest counter-example. Only a refutation has a certificate, so that is no output."""
    input:
        searches=conjecture_searches,
        outdated=outdated("verdict", lacks_a_file=lacks_its_certificate),
    output:
        verdict="<results>/verdicts/{conjecture}.json",
        table="<results>/tables/conjecture_{conjecture}.csv",
        checksums="<results>/checksums/verdicts/{conjecture}.sha256",
    log:
        "<results>/logs/verdicts/{conjecture}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=cost.BASE_MEGABYTES,
        runtime=search_minutes,
    params:
        conjecture=conjecture_entry,
        origin=conjecture_origin,
        code=conjecture_code("verdict"),
        recipe=recipe("verdict", conjecture_sources),
    message:
        briefly("Judging the conjecture {wildcards.conjecture}")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline verdict'
        " --conjecture {params.conjecture:q} --origin {params.origin} --searches {input.searches:q}"
        " --out {output.verdict:q} {output.table:q} --checksums {output.checksums:q}"
        " --recipe {params.recipe:q} 2> {log:q}"


rule conjectures:
    """The table of all the verdicts."""
    input:
        verdicts=plan.search.verdicts,
        outdated=outdated("conjectures"),
    output:
        table="<results>/tables/conjectures.csv",
        checksums="<results>/checksums/conjectures.sha256",
    log:
        "<results>/logs/conjectures.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=cost.BASE_MEGABYTES,
        runtime=cost.BASE_MINUTES,
    params:
        code=code_hash("conjectures"),
        recipe=recipe("conjectures"),
    message:
        briefly("Collecting the verdicts on the conjectures")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline conjectures'
        " --verdicts {input.verdicts:q}"
        " --out {output.table:q} --checksums {output.checksums:q}"
        " --recipe {params.recipe:q} 2> {log:q}"


rule certificates:
    """The study's own finite examples, in fractions."""
    input:
        outdated=outdated("certificates"),
    output:
        certificates=plan.search.certificates,
        checksums="<results>/checksums/certificates.sha256",
    log:
        "<results>/logs/certificates.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=cost.BASE_MEGABYTES,
        runtime=cost.BASE_MINUTES,
    params:
        code=code_hash("certificates"),
        recipe=recipe("certificates"),
    message:
        briefly("Writing the certificates of the worked examples")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline certificates'
        " --out {output.certificates:q} --checksums {output.checksums:q}"
        " --recipe {params.recipe:q} 2> {log:q}"
