"""How sure a held-out root mean square error (RMSE) is, or a difference between two.

Its square is a mean, L = Σ mass_i loss_i, whose standard error s comes from the spread between the
groups. Squared errors are skewed, and a sample that lacks the rare large ones looks both better
and surer than it is. So the interval is on the scale of log L, and its upper end imagines one more
group as bad as the worst, whose part of L is w:

    L exp(−t s/L)    to    (L + w) exp(t √(s² + w²)/L).

Two candidates are compared by a paired t test on their squared errors. Under cross-validation a
row is also a reference for the rest, so variances are raised by a factor. That was set by
simulation, and benchmarks/number_decisions.py measures how well it serves.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from simgood.core.target import NumberTarget
from simgood.core.types import Indices, Record, Vector
from simgood.learning.intervals import ALPHA, SMALLEST_DIFFERENCE, Difference, paired_test

DEPENDENCE = 2.0
ROUND_OFF = 1e-7  # of the range of the numbers; errors that are closer than this are equal
WIDEST = 20.0  # the most that the logarithm of L is moved; two groups can ask for hundreds


@dataclass(frozen=True, eq=False)
class NumberScoring:
    """Losses are in the target's `unit`, and all that is returned is in the user's."""

    target: NumberTarget
    rows: Indices
    groups: Indices
    cross_validated: bool

    @cached_property
    def masses(self) -> Vector:
        return self.target.masses(self.rows)

    @cached_property
    def losses_of_the_mean(self) -> Vector:
        """Those of always predicting the mean of the training rows."""
        return self.target.losses(self.target.no_scores(self.rows), self.rows)

    @property
    def chance(self) -> float:
        return self.error(self.losses_of_the_mean)

    def error(self, losses: Vector) -> float:
        return self.target.unit * round(float(np.sqrt(self.masses @ losses)), 12)

    def r2(self, losses: Vector) -> float:
        """As is usual, against the variance of the scored rows. It is NaN if they have none."""
        y = (self.target.values[self.rows] - self.target.mean) / self.target.unit
        if not np.ptp(y):
            return np.nan
        return float(1 - self.masses @ losses / (self.masses @ (y - self.masses @ y) ** 2))

    def columns(self, losses: Vector, candidates: int = 1) -> Record:
        low, high = self.interval(losses, candidates)
        rmse, r2 = self.error(losses), self.r2(losses)
        return {"rmse": rmse, "rmse_low": low, "rmse_high": high, "r2": r2}

    def interval(self, losses: Vector, candidates: int = 1) -> tuple[float, float]:
        if not (rmse := self.error(losses)):
            return 0.0, 0.0
        shares = losses / (self.masses @ losses)  # so that L is 1
        s, w = self._spread(shares), self._by_group(shares).max()
        t = stdtrit(self._freedom, 1 - ALPHA / 2 / candidates)
        low, high = np.exp(-t * s), (1 + w) * np.exp(min(t * np.hypot(s, w), WIDEST))
        return rmse * float(np.sqrt(low)), rmse * float(np.sqrt(high))

    def beats_chance(self, losses: Vector, candidates: int) -> bool:
        """Its interval lies below chance; or a paired test says so, since a row that is far from
        the mean is often hard for both. That is one-sided, with Bonferroni's allowance."""
        gain = self.difference(self.losses_of_the_mean, losses)
        is_ahead = gain.value > 0 and gain.p_value < ALPHA / candidates
        return is_ahead or self.interval(losses, candidates)[1] < self.chance

    def difference(self, worse: Vector, better: Vector, candidates: int = 2) -> Difference:
        """a − b = (a² − b²)/(a + b), which turns a gap in L into one in RMSE."""
        a, b = (float(np.sqrt(self.masses @ losses)) for losses in (worse, better))
        spread = self._spread(worse - better) / max(a + b, ROUND_OFF)
        smallest = max(SMALLEST_DIFFERENCE * min(a, b), ROUND_OFF)
        gap = paired_test(a - b, max(spread, ROUND_OFF), self._freedom, candidates, smallest)
        unit = self.target.unit
        return replace(gap, value=unit * gap.value, low=unit * gap.low, high=unit * gap.high)

    def _by_group(self, values: Vector) -> Vector:
        return np.asarray(np.bincount(self.groups, self.masses * values), float)

    def _spread(self, values: Vector) -> float:
        """The standard error of their mean."""
        parts = self._by_group(values - self.masses @ values)
        variance = parts @ parts * (1 + 1 / self._freedom)
        if self.cross_validated:
            variance *= DEPENDENCE
        return float(np.sqrt(variance))

    @cached_property
    def _freedom(self) -> float:
        """One less than the number of equal groups that these are worth."""
        totals = self._by_group(np.ones(len(self.rows)))
        return max(1 / float(totals @ totals) - 1, 1.0)
