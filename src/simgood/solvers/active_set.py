"""The active-set method, which makes a nearly right solution exact.

With the other rows at their bounds, Newton's step on the free rows F is the d with

    (K_FF + ridge) d = g_F.

If a bound blocks it, c moves up to that bound, and the row leaves F. Otherwise the most wrong row
joins F. One Cholesky factor gains or loses a row at each step, for k² and not k³.

The ridge is little more than round-off. Where K_FF is singular, it makes d very long in a direction
that costs nothing, so that a bound soon takes the spare row out.
"""

from typing import NamedTuple

import numpy as np

from simgood.core.types import Indices, Matrix, Vector
from simgood.numerics.compiled import add, dot
from simgood.numerics.compiler import compiled, inner
from simgood.solvers.shortlist import Shortlist, most_wrong, slot_of

SOLVED, UNFINISHED, OUT_OF_ROOM = range(3)


class Factor(NamedTuple):
    """RᵀR = K_FF + ridge, in the upper triangle of the first k rows and columns of R."""

    R: Matrix
    free: Indices  # the places of F in the shortlist; and last, k
    ridge: float  # as a share of each K_ii


@compiled
def finish(s: Shortlist, factor: Factor, tol: float, most_steps: int) -> int:
    """Until no row is wrong by more than `tol`. If it is UNFINISHED, it can be called again."""
    free, d = factor.free, np.empty(len(factor.R))
    moved = np.zeros(len(s.c))  # what g does not show yet; blocked steps need g on F alone
    slopes = np.empty(len(s.c))
    _update_gradient(s, moved, slopes)
    for _ in range(most_steps):
        k = free[-1]
        for a in range(k):
            d[a] = slopes[free[a]]
        _forward(factor.R, d[:k])
        _backward(factor.R, d[:k])
        blocked = _step(s, factor, d[:k], moved, slopes)
        if blocked < k:
            _leave(factor, blocked)
            continue

        _update_gradient(s, moved, slopes)
        i, error = most_wrong(s)
        if error <= tol:
            return SOLVED
        if not _is_among(i, free[:k]):  # if it is, another step removes more of the ridge's effect
            if k == len(factor.R):
                return OUT_OF_ROOM
            join(s, factor, i, d)
    _update_gradient(s, moved, slopes)
    return UNFINISHED


@inner
def _step(s: Shortlist, factor: Factor, d: Vector, moved: Vector, slopes: Vector) -> int:
    """Move along d as far as the bounds allow. Gives the place in F that blocked it, or else k."""
    length, blocked = 1.0, len(d)
    for a in range(len(d)):
        i = factor.free[a]
        room = s.high[i] - s.c[i] if d[a] > 0 else s.c[i] - s.low[i]
        if room < length * abs(d[a]):
            length, blocked = room / abs(d[a]), a
    for a in range(len(d)):
        i = factor.free[a]
        reached = min(max(s.c[i] + length * d[a], s.low[i]), s.high[i])
        if a == blocked:
            reached = s.high[i] if d[a] > 0 else s.low[i]
        moved[i] += reached - s.c[i]
        s.c[i] = reached
        slopes[i] -= length * (slopes[i] - factor.ridge * s.diagonal[i] * d[a])
    return blocked


@inner
def _update_gradient(s: Shortlist, moved: Vector, slopes: Vector) -> None:
    for i in range(len(moved)):
        if moved[i]:
            add(s.g, -moved[i], s.lines[slot_of(s, i)])
            moved[i] = 0.0
    for i in range(len(slopes)):
        slopes[i] = s.g[i]


@inner
def join(s: Shortlist, factor: Factor, i: int, spare: Vector) -> None:
    """The factor's new column r has Rᵀr = K_Fi."""
    R, free, k = factor.R, factor.free, factor.free[-1]
    Ki, r, ridge = s.lines[slot_of(s, i)], spare[:k], factor.ridge * s.diagonal[i]
    for a in range(k):
        r[a] = Ki[free[a]]
    _forward(R, r)
    for a in range(k):
        R[a, k] = r[a]
    R[k, k] = np.sqrt(max(s.diagonal[i] - dot(r, r), 0.0) + ridge)
    free[k], free[-1] = i, k + 1


@inner
def _leave(factor: Factor, place: int) -> None:
    """Remove a column of R, and make it triangular again by rotations of neighbouring rows."""
    R, free, k = factor.R, factor.free, factor.free[-1] - 1
    for a in range(k + 1):
        row = R[a, max(place, a - 1) : k + 1]
        for t in range(len(row) - 1):
            row[t] = row[t + 1]
    for a in range(place, k):
        length = np.hypot(R[a, a], R[a + 1, a])
        cos, sin = R[a, a] / length, R[a + 1, a] / length
        upper, lower = R[a, a:k], R[a + 1, a:k]
        for t in range(len(upper)):
            upper[t], lower[t] = cos * upper[t] + sin * lower[t], cos * lower[t] - sin * upper[t]
        free[a] = free[a + 1]
    free[-1] = k


@inner
def _forward(R: Matrix, b: Vector) -> None:
    """b becomes R⁻ᵀb."""
    for a in range(len(b)):
        b[a] /= R[a, a]
        add(b[a + 1 :], -b[a], R[a, a + 1 :])


@inner
def _backward(R: Matrix, b: Vector) -> None:
    """b becomes R⁻¹b."""
    for a in range(len(b) - 1, -1, -1):
        b[a] = (b[a] - dot(b[a + 1 :], R[a, a + 1 :])) / R[a, a]


@inner
def _is_among(i: int, places: Indices) -> bool:
    found = False
    for place in places:
        found |= place == i
    return found
