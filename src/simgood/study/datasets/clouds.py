"""The cloud example, on which no function of the kernel avoids the loss from γ to γ².

It is the sharp example with each short point replaced by N copies of unit length. A copy has the
coordinate ±t, a coordinate √a that all copies share, and the rest of its length in a direction of
its own. So two copies have K = a + t² within a class and a − t² between the classes. In a *paired*
cloud, each copy shares its direction with a twin of the other class, with which it has K = 1 − 2t².
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from simgood.core.errors import InputError
from simgood.core.types import Matrix
from simgood.similarities.transforms import Transform


@dataclass(frozen=True)
class Cloud:
    gamma: float
    copies: int
    offset: float = 0.0
    paired: bool = False

    def __post_init__(self) -> None:
        if self.offset + self.t**2 > 1 + 1e-12:
            raise InputError(f"at gamma {self.gamma:g}, the largest offset is {1 - self.t**2:.6g}")

    @property
    def t(self) -> float:
        """The kernel margin is at least γ = t/√(1 + t²), and exactly γ if it is paired."""
        return self.gamma / sqrt(1 - self.gamma**2)

    def points(self) -> Matrix:
        """The positive copies and long point, and then the negative ones."""
        N, rest = self.copies, sqrt(max(1 - self.offset - self.t**2, 0))
        directions = np.vstack([np.eye(N), np.eye(N)]) if self.paired else np.eye(2 * N)
        sides = np.repeat([self.t, -self.t], N)
        copies = np.c_[sides, np.zeros(2 * N), np.full(2 * N, sqrt(self.offset)), rest * directions]
        long = np.eye(1, copies.shape[1], 1)
        return np.vstack([copies[:N], long, copies[N:], -long])

    def means(self, f: Transform) -> tuple[float, float]:
        """The mean of f(K) from one copy to the copies of its own class, and to the others."""
        a, t, N = self.offset, self.t, self.copies
        near, far, itself, twin = f(np.array([min(a + t**2, 1), a - t**2, 1, 1 - 2 * t**2]))
        between = far + (twin - far) / N if self.paired else far
        return float(near + (itself - near) / N), float(between)

    def contrast(self, f: Transform) -> float:
        """Δ: how much more like its own class a copy is."""
        within, between = self.means(f)
        return within - between

    def reduced(self, f: Transform) -> Matrix:
        """The similarities among the four groups of `points`. By symmetry and convexity, some best
        weights in hinge loss are equal within each group, so this matrix has the same optimum."""
        within, between = self.means(f)
        opposite, orthogonal, itself = f(np.array([-1.0, 0.0, 1.0]))
        return np.array(
            [
                [within, orthogonal, between, orthogonal],
                [orthogonal, itself, orthogonal, opposite],
                [between, orthogonal, within, orthogonal],
                [orthogonal, opposite, orthogonal, itself],
            ]
        )


def worst_offset(gamma: float, f: Transform) -> float:
    """Among a = 0, t², 3t², 5t², …, the one at which f rises least from a − t² to a + t²."""
    step = Cloud(gamma, copies=1).t ** 2
    offsets = np.r_[0, step * np.arange(1, 2 * int(1 / (2 * step)), 2)]
    rises = f(np.minimum(offsets + step, 1)) - f(offsets - step)
    return float(offsets[rises.argmin()])
