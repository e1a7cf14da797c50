"""Which intervals and tests suit a target."""

from simgood.core.target import NumberTarget, Target, with_classes
from simgood.core.types import Indices
from simgood.learning.class_intervals import ClassScoring
from simgood.learning.intervals import Scoring
from simgood.learning.number_intervals import NumberScoring


def scoring_of(target: Target, rows: Indices, groups: Indices, cross_validated: bool) -> Scoring:
    if isinstance(target, NumberTarget):
        return NumberScoring(target, rows, groups, cross_validated)
    return ClassScoring.of(with_classes(target), rows, groups, cross_validated)
