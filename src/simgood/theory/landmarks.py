"""Landmarks: a sample of reference rows that stands in for the expectation in a margin."""

from math import ceil, exp, log

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.types import Indices, Matrix, Rows, Vector


def draw_landmarks(data: Distribution, count: int, rng: np.random.Generator) -> Indices:
    """Half from each class, by mass. A small class leaves its spare places to the other.

    Rows of equal mass are drawn without replacement, which only lowers the variance.
    """
    classes = sorted((np.flatnonzero((data.y == y) & (data.p > 0)) for y in (1, -1)), key=len)
    drawn: list[int] = []
    for rows, share in zip(classes, (2, 1), strict=True):
        p, wanted = data.p[rows], (count - len(drawn)) // share
        if np.ptp(p) <= 1e-9 * p.max():
            drawn += rng.permutation(rows)[:wanted].tolist()
        else:
            drawn += rng.choice(rows, wanted, p=p / p.sum()).tolist()
    return np.sort(drawn)


def landmark_distribution(data: Distribution, drawn: Indices) -> Distribution:
    """The landmarks of a class share its mass equally."""
    y = data.y[drawn]
    in_class = np.where(y > 0, np.sum(y > 0), np.sum(y < 0))
    return Distribution.of(y, data.prior[drawn] / in_class, data.objects[drawn])


def draw_by_class(labels: Rows, weights: Vector, count: int, rng: np.random.Generator) -> Indices:
    """Distinct rows, by weight, equally many from each class as far as its rows go."""
    keys = rng.exponential(size=len(labels)) / weights  # the smallest are a draw by weight
    turn = np.empty(len(labels), np.intp)
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        turn[rows[np.argsort(keys[rows])]] = np.arange(len(rows))
    return np.sort(np.lexsort((keys, turn))[:count])


def random_counts(data: Distribution, d: int, draws: int, rng: np.random.Generator) -> Matrix:
    """How often each row comes up in d independent landmarks from each class; one row a draw."""
    counts = np.zeros((draws, len(data.y)))
    for rows in (data.y > 0, data.y < 0):
        counts[:, rows] = rng.multinomial(d, data.p[rows] / data.p[rows].sum(), draws)
    return counts


def mapped_margins(S: Matrix, y: Vector, w: Vector, counts: Matrix) -> Matrix:
    """Each row's margin under Balcan and Blum's map, with the separator that the weights give.

    With 2d landmarks, φ(x)_j = S(x, x_j)/√(2d) and β_j = y_j w_j/√(2d) have norms of at most 1,
    and y⟨β, φ(x)⟩ is half of an unbiased estimate of the similarity margin (1).
    """
    return np.asarray(y * ((counts * (y * w)) @ S.T) / counts.sum(axis=1, keepdims=True))


def promised_probability(gamma: float, d: int, delta: float) -> float:
    """That d landmarks a class keep the margin γ/4 with at most δ more violations.

    By Hoeffding's inequality a good row loses half its margin with probability exp(−γ²d/16), and by
    Markov's such rows weigh more than δ with at most 1/δ times that probability.
    """
    return max(1 - exp(-(gamma**2) * d / 16) / delta, 0.0)


def landmarks_for_probability(gamma: float, delta: float, probability: float) -> int:
    """The least d whose `promised_probability` is that high."""
    return ceil(-16 * log(delta * (1 - probability)) / gamma**2)


def landmarks_per_class(gamma: float, delta: float) -> int:
    """The d at which `promised_probability` is 1 − δ."""
    return ceil(32 * log(1 / delta) / gamma**2)
