"""`simgood assess`: its arguments, and what it prints."""

import argparse
import shlex
from collections.abc import Sequence
from pathlib import Path

from simgood.assessment.folder import EVERY_FILE, check_folder, files_for
from simgood.assessment.options import Measuring
from simgood.cli.terminal import say, show
from simgood.core.errors import InputError
from simgood.core.progress import in_lines_when_piped
from simgood.readers.options import Reading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", nargs="+", type=Path, metavar="FILE", help="each is a candidate for the same rows")
    add("--out", required=True, type=Path, metavar="DIR", help="for the report, tables and model")
    add("--jobs", type=int, metavar="N", help="processes; by default one a core, up to 8")
    Reading.add_flags(parser)
    Measuring.add_flags(parser)
    parser.set_defaults(action=run)


def run(parsed: argparse.Namespace) -> None:
    reading, options, out = Reading.of_flags(parsed), Measuring.of_flags(parsed), parsed.out
    _check_inputs([*parsed.data, *reading.files()], out)
    check_folder(out, files_for(options))

    from simgood.assessment.assess import assess_with
    from simgood.assessment.report.tables import (
        baseline_table,
        leaders,
        ranking_table,
        search_table,
    )

    command = shlex.join(["simgood", *parsed.words])
    with in_lines_when_piped():
        result = assess_with(parsed.data, reading, options, parsed.jobs, command)
    result.save(out)

    say([*result.answer, "", "What was read:", *(f"- {line}" for line in result.understood)])
    show(ranking_table(firsts := leaders(result.summary)))
    if len(firsts) < len(result.summary):
        say([f"These are each input's best. summary.csv has all {len(result.summary)}.", ""])
    if "precision_at_1" in result.summary and len(result.summary) > 1:
        by_search = result.summary.sort_values("mean_average_precision", ascending=False)
        show(search_table(leaders(by_search)))
    if result.baselines is not None:
        show(baseline_table(result.baselines))
    _section("The evidence", result.verdict[len(result.answer) :])
    said = {*result.answer, *result.understood}
    _section("What else was decided", [note for note in result.notes if note not in said])
    if result.model and result.summary["beats_chance"].any():
        files = " ".join("FILE" for _ in result.model.inputs)
        command = f"simgood predict {shlex.quote(str(out))} {files} --out predictions.csv"
        inputs = " and of ".join(result.model.inputs)
        say([f"To use the winner on new rows of {inputs}: {command}"])
    print(f"The report is {out / 'report.html'}")


def _section(title: str, sentences: Sequence[str]) -> None:
    if sentences:
        say([f"{title}:", *(f"- {sentence}" for sentence in sentences), ""])


def _check_inputs(inputs: list[Path], out: Path) -> None:
    """Even one of simgood's own files must not be lost while it serves as an input."""
    written = {(out / name).resolve() for name in EVERY_FILE}
    for path in inputs:
        if path.resolve() in written:
            raise InputError(f"the input {path} would be overwritten; change --out")
