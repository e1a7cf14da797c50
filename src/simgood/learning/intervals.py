"""What is the same for classes and for numbers, in saying how sure a held-out error is."""

from dataclasses import dataclass
from functools import cache
from typing import Protocol

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from simgood.core.types import Indices, Record, Vector

ALPHA, POWER = 0.05, 0.8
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
    z = -float(ndtri(stdtr(freedom, -abs(value) / spread)))
    half = spread * float(stdtrit(freedom, ndtr(_critical(candidates))))
    needed = (_critical(candidates) + ndtri(POWER)) * spread
    growth = max(float(needed / max(abs(value), smallest)) ** 2, 1.5)
    return Difference(value, value - half, value + half, _range_tail(z, candidates), growth)


def _range_tail(z: float, m: int) -> float:
    """The probability that the range of m standard normals exceeds √2 z:

    m ∫ φ(x) [Φ(x)^(m−1) − (Φ(x) − Φ(x − √2 z))^(m−1)] dx
    """
    if m == 2 or z > 6:  # then Bonferroni's bound is exact, or as good as exact
        return float(m * (m - 1) * ndtr(-z))
    x, step = np.linspace(-10, 14, 961, retstep=True)
    below, density = ndtr(x), np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi)
    within = below - ndtr(x - np.sqrt(2) * z)
    return min(float(m * step * density @ (below ** (m - 1) - within ** (m - 1))), 1.0)


@cache
def _critical(m: int) -> float:
    return float(brentq(lambda z: _range_tail(z, m) - ALPHA, 1, 6))
