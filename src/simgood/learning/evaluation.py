"""The one loop that tunes, fits and scores. Whatever it chooses, it chooses on training rows."""

from dataclasses import dataclass

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.types import Indices, Matrix, Vector
from simgood.learning.candidate import Block, Candidate, Fittable
from simgood.learning.folds import Fold, Split
from simgood.learning.labelled import Labelled, by_class, margins_for, mistakes_of
from simgood.learning.learners import Learner
from simgood.learning.model import Model, OneAgainstRest, Rule, Similarities
from simgood.learning.tasks import tasks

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

    @property
    def parameter(self) -> float:
        return float(self.grid[self.place])


@dataclass(frozen=True, eq=False)
class Evaluation:
    """If the references among the training rows were of one class, nothing was tuned or fitted."""

    scores: Matrix  # of the held-out rows for each class, in units of the margin that was sought
    codes: Indices
    masses: Vector  # equal between the classes
    tuning: Tuning | None = None
    model: Model | None = None

    @property
    def margins(self) -> Vector:
        return margins_for(self.scores, self.codes)

    @property
    def mistakes(self) -> Vector:
        return mistakes_of(self.scores, self.codes)

    @property
    def error(self) -> float:
        """Balanced: the mean of the classes' errors."""
        return float(self.mistakes @ self.masses)


def evaluate(
    sample: Labelled | Distribution, candidate: Candidate, learner: Learner, fold: Fold
) -> Evaluation:
    """Choose a setting and a parameter on the inner folds, fit, and score the held-out rows."""
    if isinstance(sample, Distribution):
        sample = Labelled.of(sample)
    codes, masses = sample.codes[fold.test], sample.balanced(fold.test)
    if sample.classes_among(fold.references) < 2:
        return Evaluation(np.zeros((len(codes), sample.count)), codes, masses)
    best = tune(sample, candidate, learner, fold)
    needed = learner.needed_for(best.grid, best.place)
    model = _fitted(sample, best.similarities, best.block, learner, needed, fold.train)
    scores = _scores(model.rule, best.block.part(fold.test, fold.references))
    return Evaluation(scores, codes, masses, best, model)


def tune(sample: Labelled, candidate: Candidate, learner: Learner, fold: Fold) -> Tuning:
    """Hinge loss compares different similarities poorly, so error chooses among the settings."""
    places = range(len(candidate.settings))
    tunings = (_tune(sample, candidate, place, learner, fold) for place in places)
    return min(tunings, key=lambda tuning: tuning.error_and_loss)


def refit(sample: Labelled, setting: Fittable, learner: Learner, place: int, fold: Fold) -> Model:
    """On the fold's training rows, with choices that are made already."""
    similarities, block = setting.fit(fold.train, fold.train, fold.references)
    needed = learner.needed_for(learner.grid(block), place)
    return _fitted(sample, similarities, block, learner, needed, fold.train)


def held_out_scores(
    sample: Labelled, block: Block, learner: Learner, split: Split, grid: Vector
) -> list[tuple[Matrix, float]]:
    """For each value of the grid, the held-out rows' scores, and the margin that is their unit."""
    train, test = split
    references = np.intersect1d(block.references, train)
    if sample.classes_among(references) < 2:
        return [(np.zeros((len(test), sample.count)), 1.0)] * len(grid)
    S = block.part(test, references)
    return [(_scores(rule, S), rule.margin) for rule in _rules(sample, block, learner, train, grid)]


def _tune(
    sample: Labelled, candidate: Candidate, setting: int, learner: Learner, fold: Fold
) -> Tuning:
    similarities, block = candidate.settings[setting].fit(fold.train, fold.rows, fold.references)
    grid = learner.grid(block)
    if not fold.inner:  # with nothing to go by, take a value from the cautious end
        return Tuning(setting, similarities, block, grid, len(grid) // 3, UNTUNED)

    found = [held_out_scores(sample, block, learner, split, grid) for split in fold.inner]
    tested = np.concatenate([test for _, test in fold.inner])
    codes, masses = sample.codes[tested], sample.balanced(tested)
    by_value = [np.vstack([S for S, _ in splits]) for splits in zip(*found, strict=True)]
    errors = np.round([mistakes_of(S, codes) @ masses for S in by_value], 9)
    losses = np.round([np.maximum(1 - margins_for(S, codes), 0) @ masses for S in by_value], 9)
    place = learner.choose(grid, errors, losses)
    return Tuning(setting, similarities, block, grid, place, (errors[place], losses[place]))


def _fitted(
    sample: Labelled,
    similarities: Similarities,
    block: Block,
    learner: Learner,
    needed: Vector,
    train: Indices,
) -> Model:
    rule = _rules(sample, block, learner, train, needed)[-1]
    return Model(similarities, rule, SIGNS if sample.count == 2 else np.arange(sample.count))


def _rules(
    sample: Labelled, block: Block, learner: Learner, train: Indices, grid: Vector
) -> list[Rule]:
    """One rule for each value of the grid. Many classes are learnt one against the rest."""
    each = tasks(block, sample, train, learner.hides_selves)
    fits = {code: learner.fit(task, grid) for code, task in each}
    if sample.count == 2:
        return fits[1]
    return [
        OneAgainstRest(list(fits), list(rules), sample.count)
        for rules in zip(*fits.values(), strict=True)
    ]


def _scores(rule: Rule, S: Matrix) -> Matrix:
    return by_class(rule(S) / rule.margin)
