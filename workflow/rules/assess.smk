# The config's assessments: what `simgood assess` does, as one job for each candidate.


rule candidate:
    """Held-out errors, certified curves and a model, none of which depends on other candidates."""
    input:
        files=as_inputs(candidate_files),
        outdated=outdated("candidate"),
    output:
        candidate="<results>/candidates/{assessment}/{candidate}.npz",
        checksums="<results>/checksums/candidates/{assessment}/{candidate}.sha256",
    log:
        "<results>/logs/candidates/{assessment}/{candidate}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=candidate_memory,
        runtime=candidate_minutes,
    params:
        input_name=candidate_input,
        options=candidate_options,
        file_contents=candidate_checksums,
        code=candidate_code,  # includes the user's similarity
        recipe=recipe("candidate", candidate_sources),
    message:
        briefly("Measuring {wildcards.assessment}, {wildcards.candidate}")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline candidate'
        " --input-name={params.input_name:q} --options {params.options:q}"
        " --out {output.candidate:q} --checksums {output.checksums:q}"
        " --recipe {params.recipe:q} 2> {log:q}"


rule assessment:
    """The ranking, the decision, the report and the winner's model."""
    input:
        files=as_inputs(assessment_files),
        candidates=assessment_candidates,
        outdated=outdated("assessment"),
    output:
        report="<results>/assessments/{assessment}/report.html",
        model="<results>/assessments/{assessment}/model.npz",
        tables=expand("<results>/assessments/{{assessment}}/{table}.csv", table=ASSESSMENT_TABLES),
        warnings="<results>/warnings/{assessment}.txt",
    log:
        "<results>/logs/assessments/{assessment}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=assessment_memory,
        runtime=assessment_minutes,
    params:
        options=assessment_options,
        file_contents=assessment_checksums,
        code=code_hash("assessment"),
        recipe=recipe("assessment", assessment_sources),
    message:
        briefly("Ranking the candidates of {wildcards.assessment}")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline assessment'
        " --results {input.candidates:q} --options {params.options:q}"
        " --out {output.report:q} {output.warnings:q}"
        " --recipe {params.recipe:q} 2> {log:q}"


rule leaderboard:
    """The rankings of all the assessments. The rule `figure` draws them."""
    input:
        summaries=expand("<results>/assessments/{name}/summary.csv", name=plan.assessments),
        outdated=outdated("leaderboard"),
    output:
        table="<results>/tables/leaderboard.csv",
    log:
        "<results>/logs/leaderboard.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=cost.BASE_MEGABYTES,
        runtime=cost.BASE_MINUTES,
    params:
        code=code_hash("leaderboard"),
        recipe=recipe("leaderboard"),
    message:
        briefly("Making the leaderboard")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline leaderboard'
        " --summaries {input.summaries:q} --out {output.table:q}"
        " --recipe {params.recipe:q} 2> {log:q}"


rule standings:
    """Which candidate is best across the assessments, and which differences are real."""
    input:
        table=rules.leaderboard.output.table,
        warnings=expand(rules.assessment.output.warnings, assessment=plan.assessments),
        pictures=expand("<results>/figures/{name}.png", name=[MEAN_RANKS, LEADERBOARD]),
        outdated=outdated("standings"),
    output:
        ranks="<results>/tables/mean_ranks.csv",
        pairs="<results>/tables/rank_comparisons.csv",
        answer="<results>/leaderboard.txt",
        page="<results>/leaderboard.html",
    log:
        "<results>/logs/standings.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=cost.BASE_MEGABYTES,
        runtime=cost.BASE_MINUTES,
    params:
        code=code_hash("standings"),
        recipe=recipe("standings"),
    message:
        briefly("Comparing the candidates across the data sets")
    shell:
        '"$SIMGOOD_PYTHON" -P -m simgood.pipeline standings'
        " --table {input.table:q} --warnings {input.warnings:q}"
        " --pictures {input.pictures:q} --out {output:q}"
        " --recipe {params.recipe:q} 2> {log:q}"
