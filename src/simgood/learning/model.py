"""A classifier on reference rows: x ↦ (s(x, x₁), …, s(x, x_d)), and then a rule on that vector."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from simgood.core.types import Indices, Matrix, Rows
from simgood.similarities.base import Compare, Step, in_blocks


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


def columns_of(M: Matrix, references: Indices) -> Matrix:
    """The comparison for rows that are scores already. A reference is then a column's number."""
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
class Model:
    similarities: ReferenceMap
    rule: Rule
    classes: NDArray[Any]

    def scores(self, rows: Rows) -> NDArray[np.float64]:
        return self.rule(self.similarities(rows))

    def predict(self, rows: Rows) -> NDArray[Any]:
        scores = self.scores(rows)
        codes = scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0).astype(np.intp)
        return np.asarray(self.classes[codes])
