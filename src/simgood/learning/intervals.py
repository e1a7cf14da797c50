"""What is the same for classes and for numbers, in saying how sure a held-out error is."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np
from scipy.optimize import brentq
from scipy.special import chdtri, ndtr, ndtri, stdtr

from simgood.core.types import Indices, Record, Vector

ALPHA, POWER = 0.05, 0.8
STEPS = 200
SMALLEST_DIFFERENCE = 0.01  # that is worth finding: in balanced error, or as a share of an RMSE


@dataclass(frozen=True)
class Difference:
    """Of two errors on the same rows. The p-value and the interval allow for every other pair."""

    value: float
    low: float
    high: float
    p_value: float
    growth: float  # the factor by which the sample must grow, to find a difference of this size


class Scoring(Protocol):
    """The scored rows of an assessment. Each method takes their losses."""

    @property
    def groups(self) -> Indices: ...

    @property
    def chance(self) -> float:
        """The error of a rule that ignores what the rows hold."""

    def error(self, losses: Vector) -> float:
        """The one by which candidates are ranked."""

    def columns(self, losses: Vector, candidates: int = 1) -> Record:
        """For a table. The intervals of all the `candidates` hold together."""

    def beats_chance(self, losses: Vector, candidates: int) -> bool: ...

    def difference(self, worse: Vector, better: Vector, candidates: int = 2) -> Difference: ...


def paired_test(
    value: float, spread: float, freedom: float, candidates: int, smallest: float
) -> Difference:
    """A t test of a difference with this standard error, with Tukey's allowance for all the pairs
    among the `candidates`. `smallest` is the least difference that is worth finding."""
    t, critical = abs(value) / spread, _critical(candidates, freedom)
    needed = (_critical(candidates, np.inf) + ndtri(POWER)) * spread
    growth = max(float(needed / max(abs(value), smallest)) ** 2, 1.5)
    half = critical * spread
    return Difference(value, value - half, value + half, _tail(t, candidates, freedom), growth)


def _tail(t: float, m: int, freedom: float) -> float:
    """The probability that the studentised range of m exceeds √2 t. It is SciPy's, which takes too
    long for many pairs. With R that of a known variance, and ν s² as χ² with ν degrees of freedom,

        ∫ R(t s) f(s) ds,    by the trapezium rule in log s.
    """
    if m == 2:
        return float(2 * stdtr(freedom, -t))
    log_s, weights = np.zeros(1), np.ones(1)
    if freedom < np.inf:
        least, most = np.log(chdtri(freedom, [1 - 1e-15, 1e-15]) / freedom) / 2
        log_s = np.linspace(least, most, STEPS)
        weights = np.exp(freedom * (log_s - np.expm1(2 * log_s) / 2))
    return float(weights @ _range_tail(t * np.exp(log_s), m) / weights.sum())


def _range_tail(z: Vector, m: int) -> Vector:
    """R(z), the probability that the range of m standard normals exceeds √2 z:

    m ∫ φ(x) [Φ(x)^(m−1) − (Φ(x) − Φ(x − √2 z))^(m−1)] dx
    """
    x, step = np.linspace(-8, 12, 101, retstep=True)
    below, density = ndtr(x), np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi)
    within = below - ndtr(x - np.sqrt(2) * z[:, None])
    tail = m * step * (below ** (m - 1) - within ** (m - 1)) @ density
    bonferroni = m * (m - 1) * ndtr(-z)  # as good as exact, where round-off spoils the integral
    return np.asarray(np.where(z > 6, bonferroni, np.minimum(tail, 1)))


@lru_cache
def _critical(m: int, freedom: float) -> float:
    return float(brentq(lambda t: _tail(t, m, freedom) - ALPHA, 1, 1000))
