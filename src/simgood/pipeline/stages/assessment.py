"""Rank the measured candidates of one assessment, and write the folder that the command would."""

from pathlib import Path

from simgood.assessment.candidates import COMBINATION, candidates_of
from simgood.assessment.protocol import read
from simgood.assessment.result import gathered
from simgood.core.errors import WARNING
from simgood.core.files import write_text
from simgood.core.options import Options
from simgood.pipeline.assessment_entry import AssessmentEntry
from simgood.pipeline.result_file import load_result


def run(results: list[Path], options: Options, out: list[Path]) -> None:
    """The `results` are in the order of the candidates, with any combination last."""
    report, warnings = out
    entry, folder = AssessmentEntry.of(options), report.parent
    sample = read(entry.data, entry.reading, entry.options)
    candidates, notes = candidates_of(sample, sample.views, entry.options)
    names = list(candidates)
    if entry.options.combine:
        names.append(COMBINATION)
    by_name = dict(zip(names, map(load_result, results), strict=True))
    result = gathered(sample, by_name, notes, entry.options, entry.command(folder.name))
    result.save(folder)
    write_text(warnings, "".join(f"{note}\n" for note in result.notes if note.startswith(WARNING)))
