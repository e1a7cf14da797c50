"""Measure one candidate of an assessment, or the combination of them all."""

from pathlib import Path

from simgood.assessment.assess import entrants_of
from simgood.assessment.combination import combined
from simgood.assessment.held_out import HeldOut
from simgood.assessment.lineup import lineup
from simgood.assessment.measure import Measured, measure
from simgood.assessment.protocol import plan
from simgood.assessment.workers import Workers
from simgood.core.archive import Format
from simgood.core.files import write_together
from simgood.core.options import Options
from simgood.pipeline.lineups import read
from simgood.prediction.model_file import CLASSES
from simgood.prediction.own_code import without_code

FORMAT = Format("simgood candidate", 1, (Measured, HeldOut, *CLASSES))


def run(input_name: str, options: Options, out: Path) -> None:
    """The combination is of no single input, and its `input_name` is empty."""
    (sample, method), alone = read(options), Workers(1)
    views = [view for view in sample.views if input_name in (view.name, "")]
    entrants = entrants_of(lineup(views, method).contenders, sample, method, alone)
    if not input_name:
        measured = combined(entrants, plan(sample, views, method), alone)
    else:
        (measured,) = measure(entrants, alone).values()
    write_together({out: FORMAT.dumps(measured, without_code)})
