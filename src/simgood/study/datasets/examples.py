"""The worked examples: points that the inner product separates with margin γ."""

from math import sqrt
from typing import Annotated, Any

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.options import Count, Fraction
from simgood.similarities.transformed import WIDTH_RULES
from simgood.similarities.transforms import Transform
from simgood.study.datasets.clouds import Cloud, worst_offset
from simgood.study.datasets.counter_examples import useless_for
from simgood.study.datasets.dataset import Dataset

Gamma = Annotated[float, {"exclusiveMinimum": 0, "maximum": 0.7}]
Light = Annotated[float, {"exclusiveMinimum": 0, "exclusiveMaximum": 0.5}]
Larger = Annotated[float, {"minimum": 0.5, "exclusiveMaximum": 1}]
Offset = Annotated[float, {"minimum": 0, "maximum": 1}]
Overlap = Annotated[float, {"exclusiveMinimum": 0.5, "maximum": 0.7}]
TransformName = Annotated[Any, {"type": "string"}]
TransformWidth = Annotated[float, WIDTH_RULES]
COUNTLESS = 10**15  # copies; one of them then weighs less than the round-off


def section5(gamma: Gamma = 0.1, epsilon: Light = 0.05) -> Dataset:
    """Four points on the unit sphere. The two light ones cannot both get a large margin."""
    g, h = gamma, sqrt(1 - 2 * gamma**2)
    rows = [(g, g, h), (g, -g, h), (-g, g, h), (-g, -g, h)]
    return Dataset.of(rows, [1, 1, -1, -1], [0.5 - epsilon, epsilon, epsilon, 0.5 - epsilon], g)


def section6_two_points(gamma: Gamma = 0.1) -> Dataset:
    """Two unit vectors 2γ apart."""
    h = sqrt(1 - gamma**2)
    return Dataset.of([(gamma, h), (-gamma, h)], [1, -1], margin=gamma)


def section6_four_points(gamma: Gamma = 0.1, epsilon: Light = 0.05) -> Dataset:
    """A heavy pair and a light pair, far apart: the margin depends on ε even with distances."""
    g, h = gamma, sqrt(1 - 2 * gamma**2)
    rows = [(g, h), (g, -h), (-g, h), (-g, -h)]
    return Dataset.of(rows, [1, 1, -1, -1], [0.5 - epsilon, epsilon, 0.5 - epsilon, epsilon], g)


def sharp(gamma: Gamma = 0.1, mass: Fraction = 0.1) -> Dataset:
    """Two short points of total `mass`, orthogonal to the rest.

    So only they can help themselves. Their length t gives the margin γ = t/√(1 + t²).
    """
    t = gamma / sqrt(1 - gamma**2)
    rows = [(t, 0.0), (0.0, 1.0), (-t, 0.0), (0.0, -1.0)]
    return Dataset.of(rows, [1, 1, -1, -1], [mass, 1 - mass, mass, 1 - mass], gamma)


def sharp_unequal(gamma: Gamma = 0.1, mass: Light = 0.1, pi: Larger = 0.75) -> Dataset:
    """`sharp` with one short point, which lies in the larger class, of mass `pi`."""
    t = gamma / sqrt(1 - gamma**2)
    rows = [(t, 0.0), (0.0, 1.0), (0.0, -1.0)]
    return Dataset.of(rows, [1, 1, -1], [mass, pi - mass, 1 - pi], gamma)


def cloud(
    gamma: Gamma = 0.1,
    mass: Fraction = 0.1,
    copies: Annotated[int, {"minimum": 1, "maximum": 1000}] = 50,
    offset: Offset = 0.0,
    paired: bool = False,
) -> Dataset:
    """`sharp`, with `copies` of each short point that share the inner product `offset`; if
    `paired`, with twins in the other class."""
    masses = np.r_[np.full(copies, mass / copies), 1 - mass]
    points = Cloud(gamma, copies, offset, paired).points()
    return Dataset.of(points, np.repeat([1, -1], copies + 1), np.tile(masses, 2), gamma)


def cloud_reduced(
    gamma: Gamma = 0.1,
    mass: Fraction = 0.1,
    copies: Count = COUNTLESS,
    offset: Offset = 0.0,
    paired: bool = False,
    transform: TransformName = "distance",
    transform_width: TransformWidth = 1.0,
) -> Annotated[Dataset, "similarity"]:
    """The `cloud` under a `transform`, as a 4 × 4 matrix with the same optima in hinge loss."""
    S = Cloud(gamma, copies, offset, paired).reduced(Transform(transform, transform_width))
    distribution = Distribution.of([1, 1, -1, -1], [mass, 1 - mass, mass, 1 - mass])
    return Dataset.of_matrix("the cloud", S, distribution, "similarity", kernel=False)


def worst_cloud(
    gamma: Annotated[float, {"minimum": 0.001, "maximum": 0.5}] = 0.1,
    mass: Fraction = 0.1,
    copies: Count = COUNTLESS,
    transform: TransformName = "distance",
    transform_width: TransformWidth = 1.0,
) -> Annotated[Dataset, "similarity"]:
    """`cloud_reduced`, at the offset where the `transform` rises least. Other examples can be
    harder still."""
    offset = worst_offset(gamma, Transform(transform, transform_width))
    return cloud_reduced(gamma, mass, copies, offset, False, transform, transform_width)


def one_sided_cloud(
    gamma: Gamma = 0.1,
    mass: Light = 0.1,
    pi: Larger = 0.75,
    copies: Count = COUNTLESS,
    transform: TransformName = "distance",
    transform_width: TransformWidth = 1.0,
) -> Annotated[Dataset, "similarity"]:
    """`sharp_unequal` with a cloud for its short point, under a `transform`, as a 3 × 3 matrix."""
    both_sides = Cloud(gamma, copies).reduced(Transform(transform, transform_width))
    S = np.delete(np.delete(both_sides, 2, axis=0), 2, axis=1)
    distribution = Distribution.of([1, 1, -1], [mass, pi - mass, 1 - pi])
    return Dataset.of_matrix("the cloud", S, distribution, "similarity", kernel=False)


def counter_example(
    transform: TransformName = "square_root", transform_width: TransformWidth = 1.0
) -> Dataset:
    """A few points that the inner product separates, and on which its `transform` is useless."""
    rows, v, margin = useless_for(Transform(transform, transform_width))
    return Dataset.of(rows, np.sign(v), np.abs(v), margin)


def three_points(k: Overlap = 0.51) -> Dataset:
    """Two orthogonal positives, and a negative at the inner product `k`, on which √K is useless."""
    rest = 1 - 2 * k**2
    rows = [(1, 0, 0), (0, 1, 0), (k, k, sqrt(rest))]
    return Dataset.of(rows, [1, 1, -1], [1, 1, sqrt(2)], 1 / sqrt(2 + (1 + 2 * k) ** 2 / rest))


def five_points() -> Dataset:
    """Four positives and a negative, on which 1 − d has no margin at a hinge loss below ½.

    The negative is closer to each than they are to each other.
    """
    K = np.full((5, 5), 1 / 9)
    K[4, :] = K[:, 4] = 1 / 2
    np.fill_diagonal(K, 1)
    return Dataset.of(np.linalg.cholesky(K), [1, 1, 1, 1, -1], [1, 1, 1, 1, 4], sqrt(1 / 28))


def segments(
    gamma: Gamma = 0.1,
    rows: Annotated[int, {"minimum": 2, "maximum": 30_000, "multipleOf": 2}] = 128,
) -> Dataset:
    """Two parallel segments of length 1, 2γ apart, each with half of an even number of `rows`."""
    along = (np.arange(rows // 2) + 0.5) / (rows // 2) - 0.5
    y = np.repeat([1, -1], rows // 2)
    return Dataset.of(np.c_[gamma * y, np.tile(along, 2)], y, margin=gamma)


def opposites() -> Dataset:
    """x = ±1 with y = x: the easiest problem there is, until its labels are noisy."""
    return Dataset.of([(1.0,), (-1.0,)], [1, -1], margin=1.0)


def coin(share: Fraction = 0.5) -> Dataset:
    """The `opposites`, and a third object whose label is a fair coin. The positive one of the
    opposites has a `share` of their mass."""
    rows = [(1.0, 0.0), (-1.0, 0.0), (0.6, 0.8), (0.6, 0.8)]
    return Dataset.of(rows, [1, -1, 1, -1], [share, 1 - share, 0.5, 0.5], margin=1.0)
