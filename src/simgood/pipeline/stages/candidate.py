"""Measure one candidate of an assessment, or the combination of them all."""

from pathlib import Path

from simgood.assessment.candidates import candidates_of
from simgood.assessment.combination import combined
from simgood.assessment.measure import measure
from simgood.assessment.protocol import plan, read
from simgood.assessment.settings import prepared
from simgood.assessment.workers import Workers
from simgood.core.options import Options
from simgood.pipeline.assessment_entry import AssessmentEntry
from simgood.pipeline.result_file import save_result


def run(input_name: str, options: Options, out: Path) -> None:
    """The combination is of no single input, and its `input_name` is empty."""
    entry, alone = AssessmentEntry.of(options), Workers(1)
    sample = read(entry.data, entry.reading, entry.options)
    views = [view for view in sample.views if input_name in (view.name, "")]
    candidates, _ = candidates_of(sample, views, entry.options)
    candidates = {name: prepared(each, alone) for name, each in candidates.items()}
    if input_name:
        (result,) = measure(candidates, alone).values()
    else:
        result = combined(candidates, plan(sample, views, entry.options), alone)
    save_result(out, result)
