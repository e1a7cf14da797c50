# The checked config, and what every rule shares.

import os
import sys
import time
from pathlib import Path

from snakemake.exceptions import WorkflowError

from simgood.core.errors import InputError
from simgood.pipeline.checksums import check_intact
from simgood.pipeline.config import resolve
from simgood.pipeline.config_file import plain_config, read_config
from simgood.pipeline.formats import check_results
from simgood.pipeline.jobs import Jobs
from simgood.pipeline.plan import MEASUREMENTS


def or_stop(function, argument):
    """Report a user's mistake as a message, with no traceback."""
    try:
        return function(argument)
    except InputError as error:
        raise WorkflowError(str(error)) from None


configfile: or_stop(plain_config, "config/config.yaml")


for path in workflow.configfiles:
    or_stop(read_config, Path(path))  # Snakemake itself lets a repeated key pass
or_stop(check_results, Path(workflow.pathvars.apply("<results>/provenance.json")))
jobs = or_stop(Jobs, or_stop(resolve, config))

# A job is one stage of the installed package, run by the interpreter that runs Snakemake. The
# path stays out of the command, because a changed command would rerun everything.
os.environ.update(SIMGOOD_PYTHON=sys.executable)
STAGE = (
    '"$SIMGOOD_PYTHON" -P -m simgood.pipeline {params.job:q}'
    " --input {input:q} --output {output:q} 2> {log:q}"
)
ENVIRONMENT = "../envs/simgood.yaml"

CHECKSUMS = [workflow.pathvars.apply(path) for path in jobs.checksums]
VERIFIED = Path(workflow.pathvars.apply("<results>/verified.txt"))
STARTED = time.time()


def stop_if_damaged():
    """Before any job, so that nothing is computed from a damaged file."""
    try:
        or_stop(check_intact, CHECKSUMS)
    except WorkflowError:
        VERIFIED.unlink(missing_ok=True)
        raise


def print_summary():
    """The verdicts and the report's path, if this run went that far."""
    if VERIFIED.exists() and VERIFIED.stat().st_mtime > STARTED:
        summary = VERIFIED.read_text("utf-8")
        logger.info(f"\n{summary}")


wildcard_constraints:
    problem="[^/]+",
    similarity="[^/]+",
    experiment="|".join(jobs.experiments),
