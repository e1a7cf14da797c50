"""Non-decreasing functions from [-1, 1] to [-1, 1], each a different try at avoiding the loss from
γ to γ². The claim `no_transform_helps` names them as a user would, as module:NAME."""

import numpy as np

from simgood.core.types import Matrix

STAIRS = 5000  # then one stair spans 2γ² at γ = 0.01


def cube(K: Matrix) -> Matrix:
    return K**3


def one_minus_distance(K: Matrix) -> Matrix:
    """1 − d, where d² = 2 − 2K."""
    return np.asarray(1 - np.sqrt(2 - 2 * K))


def minus_half_distance(K: Matrix) -> Matrix:
    """−d/2, which the paper's Section 6 uses."""
    return np.asarray(-np.sqrt(2 - 2 * K) / 2)


def sign(K: Matrix) -> Matrix:
    """All of its rise is at 0."""
    return np.asarray(np.sign(K))


def tanh(K: Matrix) -> Matrix:
    return np.asarray(np.tanh(2 * K) / np.tanh(2))


def fourth_root(K: Matrix) -> Matrix:
    return np.asarray(np.copysign(np.abs(K) ** 0.25, K))


def ramp(K: Matrix) -> Matrix:
    """About 2K − 1. It spreads all of its rise evenly over the values that the cloud can have."""
    start = -1 / STAIRS
    return np.interp(K, [start, 1], [-1, 1])


def stairs(K: Matrix) -> Matrix:
    """The `ramp` in steps, as if it had been chosen knowing γ."""
    stair = np.clip(np.floor(STAIRS * K + 0.25) + 1, 0, STAIRS + 1)
    return np.asarray(2 * stair / (STAIRS + 1) - 1)


def jagged(K: Matrix) -> Matrix:
    """Straight pieces, with slopes that were drawn at random."""
    heights = np.cumsum(np.random.default_rng(0).uniform(0.5, 1.5, 41))
    heights = 2 * (heights - heights[0]) / np.ptp(heights) - 1
    return np.asarray(np.interp(K, np.linspace(-1, 1, 41), heights))
