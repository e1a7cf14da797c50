"""The worked examples: a few points each, which the inner product separates with margin γ."""

from math import sqrt
from typing import Annotated

from simgood.core.options import Fraction
from simgood.datasets.dataset import Dataset

Gamma = Annotated[float, {"exclusiveMinimum": 0, "maximum": 0.7}]
Light = Annotated[float, {"exclusiveMinimum": 0, "exclusiveMaximum": 0.5}]
Larger = Annotated[float, {"minimum": 0.5, "exclusiveMaximum": 1}]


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
    """Two short points of total `mass`, orthogonal to the rest, so that only they can help
    themselves. Their length t gives the margin γ = t/√(1 + t²)."""
    t = gamma / sqrt(1 - gamma**2)
    rows = [(t, 0.0), (0.0, 1.0), (-t, 0.0), (0.0, -1.0)]
    return Dataset.of(rows, [1, 1, -1, -1], [mass, 1 - mass, mass, 1 - mass], gamma)


def sharp_unequal(gamma: Gamma = 0.1, mass: Light = 0.1, pi: Larger = 0.75) -> Dataset:
    """`sharp` with one short point, which lies in the larger class, of mass `pi`."""
    t = gamma / sqrt(1 - gamma**2)
    rows = [(t, 0.0), (0.0, 1.0), (0.0, -1.0)]
    return Dataset.of(rows, [1, 1, -1], [mass, pi - mass, 1 - pi], gamma)


def opposites() -> Dataset:
    """x = ±1 with y = x: the easiest problem there is, until its labels are noisy."""
    return Dataset.of([(1.0,), (-1.0,)], [1, -1], margin=1.0)


def coin(share: Fraction = 0.5) -> Dataset:
    """The `opposites`, and a third object whose label is a fair coin. The positive one of the
    opposites has a `share` of their mass."""
    rows = [(1.0, 0.0), (-1.0, 0.0), (0.6, 0.8), (0.6, 0.8)]
    return Dataset.of(rows, [1, -1, 1, -1], [share, 1 - share, 0.5, 0.5], margin=1.0)
