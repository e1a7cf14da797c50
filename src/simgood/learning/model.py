"""A model on reference rows: x ↦ (s(x, x₁), …, s(x, x_d)), and then a rule on that vector."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from simgood.core.target import by_class
from simgood.core.types import Indices, Matrix, Rows, Vector
from simgood.similarities.base import BLOCK_ENTRIES, Compare, Similarity, Step, in_blocks

Similarities = Callable[[Any], Matrix]  # from rows to their similarities to the references


@dataclass(frozen=True, eq=False)
class ReferenceMap:
    """A fitted similarity with its reference rows. The `steps` then scale, centre or repair."""

    compare: Compare
    references: Rows
    steps: tuple[Step, ...] = ()

    def __call__(self, rows: Rows) -> Matrix:
        if not self.references.shape[0]:
            return np.empty((rows.shape[0], 0))
        return self.adjusted(in_blocks(self.compare, rows, self.references))

    def adjusted(self, S: Matrix) -> Matrix:
        for step in self.steps:
            S = step(S)
        return S


@dataclass(frozen=True, eq=False, kw_only=True)
class Part(ReferenceMap):
    """The map of one named input, and the factor that its similarities get."""

    input: str
    factor: float

    @classmethod
    def of(cls, fitted: ReferenceMap, input: str, factor: float) -> Self:
        return cls(fitted.compare, fitted.references, fitted.steps, input=input, factor=factor)


@dataclass(frozen=True, eq=False)
class SideBySide:
    """Several similarities as one."""

    parts: Sequence[Part]

    def __call__(self, rows: Mapping[str, Rows]) -> Matrix:
        return np.hstack([part.factor * part(rows[part.input]) for part in self.parts])


@dataclass(frozen=True, eq=False)
class RawScores:
    """The comparison of a similarity whose bounding is one of the map's steps."""

    similarity: Similarity

    def __call__(self, A: Rows, B: Rows) -> Matrix:
        return self.similarity.scores(A, B)


class Columns:
    """The comparison for rows that are scores already. A reference is then a column's number."""

    def __call__(self, M: Matrix, references: Indices) -> Matrix:
        return M[:, references]


class Rule(Protocol):
    """From similarities to scores. With two classes, a positive score votes for the second.
    With more, there is one column of scores for each class."""

    @property
    def margin(self) -> float:
        """The margin that it was fitted to reach, which is the unit of its scores."""

    def __call__(self, S: Matrix) -> NDArray[np.float64]: ...


@dataclass(frozen=True, eq=False)
class Separator:
    """The score of a row with similarities s is ⟨s, coefficients⟩ + intercept."""

    coefficients: NDArray[np.float64]
    intercept: float | NDArray[np.float64] = 0.0
    margin: float = 1.0
    gap: float = np.nan  # the certified relative duality gap of the fit, where it has one

    def __call__(self, S: Matrix) -> NDArray[np.float64]:
        return S @ self.coefficients + self.intercept


@dataclass(frozen=True, eq=False)
class WeightedVote(Separator):
    """The paper's classifier. Each coefficient is a reference's weight times its label and mass."""

    weights: Vector = field(kw_only=True)


@dataclass(frozen=True, eq=False)
class OneAgainstRest:
    """A rule for each of the classes `codes`, among `count`. The others are never predicted."""

    codes: list[int]
    rules: list[Rule]
    count: int
    margin: float = 1.0

    def __call__(self, S: Matrix) -> Matrix:
        found = np.column_stack([rule(S) / rule.margin for rule in self.rules])
        return _among(found, self.codes, self.count)


class ByClass(Separator):
    """It has a column of coefficients, and an intercept, for each class."""


class Regression(Separator):
    """Its one column of scores has the numbers that it predicts."""

    def __call__(self, S: Matrix) -> Matrix:
        return super().__call__(S)[:, None]


@dataclass(frozen=True, eq=False)
class OneAgainstOne:
    """A separator for each pair of the classes `codes`, in the order of `combinations`, which is
    positive for the second. A class's score is its worst result against any other."""

    coefficients: Any  # a column for each pair, in a dense or a sparse matrix
    intercepts: Vector
    codes: list[int]
    count: int
    margin: float = 1.0

    def __call__(self, S: Matrix) -> Matrix:
        step = max(BLOCK_ENTRIES // len(self.intercepts), 1)
        found = np.empty((len(S), len(self.codes)))
        for start in range(0, len(S), step):
            found[start : start + step] = self._worst_results(S[start : start + step]).T
        return _among(found, self.codes, self.count)

    def _worst_results(self, S: Matrix) -> Matrix:
        by_pair = self.coefficients.T @ S.T + self.intercepts[:, None]
        worst, done = np.full((len(self.codes), len(S)), np.inf), 0
        for first in range(len(self.codes) - 1):
            later = worst[first + 1 :]
            against_it = by_pair[done : done + len(later)]
            np.minimum(later, against_it, out=later)
            np.minimum(worst[first], -against_it.max(axis=0), out=worst[first])
            done += len(later)
        return worst


@dataclass(frozen=True, eq=False)
class Nearest:
    """The k most similar references vote for their class `codes`, each with its weight.

    A class's score is its lead over the mean of the others, from −1 to 1. The layers of a
    combination are added up.
    """

    k: int
    codes: Indices
    weights: Vector
    count: int
    margin: float = 1.0

    def __call__(self, S: Matrix) -> NDArray[np.float64]:
        S = S.reshape(len(S), -1, len(self.codes)).sum(axis=1)
        nearest = np.argsort(-S, axis=1, kind="stable")[:, : self.k]
        own = np.zeros((len(S), self.count))
        np.add.at(own, (np.arange(len(S))[:, None], self.codes[nearest]), self.weights[nearest])
        others = (own.sum(axis=1, keepdims=True) - own) / (len(np.unique(self.codes)) - 1)
        scores = (own - others) / (own + others)
        return np.asarray(scores[:, 1] if self.count == 2 else scores)


def scores_of(rule: Rule, S: Matrix) -> Matrix:
    """A column for each class, in units of the margin that the rule was fitted to reach. For
    numbers, it is one column of predictions."""
    return by_class(rule(S) / rule.margin)


def _among(found: Matrix, codes: list[int], count: int) -> Matrix:
    """The scores of some classes, among `count`. The others come last."""
    scores = np.repeat(found.min(axis=1, keepdims=True) - 1, count, axis=1)
    scores[:, codes] = found
    return scores


@dataclass(frozen=True, eq=False)
class Model:
    similarities: Similarities
    rule: Rule
    classes: NDArray[Any]

    def scores(self, rows: Any) -> NDArray[np.float64]:
        return self.rule(self.similarities(rows))

    def predict(self, rows: Any) -> NDArray[Any]:
        scores = self.scores(rows)
        codes = scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0).astype(np.intp)
        return np.asarray(self.classes[codes])
