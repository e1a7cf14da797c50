"""The SVM dual (4) along C, for many rows of few features, where K is too large to form.

Newton's method solves the primal with its hinge rounded off about some centre α. Then the centre
moves to that solution and the rounded corner narrows, until the rounding has no effect.

Rows that are far from the margin stay at their bound, so the steps work on a shortlist of the rest.
"""

from collections.abc import Callable

import numpy as np

from simgood.core.types import EPS, Vector
from simgood.solvers.programs import Point, is_solved
from simgood.solvers.rounded import FactoredGram, RoundedPrimal

LONGEST_STRIDE = 3.0  # the most that C changes between two solves
FIRST_BAND = 0.2  # the width, in margin, of the rounded corner
MOST_CENTRES = 40
LENIENCY = 0.3
LONGEST_SHORTLIST = 0.4  # of the rows; gathering more costs what it saves


class NewtonPath:
    def __init__(self, K: FactoredGram, y: Vector, p: Vector, tick: Callable[[], object]) -> None:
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
            if not stride and is_solved(a, m, cap, tol):
                return Point(C, a, m)
        centre = np.where(a >= start.C * self.p, cap, np.minimum(a * C / start.C, cap))
        band, keep_free_rows = FIRST_BAND * np.clip(2 * stride, 1e-3, 1), stride < 0.1
        leniency, objective, reach = LENIENCY, -np.inf, stride
        for _ in range(MOST_CENTRES):
            size = np.minimum(cap, centre.sum() / max(np.count_nonzero(centre), 1))
            band = max(band, 1e-12 * size.max(), 1000 * EPS * centre.sum())  # above round-off
            primal = RoundedPrimal(self.K, self.y, centre, size / band, cap)
            a, m, converged = self._minimise(primal, a, m, reach, keep_free_rows, leniency)
            keep_free_rows = converged
            if not converged:
                band *= 5
                continue
            centre = np.clip(a, 0, cap)
            if is_solved(centre, margins := m + self._Q(centre - a), cap, tol):
                return Point(C, centre, margins)
            can_move = np.where(margins < 1, centre < cap, centre > 0)
            reach = np.abs((1 - margins) * can_move).max() / 2
            before, objective = objective, float(centre.sum() - centre @ margins / 2)
            # Exact steps always raise the objective. Lenient ones can cycle.
            if leniency and objective <= before:
                leniency = 0.0
            else:
                band /= 16
        return Point(C, centre, self._Q(centre))

    def _minimise(
        self,
        primal: RoundedPrimal,
        a: Vector,
        m: Vector,
        reach: float,
        keep_free_rows: bool,
        leniency: float,
    ) -> tuple[Vector, Vector, bool]:
        """On the rows that are not settled at their bound, or are within `reach` of the margin."""
        is_settled = (a == primal.centre) & (a == np.where(m > 1, 0, primal.cap))
        rows = np.flatnonzero(~is_settled | (np.abs(1 - m) <= reach))
        manner = (keep_free_rows, leniency, self.tick)
        if len(rows) > LONGEST_SHORTLIST * len(a):
            return primal.minimise(a, m, *manner)
        moved = a.copy()
        moved[rows], _, converged = primal.among(rows).minimise(a[rows], m[rows], *manner)
        return moved, m + self._Q(moved - a), converged

    def _Q(self, v: Vector) -> Vector:
        return self.y * self.K.times(self.y * v)
