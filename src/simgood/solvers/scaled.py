"""The matrix of a saddle problem, stored so that a few rows or a few columns are quick to read."""

import numpy as np

from simgood.core.types import Indices, Matrix, Vector
from simgood.numerics import compiled
from simgood.numerics.products import combine_rows

LARGEST_COPY = 50_000_000  # entries; up to here, A is stored both by rows and by columns
ABSENT = np.empty((0, 0))


class ScaledMatrix:
    """A, whose entries are about 1 when multiplied by the units of their row and column."""

    def __init__(self, A: Matrix, row_units: Vector, column_units: Vector) -> None:
        if not A.flags.f_contiguous:
            A = np.ascontiguousarray(A)
        self.by_rows, self.by_columns = _stored_by_rows(A), _stored_by_rows(A.T)
        self.A = A if self.by_rows is ABSENT else self.by_rows
        self.At = A.T if self.by_columns is ABSENT else self.by_columns
        self.row_units, self.column_units = row_units, column_units

    def times(self, w: Vector) -> Vector:
        """Aw, unscaled"""
        return combine_rows(w, self.At)

    def transposed_times(self, u: Vector) -> Vector:
        """Aᵀu, unscaled"""
        return combine_rows(u, self.A)

    def block(self, rows: Indices, columns: Indices) -> Matrix:
        """A[rows × columns], scaled. It is read from as few lines of memory as can be."""
        of_rows, of_columns = self.row_units[rows], self.column_units[columns]
        prefers_columns = len(columns) < len(rows) and self.by_columns is not ABSENT
        if prefers_columns or self.by_rows is ABSENT:
            return compiled.scaled_submatrix(self.by_columns, columns, rows, of_columns, of_rows).T
        return compiled.scaled_submatrix(self.by_rows, rows, columns, of_rows, of_columns)


def _stored_by_rows(A: Matrix) -> Matrix:
    if A.flags.c_contiguous:
        return A
    if A.size > LARGEST_COPY:
        return ABSENT
    copy = np.empty(A.shape)
    compiled.transpose(A.T, copy)
    return copy
