"""The SVM dual (4) along C. α is piecewise linear in C, so the line through the last two solutions
gives a guess. Three methods then improve it, each dearer and more exact than the one before.

1. `ascent` takes cheap steps, on a shortlist of the rows that are wrong, free or near the margin.
2. Where many rows are free, `_exchange` moves hundreds of them in and out at each step.
3. `active_set` moves them one at a time.

Only the last is sure to end at the optimum, and it is repeated until no row at all is wrong.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from simgood.core.types import EPS, Indices, Mask, Matrix, Vector
from simgood.numerics.cholesky import factor_in_place
from simgood.numerics.products import combine_rows, submatrix
from simgood.solvers.active_set import OUT_OF_ROOM, SOLVED, Factor, finish
from simgood.solvers.ascent import ascend
from simgood.solvers.bordered import BorderedCholesky
from simgood.solvers.programs import Point, is_solved
from simgood.solvers.shortlist import LEAST_DIAGONAL, NOT_GATHERED, Shortlist, read_only

LONGEST_STRIDE = 3.0  # the most that C changes between two solves; an exchange goes twice as far
SHORT_STRIDE = 0.02  # a smaller change, as a share of C, says little about the slope of the path
ROUGH, FINE = 0.02, 1e-3  # how wrong the first and the second ascent may leave a row
FAR, NEAR = 0.3, 0.05  # how far from the margin their shortlists reach
LONGEST_SHORTLIST = 0.5  # of the rows; gathering more costs what it saves
MANY_FREE, FEW_CHANGES = 400, 25
MOST_ASCENTS, MOST_ROUNDS = 2, 20
SLICE = 100_000_000  # entries that are read between two chances to hear Ctrl-C


class Path:
    def __init__(self, K: Matrix, y: Vector, p: Vector, tick: Callable[[], object]) -> None:
        self.K, self.y, self.p, self.tick = read_only(K), y, p, tick
        self.diagonal = np.maximum(K.diagonal(), LEAST_DIAGONAL)
        self.room = np.empty(int(LONGEST_SHORTLIST * len(K)) ** 2)  # untouched, it costs nothing
        self.system = BorderedCholesky(K, 16 * EPS * len(K) * self.diagonal)
        # Until some margin reaches 1, every α is at its cap.
        slope = Point(1.0, p, self._Q(p))
        C = 1 / max(float(slope.margins.max()), 1e-9)
        first = Point(C, C * p, C * slope.margins)
        self.points = [first]
        self.slopes = {first: slope}  # how α and the margins changed with C, on the way there

    def at(self, C: float, tol: float) -> Point:
        """Walk to C from the nearest point that is already solved."""
        first = self.points[0]
        if first.C >= C:
            return Point(C, C * self.p, C * self.slopes[first].margins)
        point = min(reversed(self.points), key=lambda point: abs(np.log(point.C / C)))
        slope = self.slopes[point]
        while True:
            if point.C < C and not np.any(self._is_capped(point) & (self.p > 0)):
                point = replace(point, C=C)  # no cap binds: the path has ended
            longest = LONGEST_STRIDE**2 if self._has_many_free(point) else LONGEST_STRIDE
            strides = np.ceil(abs(np.log(C / point.C)) / np.log(longest) - 1e-9)
            if strides <= 1:
                break
            on_the_way = point.C * (C / point.C) ** (1 / strides)
            point, slope = self._solve(point, slope, on_the_way, ROUGH)
        point, slope = self._solve(point, slope, C, tol)
        self.points.append(point)
        self.slopes[point] = slope
        return point

    def _solve(self, start: Point, slope: Point, C: float, tol: float) -> tuple[Point, Point]:
        point, stride = self._guess(start, slope, C), C - start.C
        if self._has_many_free(start) and abs(stride) < C / 2:  # the last factor still serves
            point = self._exchange(point, tol)
        for _ in range(MOST_ASCENTS):
            if not self._is_solved(point, max(tol, FINE)):
                point = self._ascend(self._ascend(point, FAR, ROUGH), NEAR, FINE)
            if not self._has_many_free(point):
                break
            point = self._exchange(point, tol)
        # The margins are updated, which gathers round-off. A second try does not trust them.
        afresh = not stride or 1e-3 * tol < EPS * C
        for _ in range(MOST_ROUNDS):
            if afresh:
                point = replace(point, margins=self._Q(point.alpha))
            if self._is_solved(point, tol):
                break
            point = self._finish(point, tol)
        if abs(stride) > SHORT_STRIDE * C:
            rise, margins_rise = point.alpha - start.alpha, point.margins - start.margins
            slope = Point(1.0, rise / stride, margins_rise / stride)
        return point, slope

    def _guess(self, start: Point, slope: Point, C: float) -> Point:
        """The free rows follow the line, and the others stay at their bounds. Most of those are on
        the line too, so that few rows of K are read."""
        stride, cap = C - start.C, C * self.p
        line = start.alpha + stride * slope.alpha
        alpha = np.where(self._is_free(start), np.clip(line, 0, cap), cap * (start.alpha > 0))
        off_the_line = np.where(np.abs(alpha - line) > 1e-14 * alpha, alpha - line, 0)
        return Point(C, alpha, start.margins + stride * slope.margins + self._Q(off_the_line))

    def _ascend(self, point: Point, reach: float, tol: float) -> Point:
        s = self._shortlist(point, reach)
        for steps in self._slices(2 * len(s.rows), cost=4 * len(s.rows)):
            if ascend(s, tol, steps):
                break
        return self._after(point, s)

    def _exchange(self, start: Point, tol: float) -> Point:
        """Newton's step on the free rows, whatever their bounds. Then all that went past a bound
        leave, and all the wrong rows join. That can cycle, and is then given up."""
        point, free, cap = start, self._is_free(start), start.C * self.p
        changes = [np.inf, np.inf]
        while changes[-1] and not self._is_solved(point, tol):
            self.tick()
            try:
                step = self.y * self.system.solve(free, self.y * (1 - point.margins))
            except np.linalg.LinAlgError:
                return start
            beyond = self._moved(point, point.alpha + step)
            point = self._moved(beyond, np.clip(beyond.alpha, 0, cap))
            may_rise = (beyond.margins < 1 - tol / 10) & (point.alpha < cap)
            may_fall = (beyond.margins > 1 + tol / 10) & (point.alpha > 0)
            before, free = free, np.where(free, point.alpha == beyond.alpha, may_rise | may_fall)
            changes.append(int(np.count_nonzero(free != before)))
            if changes[-1] >= changes[-3]:
                return point if changes[-1] <= FEW_CHANGES else start
        return point

    def _finish(self, point: Point, tol: float) -> Point:
        self.system.forget()  # two large factors are never held at once
        s = self._shortlist(point, NEAR)
        factor, error = self._factor(s), max(tol / 1000, EPS * point.alpha.sum() / 2)
        for steps in self._slices(20 * len(s.rows), cost=len(factor.R) * len(s.rows)):
            status = finish(s, factor, error, steps)
            if status == SOLVED:
                break
            if status == OUT_OF_ROOM:
                factor = self._factor(s)
        return self._after(point, s)

    def _shortlist(self, point: Point, reach: float) -> Shortlist:
        alpha, margins, cap = point.alpha, point.margins, point.C * self.p
        may_rise = (margins < 1 + reach) & (alpha < cap)
        may_fall = (margins > 1 - reach) & (alpha > 0)
        rows = np.flatnonzero(may_rise | may_fall)
        m, n = len(rows), len(alpha)
        if 0 < m * m <= len(self.room):
            room = self.room[: m * m].reshape(m, m)
            lines, slots = read_only(room), np.append(np.full(m, NOT_GATHERED), 0)
        else:
            rows, room, lines, slots = np.arange(n), np.empty((0, 0)), self.K, np.arange(n + 1)
        y = self.y[rows]
        c, g, bound = y * alpha[rows], y * (1 - margins[rows]), y * cap[rows]
        low, high = np.minimum(bound, 0), np.maximum(bound, 0)
        return Shortlist(c, g, low, high, self.diagonal[rows], self.K, rows, lines, room, slots)

    def _after(self, point: Point, s: Shortlist) -> Point:
        """With the changes that were made on the shortlist."""
        if len(s.rows) == len(self.y):
            return Point(point.C, np.abs(s.c), 1 - self.y * s.g)
        alpha = point.alpha.copy()
        alpha[s.rows] = np.abs(s.c)
        return self._moved(point, alpha)

    def _factor(self, s: Shortlist) -> Factor:
        """The rows nearest to a bound come last, from where they leave most cheaply."""
        to_a_bound = np.minimum(s.c - s.low, s.high - s.c)
        k = int(np.count_nonzero(to_a_bound))
        places = np.argsort(-to_a_bound, kind="stable")[: k + k // 16 + 64]
        R, ridge = self._cholesky(s.rows[places], k)
        return Factor(R, np.append(places, k), ridge)

    def _cholesky(self, rows: Indices, k: int) -> tuple[Matrix, float]:
        """Of K on the first k of these rows, with room for the others; and the ridge it needed."""
        ridge = 16 * EPS * (k + 64)
        while ridge < 1:  # only a matrix that is no kernel needs so much
            R = submatrix(self.K, rows, rows)
            R.flat[:: len(rows) + 1] = self.diagonal[rows] * (1 + ridge)
            try:
                factor_in_place(R[:k, :k])
                return R, ridge
            except np.linalg.LinAlgError:
                ridge *= 100
        return np.eye(len(rows)), ridge

    def _slices(self, steps: int, cost: int) -> Iterator[int]:
        each = max(SLICE // cost, 1)
        for done in range(0, steps, each):
            self.tick()
            yield min(each, steps - done)

    def _is_capped(self, point: Point) -> Mask:
        return point.alpha >= point.C * self.p

    def _is_free(self, point: Point) -> Mask:
        return (point.alpha > 0) & ~self._is_capped(point)

    def _has_many_free(self, point: Point) -> bool:
        return bool(np.count_nonzero(self._is_free(point)) >= MANY_FREE)

    def _is_solved(self, point: Point, tol: float) -> bool:
        return is_solved(point.alpha, point.margins, point.C * self.p, tol)

    def _moved(self, point: Point, alpha: Vector) -> Point:
        return Point(point.C, alpha, point.margins + self._Q(alpha - point.alpha))

    def _Q(self, v: Vector) -> Vector:
        return self.y * combine_rows(self.y * v, self.K)
