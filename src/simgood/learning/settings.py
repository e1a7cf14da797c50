"""What an evaluation chooses among: the settings of a similarity, ready to be fitted."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

import numpy as np

from simgood.core.types import Indices, Matrix, Rows
from simgood.learning.model import Columns, RawScores, ReferenceMap, Similarities
from simgood.numerics.products import submatrix
from simgood.similarities.base import Similarity, Step
from simgood.similarities.conversions import Rescaling
from simgood.similarities.precomputed import Given

StepFitter = Callable[[Matrix], Step]  # it sees the block among the references, and nothing else


@dataclass(frozen=True, eq=False)
class Block:
    """Scores of some rows against some references. Both are sorted indices into one sample.

    A combination has the columns of all the references once for each of its `layers`.
    """

    S: Matrix
    rows: Indices
    references: Indices
    layers: int = 1
    is_kernel: bool = False  # by construction, so that nothing need check it

    def part(self, rows: Indices, references: Indices) -> Matrix:
        offsets = len(self.references) * np.arange(self.layers)
        columns = np.add.outer(offsets, np.searchsorted(self.references, references)).ravel()
        return submatrix(self.S, np.searchsorted(self.rows, rows), columns)


class Fittable(Protocol):
    def fit(self, train: Indices, rows: Indices, references: Indices) -> tuple[Similarities, Block]:
        """Fitted on the `train` rows alone, and evaluated between `rows` and `references`."""

    def between(self, fitted: Any, rows: Indices, references: Indices) -> Matrix:
        """What `fit` gave, on more rows of the sample."""


@dataclass(frozen=True, eq=False)
class Setting:
    """A similarity with its options, ready to be fitted on some rows of one sample."""

    similarity: Similarity
    adjustments: tuple[StepFitter, ...] = field(default=(), kw_only=True)

    def fit(self, train: Indices, rows: Indices, references: Indices) -> tuple[ReferenceMap, Block]:
        reference_map, S, bounding = self._scores(train, rows, references)
        among, steps = np.searchsorted(rows, references), []
        for fit_step in (bounding, *self.adjustments):
            steps.append(fit_step(S if len(among) == len(S) else S[among]))
            S = steps[-1](S)
        is_kernel = self.similarity.is_sure_kernel and not self.adjustments
        block = Block(S, rows, references, is_kernel=is_kernel)
        return replace(reference_map, steps=tuple(steps)), block

    def between(self, fitted: ReferenceMap, rows: Indices, references: Indices) -> Matrix:
        raise NotImplementedError

    def adjusted(self, adjustment: StepFitter) -> Self:
        return replace(self, adjustments=(*self.adjustments, adjustment))

    def _scores(
        self, train: Indices, rows: Indices, references: Indices
    ) -> tuple[ReferenceMap, Matrix, StepFitter]:
        """The map to scores, those of the `rows`, and what brings them into [-1, 1]."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class FittedEachTime(Setting):
    """Every fit starts from the same state of `rng`. Several learners in a row share one fit."""

    values: Rows
    rng: np.random.Generator
    _last: dict[bytes, Similarity] = field(default_factory=dict, init=False)

    def between(self, fitted: ReferenceMap, rows: Indices, references: Indices) -> Matrix:
        return fitted(self.values[rows])

    def _scores(
        self, train: Indices, rows: Indices, references: Indices
    ) -> tuple[ReferenceMap, Matrix, StepFitter]:
        if train.tobytes() not in self._last:
            self._last.clear()
            fitted = self.similarity.fitted(self.values[train], deepcopy(self.rng))
            self._last[train.tobytes()] = fitted
        fitted = self._last[train.tobytes()]
        reference_map = ReferenceMap(fitted, self.values[references])
        return reference_map, reference_map(self.values[rows]), Rescaling


@dataclass(frozen=True, eq=False)
class ComputedOnce(Setting):
    """Its `scores` are looked up. They came from the rows `values`, or else from the user."""

    scores: Block
    values: Rows | None = None

    def between(self, fitted: ReferenceMap, rows: Indices, references: Indices) -> Matrix:
        return fitted.adjusted(self.scores.part(rows, references))

    def _scores(
        self, train: Indices, rows: Indices, references: Indices
    ) -> tuple[ReferenceMap, Matrix, StepFitter]:
        if self.values is None:
            columns = np.searchsorted(self.scores.references, references)
            reference_map = ReferenceMap(Columns(), columns)
        else:
            reference_map = ReferenceMap(RawScores(self.similarity), self.values[references])
        return reference_map, self.scores.part(rows, references), self.similarity.bounding


def given(block: Block) -> Setting:
    """Similarities that are computed already, and leave nothing to choose."""
    return ComputedOnce(Given(), block)
