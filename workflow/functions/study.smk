# The inputs, params and resources of the study's rules.

from simgood.pipeline.plan import MEASUREMENTS, TRIALS, module_of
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


def experiment_module(wildcards):
    return module_of(wildcards.experiment)


def dataset_code(wildcards):
    source = plan.problems[wildcards.problem].source
    return code_hash("dataset", SOURCES[source.key], user_codes=source.user_codes)


def matrix_code(wildcards):
    return code_hash("matrix", user_codes=similarity_entry(wildcards).user_codes)


def table_code(wildcards):
    return code_hash("table", f"simgood.studies.{experiment_module(wildcards)}")


def figure_code(wildcards):
    return code_hash("figure", f"simgood.reporting.figures.{experiment_module(wildcards)}")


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
