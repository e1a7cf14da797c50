# The checked config, and the functions that the rules name.

import json
import os
import re
import sys
import textwrap
import time
from functools import cache
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.settings.enums import Quietness

from simgood.assessment.folder import TABLES as ASSESSMENT_TABLES
from simgood.core.errors import InputError
from simgood.datasets.catalogue import SOURCES
from simgood.pipeline import resources as cost
from simgood.pipeline.checksums import check_intact, damaged, sha256_when_planned
from simgood.pipeline.config import resolve
from simgood.pipeline.config_file import plain_config, read_config
from simgood.pipeline.figure_style import style_checksum
from simgood.pipeline.fingerprints import fingerprint, users_sources
from simgood.pipeline.formats import check_results
from simgood.pipeline.plan import LEADERBOARD, MEASUREMENTS, TRIALS, Plan, module_of
from simgood.pipeline.server import start_server
from simgood.pipeline.software import software


def or_stop(function, *arguments):
    """Report a user's mistake as a message, with no traceback."""
    try:
        return function(*arguments)
    except InputError as error:
        raise WorkflowError(str(error)) from None


def one_of(names):
    """A wildcard's constraint."""
    return "|".join(map(re.escape, names))


configfile: or_stop(plain_config, "config/config.yaml")


for path in workflow.configfiles:
    or_stop(read_config, Path(path))  # Snakemake itself lets a repeated key pass
RESULTS = Path(workflow.pathvars.apply("<results>"))
or_stop(check_results, RESULTS / "provenance.json")
overrides = workflow.config_settings.overwrite_config
settings = or_stop(resolve, config, overrides)  # the config, checked and with its defaults
plan = or_stop(Plan, settings)

# `simgood.pipeline NAME` is simgood/pipeline/stages/NAME.py, run by Snakemake's own interpreter.
# That one's path stays out of the command, because a changed command would rerun everything.
os.environ.update(SIMGOOD_PYTHON=sys.executable)
ENVIRONMENT = "../envs/simgood.yaml"
EARLY = 1  # the priority of the stages that can run while the solvers are being compiled

CHECKSUMS = [workflow.pathvars.apply(path) for path in plan.checksums]
VERIFIED = RESULTS / "verified.txt"
STARTED = time.time()


resource_scopes:
    group_turn="local",


workflow.register_resource("group_turn", 1)  # a profile's limit would not reach the nodes


wildcard_constraints:
    problem="[^/]+",
    similarity="[^/]+",
    experiment=one_of([*plan.experiments, LEADERBOARD]),
    assessment="[^/]+",
    candidate="[^/]+",


# The user's files that a job reads


def data_files(wildcards):
    return plan.problems[wildcards.problem].files


def dataset_sources(wildcards):
    return data_files(wildcards) + users_sources(plan.problems[wildcards.problem].source.user_codes)


def matrix_sources(wildcards):
    return users_sources(similarity_entry(wildcards).user_codes)


def candidate_sources(wildcards):
    return candidate_files(wildcards) + users_sources(candidate_of(wildcards).user_codes)


def assessment_sources(wildcards):
    return assessment_files(wildcards) + users_sources(assessment_of(wildcards).user_codes)


def all_sources(wildcards):
    return plan.users_files


# Inputs


def as_inputs(users_files):
    """Snakemake takes <name> in an input for a variable. Such a file is followed by its checksum
    in the params, like every other, and need not be an input too."""
    return lambda w: [file for file in users_files(w) if not re.search("<.+>", file)]


def stage_file(stage):
    """The file of that stage for the job's problem and similarity, if it has that stage."""
    return lambda w: plan.stored(plan.problems[w.problem], w.similarity, (stage,))


matrix_file = stage_file("matrices")  # in matrices/, or if it is large, in big_matrices/


def experiment_files(wildcards):
    return plan.read_by(wildcards.experiment)


# Params. Snakemake reruns a job when one changes, so each rule takes only those that it uses.


def argument(value):
    """A value for the command line: a mapping or a flag as JSON, and None as nothing."""
    if value is None:
        return []
    return json.dumps(value) if isinstance(value, (dict, bool)) else value


def constant(value):
    """As a function, so that Snakemake takes no braces in it for wildcards."""
    return lambda wildcards: argument(value)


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


def damaged_files(wildcards):
    """Damage that leaves a file's date alone must still give the run something to do."""
    return damaged(CHECKSUMS)


# Hashes of the code that a job runs, without its comments


def code_hash(stage, *modules, user_codes=()):
    entry = ("simgood.pipeline.job", f"simgood.pipeline.stages.{stage}")
    return fingerprint(*entry, *modules, user_codes=user_codes)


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


def turn_in_group(wildcards):
    """Each submission has one to give, so the members of a group run in turn, on one core."""
    on_a_cluster = workflow.remote_exec or not workflow.local_exec  # on its node, or submitting
    return 1 if on_a_cluster else 0


# Assessments


def assessment_of(wildcards):
    return plan.assessments[wildcards.assessment]


def assessment_files(wildcards):
    return assessment_of(wildcards).files


def assessment_candidates(wildcards):
    return assessment_of(wildcards).stored


def assessment_checksums(wildcards):
    return list(assessment_of(wildcards).checksums.values())


def about_assessment(wildcards):
    each = assessment_of(wildcards)
    names = [job.name for job in each.jobs.values()]
    return argument({"options": each.options, "command": each.command, "names": names})


def assessment_memory(wildcards, attempt):
    jobs = assessment_of(wildcards).jobs.values()
    entries = sum({job.input: job.entries for job in jobs if job.input}.values())
    return cost.candidate_megabytes(entries // 2, attempt)


def candidate_of(wildcards):
    return assessment_of(wildcards).jobs[wildcards.candidate]


def candidate_files(wildcards):
    return candidate_of(wildcards).files


def candidate_input(wildcards):
    return candidate_of(wildcards).input


def candidate_options(wildcards):
    return json.dumps(candidate_of(wildcards).options)


def candidate_checksums(wildcards):
    return [assessment_of(wildcards).checksums[file] for file in candidate_files(wildcards)]


def candidate_code(wildcards):
    return code_hash("candidate", user_codes=candidate_of(wildcards).user_codes)


def candidate_memory(wildcards, attempt):
    return cost.candidate_megabytes(candidate_of(wildcards).entries, attempt)


def candidate_minutes(wildcards, attempt):
    job = candidate_of(wildcards)
    return cost.candidate_minutes(job.entries, job.programs, attempt)


# What a run prints, and its start and end


def briefly(message):
    """One line in place of the job's files and resources, unless the user wants the detail.

    `quiet: rules` would be shorter still, but it hides the jobs that fail as well.
    """
    output = workflow.output_settings
    if output.dryrun or Quietness.REASON not in (output.quiet or ()):
        return None
    return message


def stop_if_damaged():
    """Before any job, so that nothing is computed from a damaged file."""
    try:
        or_stop(check_intact, CHECKSUMS)
    except WorkflowError:
        VERIFIED.unlink(missing_ok=True)
        raise


def lift_rate_limit():
    """Snakemake's default of 100 jobs a second is never reached here. But for each finished job,
    it wakes the scheduler once more every second, which adds a tenth to the study's time."""
    limit = workflow.scheduling_settings.max_jobs_per_timespan
    if limit and limit.max_jobs / limit.timespan >= 100:
        workflow.scheduler.job_rate_limiter = None


def print_leftovers():
    """Tables and figures that an earlier config made, and this one does not. Nothing is deleted."""
    ours = {Path(workflow.pathvars.apply(file)) for file in plan.published}
    present = {*RESULTS.glob("tables/[!.]*"), *RESULTS.glob("figures/[!.]*")}
    names = sorted(file.name for file in present - ours)
    if names:
        listed = textwrap.shorten(", ".join(names), 500, placeholder=" and more")
        logger.warning(
            f"\nSome tables or figures in {RESULTS} are left from an earlier config, and are not "
            f"results of this one: {listed}. provenance.json lists the current files."
        )


def print_summary():
    """The verdicts and the report's path, if this run went that far."""
    if VERIFIED.exists() and VERIFIED.stat().st_mtime > STARTED:
        summary = VERIFIED.read_text("utf-8")
        logger.info(f"\n{summary}")
    for name in plan.assessments:
        page = RESULTS / "assessments" / name / "report.html"
        if page.exists():
            logger.info(f"Report on {name}: {page}")


def print_mistakes():
    """What the failed jobs said of the user's input, repeated where it is easy to find."""
    logs = [log for log in RESULTS.glob("logs/**/*.log") if log.stat().st_mtime > STARTED]
    texts = (log.read_text("utf-8", "replace") for log in sorted(logs))
    mistakes = [found[0] for text in texts if (found := re.search(r"(?ms)^simgood: .*", text))]
    for mistake in list(dict.fromkeys(mistakes))[:3]:
        logger.error(f"\n{mistake}")
