"""Random examples for a descent to start from."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from simgood.study.conjectures.descent import in_ball
from simgood.study.conjectures.example import Example, Question

DRAWN = 300  # kernels, of which `least_definite` takes one


def at_two_scales(question: Question, n: int, positive_mass: float, rng: Generator) -> Example:
    """Long and short points, since a descent is slow to cross from one scale to the other.

    The multipliers start on the short ones. Where both classes have some, they are equal, so that a
    constant in the similarity cancels. Under a transform, most starts are clouds.
    """
    gamma, epsilon = question.gamma, question.epsilon
    y = np.r_[1.0, -1.0, 1.0, -1.0, rng.choice([1.0, -1.0], n)][:n]
    directions = rng.normal(size=(n, rng.integers(1, n)))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    is_short = np.arange(n) == 0
    if rng.random() < (0.7 if question.transform else 0.3):
        is_short = (np.arange(n) < 2) | (rng.random(n) < 0.2)
    lengths = np.where(is_short, gamma ** rng.uniform(1, 2, n), 1)
    if rng.random() < 0.25:
        lengths = rng.random(n)
    X = np.c_[y * gamma * rng.uniform(1, 2, n), lengths[:, None] * directions]

    copies = 1.0
    if question.transform and rng.random() < 0.75:
        copies = question.countless
    example = Example(in_ball(X, y, gamma), y, rng.uniform(0.2, 1, n), np.full(n, copies), 0 * y)
    example = example.with_positive_mass(positive_mass)
    u = example.p * is_short
    labels = set(y[is_short])
    for label in labels:
        u[y == label] *= min(2 * epsilon / len(labels) / u[y == label].sum(), 1)
    if u.sum() <= 1.05 * epsilon:
        u = example.p
    return replace(example, u=u)


def least_definite(question: Question, n: int, positive_mass: float, rng: Generator) -> Example:
    """Of many random kernels, the one whose transform has the lowest eigenvalue. If that is
    negative, then labels and multipliers that follow its eigenvector make it useless."""
    assert question.transform
    Z = rng.normal(size=(DRAWN, n, rng.integers(1, min(n, 4))))
    Z /= np.linalg.norm(Z, axis=2, keepdims=True)
    copies = 1.0
    if rng.random() < 0.5 or Z.shape[2] == 1:
        Z *= rng.uniform(0.2, 1, (DRAWN, n, 1))
        copies = question.countless
    K = np.clip(Z @ Z.transpose(0, 2, 1), -1, 1)
    values, vectors = np.linalg.eigh(question.transform(K.reshape(-1, n)).reshape(K.shape))
    lowest = values[:, 0].argmin()
    points, v = Z[lowest], vectors[lowest, :, 0]

    if (v > 0).all() or (v <= 0).all():  # one class; then a point of the other goes in its middle
        v = np.abs(v)
        other, middle = v.argmin(), points.mean(axis=0)
        points[other], v[other] = middle / np.linalg.norm(middle), 0
    y = np.where(v > 0, 1.0, -1.0)
    X = in_ball(np.c_[question.gamma * y, points], y, question.gamma)
    u = np.abs(v) + 1e-3
    example = Example(X, y, u, np.full(n, copies), u).with_positive_mass(positive_mass)
    return replace(example, u=u * (example.p / u).min())
