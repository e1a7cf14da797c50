"""Tuning, fitting and scoring one learner. Whatever it chooses, it chooses on training rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.target import ClassTarget, Target
from simgood.core.types import Indices, Matrix, Vector
from simgood.learning.folds import Fold, Split
from simgood.learning.learners import Learner
from simgood.learning.model import Model, Similarities, scores_of
from simgood.learning.settings import Block, Fittable
from simgood.learning.tasks import Training

SIGNS = np.array([-1, 1])
UNTUNED = (0.5, 1.0)  # the error and the hinge loss of a score of 0


@dataclass(frozen=True, eq=False)
class Tuning:
    """One setting, with the best value of the learner's parameter for it."""

    setting: int
    similarities: Similarities
    block: Block
    grid: Vector
    place: int
    error_and_loss: tuple[float, float]  # on the inner folds
    scores: Matrix  # of the rows that those held out, at that value

    @property
    def parameter(self) -> float:
        return float(self.grid[self.place])


@dataclass(frozen=True, eq=False)
class Evaluation:
    """If there was nothing to learn from the references, nothing was tuned or fitted."""

    target: ClassTarget
    rows: Indices  # that were held out
    scores: Matrix  # of those rows for each class, in units of the margin that was sought
    tuning: Tuning | None = None
    model: Model | None = None

    @property
    def margins(self) -> Vector:
        return self.target.margins(self.scores, self.rows)

    @property
    def mistakes(self) -> Vector:
        return self.target.losses(self.scores, self.rows)

    @property
    def error(self) -> float:
        return float(self.mistakes @ self.target.masses(self.rows))


def evaluate(
    target: ClassTarget | Distribution, settings: Sequence[Fittable], learner: Learner, fold: Fold
) -> Evaluation:
    """Choose a setting and a parameter on the inner folds, fit, and score the held-out rows."""
    if isinstance(target, Distribution):
        target = ClassTarget.of(target)
    if not target.varies_among(fold.references):
        return Evaluation(target, fold.test, target.no_scores(fold.test))
    best = tune(target, settings, learner, fold)
    needed = learner.needed_for(best.grid, best.place)
    model = _fitted(target, best.similarities, best.block, learner, needed, fold.train)
    scores = scores_of(model.rule, best.block.part(fold.test, fold.references))
    return Evaluation(target, fold.test, scores, best, model)


def tune(target: ClassTarget, settings: Sequence[Fittable], learner: Learner, fold: Fold) -> Tuning:
    """Hinge loss compares different similarities poorly, so error chooses among the settings."""
    tunings = (_tune(target, settings, number, learner, fold) for number in range(len(settings)))
    return min(tunings, key=lambda tuning: tuning.error_and_loss)


def refit(target: Target, setting: Fittable, learner: Learner, place: int, fold: Fold) -> Model:
    """On the fold's training rows, with choices that are made already."""
    similarities, block = setting.fit(fold.train, fold.train, fold.references)
    needed = learner.needed_for(learner.grid(block), place)
    return _fitted(target, similarities, block, learner, needed, fold.train)


def held_out_scores(
    target: ClassTarget, block: Block, learner: Learner, split: Split, grid: Vector
) -> list[tuple[Matrix, float]]:
    """For each value of the grid, the held-out rows' scores, and the margin that is their unit."""
    train, test = split
    references = np.intersect1d(block.references, train)
    if not target.varies_among(references):
        return [(target.no_scores(test), 1.0)] * len(grid)
    S = block.part(test, references)
    rules = learner.rules(Training(block, target, train), grid)
    return [(scores_of(rule, S), rule.margin) for rule in rules]


def _tune(
    target: ClassTarget, settings: Sequence[Fittable], setting: int, learner: Learner, fold: Fold
) -> Tuning:
    similarities, block = settings[setting].fit(fold.train, fold.rows, fold.references)
    grid = learner.grid(block)
    if not fold.inner:  # with nothing to go by, take a value from the cautious end
        nothing = target.no_scores(fold.tested_inside)
        return Tuning(setting, similarities, block, grid, len(grid) // 3, UNTUNED, nothing)

    found = [held_out_scores(target, block, learner, split, grid) for split in fold.inner]
    tested = fold.tested_inside
    masses = target.masses(tested)
    by_value = [np.vstack([own for own, _ in splits]) for splits in zip(*found, strict=True)]
    margins = [target.margins(scores, tested) for scores in by_value]
    errors = np.round([target.losses(scores, tested) @ masses for scores in by_value], 9)
    losses = np.round([np.maximum(1 - each, 0) @ masses for each in margins], 9)
    place = learner.choose(grid, errors, losses)
    merit = errors[place], losses[place]
    return Tuning(setting, similarities, block, grid, place, merit, by_value[place])


def _fitted(
    target: Target,
    similarities: Similarities,
    block: Block,
    learner: Learner,
    needed: Vector,
    train: Indices,
) -> Model:
    rule = learner.rules(Training(block, target, train), needed)[-1]
    return Model(similarities, rule, SIGNS if target.count == 2 else np.arange(target.count))
