"""The solutions of (A + λI) z = b for many λ, at about the price of four.

    A = QTQᵀ with T tridiagonal,    so    z = Q (T + λI)⁻¹ Qᵀb.

That is the first step of an eigendecomposition, and takes a third of the time of the whole.
"""

import numpy as np
from scipy.linalg import lapack

from simgood.core.types import Matrix, Vector

BLOCK = 64  # columns of LAPACK's workspace


def solve_shifted(A: Matrix, b: Vector, shifts: Vector) -> Matrix:
    """One column for each shift. A is symmetric, has at least two rows, and is overwritten."""
    reduced, diagonal, beside, tau, _ = lapack.dsytrd(
        A.T, lower=True, lwork=BLOCK * len(A), overwrite_a=True
    )
    reflectors = np.asfortranarray(reduced[1:, :-1])  # Q leaves the first row alone

    def rotated(X: Matrix, transposed: str) -> Matrix:
        rest = lapack.dormqr("L", transposed, reflectors, tau, X[1:], BLOCK * len(A))[0]
        return np.vstack([X[:1], rest])

    right = rotated(b[:, None], "T")
    solutions = [lapack.dgtsv(beside, diagonal + shift, beside, right)[3] for shift in shifts]
    return rotated(np.hstack(solutions), "N")
