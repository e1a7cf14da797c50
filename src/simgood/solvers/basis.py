"""The basis B = A[tight, free] of the simplex method, with its inverse, and how it changes.

Every change is made of three moves. `tighten` borders B with a row, and with the unit column of
that row's residual. `exchange` replaces one column. `release` removes a row together with the
unit column of its residual. Each costs k², and only the k tight rows and k free columns are read.
"""

from typing import NamedTuple

import numpy as np

from simgood.core.types import Indices, Mask, Matrix, Vector
from simgood.numerics.compiled import LINE, aligned, copy, dot, multiply_three
from simgood.numerics.compiler import inner

NONE = -1  # in the place of a row or a column; in `free`, it stands for the residual of a row


class Side(NamedTuple):
    """The shortlisted rows with their u and r, or the columns with their w and λ, all scaled."""

    places: Indices  # in A
    unit: Vector  # what scales their entries in A
    low: Vector
    high: Vector
    value: Vector
    slope: Vector
    in_basis: Mask


class Basis(NamedTuple):
    """The first k entries of each array are in use. A place in `free` is called a slot."""

    tight: Indices
    free: Indices
    inverse: Matrix  # B⁻ᵀ: a row for each tight row, and a column for each slot
    rows: Matrix  # A[tight, :]
    columns: Matrix  # A[:, free]ᵀ
    slot_edges: Vector  # the squared length of the edge along which each slot would leave,
    row_edges: Vector  # and along which each shortlisted row would become tight
    given: Matrix  # three right-hand sides of B,
    solved: Matrix  # their solutions,
    spread: Matrix  # and those times the free columns

    @classmethod
    def of(cls, rows: Matrix, columns: Matrix, inverse: Matrix, U: Side, W: Side) -> "Basis":
        """From A[tight, :], A[:, free] and B⁻¹, with room to grow by half."""
        (k, n), m = rows.shape, len(columns)
        room, edges = min(k + k // 2 + 100, m, n) + 1, columns @ inverse
        B = cls(
            tight=np.empty(room, np.intp),
            free=np.empty(room, np.intp),
            inverse=aligned(room, room),
            rows=aligned(room, n),
            columns=aligned(room, m),
            slot_edges=aligned(1, room)[0],
            row_edges=1 + np.einsum("ij,ij->i", edges, edges),
            given=aligned(3, room),
            solved=aligned(3, room),
            spread=aligned(3, m),
        )
        B.tight[:k], B.free[:k] = U.in_basis.nonzero()[0], W.in_basis.nonzero()[0]
        B.inverse[:k, :k], B.rows[:k, :n], B.columns[:k, :m] = inverse.T, rows, columns.T
        B.slot_edges[:k] = np.einsum("ij,ij->i", inverse, inverse)
        return B


@inner
def read(A: Matrix, At: Matrix, own: Side, i: int, other: Side, out: Vector) -> None:
    """A shortlisted row of the scaled A. With everything swapped, a column.

    An A that is not stored by rows is given as an empty matrix.
    """
    place, unit, places, units = own.places[i], own.unit[i], other.places, other.unit
    if not len(A):
        for j in range(len(places)):
            out[j] = At[places[j], place] * unit * units[j]
    elif len(places) == A.shape[1]:
        for j in range(len(places)):
            out[j] = A[place, j] * unit * units[j]
    else:
        for j in range(len(places)):
            out[j] = A[place, np.uintp(places[j])] * unit * units[j]


@inner
def tighten(B: Basis, k: int, row: int) -> None:
    """The row's entries are in B.rows[k] already. Its residual gets the slot k.

    [ B  0 ]⁻¹   [  B⁻¹   0 ]
    [ aᵀ 1 ]   = [ −aᵀB⁻¹ 1 ]
    """
    a = B.inverse[k, :k]  # as yet unused
    for slot in range(k):
        a[slot] = B.rows[k, B.free[slot]]
    for t in range(k):
        B.inverse[t, k] = -dot(a, B.inverse[t])
    B.inverse[k], B.columns[k] = 0.0, 0.0
    B.inverse[k, k], B.tight[k], B.free[k] = 1.0, row, NONE


@inner
def exchange(
    B: Basis, k: int, slot: int, column: Vector, released: int, r: Vector, excess: float
) -> float:
    """Put a `column` of A into the slot; or else, if it is zero, the residual of a `released` row.

    The variable that leaves is over its bound by `excess`. It moves there, and the basic variables
    move so that the tight rows get back to r = 0. Returns the move θ of the variable that enters,
    and leaves the moves of the slots in B.solved[2]. r is kept up to date.
    """
    given, solved, spread, width = B.given, B.solved, B.spread, k + -k % LINE
    for t in range(k):
        given[0, t] = 1.0 if t == released else column[B.tight[t]]
        given[1, t] = B.inverse[t, slot]
        given[2, t] = r[B.tight[t]]
    multiply_three(given, B.inverse, k, width, solved)
    edge, alpha, moves = given[1], solved[0], solved[2]
    pivot, size = alpha[slot], solved[1, slot]
    theta = (excess + moves[slot]) / pivot
    for a in range(k):
        moves[a] -= theta * alpha[a]

    # Each edge loses a multiple of the leaving one, which gives its new length.
    multiply_three(solved, B.columns, k, spread.shape[1], spread)
    edges = B.row_edges
    for i in range(len(r)):
        multiple = (column[i] - spread[0, i]) * (1 / pivot)
        edges[i] = max(edges[i] + multiple * (multiple * size + 2 * spread[1, i]), 1.0)
        r[i] -= theta * column[i] + spread[2, i]

    X, lengths = B.inverse, B.slot_edges
    lengths[:width] = 0.0
    for t in range(k):
        factor = edge[t] / pivot
        for a in range(width):
            entry = X[t, a] - factor * alpha[a]
            X[t, a] = entry
            lengths[a] += entry * entry
        X[t, slot] = factor
    lengths[slot] = size / pivot**2
    copy(column, B.columns[slot])
    return float(theta)


@inner
def release(B: Basis, k: int, released: int, slot: int) -> None:
    """Remove a tight row, and the slot of its residual. The last of each takes its place."""
    last = k - 1
    B.row_edges[B.tight[released]] = B.slot_edges[slot]
    B.tight[released], B.free[slot] = B.tight[last], B.free[last]
    B.slot_edges[slot] = B.slot_edges[last]
    copy(B.rows[last], B.rows[released])
    copy(B.columns[last], B.columns[slot])
    copy(B.inverse[last], B.inverse[released])
    for t in range(k):
        B.inverse[t, slot] = B.inverse[t, last]
        B.inverse[t, last] = 0.0
