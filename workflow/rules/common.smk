# The checked config, and the functions that the rules name.

import json
import os
import re
import sys
import time
from copy import deepcopy
from functools import cache
from pathlib import Path

from snakemake.exceptions import WorkflowError

from simgood.core.errors import InputError
from simgood.pipeline import resources as cost
from simgood.pipeline.checksums import check_intact, damaged, sha256_when_planned
from simgood.pipeline.config import resolve
from simgood.pipeline.config_file import plain_config, read_config
from simgood.pipeline.figure_style import style_checksum
from simgood.pipeline.fingerprints import fingerprint, users_sources
from simgood.pipeline.formats import check_results
from simgood.pipeline.plan import LEADERBOARD, MEAN_RANKS, Plan
from simgood.pipeline.software import software


def or_stop(function, *arguments):
    """Report a user's mistake as a message, with no traceback."""
    try:
        return function(*arguments)
    except InputError as error:
        raise WorkflowError(str(error)) from None


def one_of(names):
    """A wildcard's constraint. Snakemake takes an empty one to allow anything."""
    return "|".join(map(re.escape, names)) or "(?!)"


def in_results(name):
    """The path of one of the plan's files."""
    return RESULTS / name.removeprefix("<results>/")


def written_by_this_run(path):
    return path.exists() and path.stat().st_mtime > STARTED


overrides = deepcopy(config)  # so far, it has only what came from the command line


configfile: or_stop(plain_config, "config/config.yaml")


for path in config_files():
    or_stop(read_config, Path(path))  # Snakemake itself lets a repeated key pass
RESULTS = Path(results_folder())
or_stop(check_results, RESULTS / "provenance.json")
settings = or_stop(resolve, config, overrides)  # the config, checked and with its defaults
plan = or_stop(Plan, settings)

# `simgood.pipeline NAME` is simgood/pipeline/stages/NAME.py, run by Snakemake's own interpreter.
# That one's path stays out of the command, because a changed command would rerun everything.
os.environ.update(SIMGOOD_PYTHON=sys.executable)
ENVIRONMENT = "../envs/simgood.yaml"
EARLY = 1  # the priority of the stages that can run while the solvers are being compiled

CHECKSUMS = [in_results(name) for name in plan.checksums]
VERIFIED = RESULTS / "verified.txt"
STARTED = time.time()


resource_scopes:
    group_turn="local",


limit_resource("group_turn", 1)


wildcard_constraints:
    problem="[^/]+",
    similarity="[^/]+",
    experiment=one_of([*plan.experiments, *plan.search.figures, LEADERBOARD, MEAN_RANKS]),
    assessment="[^/]+",
    candidate="[^/]+",
    conjecture="[^/]+",
    batch=r"\d+",


def all_sources(wildcards):
    return plan.users_files


def if_solved(files):
    """A run of conjectures alone solves no problem, and judges no claim."""
    return files if plan.experiments else []


def as_inputs(users_files):
    """Snakemake takes <name> in an input for a variable. Such a file is followed by its checksum
    in the params, like every other, and need not be an input too."""
    return lambda w: [file for file in users_files(w) if not re.search("<.+>", file)]


# Params. Snakemake reruns a job when one changes, so each rule takes only those that it uses.


def argument(value):
    """A value for the command line: a mapping or a flag as JSON, and None as nothing."""
    if value is None:
        return []
    if isinstance(value, (dict, bool)):
        return json.dumps(value)
    return value


def constant(value):
    """As a function, so that Snakemake takes no braces in it for wildcards."""
    return lambda wildcards: argument(value)


def damaged_files(wildcards):
    """Damage that leaves a file's date alone must still give the run something to do."""
    return damaged(CHECKSUMS)


# Hashes of the code that a job runs, without its comments


def code_hash(stage, *modules, user_codes=()):
    entry = ("simgood.pipeline.runtime.job", f"simgood.pipeline.stages.{stage}")
    return fingerprint(*entry, *modules, user_codes=user_codes)


def turn_in_group(wildcards):
    """Each submission has one to give, so the members of a group run in turn, on one core."""
    on_a_cluster = submits_jobs() or is_submitted_job()
    return int(on_a_cluster)
