"""Choosing a setting, a learner and its parameter at once, from scores on inner folds.

A count of mistakes is a noisy guide among dozens of choices, and the learners' own losses cannot be
compared. So the guide is the error with its step smoothed,

    Σ mass_i σ(−margin_i / (SMOOTHING × the mean size of the margins)),

which counts a near miss as about half a mistake, whatever the scale of the scores. For numbers
the guide is their squared error.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import expit

from simgood.core.target import TIE, ClassTarget, Target
from simgood.core.types import Indices, Matrix
from simgood.learning.folds import Fold
from simgood.learning.learners import Learner
from simgood.learning.model import Model, scores_of
from simgood.learning.settings import Fittable
from simgood.learning.tasks import Training
from simgood.similarities.base import BLOCK_ENTRIES

SMOOTHING = 0.25


class Choice(NamedTuple):
    """Places among the settings, among the learners, and in that learner's grid."""

    setting: int = 0
    learner: int = 0
    place: int = 2  # with nothing to go by, a value at the cautious end


@dataclass(frozen=True, eq=False)
class Trials:
    """The scores that each choice gave some rows, when those were held out. A row may recur."""

    rows: Indices
    scores: dict[Choice, Matrix]

    @classmethod
    def of(
        cls, target: Target, settings: Sequence[Fittable], learners: Sequence[Learner], fold: Fold
    ) -> Self:
        """On the fold's inner splits. The learners share each block, and its kernel."""
        splits = []
        for train, test in fold.inner:
            if target.varies_among(np.intersect1d(fold.references, train)):
                splits.append((train, test))
        if not splits:
            return cls(fold.train[:0], {})
        rows = np.union1d(*splits[0])
        precision: Any = np.float32 if isinstance(target, ClassTarget) else np.float64
        found: dict[Choice, list[Matrix]] = {}
        for number, setting in enumerate(settings):
            _, block = setting.fit(fold.train, rows, np.intersect1d(fold.references, rows))
            for train, test in splits:
                training = Training(block, target, train)
                S = block.part(test, training.references)
                for which, learner in enumerate(learners):
                    for place, rule in enumerate(learner.rules(training, learner.grid(block))):
                        scores = scores_of(rule, S).astype(precision)
                        found.setdefault(Choice(number, which, place), []).append(scores)
        tested = np.concatenate([test for _, test in splits])
        return cls(tested, {choice: np.vstack(parts) for choice, parts in found.items()})

    @classmethod
    def pooled(cls, several: Sequence[Self]) -> Self:
        """Those of several folds, which tried the same choices if they tried any."""
        several = [each for each in several if each.scores] or several[:1]
        scores = {
            choice: np.vstack([each.scores[choice] for each in several])
            for choice in several[0].scores
        }
        return cls(np.concatenate([each.rows for each in several]), scores)

    def best(self, target: Target) -> Choice:
        """Of equals, the first."""
        if not self.scores:
            return Choice()
        masses = target.masses(self.rows)

        def guide(choice: Choice) -> float:
            if not isinstance(target, ClassTarget):
                return float(np.float32(masses @ target.losses(self.scores[choice], self.rows)))
            margins = target.margins(self.scores[choice], self.rows)
            width = SMOOTHING * max(float(masses @ np.abs(margins)), TIE)
            return round(float(masses @ expit(-margins / width)), 6)

        return min(self.scores, key=guide)


def held_out_blocks(
    setting: Fittable, model: Model, fold: Fold
) -> Iterator[tuple[Indices, Matrix]]:
    """The fold's held-out rows, a block at a time, with their similarities to its references."""
    blocks = 1 + len(fold.test) * len(fold.references) // BLOCK_ENTRIES
    for rows in np.array_split(fold.test, blocks):
        yield rows, setting.between(model.similarities, rows, fold.references)
