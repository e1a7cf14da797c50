"""What is to be predicted for each row of a sample: a class, or a number."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.types import Indices, Mask, Matrix, Rows, Vector

TIE = 1e-7  # scores are in units of the margin that was sought
MOST_STRATA, ROWS_PER_STRATUM = 10, 10  # of numbers


@dataclass(frozen=True, eq=False)
class Target:
    """Row i is the object `objects[i]`, with the mass p_i. This is all that the folds know of it.

    Rows that share one of the `selves` are never on both sides of a split. Those are the copies of
    an object, unless there are too few objects to keep them apart.
    """

    p: Vector
    objects: Indices
    selves: Indices

    def __len__(self) -> int:
        return len(self.p)

    def taken(self, rows: Indices) -> Self:
        """These rows alone, in this order, each as an object of its own."""
        raise NotImplementedError

    @property
    def labels(self) -> Rows:
        """Each row's code, or its number."""
        raise NotImplementedError

    @property
    def count(self) -> int:
        """How many scores a row gets."""
        raise NotImplementedError

    @property
    def strata(self) -> Indices:
        """Every fold gets its share of each stratum."""
        raise NotImplementedError

    def masses(self, rows: Indices) -> Vector:
        """The weights of these rows in an error."""
        raise NotImplementedError

    def losses(self, scores: Matrix, rows: Indices) -> Vector:
        raise NotImplementedError

    def no_scores(self, rows: Indices) -> Matrix:
        """Those of a model that has learnt nothing."""
        raise NotImplementedError

    def ideal(self, rows: Indices) -> Matrix:
        """The similarity among these rows that says their labels, and nothing else."""
        raise NotImplementedError

    def varies_among(self, rows: Indices) -> bool:
        """Whether there is anything to learn from these rows."""
        return len(np.unique(self.labels[rows])) > 1


@dataclass(frozen=True, eq=False)
class NumberTarget(Target):
    """Row i has the number `values[i]`. Its one score is the number that is predicted for it.

    The `mean` and the `unit` are those of the rows that are no test rows.
    """

    values: Vector
    is_test: Mask

    @classmethod
    def of(cls, values: Vector, p: Vector, is_test: Mask) -> Self:
        """With each row as an object of its own."""
        rows = np.arange(len(values))
        return cls(p, rows, rows, values, is_test)

    def taken(self, rows: Indices) -> Self:
        p = self.p[rows]
        return self.of(self.values[rows], p / p.sum(), self.is_test[rows])

    @property
    def labels(self) -> Rows:
        return self.values

    @property
    def count(self) -> int:
        return 1

    @cached_property
    def strata(self) -> Indices:
        """Bands of equally many rows, from the least number up. Test rows have no say in them."""
        known = np.flatnonzero(~self.is_test)
        bands = int(np.clip(len(known) // ROWS_PER_STRATUM, 3, MOST_STRATA))
        ascending = known[np.argsort(self.values[known], kind="stable")]
        strata = np.zeros(len(self), np.intp)
        strata[ascending] = np.arange(len(known)) * bands // len(known)
        return strata

    @cached_property
    def mean(self) -> float:
        return float(np.average(self.values[~self.is_test], weights=self.p[~self.is_test]))

    @cached_property
    def unit(self) -> float:
        """The range of the numbers. Losses are measured in it, so that no power overflows."""
        return float(np.ptp(self.values[~self.is_test]))

    def masses(self, rows: Indices) -> Vector:
        return np.asarray(self.p[rows] / self.p[rows].sum())

    def losses(self, scores: Matrix, rows: Indices) -> Vector:
        """The squared errors."""
        return np.asarray(((scores[:, 0] - self.values[rows]) / self.unit) ** 2)

    def no_scores(self, rows: Indices) -> Matrix:
        return np.full((len(rows), 1), self.mean)

    def ideal(self, rows: Indices) -> Matrix:
        y = (self.values[rows] - self.mean) / self.unit
        return np.outer(y, y)

    def varies_among(self, rows: Indices) -> bool:
        """Even from rows with one number, that number is to be learnt."""
        return len(rows) > 0


@dataclass(frozen=True, eq=False)
class ClassTarget(Target):
    """Row i is in the class `classes[codes[i]]`. Of two classes, the second is the positive one."""

    classes: list[str]
    codes: Indices

    @classmethod
    def of_classes(cls, classes: list[str], codes: Indices, p: Vector) -> Self:
        """With each row as an object of its own."""
        rows = np.arange(len(codes))
        return cls(p, rows, rows, classes, codes)

    @classmethod
    def of(cls, data: Distribution) -> Self:
        return cls(data.p, data.objects, data.objects, ["-1", "1"], (data.y > 0).astype(np.intp))

    def taken(self, rows: Indices) -> Self:
        p = self.p[rows]
        return self.of_classes(self.classes, self.codes[rows], p / p.sum())

    @property
    def labels(self) -> Rows:
        return self.codes

    @property
    def count(self) -> int:
        return len(self.classes)

    @property
    def strata(self) -> Indices:
        return self.codes

    def masses(self, rows: Indices) -> Vector:
        """They are equal between the classes."""
        codes, p = self.codes[rows], self.p[rows]
        within_class = p / np.bincount(codes, p)[codes]
        return np.asarray(within_class / within_class.sum())

    def losses(self, scores: Matrix, rows: Indices) -> Vector:
        """1 for a wrong row, and for a tie the chance that a draw among the tied would be wrong."""
        return np.asarray(1 - votes(scores)[np.arange(len(rows)), self.codes[rows]])

    def chance(self, rows: Indices) -> float:
        """The error, on these rows, of any rule that ignores what they hold."""
        return 1 - 1 / self.classes_among(rows)

    def no_scores(self, rows: Indices) -> Matrix:
        return np.zeros((len(rows), self.count))

    def ideal(self, rows: Indices) -> Matrix:
        codes = self.codes[rows]
        return np.where(codes[:, None] == codes, 1, -1 / (self.count - 1))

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


def with_classes(target: Target) -> ClassTarget:
    """For the vote, the SVM and their like. A user who asks for those on numbers is refused."""
    assert isinstance(target, ClassTarget)
    return target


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
