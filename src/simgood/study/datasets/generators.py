"""Synthetic data. Each generator takes a random stream and a number of rows."""

from typing import Annotated

import numpy as np
from numpy.random import Generator

from simgood.core.options import Fraction, Positive
from simgood.core.types import Matrix, Vector
from simgood.study.datasets.dataset import Dataset, Size

UpToThousand = Annotated[int, {"minimum": 1, "maximum": 1000}]


def separable(
    rng: Generator,
    rows: Size = 200,
    dimensions: Annotated[int, {"minimum": 2, "maximum": 1000}] = 5,
    margin: Fraction = 0.2,
    skew: Annotated[float, {"minimum": 0, "maximum": 5}] = 0.0,
) -> Dataset:
    """Unit vectors whose best margin is exactly `margin`, with log-normal masses of deviation
    `skew`.

    They have y x₁ ≥ margin, and the first two are mirror images at that margin.
    """
    y = _alternating(rows)
    first = margin + (1 - margin) * rng.random(rows) ** 2
    rest = rng.normal(size=(rows, dimensions - 1))
    first[:2], rest[1] = margin, rest[0]
    rest *= (np.sqrt(1 - first**2) / np.linalg.norm(rest, axis=1))[:, None]
    return Dataset.of(np.c_[y * first, rest], y, rng.lognormal(0, skew, rows), margin)


def mixture(
    rng: Generator,
    rows: Size = 200,
    dimensions: UpToThousand = 10,
    clusters: UpToThousand = 2,
    spread: Positive = 1.0,
) -> Dataset:
    """Each class is a mixture of `clusters` Gaussians, around centres about 3 apart."""
    y = _alternating(rows)
    centres = rng.normal(size=(2, clusters, dimensions)) * 3 / np.sqrt(2 * dimensions)
    chosen = centres[(y > 0).astype(int), rng.integers(clusters, size=rows)]
    return Dataset.of(rng.normal(chosen, spread), y)


def moons(
    rng: Generator, rows: Size = 200, spread: Annotated[float, {"minimum": 0}] = 0.15
) -> Dataset:
    """Two interleaved half circles in the plane, which no line separates."""
    y, angle = _alternating(rows), rng.uniform(0, np.pi, rows)
    arcs = y[:, None] * np.c_[np.cos(angle) - 0.5, np.sin(angle) - 0.25]
    return Dataset.of(rng.normal(arcs, spread), y)


def markov(
    rng: Generator,
    rows: Size = 200,
    length: Annotated[int, {"minimum": 2, "maximum": 10_000}] = 60,
    contrast: Annotated[float, {"minimum": 0, "maximum": 10}] = 0.3,
) -> Annotated[Dataset, "sequences"]:
    """DNA-like strings from two Markov chains, whose logits differ by about `contrast`."""
    y = _alternating(rows)
    odds = np.exp(rng.normal(0, 0.5, (4, 4)) + contrast * rng.normal(size=(2, 4, 4)))
    thresholds = (odds.cumsum(axis=2) / odds.sum(axis=2, keepdims=True))[:, :, :-1]
    states = [rng.integers(4, size=rows)]
    for _ in range(length - 1):
        passed = rng.random((rows, 1)) > thresholds[(y > 0).astype(int), states[-1]]
        states.append(passed.sum(axis=1))
    return Dataset.of(["".join(text) for text in np.array(list("ACGT"))[states].T], y)


def circle(rng: Generator, rows: Size = 128) -> Dataset:
    """A continuous distribution, cut into `rows` equal arcs, each with its exact mass.

    The angle θ has density (1 + ½ cos θ)/2π, and the label is the sign of sin 2θ.
    """
    edges = np.linspace(0, 2 * np.pi, rows + 1)
    return Dataset.of(*on_circle((edges[:-1] + edges[1:]) / 2), np.diff(edges + np.sin(edges) / 2))


def circle_angles(rng: Generator, count: int) -> Vector:
    """Independent draws of θ from the distribution that `circle` discretises."""
    target = angles = rng.uniform(0, 2 * np.pi, count)
    for _ in range(50):  # invert θ + ½ sin θ; each round at least halves the error
        angles = target - np.sin(angles) / 2
    return angles


def on_circle(angles: Vector) -> tuple[Matrix, Vector]:
    """The points at these angles, and their labels."""
    return np.c_[np.cos(angles), np.sin(angles)], np.where(np.sin(2 * angles) > 0, 1.0, -1.0)


def _alternating(rows: int) -> Vector:
    return np.resize([1.0, -1.0], rows)
