# What a run prints, and its start and end.

import textwrap

from simgood.pipeline.runtime.server import start_server


def briefly(message):
    """One line in place of the job's files and resources, unless the user wants the detail.

    `quiet: rules` would be shorter still, but it hides the jobs that fail as well.
    """
    if shows_reasons():
        return None
    return message


def stop_if_damaged():
    """Before any job, so that nothing is computed from a damaged file."""
    try:
        or_stop(check_intact, CHECKSUMS)
    except WorkflowError:
        VERIFIED.unlink(missing_ok=True)
        raise


def print_leftovers():
    """Tables and figures that an earlier config made, and this one does not. Nothing is deleted."""
    ours = {in_results(name) for name in plan.published}
    ours |= {RESULTS / f"certificates/{name}.json" for name in plan.search.conjectures}
    folders = ("tables", "figures", "certificates")
    present = {file for folder in folders for file in RESULTS.glob(f"{folder}/[!.]*")}
    names = sorted(file.name for file in present - ours)
    if names:
        listed = textwrap.shorten(", ".join(names), 500, placeholder=" and more")
        logger.warning(
            f"\nSome tables or figures in {RESULTS} are left from an earlier config, and are not "
            f"results of this one: {listed}. provenance.json lists the current files."
        )


def print_summary():
    """The verdicts and the report's path, if this run went that far."""
    if written_by_this_run(VERIFIED):
        summary = VERIFIED.read_text("utf-8")
        logger.info(f"\n{summary}")
    for name in plan.assessments:
        page = RESULTS / "assessments" / name / "report.html"
        if page.exists():
            logger.info(f"Report on {name}: {page}")
        warnings = RESULTS / "warnings" / f"{name}.txt"
        if written_by_this_run(warnings) and warnings.stat().st_size:
            logger.warning(warnings.read_text("utf-8").strip())
    if written_by_this_run(RESULTS / "leaderboard.txt"):
        answer = (RESULTS / "leaderboard.txt").read_text("utf-8")
        logger.info(f"\n{answer}The leaderboard is {RESULTS / 'leaderboard.html'}")


def print_mistakes():
    """What the failed jobs said of the user's input, repeated where it is easy to find."""
    mistakes = []
    for log in sorted(RESULTS.glob("logs/**/*.log")):
        if written_by_this_run(log):
            mistakes += re.findall(r"(?ms)^simgood: .*", log.read_text("utf-8", "replace"))
    for mistake in list(dict.fromkeys(mistakes))[:3]:
        logger.error(f"\n{mistake}")
