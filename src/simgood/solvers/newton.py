"""The SVM dual (4) by proximal Newton steps, warm-started along C.

Adding −Σ (α_i − centre_i)²/2σ_i to (4) makes it strictly concave, whatever the rank of Q. It also
rounds off the corner of the hinge in (3): given the margins m of any β, the best α is

    α(m) = clip(centre + σ(1 − m), 0, Cp).

The rounded primal is piecewise quadratic, so Newton's method with a line search solves it in a few
steps. A step is one linear system on the free rows, and can move hundreds of rows between
the bounds. Then the centre moves to the solution and σ grows, until the rounding has no effect.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from simgood.core.products import combine_rows
from simgood.core.types import EPS, Mask, Matrix, Vector
from simgood.solvers.bordered import BorderedCholesky

LONGEST_STRIDE = 3.0  # the most that C changes between two solves
FIRST_BAND = 0.1  # Cp/σ: the width, in margin, of the rounded corner
MOST_CENTRES, MOST_STEPS = 40, 40
LENIENCY = 0.1  # a step counts as the last while only this share of the free rows change sides


@dataclass(frozen=True, eq=False)
class Point:
    """α at some C, with the margins Qα."""

    C: float
    alpha: Vector
    margins: Vector


class Gram(Protocol):
    """What the method needs of K."""

    def times(self, c: Vector) -> Vector:
        """Kc"""

    def system(self, ridge: Vector) -> Callable[[Mask, Vector], Vector]:
        """A solver of (K + diag(ridge)) d = r on any set of rows, with d zero on the others."""


class DenseGram:
    def __init__(self, K: Matrix) -> None:
        self.K = K

    def times(self, c: Vector) -> Vector:
        return combine_rows(c, self.K)

    def system(self, ridge: Vector) -> Callable[[Mask, Vector], Vector]:
        return BorderedCholesky(self.K, ridge).solve


class NewtonPath:
    def __init__(self, K: Gram, y: Vector, p: Vector, tick: Callable[[], object]) -> None:
        self.K, self.y, self.p, self.tick = K, y, p, tick
        # Until some margin reaches 1, every α is at its cap.
        margins = self._Q(self.p)
        C = 1 / max(float(margins.max()), 1e-9)
        self.points = [Point(C, C * self.p, C * margins)]

    def at(self, C: float, tol: float) -> Point:
        """Walk to C from the nearest point that is already solved."""
        point = min(reversed(self.points), key=lambda point: abs(np.log(point.C / C)))
        if self.points[0].C >= C:
            return Point(C, C * self.p, C / self.points[0].C * self.points[0].margins)
        while True:
            if point.C < C and not np.any((point.alpha >= point.C * self.p) & (self.p > 0)):
                point = Point(C, point.alpha, point.margins)  # no cap binds: the path has ended
            strides = np.ceil(abs(np.log(C / point.C)) / np.log(LONGEST_STRIDE) - 1e-9)
            stop = C if strides <= 1 else point.C * (C / point.C) ** (1 / strides)
            point = self._solve(point, stop, tol if stop == C else 1e-3)
            if stop == C:
                self.points.append(point)
                return point

    def _solve(self, start: Point, C: float, tol: float) -> Point:
        cap, a, m = C * self.p, start.alpha, start.margins
        stride = abs(np.log(C / start.C))
        if not stride or EPS * a.sum() > 1e-4 * tol:
            m = self._Q(a)  # afresh, where the round-off of the updates could matter
            if not stride and _is_solved(a, m, cap, tol):
                return Point(C, a, m)
        centre = np.where(a >= start.C * self.p, cap, np.minimum(a * C / start.C, cap))
        band, keep_free_rows = FIRST_BAND * np.clip(2 * stride, 1e-3, 1), stride < 0.1
        leniency, objective = LENIENCY, -np.inf
        for _ in range(MOST_CENTRES):
            size = np.minimum(cap, centre.max())
            band = max(band, 1e-12 * size.max(), 1000 * EPS * centre.sum())  # above round-off
            a, m, converged = self._newton(centre, size / band, cap, a, m, keep_free_rows, leniency)
            keep_free_rows = converged
            if not converged:
                band *= 5
                continue
            centre = np.clip(a, 0, cap)
            if _is_solved(centre, margins := m + self._Q(centre - a), cap, tol):
                return Point(C, centre, margins)
            before, objective = objective, float(centre.sum() - centre @ margins / 2)
            # Exact steps always raise the objective. Lenient ones can cycle.
            if leniency and objective <= before:
                leniency = 0.0
            else:
                band /= 16
        return Point(C, centre, self._Q(centre))

    def _newton(
        self,
        centre: Vector,
        sigma: Vector,
        cap: Vector,
        a: Vector,
        m: Vector,
        keep_free_rows: bool,
        leniency: float,
    ) -> tuple[Vector, Vector, bool]:
        """Minimise the rounded primal over β = Σ a_i y_i φ_i, whose margins are m = Qa.

        A narrower band would at first miss most of the rows that were free. `keep_free_rows`
        holds them free for one full step, which carries them into it.
        """
        ridge = 1 / np.where(sigma > 0, sigma, np.inf)
        solve = self.K.system(ridge)
        for step in range(MOST_STEPS):
            self.tick()
            forced = keep_free_rows and step == 0
            z = centre if forced else centre + sigma * (1 - m)
            free = (z > 0) & (z < cap)
            target = np.where(free, a, np.clip(z, 0, cap))
            Qd = self._Q(target - a)
            residual = 1 - m - Qd + (centre - a) * ridge
            try:  # (Q + 1/σ) move = residual, on the free rows
                move = self.y * solve(free, self.y * residual)
            except np.linalg.LinAlgError:
                break
            target += move
            Qd += self._Q(move)

            landed = centre + sigma * (1 - m - Qd)
            crossing = np.count_nonzero(((landed > 0) != (z > 0)) | ((landed < cap) != (z < cap)))
            t = 1.0 if forced or not crossing else _line_search(a, target - a, z, Qd, sigma, cap)
            a, m = target if t == 1 else a + t * (target - a), m + t * Qd
            if not crossing or (t == 1 and not forced and crossing <= leniency * free.sum()):
                return a, m, True
        return a, m, False

    def _Q(self, v: Vector) -> Vector:
        return self.y * self.K.times(self.y * v)


def _line_search(a: Vector, d: Vector, z: Vector, Qd: Vector, sigma: Vector, cap: Vector) -> float:
    """Nearly the best t ≤ 1. The slope along d is (a + td − α(m + tQd))ᵀQd, and rises with t."""
    at_zero, curvature, rate = a @ Qd, d @ Qd, sigma * Qd

    def slope(t: float) -> float:
        return float(at_zero + t * curvature - np.minimum(np.maximum(z - t * rate, 0), cap) @ Qd)

    if slope(0.95) <= 0:
        return 1.0
    low, high = 0.0, 0.95
    while high - low > 0.02 * high > 1e-14:
        t = (low + high) / 2 if low else high / 4
        low, high = (low, t) if slope(t) > 0 else (t, high)
    return (low + high) / 2


def _is_solved(alpha: Vector, m: Vector, cap: Vector, tol: float) -> bool:
    """The duality gap is small, and no single row is on the wrong side of the margin either."""
    short, over = np.maximum(1 - m, 0) * (alpha < cap), np.maximum(m - 1, 0) * (alpha > 0)
    worst, gap = max(short.max(), over.max()), (cap - alpha) @ short + alpha @ over
    objective = alpha.sum() - alpha @ m / 2
    return bool(worst <= EPS * alpha.sum() or (worst <= tol and gap <= tol / 2 * objective))
