"""Rank the measured candidates of one assessment, and write the folder that the command would."""

from pathlib import Path

from simgood.assessment.conclusion import conclude
from simgood.assessment.lineup import lineup
from simgood.core.options import Options
from simgood.pipeline.lineups import read
from simgood.pipeline.stages.candidate import FORMAT


def run(candidates: list[Path], about: Options, out: Path) -> None:
    """`about` has the options, the equivalent command, and the name of each candidate."""
    sample, method = read(about["options"])
    files = zip(about["names"], candidates, strict=True)
    measured = {name: FORMAT.load(file, revive=lambda item: item) for name, file in files}
    notes = lineup(sample.views, method).notes
    conclude(sample, notes, measured, method, about["command"]).save(out.parent)
