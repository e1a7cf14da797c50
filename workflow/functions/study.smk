# The inputs, params and resources of the study's rules.

from simgood.pipeline.plan import MEASUREMENTS
from simgood.study import catalogue
from simgood.study.datasets.catalogue import SOURCES


def data_files(wildcards):
    return plan.problems[wildcards.problem].files


def dataset_sources(wildcards):
    return data_files(wildcards) + users_sources(plan.problems[wildcards.problem].source.user_codes)


def matrix_sources(wildcards):
    return users_sources(similarity_entry(wildcards).user_codes)


def stage_file(stage):
    """The file of that stage for the job's problem and similarity, if it has that stage."""
    return lambda w: plan.stored(plan.problems[w.problem], w.similarity, (stage,))


matrix_file = stage_file("matrices")  # in matrices/, or if it is large, in big_matrices/


def experiment_files(wildcards):
    return plan.read_by(wildcards.experiment)


def of_problem(field):
    return lambda w: argument(getattr(plan.problems[w.problem], field))


def similarity_entry(wildcards):
    return plan.problems[wildcards.problem].by_label[wildcards.similarity]


def similarity_options(wildcards):
    return argument(similarity_entry(wildcards).in_full)


def is_kernel(wildcards):
    return argument(plan.problems[wildcards.problem].is_kernel(wildcards.similarity))


def is_configured(wildcards):
    return argument(wildcards.problem in plan.configured)


def data_checksums(wildcards):
    """A replaced file may have an old date, so it is known by its contents."""
    return [sha256_when_planned(file) for file in data_files(wildcards)]


# The parts of an experiment are found by name, so each rule's hash must be told of those it runs.


def table_module(wildcards):
    return catalogue.experiment_of(wildcards.experiment).module("table")


def figure_table(wildcards):
    name = LEADERBOARD if wildcards.experiment == MEAN_RANKS else wildcards.experiment
    return f"<results>/tables/{name}.csv"


def figure_module(wildcards):
    if wildcards.experiment == LEADERBOARD:
        return "simgood.assessment.leaderboard.errors_figure"
    if wildcards.experiment == MEAN_RANKS:
        return "simgood.assessment.leaderboard.ranks_figure"
    if wildcards.experiment in plan.search.figures:
        return "simgood.study.conjectures.figure"
    return catalogue.experiment_of(wildcards.experiment).module("figure")


def figure_caption(wildcards):
    if wildcards.experiment == LEADERBOARD:
        return "The candidates of each assessment, by their error on held-out rows."
    if wildcards.experiment == MEAN_RANKS:
        return "The candidates' mean ranks across the assessments, and which leads are real."
    if wildcards.experiment in plan.search.figures:
        return "The example that a search found against a claimed margin."
    return catalogue.experiment_of(wildcards.experiment).about


def headline_modules():
    modules = {"claims": "simgood.study.claims.headline"} | catalogue.modules("headline")
    return [modules[name] for name in plan.headlines]


def code_with_parts(stage, *parts, templates=()):
    """The hash of a stage that runs these parts of every experiment."""
    modules = [module for part in parts for module in catalogue.modules(part).values()]
    return code_hash(stage, *modules, *templates)


def page_code():
    sections = catalogue.sections().values()
    return code_with_parts("page", "__init__", "findings", "headline", templates=sections)


def dataset_code(wildcards):
    source = plan.problems[wildcards.problem].source
    return code_hash("dataset", SOURCES[source.key], user_codes=source.user_codes)


def matrix_code(wildcards):
    return code_hash("matrix", user_codes=similarity_entry(wildcards).user_codes)


def table_code(wildcards):
    return code_hash("table", table_module(wildcards))


def figure_code(wildcards):
    return code_hash("figure", figure_module(wildcards))


# Resources


def memory(copies):
    return lambda w, attempt: cost.megabytes(
        plan.problems[w.problem], w.similarity, copies, attempt
    )


def minutes(per_million, in_group=0):
    """A time limit that grows by so many minutes for each million entries of the matrix.

    A group's limit is the sum of its members'. So only a small similarity's first stage and its
    last ones have a fixed part, `in_group`, which covers the start-up of those between them too.
    """

    def limit(wildcards, attempt):
        problem, label = plan.problems[wildcards.problem], wildcards.similarity
        if cost.is_small(problem, label) and settings["solver"] == "auto":
            return cost.minutes_in_group(problem, label, per_million, in_group, attempt)
        return cost.minutes(problem, label, per_million, attempt)

    return limit


def cores(wildcards):
    return cost.cores(plan.problems[wildcards.problem])


def group_if_small(wildcards):
    """On a cluster, small problems share submissions, and a large one has one for each stage."""
    is_small = cost.is_small(plan.problems[wildcards.problem], wildcards.similarity)
    return "small" if is_small else None
