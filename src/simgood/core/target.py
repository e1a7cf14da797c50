"""What is to be predicted for each row of a sample."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.types import Indices, Matrix, Vector

TIE = 1e-7  # scores are in units of the margin that was sought


@dataclass(frozen=True, eq=False)
class Target:
    """Row i is the object `objects[i]`, in the class `classes[codes[i]]`, with the mass p_i.

    Of two classes, the second is the positive one. Rows that share one of the `selves` are never on
    both sides of a split. Those are the copies of an object, unless there are too few objects to
    keep them apart.

    The folds, the tuning and the ranking use only `strata`, `masses`, `losses`, `chance`,
    `varies_among` and `no_scores`. The rest is for what needs classes: the vote and its curves.
    """

    classes: list[str]
    codes: Indices
    p: Vector
    objects: Indices
    selves: Indices

    @classmethod
    def of_classes(cls, classes: list[str], codes: Indices, p: Vector) -> Self:
        """With each row as an object of its own."""
        rows = np.arange(len(codes))
        return cls(classes, codes, p, rows, rows)

    @classmethod
    def of(cls, data: Distribution) -> Self:
        return cls(["-1", "1"], (data.y > 0).astype(np.intp), data.p, data.objects, data.objects)

    def __len__(self) -> int:
        return len(self.codes)

    def taken(self, rows: Indices) -> Self:
        """These rows alone, in this order, each as an object of its own."""
        p = self.p[rows]
        return self.of_classes(self.classes, self.codes[rows], p / p.sum())

    @property
    def strata(self) -> Indices:
        """Every fold gets its share of each stratum."""
        return self.codes

    def masses(self, rows: Indices) -> Vector:
        """The weights of these rows in an error. They are equal between the classes."""
        codes, p = self.codes[rows], self.p[rows]
        within_class = p / np.bincount(codes, p)[codes]
        return np.asarray(within_class / within_class.sum())

    def losses(self, scores: Matrix, rows: Indices) -> Vector:
        """1 for a wrong row, and for a tie the chance that a draw among the tied would be wrong."""
        return np.asarray(1 - votes(scores)[np.arange(len(rows)), self.codes[rows]])

    def chance(self, rows: Indices) -> float:
        """The error, on these rows, of any rule that ignores what they hold."""
        return 1 - 1 / self.classes_among(rows)

    def varies_among(self, rows: Indices) -> bool:
        """Whether there is anything to learn from these rows."""
        return self.classes_among(rows) > 1

    def no_scores(self, rows: Indices) -> Matrix:
        """Those of a model that has learnt nothing."""
        return np.zeros((len(rows), self.count))

    @property
    def count(self) -> int:
        return len(self.classes)

    def classes_among(self, rows: Indices) -> int:
        return len(np.unique(self.codes[rows]))

    def margins(self, scores: Matrix, rows: Indices) -> Vector:
        return margins_for(scores, self.codes[rows])

    def signed(self, code: int = 1) -> Distribution:
        """One class against the rest, with the masses as they are."""
        return Distribution(np.where(self.codes == code, 1.0, -1.0), self.p, self.objects)

    def against_rest(self, code: int, rows: Indices) -> Distribution:
        """Among these rows, the class has half the mass, and the others share the rest equally."""
        data = self.signed(code)
        if self.count > 2:
            p = np.zeros(len(self))
            p[rows] = self.masses(rows)
            data = Distribution(data.y, p, data.objects)
        return data.subset(rows, positive_mass=0.5)


def by_class(scores: Vector | Matrix) -> Matrix:
    """One column for each class. The single score s of two classes becomes (−s, s)."""
    if scores.ndim == 1:
        return np.column_stack([-scores, scores])
    return scores


def margins_for(scores: Matrix, codes: Indices) -> Vector:
    """Half the lead of each row's class over its best rival. For two classes, that is y·s."""
    is_own = codes[:, None] == np.arange(scores.shape[1])
    return np.asarray((scores[is_own] - np.where(is_own, -np.inf, scores).max(axis=1)) / 2)


def votes(scores: Matrix) -> Matrix:
    """Each row's prediction, shared equally between the classes that tie for the best score."""
    is_best = scores >= scores.max(axis=1, keepdims=True) - 2 * TIE
    return np.asarray(is_best / is_best.sum(axis=1, keepdims=True))
