"""The worked examples: a few points each, which the inner product separates with margin γ."""

from math import sqrt

from simgood.data.dataset import Dataset


def section5(gamma: float = 0.1, epsilon: float = 0.05) -> Dataset:
    """Four points on the unit sphere. The two light ones cannot both get a large margin."""
    g, h = gamma, sqrt(1 - 2 * gamma**2)
    rows = [(g, g, h), (g, -g, h), (-g, g, h), (-g, -g, h)]
    return Dataset.of(rows, [1, 1, -1, -1], [0.5 - epsilon, epsilon, epsilon, 0.5 - epsilon], g)


def section6_two_points(gamma: float = 0.1) -> Dataset:
    """Two unit vectors 2γ apart."""
    h = sqrt(1 - gamma**2)
    return Dataset.of([(gamma, h), (-gamma, h)], [1, -1], margin=gamma)


def section6_four_points(gamma: float = 0.1, epsilon: float = 0.05) -> Dataset:
    """A heavy pair and a light pair, far apart: the margin depends on ε even with distances."""
    g, h = gamma, sqrt(1 - 2 * gamma**2)
    rows = [(g, h), (g, -h), (-g, h), (-g, -h)]
    return Dataset.of(rows, [1, 1, -1, -1], [0.5 - epsilon, epsilon, 0.5 - epsilon, epsilon], g)


def sharp(gamma: float = 0.1, mass: float = 0.1) -> Dataset:
    """Two short points of total `mass`, orthogonal to the rest, so that only they can help
    themselves. Their length t gives the margin γ = t/√(1 + t²)."""
    t = gamma / sqrt(1 - gamma**2)
    rows = [(t, 0.0), (0.0, 1.0), (-t, 0.0), (0.0, -1.0)]
    return Dataset.of(rows, [1, 1, -1, -1], [mass, 1 - mass, mass, 1 - mass], gamma)


def sharp_unequal(gamma: float = 0.1, mass: float = 0.1, pi: float = 0.75) -> Dataset:
    """The same with one short point, which lies in the larger class, of mass π."""
    t = gamma / sqrt(1 - gamma**2)
    rows = [(t, 0.0), (0.0, 1.0), (0.0, -1.0)]
    return Dataset.of(rows, [1, 1, -1], [mass, pi - mass, 1 - pi], gamma)


def opposites() -> Dataset:
    """x = ±1 with y = x: the easiest problem there is, until its labels are noisy."""
    return Dataset.of([(1.0,), (-1.0,)], [1, -1], margin=1.0)


def coin(share: float = 0.5) -> Dataset:
    """The `opposites`, of whose mass the positive one has `share`, and a third object whose
    label is a fair coin."""
    rows = [(1.0, 0.0), (-1.0, 0.0), (0.6, 0.8), (0.6, 0.8)]
    return Dataset.of(rows, [1, -1, 1, -1], [share, 1 - share, 0.5, 0.5], margin=1.0)
