"""How sure a held-out error on classes is, or a difference between two.

A balanced error is a mean over the classes, so its variance is a sum over them:

    Var = Σ_c Var(class c) / k²,

and a small class can make up nearly all of it. Under cross-validation the rows' errors depend on
each other, because each row is also a reference for the rest. The weaker the signal, the more a
model leans on the accidents of its sample, and each further class brings a model of its own. So the
variance is raised by the factor

    1 + FOR_ERROR × error/chance + FOR_CLASSES × (1 − 2/k).

The constants were set by simulation, and benchmarks/decisions.py measures how well they serve.
Rows of one group may err together, which the spread between the groups measures.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import betaincinv, ndtri, stdtrit

from simgood.core.target import ClassTarget
from simgood.core.types import Indices, Record, Vector
from simgood.learning.intervals import ALPHA, SMALLEST_DIFFERENCE, Difference, paired_test

FOR_ERROR, FOR_CLASSES = 0.6, 0.3


@dataclass(frozen=True, eq=False)
class ClassScoring:
    """The scored rows: their masses, equal between the classes, their classes and their groups."""

    masses: Vector
    codes: Indices  # from 0, with no gaps
    groups: Indices
    cross_validated: bool
    chance: float
    p: Vector  # their masses as they were given

    @classmethod
    def of(cls, target: ClassTarget, rows: Indices, groups: Indices, cross_validated: bool) -> Self:
        codes = np.unique(target.codes[rows], return_inverse=True)[1]
        p = target.p[rows] / target.p[rows].sum()
        return cls(target.masses(rows), codes, groups, cross_validated, target.chance(rows), p)

    def error(self, losses: Vector) -> float:
        return round(float(self.masses @ losses), 12)

    def columns(self, losses: Vector, candidates: int = 1) -> Record:
        low, high = self.interval(losses, candidates)
        return {
            "balanced_error": self.error(losses),
            "balanced_error_low": low,
            "balanced_error_high": high,
            "error": round(float(self.p @ losses), 12),
        }

    def beats_chance(self, losses: Vector, candidates: int) -> bool:
        return self.interval(losses, candidates)[1] < self.chance

    def interval(self, errors: Vector, candidates: int = 1) -> tuple[float, float]:
        """For the balanced error. The intervals of all the `candidates` hold together.

        Estimating how far the groups err together costs degrees of freedom. With few groups, it
        can be narrower to suppose the worst.
        """
        level = 1 - ALPHA / 2 / candidates
        low, high = self._price_bonett(errors, level)
        if self._group_count == len(self.groups):
            return low, high
        lowest, highest = self._if_groups_err_as_wholes(float(self.masses @ errors), level)
        return max(low, lowest), min(high, highest)

    def _price_bonett(self, errors: Vector, level: float) -> tuple[float, float]:
        """Their interval for a mean of proportions: the classes share z²/2 imagined mistakes, and
        as many successes."""
        k, error = len(self._sizes), float(self.masses @ errors)
        inflation = self._grouping(errors) * self._dependence(error / self.chance)
        n, imagined = np.maximum(self._sizes - 1, 1) / inflation, float(ndtri(level)) ** 2 / k
        shrunk = (n * self._class_means(errors) + imagined / 2) / (n + imagined)
        variance = float(np.sum(shrunk * (1 - shrunk) / (n + imagined))) / k**2
        centre, half = shrunk.mean(), stdtrit(self._group_freedom, level) * variance**0.5
        return max(min(centre - half, error), 0.0), min(max(centre + half, error), 1.0)

    def _if_groups_err_as_wholes(self, error: float, level: float) -> tuple[float, float]:
        """Clopper and Pearson's interval, with each group as one trial."""
        totals = np.bincount(self.groups, self.masses)
        n = 1 / float(totals @ totals) / self._dependence(error / self.chance)
        wrong, right = n * error, n * (1 - error)
        low = betaincinv(wrong, right + 1, 1 - level) if wrong > 0 else 0
        high = betaincinv(wrong + 1, right, level) if right > 0 else 1
        return float(low), float(high)

    def mean_interval(self, losses: Vector) -> tuple[float, float]:
        """For hinge losses, which are 1 for a rule that ignores the rows."""
        mean = float(self.masses @ losses)
        variances = self._variances(losses) * self._dependence(mean)
        half = float(stdtrit(self._freedom(variances), 1 - ALPHA / 2) * variances.sum() ** 0.5)
        return mean - half, mean + half

    def difference(self, worse: Vector, better: Vector, candidates: int = 2) -> Difference:
        """A paired t test, with Tukey's allowance for all the pairs among the `candidates`.

        The classes share one imagined row on which the two differ, so that a few rows that happen
        to agree do not make a variance of zero.
        """
        gaps, k = worse - better, len(self._sizes)
        least = float(min(self.masses @ worse, self.masses @ better))
        imagined = self._grouping(gaps) / k / (k * self._sizes) ** 2
        variances = (self._variances(gaps) + imagined) * self._dependence(least / self.chance)
        value, spread = float(self.masses @ gaps), float(variances.sum() ** 0.5)
        gap = paired_test(value, spread, self._freedom(variances), candidates, SMALLEST_DIFFERENCE)
        return replace(gap, low=max(gap.low, -1.0), high=min(gap.high, 1.0))

    @cached_property
    def _sizes(self) -> Vector:
        """How many rows of equal mass each class is worth."""
        return np.bincount(self.codes, self.masses) ** 2 / np.bincount(self.codes, self.masses**2)

    @cached_property
    def _group_count(self) -> int:
        return len(np.unique(self.groups))

    @property
    def _group_freedom(self) -> int:
        return max(self._group_count - 1, 1)

    @cached_property
    def groups_by_class(self) -> Indices:
        pairs = np.unique(np.c_[self.codes, self.groups], axis=0)
        return np.bincount(pairs[:, 0])

    def _class_means(self, values: Vector) -> Vector:
        return np.asarray(np.bincount(self.codes, self.masses * values) * len(self._sizes), float)

    def _residuals(self, values: Vector) -> Vector:
        return np.asarray(self.masses * (values - self._class_means(values)[self.codes]))

    def _variances(self, values: Vector) -> Vector:
        """Each class's part of the variance of the mean."""
        unbiased = self._sizes / np.maximum(self._sizes - 1, 1)
        squares = np.bincount(self.codes, self._residuals(values) ** 2)
        return np.asarray(squares * unbiased * self._grouping(values))

    def _dependence(self, share_of_chance: float) -> float:
        if not self.cross_validated:
            return 1.0
        return 1 + FOR_ERROR * min(share_of_chance, 1) + FOR_CLASSES * (1 - 2 / len(self._sizes))

    def _grouping(self, values: Vector) -> float:
        """The variance over that of independent rows. One imagined group errs as a whole, so that
        groups with no mistakes at all do not pass for independent rows."""
        totals = np.bincount(self.groups, self.masses)
        count = self._group_count
        if count == len(self.groups):
            return 1.0
        residuals = self._residuals(values)
        by_group = np.bincount(self.groups, residuals)
        together = by_group @ by_group * count / self._group_freedom + totals @ totals / count / 4
        apart = residuals @ residuals + self.masses @ self.masses / count / 4
        return max(float(together / apart), 1.0)

    def _freedom(self, variances: Vector) -> float:
        """Satterthwaite's degrees of freedom, and at most those of the groups."""
        if not variances.any():
            return self._group_freedom
        shares = variances / variances.sum()
        by_class = np.maximum(self.groups_by_class - 1, 1)
        return min(1 / float(shares**2 @ (1 / by_class)), self._group_freedom)
