"""Rank the measured candidates of one assessment, and write the folder that the command would."""

from pathlib import Path

from simgood.assessment.candidates import COMBINATION, candidates_of
from simgood.assessment.protocol import read
from simgood.assessment.result import gathered
from simgood.core.options import Options
from simgood.pipeline.assessment_entry import AssessmentEntry
from simgood.pipeline.result_file import load_result


def run(results: list[Path], options: Options, out: Path) -> None:
    """The `results` are in the order of the candidates, with any combination last."""
    entry, folder = AssessmentEntry.of(options), out.parent
    sample = read(entry.data, entry.reading, entry.options)
    candidates, notes = candidates_of(sample, sample.views, entry.options)
    names = list(candidates)
    if entry.options.combine:
        names.append(COMBINATION)
    by_name = dict(zip(names, map(load_result, results), strict=True))
    gathered(sample, by_name, notes, entry.options, entry.command(folder.name)).save(folder)
