# What a run prints, and its start and end.

import textwrap

from snakemake.settings.enums import Quietness

from simgood.pipeline.runtime.server import start_server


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
