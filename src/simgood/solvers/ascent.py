"""Ascent on two coordinates at a time. A step is cheap, and a few for each row find nearly which
rows are free. The last digits would take very many more, and are left to `active_set`.

The first row i is the one that is most wrong. If c_i is kept at its best while c_j moves, then

    slope = g_j − K_ij g_i/K_ii,    curvature = K_jj − K_ij²/K_ii,

and the second row is the j with the greatest gain, slope²/curvature.
"""

from simgood.numerics.compiler import compiled, inner
from simgood.solvers.shortlist import PLACE_BITS, Shortlist, most_wrong, ranked, slot_of, wrongness

FLATTEST = 1e-12  # of K_jj; copies of a row have no curvature at all


@compiled
def ascend(s: Shortlist, tol: float, most_steps: int) -> bool:
    """Whether no row is wrong by more than `tol` in the end."""
    g = s.g
    for _ in range(most_steps):
        i, error = most_wrong(s)
        if error <= tol:
            return True
        j = _partner(s, i)
        di, dj = _move(s, i, j)
        Ki, Kj = s.lines[slot_of(s, i)], s.lines[slot_of(s, j)]
        for t in range(len(g)):
            g[t] -= di * Ki[t] + dj * Kj[t]
    return False


@inner
def _partner(s: Shortlist, i: int) -> int:
    """It is i itself if no other row gains anything."""
    c, g, low, high, diagonal = s.c, s.g, s.low, s.high, s.diagonal
    Ki, inverse = s.lines[slot_of(s, i)], 1 / diagonal[i]
    alone, best = g[i] * inverse, 0
    for j in range(len(g)):
        slope = wrongness(g[j] - Ki[j] * alone, c[j], low[j], high[j])
        curvature = max(diagonal[j] - Ki[j] * Ki[j] * inverse, FLATTEST * diagonal[j])
        best = max(best, ranked(slope * slope / curvature, j))
    return best & PLACE_BITS if best > PLACE_BITS else i


@inner
def _move(s: Shortlist, i: int, j: int) -> tuple[float, float]:
    """Put c_i and c_j at their best within the bounds, and give their changes."""
    ci, cj, Kii, Kjj = s.c[i], s.c[j], s.diagonal[i], s.diagonal[j]
    if i == j:
        s.c[i] = _within(s, i, ci + s.g[i] / Kii)
        return s.c[i] - ci, 0.0
    Kij = s.lines[slot_of(s, i), j]
    curvature = max(Kjj - Kij * Kij / Kii, FLATTEST * Kjj)
    s.c[j] = _within(s, j, cj + (s.g[j] - Kij * s.g[i] / Kii) / curvature)
    wanted = ci + (s.g[i] - Kij * (s.c[j] - cj)) / Kii
    s.c[i] = _within(s, i, wanted)
    if s.c[i] != wanted:
        s.c[j] = _within(s, j, cj + (s.g[j] - Kij * (s.c[i] - ci)) / Kjj)
    return s.c[i] - ci, s.c[j] - cj


@inner
def _within(s: Shortlist, i: int, value: float) -> float:
    return float(min(max(value, s.low[i]), s.high[i]))
