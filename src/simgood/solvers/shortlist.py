"""The SVM dual (4) on some of its rows, with the others held where they are.

With c_i = y_i α_i, the labels leave the matrix and enter the bounds:

    max  yᵀc − ½ cᵀKc,    low_i ≤ c_i ≤ high_i,    with the gradient  g = y − Kc.

A row is *free* if its c_i is strictly between its bounds. It is *wrong* by |g_i| if c_i has room to
move the way that g_i points. At the optimum, no row is wrong.
"""

from typing import NamedTuple

import numpy as np

from simgood.core.types import Indices, Matrix, Vector
from simgood.numerics.compiler import inner

NOT_GATHERED = -1
LEAST_DIAGONAL = 1e-200
PLACE_BITS = 2**20 - 1
VALUE_BITS = 2**63 - 1 - PLACE_BITS


class Shortlist(NamedTuple):
    """Each vector has an entry for each of the `rows`. The solvers update c and g in place."""

    c: Vector
    g: Vector
    low: Vector
    high: Vector
    diagonal: Vector  # of K, and at least LEAST_DIAGONAL

    K: Matrix
    rows: Indices
    lines: Matrix  # rows of K among the shortlist, in the order in which they were first needed
    room: Matrix  # the same memory, to write to
    slots: Indices  # each row's place among the lines; and last, how many lines there are


def read_only(A: Matrix) -> Matrix:
    """A user's matrix may be so. If every matrix is, each loop is compiled only once."""
    view = A.view()
    view.flags.writeable = False
    return view


@inner
def slot_of(s: Shortlist, i: int) -> int:
    """Most rows never move, so a row of K is gathered only when it is first needed."""
    if s.slots[i] == NOT_GATHERED:
        s.slots[i] = s.slots[-1]
        s.slots[-1] += 1
        source, line = s.K[s.rows[i]], s.room[s.slots[i]]
        for j in range(len(line)):
            line[j] = source[np.uintp(s.rows[j])]
    return int(s.slots[i])


@inner
def wrongness(g: float, c: float, low: float, high: float) -> float:
    rise = g if c < high else 0.0
    fall = -g if c > low else 0.0
    return max(max(rise, fall), 0.0)


@inner
def ranked(value: float, place: int) -> int:
    """A value ≥ 0 with its place in its last bits. The largest of these integers then gives the
    place of nearly the largest value, in a loop that the compiler can vectorise."""
    return int(np.float64(value).view(np.int64) & VALUE_BITS) | place


@inner
def most_wrong(s: Shortlist) -> tuple[int, float]:
    c, g, low, high = s.c, s.g, s.low, s.high
    best = 0
    for j in range(len(g)):
        best = max(best, ranked(wrongness(g[j], c[j], low[j], high[j]), j))
    i = best & PLACE_BITS
    return i, wrongness(g[i], c[i], low[i], high[i])
