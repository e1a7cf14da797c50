"""The one loop that tunes, fits and scores. Whatever it chooses, it chooses on training rows."""

from dataclasses import dataclass

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.types import Indices, Matrix, Vector
from simgood.learning.candidate import Block, Candidate
from simgood.learning.folds import Fold, Split
from simgood.learning.intervals import mistakes
from simgood.learning.learners import Learner, Task
from simgood.learning.model import Model, ReferenceMap

CLASSES = np.array([-1, 1])
CHANCE = (0.5, 1.0)  # the error and the hinge loss of a score of 0


@dataclass(frozen=True, eq=False)
class Tuning:
    """One setting, with the best value of the learner's parameter for it."""

    setting: int
    similarities: ReferenceMap
    block: Block
    grid: Vector
    place: int
    error_and_loss: tuple[float, float]  # on the inner folds

    @property
    def parameter(self) -> float:
        return float(self.grid[self.place])


@dataclass(frozen=True, eq=False)
class Evaluation:
    """If a class had no reference among the training rows, nothing was tuned or fitted."""

    margins: Vector  # of the held-out rows, in units of the margin that was sought
    error: float  # balanced: the mean of the two classes' errors
    tuning: Tuning | None = None
    model: Model | None = None

    @property
    def mistakes(self) -> Vector:
        return mistakes(self.margins)


def evaluate(
    sample: Distribution, candidate: Candidate, learner: Learner, fold: Fold
) -> Evaluation:
    """Choose a setting and a parameter on the inner folds, fit, and score the held-out rows.

    Hinge loss compares different similarities poorly, so error chooses among the settings.
    """
    if not _has_both_classes(fold.references, sample):
        return Evaluation(np.zeros(len(fold.test)), error=CHANCE[0])
    places = range(len(candidate.settings))
    tunings = (_tune(sample, candidate, place, learner, fold) for place in places)
    best = min(tunings, key=lambda tuning: tuning.error_and_loss)

    task = Task.of(best.block, sample, fold.train)
    rule = learner.fit(task, learner.needed_for(best.grid, best.place))[-1]
    scores = rule(best.block.part(fold.test, fold.references))
    margins = sample.y[fold.test] * scores / rule.margin
    error = float(mistakes(margins) @ _balanced(sample, fold.test))
    return Evaluation(margins, error, best, Model(best.similarities, rule, CLASSES))


def held_out_margins(
    sample: Distribution, block: Block, learner: Learner, split: Split, grid: Vector
) -> tuple[Matrix, Vector]:
    """For each value of the grid, the held-out rows' margins, and the margin that was sought."""
    train, test = split
    references = np.intersect1d(block.references, train)
    if not _has_both_classes(references, sample):
        return np.zeros((len(grid), len(test))), np.ones(len(grid))
    rules, S = learner.fit(Task.of(block, sample, train), grid), block.part(test, references)
    margins = sample.y[test] * np.array([rule(S) for rule in rules])
    return margins, np.array([rule.margin for rule in rules])


def _tune(
    sample: Distribution, candidate: Candidate, setting: int, learner: Learner, fold: Fold
) -> Tuning:
    similarities, block = candidate.settings[setting].fit(fold.train, fold.rows, fold.references)
    grid = learner.grid(block)
    if not fold.inner:  # with nothing to go by, take a value from the cautious end
        return Tuning(setting, similarities, block, grid, len(grid) // 3, CHANCE)

    found = [held_out_margins(sample, block, learner, split, grid) for split in fold.inner]
    relative = np.hstack([margins / sought[:, None] for margins, sought in found])
    masses = _balanced(sample, np.concatenate([test for _, test in fold.inner]))
    errors = np.round(mistakes(relative) @ masses, 9)
    losses = np.round(np.maximum(1 - relative, 0) @ masses, 9)
    place = learner.choose(grid, errors, losses)
    return Tuning(setting, similarities, block, grid, place, (errors[place], losses[place]))


def _has_both_classes(rows: Indices, sample: Distribution) -> bool:
    return len(np.unique(sample.y[rows])) == 2


def _balanced(sample: Distribution, rows: Indices) -> Vector:
    return sample.subset(rows, positive_mass=0.5).p
