"""A simplex method for the similarity programs, which works on a small part of A at a time.

It solves the saddle problem

    max over u in its box   of   min over w in its box   of   bᵀu + cᵀw − uᵀAw.

With r = b − Aw and λ = Aᵀu − c, a pair is optimal when each u_i is at the end of its box that the
sign of r_i points to, and each w_j at the end that the sign of λ_j points to. A vertex has k tight
rows (r = 0) and k free columns (λ = 0), and k is far below n. Each round:

1. inverts the k × k basis afresh, so that no round-off builds up, and computes its w and r;
2. shortlists the rows that are wrong or nearly so, and the columns whose λ is nearest to zero;
3. pivots on that part. While k is small, the part is all of A.

u stays feasible throughout, and the dual objective rises. If it falls, a column off the shortlist
mattered: the round is undone, and the shortlist widened. If it falls with every column on the list,
round-off has taken over, and after a few such setbacks the best vertex so far is the answer.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from simgood.core.types import Indices, Matrix, Vector
from simgood.solvers.basis import Basis, Side
from simgood.solvers.pivots import pivot_to_optimum
from simgood.solvers.scaled import ScaledMatrix

MOST_ROUNDS = 5000
PATIENCE = 12  # rounds without a new best value before giving up
MOST_SETBACKS = 3
SLICE = 200_000_000  # entries that the pivots may read before Ctrl-C is heard
IN_CACHE = 60_000  # entries of k rows on the shortlisted columns, for the steps to be quick
MOST_WRONG = 1 / 6  # the share of the shortlisted rows that are there for being most wrong


@dataclass(frozen=True, eq=False)
class Vertex:
    u: Vector
    w: Vector
    tight: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    free: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    basis: Matrix = field(default_factory=lambda: np.empty((0, 0)))  # the scaled A[tight, free]
    inverse: Matrix = field(default_factory=lambda: np.empty((0, 0)))

    def without_basis(self) -> "Vertex":
        """Any feasible u is a valid start, if no row is held tight."""
        return Vertex(self.u, self.w)


@dataclass(frozen=True, eq=False)
class Box:
    """The range of u or of w. Multiplying by `scale` makes the entries of A about 1."""

    low: Vector
    high: Vector
    scale: Vector

    def nearest(self, x: Vector) -> Vector:
        return np.minimum(np.maximum(x, self.low), self.high)


class Simplex:
    """The matrix, the two boxes, and the vertex that one solve hands on to the next."""

    def __init__(self, A: Matrix, u_box: Box, w_box: Box, u: Vector) -> None:
        self.A = ScaledMatrix(A, 1 / u_box.scale, 1 / w_box.scale)
        self.u_box, self.w_box = u_box, w_box
        self.vertex = Vertex(u, w_box.low)
        self.width = 1.0  # of the column shortlist, as a multiple of the usual

    def solve(self, b: Vector, c: Vector, slack: float, tick: Callable[[], object]) -> None:
        """Move `vertex` to the optimum, where no scaled r or w is wrong by more than `slack`."""
        vertex, lam = self._repriced(self.vertex, c)
        r, r_at = b - self.A.times(vertex.w), vertex.w
        value, idle, setbacks = self._dual(b, vertex.u, lam), 0, 0
        best, best_value = vertex, -np.inf
        for _ in range(MOST_ROUNDS):
            w = self._weights(vertex, lam, r, r_at)
            r, r_at = r - self.A.times(w - r_at), w
            self.vertex = vertex = replace(vertex, w=w)

            wrong = self._wrong_rows(vertex, r)
            outside = (w - self.w_box.nearest(w)) * self.w_box.scale
            if max(wrong.max(), np.abs(outside).max()) <= slack:
                return
            if value > best_value:
                best, best_value, idle = vertex, value, 0
            rows = self._shortlist_rows(vertex, r, wrong)
            while True:
                columns = self._shortlist_columns(vertex, lam)
                U = _side(self.u_box, rows, vertex.u, r, vertex.tight)
                W = _side(self.w_box, columns, w, lam, vertex.free)
                moved = self._pivot(vertex, U, W, slack, tick)
                moved_lam = lam + self.A.transposed_times(moved.u - vertex.u)
                moved_value = self._dual(b, moved.u, moved_lam)
                if moved_value > value or len(columns) == len(lam):
                    break
                self.width *= 2
            idle += 1
            if moved_value < value - 1e-6 * abs(value):
                setbacks += 1
            if idle > PATIENCE or setbacks > MOST_SETBACKS or not np.isfinite(moved_value):
                break
            vertex, lam, value = moved, moved_lam, moved_value
            self.width = max(0.9 * self.width, 1)
        self.vertex = best

    def _repriced(self, at: Vertex, c: Vector) -> tuple[Vertex, Vector]:
        """Move the tight u to give the free columns λ = 0 under the new costs, if it fits."""
        lam, u = self.A.transposed_times(at.u) - c, at.u.copy()
        moves = _solved(at.basis.T, at.inverse.T, (lam / self.w_box.scale)[at.free])
        u[at.tight] -= moves / self.u_box.scale[at.tight]
        inside = self.u_box.nearest(u)
        if np.all(np.abs(u - inside) <= 1e-13 * (self.u_box.high - self.u_box.low)):
            return replace(at, u=inside), lam + self.A.transposed_times(inside - at.u)
        return at.without_basis(), lam

    def _dual(self, b: Vector, u: Vector, lam: Vector) -> float:
        return float(b @ u - np.maximum(lam * self.w_box.low, lam * self.w_box.high).sum())

    def _weights(self, at: Vertex, lam: Vector, r: Vector, r_at: Vector) -> Vector:
        """Step 1: the w of this basis. `r` belongs to the earlier weights `r_at`."""
        w = np.where(lam > 0, self.w_box.high, self.w_box.low)
        w[at.free] = at.w[at.free]
        changed = (w != r_at).nonzero()[0]
        moves = ((w - r_at) * self.w_box.scale)[changed]
        residual = (r / self.u_box.scale)[at.tight] - self.A.block(at.tight, changed) @ moves
        w[at.free] += _solved(at.basis, at.inverse, residual) / self.w_box.scale[at.free]
        return w

    def _wrong_rows(self, at: Vertex, r: Vector) -> Vector:
        can_move = np.where(r > 0, at.u < self.u_box.high, at.u > self.u_box.low)
        can_move[at.tight] = False
        return np.where(can_move, np.abs(r) / self.u_box.scale, 0.0)

    def _shortlist_rows(self, at: Vertex, r: Vector, wrong: Vector) -> Indices:
        """The tight rows, those that are most wrong, and those that are nearest to being wrong."""
        size = _shortlist_size(len(at.tight), len(r), width=1.0)
        if size == len(r):
            return np.arange(size)
        distance = np.abs(r) / self.u_box.scale
        count = min(int(np.count_nonzero(wrong)), int(MOST_WRONG * size))
        distance[_smallest(-wrong, count)] = -1
        distance[at.tight] = -2
        return _smallest(distance, size)

    def _shortlist_columns(self, at: Vertex, lam: Vector) -> Indices:
        size = _shortlist_size(len(at.tight), len(lam), self.width)
        if size == len(lam):
            return np.arange(size)
        distance = np.abs(lam) / self.w_box.scale
        distance[at.free] = -1
        return _smallest(distance, size)

    def _pivot(
        self, at: Vertex, U: Side, W: Side, slack: float, tick: Callable[[], object]
    ) -> Vertex:
        """Step 3. A shortlist is out of date after some steps, and all of A never is."""
        k, rows, columns = len(at.tight), U.places, W.places
        B = Basis.of(self.A.block(at.tight, columns), self.A.block(rows, at.free), at.inverse, U, W)
        is_whole = len(rows) == len(at.u) and len(columns) == len(at.w)
        steps = 1500 if is_whole else 120 + k // 3
        at_once = 1 + SLICE // (B.rows.size + B.columns.size + 2 * B.inverse.size)
        for done in range(0, steps, at_once):
            tick()
            some = min(at_once, steps - done)
            if pivot_to_optimum(self.A.by_rows, self.A.by_columns, U, W, B, slack, some) < some:
                break

        u, w = at.u.copy(), at.w.copy()
        u[rows], w[columns] = U.value * U.unit, W.value * W.unit
        u, tight, free = self.u_box.nearest(u), rows[U.in_basis], columns[W.in_basis]
        basis = self.A.block(tight, free)
        try:
            return Vertex(u, w, tight, free, basis, np.asarray(np.linalg.inv(basis)))
        except np.linalg.LinAlgError:
            return Vertex(u, w)


def _shortlist_size(k: int, whole: int, width: float) -> int:
    """As many as are quick to pivot on, and room for the basis to change. Nearly all is all."""
    size = int(width * max(min(IN_CACHE / (k + 20), 800), 2 * k + 100))
    return size if 1.5 * size < whole else whole


def _side(box: Box, places: Indices, value: Vector, slope: Vector, basic: Indices) -> Side:
    scale, in_basis = box.scale[places], np.zeros(len(places), dtype=bool)
    in_basis[places.searchsorted(basic)] = True
    low, high, value = box.low[places] * scale, box.high[places] * scale, value[places] * scale
    return Side(places, 1 / scale, low, high, value, slope[places] / scale, in_basis)


def _solved(basis: Matrix, inverse: Matrix, sides: Vector) -> Vector:
    x = inverse @ sides
    return x + inverse @ (sides - basis @ x)  # removes the round-off of the inverse


def _smallest(values: Vector, count: int) -> Indices:
    """Where the `count` smallest values are, in order of position."""
    return np.sort(np.argpartition(values, count - 1)[:count])
