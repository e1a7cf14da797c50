"""A classifier on reference rows: x ↦ (s(x, x₁), …, s(x, x_d)), and then a rule on that vector."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from simgood.core.types import Indices, Matrix, Rows, Vector
from simgood.similarities.base import Compare, Similarity, Step, in_blocks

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
        S = in_blocks(self.compare, rows, self.references)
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
        scores = np.repeat(found.min(axis=1, keepdims=True) - 1, self.count, axis=1)
        scores[:, self.codes] = found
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
