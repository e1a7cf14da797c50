"""Rows in any number of classes. The paper's two-class distributions are made from them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.types import Indices, Matrix, Vector

TIE = 1e-7  # scores are in units of the margin that was sought


@dataclass(frozen=True, eq=False)
class Labelled:
    """Row i is the object `objects[i]`, in the class `codes[i]` of `count`, with the mass p_i.

    Rows that share one of the `selves` are never on both sides of a split. Those are the copies of
    an object, unless there are too few objects to keep them apart.
    """

    codes: Indices
    p: Vector
    objects: Indices
    selves: Indices
    count: int

    @classmethod
    def of(cls, data: Distribution) -> Self:
        return cls((data.y > 0).astype(np.intp), data.p, data.objects, data.objects, 2)

    @property
    def targets(self) -> list[int]:
        """The classes that are set against the rest. Of two, the second is enough."""
        return [1] if self.count == 2 else list(range(self.count))

    def classes_among(self, rows: Indices) -> int:
        return len(np.unique(self.codes[rows]))

    def balanced(self, rows: Indices) -> Vector:
        """The masses of these rows, made equal between their classes."""
        p = self.p[rows] / np.bincount(self.codes[rows], self.p[rows])[self.codes[rows]]
        return np.asarray(p / p.sum())

    def signed(self, code: int) -> Distribution:
        """One class against the rest, with the masses as they are."""
        return Distribution(np.where(self.codes == code, 1.0, -1.0), self.p, self.objects)

    def against_rest(self, code: int, rows: Indices) -> Distribution:
        """Among these rows, the class has half the mass, and the others share the rest equally."""
        data = self.signed(code)
        if self.count > 2:
            p = np.zeros(len(self.p))
            p[rows] = self.balanced(rows)
            data = Distribution(data.y, p, data.objects)
        return data.subset(rows, positive_mass=0.5)


def by_class(scores: Vector | Matrix) -> Matrix:
    """One column for each class. The single score s of two classes becomes (−s, s)."""
    return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores


def margins_for(scores: Matrix, codes: Indices) -> Vector:
    """Half the lead of each row's class over its best rival. For two classes, that is y·s."""
    is_own = codes[:, None] == np.arange(scores.shape[1])
    return np.asarray((scores[is_own] - np.where(is_own, -np.inf, scores).max(axis=1)) / 2)


def votes(scores: Matrix) -> Matrix:
    """Each row's prediction, shared equally between the classes that tie for the best score."""
    is_best = scores >= scores.max(axis=1, keepdims=True) - 2 * TIE
    return np.asarray(is_best / is_best.sum(axis=1, keepdims=True))


def mistakes_of(scores: Matrix, codes: Indices) -> Vector:
    """1 for a wrong row, and for a tie the chance that a draw among the tied would be wrong."""
    return np.asarray(1 - votes(scores)[np.arange(len(codes)), codes])
