"""Reading a few rows of a large matrix. Small matrices take plain NumPy, and never load numba."""

import numpy as np

from simgood.core.types import Indices, Matrix, Vector

SMALL = 400_000  # entries
BLOCK = 256  # rows at a time, where a whole temporary matrix would cost too much memory


def combine_rows(c: Vector, A: Matrix) -> Vector:
    """cᵀA, without touching the rows where c is zero."""
    rows = np.flatnonzero(c)
    if A.size < SMALL or not A.flags.c_contiguous or len(rows) > 0.8 * len(c):
        return c @ A
    from simgood.core import compiled

    return compiled.combine_rows(c, A, rows)


def accurate_product(c: Vector, A: Matrix) -> Vector:
    """cᵀA with about five more digits than float64 gives it, for when its terms cancel.

    The leading 17 bits of c and of A multiply, and add up over 2¹⁸ rows, with no round-off at all.
    Only the small remainders are rounded.
    """
    rows = np.flatnonzero(c)
    c_leading = _leading_bits(c, np.abs(c).max())
    largest = max(A.max(), -A.min())
    exact, rest = np.zeros(A.shape[1]), np.zeros(A.shape[1])
    for start in range(0, len(rows), BLOCK):
        some = rows[start : start + BLOCK]
        block = A[some]
        leading = _leading_bits(block, largest)
        block -= leading
        exact += c_leading[some] @ leading
        rest += (c - c_leading)[some] @ leading + c[some] @ block
    return exact + rest


def _leading_bits(values: Matrix, largest: float) -> Matrix:
    """Rounded to multiples of about 2⁻¹⁷ of `largest`: adding a large number drops the rest."""
    large = np.ldexp(1.5, int(np.frexp(largest)[1]) + 52 - 17)
    leading: Matrix = values + large
    leading -= large
    return leading


def submatrix(A: Matrix, rows: Indices, columns: Indices) -> Matrix:
    """A[rows × columns], as a new array."""
    if A.flags.f_contiguous and not A.flags.c_contiguous:
        return submatrix(A.T, columns, rows).T
    if A.size < SMALL:
        return A[rows][:, columns]
    from simgood.core import compiled

    return compiled.submatrix(A, rows, columns)
