"""Hinge-loss linear separators on many rows of few features, by the same two solvers."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from simgood.core.types import Indices, Mask, Matrix, Vector
from simgood.numerics.products import combine_rows
from simgood.solvers.newton import NewtonPath
from simgood.solvers.programs import hinge_loss
from simgood.solvers.simplex import Box, Simplex

Tick = Callable[[], object]
CHUNK = 8192


class FactoredGram:
    """K = XXᵀ, which is never formed."""

    def __init__(self, X: Matrix) -> None:
        self.X = X

    def times(self, c: Vector) -> Vector:
        return self.X @ combine_rows(c, self.X) if c.any() else np.zeros(len(c))

    def among(self, rows: Indices) -> "FactoredGram":
        return FactoredGram(self.X[rows])

    def system(self, ridge: Vector) -> Callable[[Mask, Vector], Vector]:
        """Solves (XXᵀ + diag(ridge)) d = r on some rows; through Woodbury's identity if many."""

        def solve(mask: Mask, r: Vector) -> Vector:
            rows, d, width = np.flatnonzero(mask), np.zeros(len(r)), self.X.shape[1]
            if len(rows) <= width:
                H = self.X[rows] @ self.X[rows].T + np.diag(ridge[rows])
                d[rows] = cho_solve(cho_factor(H), r[rows]) if len(rows) else 0
                return d
            chunks, H = np.array_split(rows, 1 + len(rows) // CHUNK), np.eye(width)
            for chunk in chunks:
                scaled = self.X[chunk] / np.sqrt(ridge[chunk, None])
                H += scaled.T @ scaled
            d[rows] = r[rows] / ridge[rows]
            beta = cho_solve(cho_factor(H), combine_rows(d, self.X))
            for chunk in chunks:
                d[chunk] -= self.X[chunk] @ beta / ridge[chunk]
            return d

        return solve


def l2_separators(
    X: Matrix, y: Vector, p: Vector, Cs: Vector, tol: float, tick: Tick
) -> Iterator[tuple[Vector, float]]:
    """(3):  min ½‖β‖² + C Σ p_i [1 − y_i⟨β, x_i⟩]₊.  Gives β and its relative gap at each C."""
    path = NewtonPath(FactoredGram(X), y, p, tick)
    for C in Cs:
        alpha = path.at(C, tol).alpha
        beta = (y * alpha) @ X
        primal = beta @ beta / 2 + C * hinge_loss(y * (X @ beta), p, 1)
        yield beta, float(1 - (alpha.sum() - beta @ beta / 2) / primal)


def l1_separators(
    X: Matrix, y: Vector, p: Vector, Cs: Vector, tol: float, tick: Tick
) -> Iterator[tuple[Vector, float]]:
    """min ‖β‖₁ + C Σ p_i [1 − y_i⟨β, x_i⟩]₊  ≥  C Σu,  for 0 ≤ u ≤ p with C‖Σ u_i y_i x_i‖∞ ≤ 1.

    With β = β⁺ − β⁻ this is a saddle problem. No β with ‖β‖₁ > C is optimal, which gives the box.
    """
    n, d = X.shape
    A = np.empty((n, 2 * d))
    np.multiply(X, y[:, None], out=A[:, :d])
    np.negative(A[:, :d], out=A[:, d:])
    halves = Box(np.zeros(2 * d), np.full(2 * d, Cs.max()), np.ones(2 * d))
    simplex = Simplex(A.T, halves, Box(-p, 0 * p, np.ones(n)), np.zeros(2 * d))
    noise: Vector = np.asarray(np.random.default_rng(0).random(n))  # breaks ties
    for C in Cs:
        simplex.solve(
            np.full(2 * d, -1 / C), np.asarray(1 + noise * tol / 100), tol / C / 100, tick
        )
        beta, u = simplex.vertex.u[:d] - simplex.vertex.u[d:], np.clip(-simplex.vertex.w, 0, p)
        primal = np.abs(beta).sum() + C * hinge_loss(y * (X @ beta), p, 1)
        yield beta, float(1 - C * u.sum() / max(C * np.abs((u * y) @ X).max(), 1) / primal)
