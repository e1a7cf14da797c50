"""Hinge-loss linear separators on many rows of few features."""

from collections.abc import Callable, Iterator

import numpy as np

from simgood.core.types import Matrix, Vector
from simgood.solvers.newton import NewtonPath
from simgood.solvers.programs import hinge_loss
from simgood.solvers.rounded import FactoredGram
from simgood.solvers.simplex import Box, Simplex
from simgood.solvers.svm_path import Path

Tick = Callable[[], object]
FEW_ROWS = 2000  # up to this, it is quicker to form K


def l2_separators(
    X: Matrix, y: Vector, p: Vector, Cs: Vector, tol: float, tick: Tick
) -> Iterator[tuple[Vector, float]]:
    """(3):  min ½‖β‖² + C Σ p_i [1 − y_i⟨β, x_i⟩]₊.  Gives β and its relative gap at each C."""
    path: Path | NewtonPath
    if len(X) <= FEW_ROWS:
        path = Path(X @ X.T, y, p, tick)
    else:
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
