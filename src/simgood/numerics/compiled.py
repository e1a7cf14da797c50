"""The compiled loops of linear algebra that the solvers share."""

import numpy as np

from simgood.core.types import Indices, Matrix, Vector
from simgood.numerics.compiler import compiled, inner

LINE = 8  # numbers in a cache line
TILE = 128


@compiled
def combine_rows(c: Vector, A: Matrix, rows: Indices, start: int, total: Vector) -> None:
    """Add Σ c_i A[i, start:] over `rows` to the total. Four rows a pass keep the memory busy."""
    spare = len(rows) % 4
    for i in rows[:spare]:
        ci, Ai = c[i], A[i, start:]
        for t in range(len(total)):
            total[t] += ci * Ai[t]
    for first in range(spare, len(rows), 4):
        i, j, k, m = rows[first], rows[first + 1], rows[first + 2], rows[first + 3]
        ci, cj, ck, cm = c[i], c[j], c[k], c[m]
        Ai, Aj, Ak, Am = A[i, start:], A[j, start:], A[k, start:], A[m, start:]
        for t in range(len(total)):
            total[t] += ci * Ai[t] + cj * Aj[t] + ck * Ak[t] + cm * Am[t]


@compiled
def combine_columns(c: Vector, At: Matrix, columns: Indices, start: int, total: Vector) -> None:
    """As `combine_rows`, where only the transpose is stored."""
    for t in range(len(total)):
        line, added = At[start + t], 0.0
        for j in columns:
            added += c[np.uintp(j)] * line[np.uintp(j)]
        total[t] += added


@compiled
def submatrix(A: Matrix, rows: Indices, columns: Indices) -> Matrix:
    block = np.empty((len(rows), len(columns)))
    for i in range(len(rows)):
        line = A[rows[i]]
        for j in range(len(columns)):
            block[i, j] = line[np.uintp(columns[j])]  # unsigned, so not checked for a minus sign
    return block


@compiled
def scaled_submatrix(
    A: Matrix, rows: Indices, columns: Indices, of_rows: Vector, of_columns: Vector
) -> Matrix:
    block = np.empty((len(rows), len(columns)))
    for i in range(len(rows)):
        line, factor = A[rows[i]], of_rows[i]
        for j in range(len(columns)):
            block[i, j] = line[np.uintp(columns[j])] * factor * of_columns[j]
    return block


@compiled
def transpose(A: Matrix, out: Matrix) -> None:
    """A tile at a time, which stays in the cache."""
    for start in range(0, len(out), TILE):
        strip = out[start : start + TILE]
        for first in range(0, len(A), TILE):
            tile = A[first : first + TILE]
            for j in range(len(strip)):
                line = strip[j, first:]
                for i in range(len(tile)):
                    line[i] = tile[i, np.uintp(start + j)]


def aligned(height: int, width: int) -> Matrix:
    """Zeros, in rows that are widened to whole cache lines. A loop reads those twice as fast."""
    width += -width % LINE
    memory = np.zeros(height * width + LINE)
    start = -(memory.ctypes.data // memory.itemsize) % LINE
    return memory[start : start + height * width].reshape(height, width)


@inner
def multiply(v: Vector, M: Matrix, x: Vector) -> None:
    """x = vᵀM, on as many rows of M as v is long."""
    x[:], spare = 0.0, len(v) % 4
    for i in range(spare):
        a = v[i]
        for t in range(len(x)):
            x[t] += a * M[i, t]
    for i in range(spare, len(v), 4):
        a, b, c, d = v[i], v[i + 1], v[i + 2], v[i + 3]
        if a == b == c == d == 0:  # common where S is sparse, as the identity is
            continue
        for t in range(len(x)):
            x[t] += a * M[i, t] + b * M[i + 1, t] + c * M[i + 2, t] + d * M[i + 3, t]


@inner
def multiply_three(V: Matrix, M: Matrix, k: int, width: int, out: Matrix) -> None:
    """out = V[:, :k] M[:k, :width] for a V of three rows, in one pass over M."""
    x, y, z, spare = out[0, :width], out[1, :width], out[2, :width], k % 4
    x[:], y[:], z[:] = 0.0, 0.0, 0.0
    for i in range(spare):
        a, b, c = V[0, i], V[1, i], V[2, i]
        for t in range(len(x)):
            m = M[i, t]
            x[t] += a * m
            y[t] += b * m
            z[t] += c * m
    for i in range(spare, k, 4):
        a0, a1, a2, a3 = V[0, i], V[0, i + 1], V[0, i + 2], V[0, i + 3]
        b0, b1, b2, b3 = V[1, i], V[1, i + 1], V[1, i + 2], V[1, i + 3]
        c0, c1, c2, c3 = V[2, i], V[2, i + 1], V[2, i + 2], V[2, i + 3]
        if a0 == a1 == a2 == a3 == b0 == b1 == b2 == b3 == c0 == c1 == c2 == c3 == 0:
            continue
        for t in range(len(x)):
            m0, m1, m2, m3 = M[i, t], M[i + 1, t], M[i + 2, t], M[i + 3, t]
            x[t] += a0 * m0 + a1 * m1 + a2 * m2 + a3 * m3
            y[t] += b0 * m0 + b1 * m1 + b2 * m2 + b3 * m3
            z[t] += c0 * m0 + c1 * m1 + c2 * m2 + c3 * m3


@inner
def dot(a: Vector, b: Vector) -> float:
    """Over the length of a."""
    total = 0.0
    for t in range(len(a)):
        total += a[t] * b[t]
    return total


@inner
def add(total: Vector, factor: float, v: Vector) -> None:
    for t in range(len(total)):
        total[t] += factor * v[t]


@inner
def copy(source: Vector, target: Vector) -> None:
    """A slice assignment takes seconds to compile."""
    for t in range(len(source)):
        target[t] = source[t]
