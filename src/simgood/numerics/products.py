"""Reading a few rows of a large matrix. Small matrices take plain NumPy, and never load numba."""

from typing import Any

import numpy as np

from simgood.core.types import Indices, Matrix, Vector
from simgood.numerics.threads import for_each

SMALL = 400_000  # entries
BLOCK = 256  # rows at a time, where a whole temporary matrix would cost too much memory
IN_CACHE = 50_000  # entries
WORTH_SHARING, STRIP = 4_000_000, 2048  # entries of a product, and the columns of each share
FULL, SPARSE_ROWS = 0.05, 1000  # the share of a column that makes it dense; rows in one product


def combine_rows(c: Vector, A: Matrix) -> Vector:
    """cᵀA, without touching the rows where c is zero."""
    rows = c.nonzero()[0]
    by_rows, by_columns = A.flags.c_contiguous, A.flags.f_contiguous
    if A.size < SMALL and by_rows and len(rows) <= len(c) / 4:
        return c[rows] @ A[rows]
    if A.size < SMALL or not (by_rows or by_columns):
        return c @ A
    from simgood.numerics import compiled

    total = np.zeros(A.shape[1])
    entries_read = len(rows) * len(total) if by_rows else A.size
    width = STRIP if entries_read > WORTH_SHARING else len(total)

    def add_strip(start: int) -> None:
        strip = total[start : start + width]
        if by_rows:
            compiled.combine_rows(c, A, rows, start, strip)
        else:
            compiled.combine_columns(c, A.T, rows, start, strip)

    for_each(add_strip, range(0, len(total), width), calls_blas=False)
    return total


def accurate_product(c: Vector, A: Matrix, largest: float) -> Vector:
    """cᵀA with about five more digits than float64 gives it, for when its terms cancel.

    The leading 17 bits of c and of A multiply, and add up over 2¹⁸ rows, with no round-off at all.
    Only the small remainders are rounded. No entry of A is larger in size than `largest`.
    """
    rows = np.flatnonzero(c)
    c_leading = _leading_bits(c, np.abs(c).max())
    c_rest, height = c - c_leading, 1 + IN_CACHE // A.shape[1]
    exact, rest = np.zeros(A.shape[1]), np.zeros(A.shape[1])
    for start in range(0, len(rows), height):
        some = rows[start : start + height]
        block = A[some]
        leading = _leading_bits(block, largest)
        block -= leading
        exact += c_leading[some] @ leading
        rest += c_rest[some] @ leading + c[some] @ block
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
        return A.take(rows, axis=0).take(columns, axis=1)
    from simgood.numerics import compiled

    return compiled.submatrix(A, rows, columns)


def sparse_products(A: Any, B: Any) -> Matrix:
    """ABᵀ. A column costs the square of its filling, so the fullest go to BLAS as dense ones."""
    is_full = np.bincount(B.indices, minlength=B.shape[1]) > FULL * B.shape[0]
    full, thin = np.flatnonzero(is_full), np.flatnonzero(~is_full)
    products = A[:, full].toarray() @ B[:, full].toarray().T
    left, right = A[:, thin], B[:, thin].T.tocsr()
    for start in range(0, len(products), SPARSE_ROWS):
        rows = slice(start, start + SPARSE_ROWS)
        products[rows] += (left[rows] @ right).toarray()
    return np.asarray(products)
