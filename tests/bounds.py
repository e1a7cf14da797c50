"""A user's bounds and transforms, which the tests of conjectures name as bounds:NAME."""

import numpy as np


def sharp(gamma, epsilon1, pi):
    return 4 * epsilon1 * gamma**2 / pi


def above(gamma, epsilon1, pi):
    return 1.05 * sharp(gamma, epsilon1, pi)


def above_half(gamma, epsilon1, pi):
    return above(gamma, epsilon1, pi) / 2


def exact_worst_case(gamma, epsilon1, pi):
    return sharp(gamma, epsilon1, pi) / (1 - gamma**2)


def only_for_unequal_classes(gamma, epsilon1, pi):
    return above(gamma, epsilon1, pi) * (pi >= 0.8)


def nothing(gamma, epsilon1, pi):
    return 0


def no_number(gamma, epsilon1, pi):
    return None


def fails(gamma, epsilon1, pi):
    return 1 / (pi - 0.5)


def two_arguments(gamma, epsilon1):
    return gamma


def signed_square(K):
    return K * np.abs(K)


def doubled(K):
    return 2 * K


def undefined(K):
    return np.where(K < 0, np.nan, K)


def too_much_for_unequal_classes(gamma, epsilon1, pi):
    return 0.2 * epsilon1 * gamma**2 / (1 - pi)


def reordered(epsilon1, gamma, pi):
    return sharp(gamma, epsilon1, pi)


def by_rows(K):
    return K * np.abs(K).max(axis=-1, keepdims=True)


def without_diagonal(K):
    np.fill_diagonal(K, 0)
    return K


def for_one_number(K):
    return K if K > 0 else 0
