"""A simplex method for the similarity programs, which works on a small part of A at a time.

It solves the saddle problem

    max over u in its box   of   min over w in its box   of   bᵀu + cᵀw − uᵀAw.

With r = b − Aw and λ = Aᵀu − c, a pair is optimal when each u_i is at the end of its box that the
sign of r_i points to, and each w_j at the end that the sign of λ_j points to. A vertex has k tight
rows (r = 0) and k free columns (λ = 0), and k is far below n. Each round:

1. sets w by the sign of λ, solves the k × k basis for the free weights, and computes r;
2. shortlists the rows that are most wrong, and the columns whose λ is nearest to zero;
3. forms the tableau of that part afresh, so that no round-off builds up, and pivots on it.

u stays feasible throughout, and the dual objective rises. If it falls, a column off the shortlist
mattered: the round is undone, and the shortlist widened. If it falls with every column on the list,
round-off has taken over, and after a few such setbacks the best vertex so far is the answer.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from simgood.core.products import combine_rows, submatrix
from simgood.core.types import Indices, Matrix, Vector
from simgood.solvers.pivots import pivot_to_optimum

MOST_ROUNDS = 5000
PATIENCE = 12  # rounds without a new best value before giving up
MOST_SETBACKS = 3
SLICE = 300_000_000  # tableau entries that one compiled call may update; Ctrl-C waits for it


@dataclass(frozen=True, eq=False)
class Vertex:
    u: Vector
    w: Vector
    tight: Indices
    free: Indices

    def without_basis(self) -> "Vertex":
        """Any feasible u is a valid start, if no row is held tight."""
        return replace(self, tight=self.tight[:0], free=self.free[:0])


@dataclass(frozen=True, eq=False)
class Box:
    """The range of u or of w. Multiplying by `scale` makes the entries of A about 1."""

    low: Vector
    high: Vector
    scale: Vector


class Simplex:
    """The matrix, the two boxes, and the vertex that one solve hands on to the next."""

    def __init__(self, A: Matrix, u_box: Box, w_box: Box, u: Vector) -> None:
        self.A, self.u_box, self.w_box = A, u_box, w_box
        nothing = np.empty(0, np.intp)
        self.vertex = Vertex(u, w_box.low, nothing, nothing)
        self.width = 1.0  # of the column shortlist, as a multiple of the usual

    def solve(self, b: Vector, c: Vector, slack: float, tick: Callable[[], object]) -> None:
        """Move `vertex` to the optimum, where no scaled r or w is wrong by more than `slack`."""
        vertex = self._repriced(self.vertex, c)
        lam, r, r_at = vertex.u @ self.A - c, b - self.A @ vertex.w, vertex.w
        value, idle, setbacks = self._dual(b, vertex.u, lam), 0, 0
        best, best_value = vertex, -np.inf
        for _ in range(MOST_ROUNDS):
            tick()
            basis = self._scaled(vertex.tight, vertex.free)
            try:
                inverse: Matrix = np.linalg.inv(basis).astype(np.float64, copy=False)
            except np.linalg.LinAlgError:
                vertex, basis, inverse = vertex.without_basis(), basis[:0, :0], basis[:0, :0]
            w = self._weights(vertex, basis, inverse, lam, r, r_at)
            r, r_at = r - combine_rows(w - r_at, self.A.T), w
            self.vertex = vertex = replace(vertex, w=w)

            wrong = self._wrong_rows(vertex, r)
            outside = (w - np.clip(w, self.w_box.low, self.w_box.high)) * self.w_box.scale
            if max(wrong.max(), np.abs(outside).max()) <= slack:
                return
            if value > best_value:
                best, best_value, idle = vertex, value, 0
            rows = self._shortlist_rows(vertex, inverse, wrong, slack)
            while True:
                columns = self._shortlist_columns(vertex, lam)
                moved = self._pivot(vertex, inverse, rows, columns, r, lam, slack)
                moved_lam = lam + combine_rows(moved.u - vertex.u, self.A)
                moved_value = self._dual(b, moved.u, moved_lam)
                if moved_value > value or len(columns) + len(vertex.free) == len(lam):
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

    def _repriced(self, at: Vertex, c: Vector) -> Vertex:
        """Move the tight u to give the free columns λ = 0 under the new costs, if it fits."""
        lam = (at.u @ self.A - c)[at.free] / self.w_box.scale[at.free]
        u = at.u.copy()
        with suppress(np.linalg.LinAlgError):
            step = np.linalg.solve(self._scaled(at.tight, at.free).T, lam)
            u[at.tight] -= step / self.u_box.scale[at.tight]
            inside = np.clip(u, self.u_box.low, self.u_box.high)
            if np.all(np.abs(u - inside) <= 1e-13 * (self.u_box.high - self.u_box.low)):
                return replace(at, u=inside)
        return at.without_basis()

    def _dual(self, b: Vector, u: Vector, lam: Vector) -> float:
        return float(b @ u - np.maximum(lam * self.w_box.low, lam * self.w_box.high).sum())

    def _scaled(self, rows: Indices, columns: Indices) -> Matrix:
        block = submatrix(self.A, rows, columns)
        block *= 1 / self.u_box.scale[rows, None]
        block *= 1 / self.w_box.scale[columns]
        return block

    def _weights(
        self, at: Vertex, basis: Matrix, inverse: Matrix, lam: Vector, r: Vector, r_at: Vector
    ) -> Vector:
        """Step 1: the w of this basis. `r` belongs to the earlier weights `r_at`."""
        w = np.where(lam > 0, self.w_box.high, self.w_box.low)
        w[at.free] = at.w[at.free]
        changed = np.flatnonzero(w != r_at)
        residual = r[at.tight] - submatrix(self.A, at.tight, changed) @ (w - r_at)[changed]
        residual /= self.u_box.scale[at.tight]
        step = inverse @ residual
        step += inverse @ (residual - basis @ step)  # removes the round-off of the inverse
        w[at.free] += step / self.w_box.scale[at.free]
        return w

    def _wrong_rows(self, at: Vertex, r: Vector) -> Vector:
        can_move = np.where(r > 0, at.u < self.u_box.high, at.u > self.u_box.low)
        can_move[at.tight] = False
        return np.where(can_move, np.abs(r) / self.u_box.scale, 0.0)

    def _shortlist_rows(self, at: Vertex, inverse: Matrix, wrong: Vector, slack: float) -> Indices:
        """The steepest edges among the rows that are most wrong."""
        size = _round_size(at)
        pool = _smallest(-wrong, min(3 * size, int(np.sum(wrong > slack))))
        if len(pool) <= size:
            return pool
        edges = self._scaled(pool, at.free) @ inverse
        return pool[
            _smallest(-(wrong[pool] ** 2) / (1 + np.einsum("ij,ij->i", edges, edges)), size)
        ]

    def _shortlist_columns(self, at: Vertex, lam: Vector) -> Indices:
        distance = np.abs(lam) / self.w_box.scale
        distance[at.free] = np.inf
        size = min(self.width * (100 + len(at.free)), len(lam) - len(at.free))
        return _smallest(distance, int(size))

    def _pivot(
        self,
        at: Vertex,
        inverse: Matrix,
        rows: Indices,
        columns: Indices,
        r: Vector,
        lam: Vector,
        slack: float,
    ) -> Vertex:
        """Step 3. The tableau gives (free w, shortlisted r) from (tight r, shortlisted w)."""
        k, most_steps = len(at.tight), _round_size(at) * 5 // 4
        rows, columns = _joined(at.tight, rows), _joined(at.free, columns)
        A = self._scaled(rows, columns)
        T = np.empty(A.shape)
        T[:k, :k], T[:k, k:] = -inverse, -inverse @ A[:k, k:]
        T[k:] = -A[k:, :k] @ T[:k]
        T[k:, k:] -= A[k:, k:]

        # Variables are numbered with the m residuals first, and then the weights.
        m, (U, W) = len(rows), (self.u_box, self.w_box)
        scale = _joined(U.scale[rows], W.scale[columns])
        low, high = _joined(U.low[rows], W.low[columns]), _joined(U.high[rows], W.high[columns])
        x = _joined(np.zeros(k), r[rows[k:]] / scale[k:m], at.w[columns] * scale[m:])
        duals = _joined(at.u[rows] * scale[:m], np.zeros(k), lam[columns[k:]] / scale[m + k :])
        number = np.arange(len(scale))
        basic, nonbasic = (
            _joined(number[m : m + k], number[k:m]),
            _joined(number[:k], number[m + k :]),
        )
        tableau = (T, basic, nonbasic, x, duals, low * scale, high * scale, number >= m)
        while most_steps:
            steps = min(most_steps, 1 + SLICE // max(T.size, 1))
            if pivot_to_optimum(*tableau, slack, steps) < steps:
                break
            most_steps -= steps

        u, w = at.u.copy(), at.w.copy()
        u[rows] = np.clip(duals[:m] / scale[:m], low[:m], high[:m])
        w[columns] = x[m:] / scale[m:]
        return Vertex(
            u, w, np.sort(rows[nonbasic[nonbasic < m]]), np.sort(columns[basic[basic >= m] - m])
        )


def _round_size(at: Vertex) -> int:
    """Rows on the shortlist. Fewer make pivots cheaper; more make the passes over A rarer."""
    return 70 + 2 * len(at.tight) // 3


def _smallest(values: Vector, count: int) -> Indices:
    """Where the `count` smallest values are, in order of position."""
    return np.sort(np.argpartition(values, count - 1)[:count])


def _joined(*parts: Any) -> Any:
    """Like `np.r_`, which takes a fifth of the time of a small solve."""
    return np.concatenate(parts)
