"""The compiled core of the simplex method: long dual steps on some rows and columns of A.

1. Choose what is most wrong for the length of its edge: a free weight outside its box, or a row
   whose u is at the wrong end. Such a row becomes tight, and its residual joins the basis.
2. Move u along that edge, which is a row of B⁻¹, for as long as the dual objective rises. Weights
   whose λ changes sign on the way just flip to their other bound, so one step passes many
   breakpoints. The step ends at a weight that would overshoot, or where some u reaches its bound.
3. That weight, or that row's residual, takes the place of the wrong variable in the basis. A row
   whose residual is in the basis is tight no longer.
"""

import heapq

import numpy as np

from simgood.core.types import Matrix, Vector
from simgood.numerics.compiled import add, dot, multiply
from simgood.numerics.compiler import compiled, inner
from simgood.solvers.basis import NONE, Basis, Side, exchange, read, release, tighten

SMALLEST_PIVOT = 1e-10  # relative to its row


@compiled
def pivot_to_optimum(
    A: Matrix, At: Matrix, U: Side, W: Side, B: Basis, slack: float, most_steps: int
) -> int:
    """Update everything in place, and return the number of steps taken.

    It stops early if the basis runs out of room, or if round-off has spoilt its inverse.
    """
    u, r, w, lam, k = U.value, U.slope, W.value, W.slope, U.in_basis.sum()
    column, scores, times = np.empty(len(u)), np.empty(len(u)), np.empty(len(w))
    direction, rates = np.empty(len(B.tight)), np.empty(B.rows.shape[1])
    for step in range(most_steps):
        row, slot, error = _most_wrong(U, W, B, k, slack, scores)
        if error == 0 or k == len(B.tight):
            return step
        if row != NONE:
            read(A, At, U, row, W, B.rows[k])
            tighten(B, k, row)
            slot, k = k, k + 1

        # Along the edge, the tight u change at the rate `edge`, and λ at the `rates`.
        edge = direction[:k]
        smallest = _find_edge(B, slot, np.sign(error), edge, rates)
        if step and _drift(B, k, slot, rates) > smallest:
            return step
        length, released = _first_bound(U, B, edge, smallest, row)
        _sign_changes(W, rates, smallest, times)
        breakpoints = [(np.inf, NONE)]
        for j in range(len(w)):
            if times[j] < length:
                breakpoints.append((max(times[j], 0.0), j))
        heapq.heapify(breakpoints)

        # Flip weights, nearest first, until one more would overshoot. That one enters.
        entering, slope, has_flipped = NONE, abs(error), False
        while breakpoints[0][0] < length:
            time, j = heapq.heappop(breakpoints)
            read(At, A, W, j, U, column)
            bound = W.high[j] if rates[j] > 0 else W.low[j]
            slope -= rates[j] * (bound - w[j])
            if slope <= slack:
                length, released, entering = time, NONE, j
                break
            add(r, w[j] - bound, column)
            w[j], has_flipped = bound, True
        if length == np.inf:  # only round-off gets here
            return step

        add(lam, length, rates)
        for t in range(k):
            u[B.tight[t]] += length * edge[t]
        if row != NONE:
            U.in_basis[row] = True
        if entering == NONE:
            i = B.tight[released]
            u[i], U.in_basis[i] = U.high[i] if edge[released] > 0 else U.low[i], False
            if i == row and not has_flipped:  # u crossed its whole box, and nothing else moves
                k -= 1
                continue
            column[:] = 0.0

        leaving, bound, excess = B.free[slot], 0.0, 0.0
        if leaving != NONE:
            bound = W.high[leaving] if error > 0 else W.low[leaving]
            excess = w[leaving] - bound
        theta = exchange(B, k, slot, column, released, r, excess)
        _move_weights(W, B, k, slot, bound, B.solved[2])
        if entering == NONE:
            release(B, k, released, slot)
            k -= 1
        else:
            w[entering] += theta
            B.free[slot], lam[entering], W.in_basis[entering] = entering, 0.0, True
    return most_steps


@inner
def _most_wrong(
    U: Side, W: Side, B: Basis, k: int, slack: float, scores: Vector
) -> tuple[int, int, float]:
    """The steepest edge: a row or else a slot, and its error. That is 0 at the optimum."""
    u, r = U.value, U.slope
    for i in range(len(u)):  # with no branch, so that the processor takes several rows at once
        is_wrong = ((r[i] > slack) & (u[i] < U.high[i])) | ((r[i] < -slack) & (u[i] > U.low[i]))
        scores[i] = (is_wrong & ~U.in_basis[i]) * r[i] * r[i] / B.row_edges[i]
    row, slot, error, best = NONE, NONE, 0.0, 0.0
    for i in range(len(u)):
        if scores[i] > best:
            row, error, best = i, r[i], scores[i]
    for a in range(k):
        j = B.free[a]
        outside = W.value[j] - min(max(W.value[j], W.low[j]), W.high[j])
        if abs(outside) > slack and outside**2 > best * B.slot_edges[a]:
            row, slot, error, best = NONE, a, outside, outside**2 / B.slot_edges[a]
    return row, slot, error


@inner
def _find_edge(B: Basis, slot: int, sign: float, edge: Vector, rates: Vector) -> float:
    """Fill in the edge and its rates, and return the least size that a pivot must have.

    If the basis is ill-conditioned, its inverse is first corrected by what that edge got wrong.
    """
    k, misses = len(edge), B.given[0]
    for is_corrected in (False, True):
        for t in range(k):
            edge[t] = sign * B.inverse[t, slot]
        multiply(edge, B.rows, rates)
        smallest = SMALLEST_PIVOT * np.sqrt(dot(edge, edge) + dot(rates, rates))
        if is_corrected or _drift(B, k, slot, rates) <= smallest:
            break
        for a in range(k):
            misses[a] = 0.0 if a == slot else sign * rates[B.free[a]]
        for t in range(k):
            B.inverse[t, slot] -= dot(misses[:k], B.inverse[t])
    return float(smallest)


@inner
def _drift(B: Basis, k: int, slot: int, rates: Vector) -> float:
    """With an exact inverse, λ of the other free weights would not move at all."""
    largest = 0.0
    for a in range(k):
        if a != slot:
            largest = max(largest, abs(rates[B.free[a]]))
    return largest


@inner
def _first_bound(U: Side, B: Basis, edge: Vector, smallest: float, row: int) -> tuple[float, int]:
    """How far the edge goes until a tight u reaches the end of its box, and which one does."""
    length, first = np.inf, NONE
    for t in range(len(edge)):
        i = B.tight[t]
        room = (U.high[i] if edge[t] > 0 else U.low[i]) - U.value[i]
        if (abs(edge[t]) >= smallest or i == row) and room / edge[t] < length:
            length, first = max(room / edge[t], 0.0), t
    return length, first


@inner
def _sign_changes(W: Side, rates: Vector, smallest: float, times: Vector) -> None:
    """When the λ of each weight at a bound changes sign along the edge, if it ever does."""
    w = W.value
    for j in range(len(w)):
        can_rise = (rates[j] > smallest) & (w[j] < W.high[j])
        can_fall = (rates[j] < -smallest) & (w[j] > W.low[j])
        time = -W.slope[j] / rates[j]
        times[j] = time if (can_rise | can_fall) & ~W.in_basis[j] else np.inf


@inner
def _move_weights(W: Side, B: Basis, k: int, slot: int, bound: float, moves: Vector) -> None:
    """The weight in the slot, if there is one, leaves at its bound. The others make their moves."""
    for a in range(k):
        j = B.free[a]
        if a != slot:
            W.value[j] += moves[a]
        elif j != NONE:
            W.value[j], W.in_basis[j] = bound, False
