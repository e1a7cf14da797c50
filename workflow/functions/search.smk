# The inputs, params and resources of the conjectures' rules.

from simgood.pipeline.checksums import lacks_a_file


def conjecture_of(wildcards):
    return plan.search.conjectures[wildcards.conjecture]


def conjecture_entry(wildcards):
    return argument(plan.search.settings(wildcards.conjecture))


def conjecture_origin(wildcards):
    return plan.search.origins[wildcards.conjecture]


def conjecture_searches(wildcards):
    return plan.search.searches(wildcards.conjecture)


def conjecture_sources(wildcards):
    return users_sources(conjecture_of(wildcards).user_codes)


def conjecture_code(stage):
    return lambda w: code_hash(stage, user_codes=conjecture_of(w).user_codes)


def lacks_its_certificate(wildcards):
    return lacks_a_file(RESULTS / "checksums/verdicts" / f"{wildcards.conjecture}.sha256")


def search_minutes(wildcards, attempt):
    conjecture = conjecture_of(wildcards)
    return cost.search_minutes(len(conjecture.questions), conjecture.points, attempt)


def search_memory(wildcards, attempt):
    return cost.search_megabytes(attempt)
