"""The hinge curve of a similarity, and its best margin, by the simplex method.

γ times the hinge loss is  max over 0 ≤ u ≤ p  of  uᵀ(γ − Aw),  so the least loss is a saddle
problem. A new margin changes only b, and the vertex of the last margin is a warm start.

The constraint Σ q_j w_j = τ of reasonable points is one more row of the saddle problem. Its
multiplier may have either sign, and has a box too wide to bind.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from simgood.core.types import EPS, Matrix, Vector
from simgood.solvers.programs import BoxProgram, Bracket, ReasonableProgram
from simgood.solvers.simplex import Box, Simplex

COARSE_ROWS = 15_000  # above this, a fifth of the rows is solved first, to give a close start
STALLED = 1e-2  # a loss that is bracketed no better than this is past what float64 can solve
TALL = 4  # rows a column, above which the two sides of the saddle change places
WIDE = 4.0  # the multiplier of the mass τ is at most Σu ≤ 1


class SimilarityCurve:
    """The simplex method moves its u one row at a time, but flips its w by the hundred. So the
    longer side of a tall A is given the part of w."""

    def __init__(self, program: BoxProgram, tick: Callable[[], object]) -> None:
        self.program, self.tick = program, tick
        (m, n), p = program.A.shape, program.p
        equations, self.sides, weights = _constraints(program)
        A = np.vstack([program.A, equations]) if len(equations) else program.A
        reach, ones = np.full(len(equations), WIDE), np.ones(len(A))
        low, high = np.r_[0 * p, -reach], np.r_[p, reach]
        self.tall = m > TALL * n
        if self.tall:
            self.simplex = Simplex(A.T, weights, Box(-high, -low, ones), np.zeros(n))
        else:
            self.simplex = Simplex(A, Box(low, high, ones), weights, np.r_[p, 0 * reach])
        self.u = p  # the multipliers of the last solve
        self.coarse = None
        if self.tall and m > COARSE_ROWS:
            rows = np.random.default_rng(0).permutation(m)[: m // 5]
            sample = replace(program, A=program.A[rows], p=p[rows])
            self.coarse = SimilarityCurve(sample, tick)
        self.rng = np.random.default_rng(0)
        self.noise: Vector = np.asarray(self.rng.uniform(1, 2, m if self.tall else n))

    def hinge(self, gamma: float, tol: float) -> Iterator[Bracket]:
        """The least hinge loss at γ: a warm attempt, and then one with a fresh basis."""
        yield self._solve(gamma, tol)
        self.simplex.vertex = self.simplex.vertex.without_basis()
        self.noise = self.rng.permutation(self.noise)
        yield self._solve(gamma, tol / 10)

    def best_margin(self, epsilon: float, tol: float) -> Iterator[Bracket]:
        """Newton's method on the curve: each u bounds the margin, and the bound is tried next.

        The bounds fall to the optimum, and reach it in finitely many steps.
        """
        program = self.program
        best = program.best_margin(epsilon, np.zeros(program.A.shape[1]), program.p)
        back_off = 0.0
        for _ in range(60):
            if best.gap <= tol / 4:
                break
            # An error δ in the loss moves the margin by a share δ/(Σu − ε).
            accuracy = tol * float(best.u.sum() - epsilon) / 4
            found = self._solve(best.upper * (1 - back_off), accuracy)
            u = found.u
            if u.sum() <= epsilon < found.lower:
                u = _against_every_margin(program, best.u, beyond=u)
            new = program.best_margin(epsilon, found.witness, u)
            falling = new.upper < best.upper * (1 - 1e-12)
            w, u = (new if new.lower >= best.lower else best).witness, (new if falling else best).u
            best = program.best_margin(epsilon, w, u)
            if found.gap > STALLED:
                break
            if falling:
                back_off = 0.0
                continue
            # At the optimum itself, a witness can miss ε by round-off and so prove nothing. Step
            # back, further each time, until one does not.
            if back_off > 0.05 or best.gap <= 2 * back_off:
                break
            back_off = max(5 * back_off, tol / 5)
        yield best

    def _solve(self, gamma: float, tol: float) -> Bracket:
        """Duplicates, low rank and zero loss make ties, on which a simplex method stalls. Random
        costs break them; they are small enough to move the loss by only a tenth of `tol`."""
        program, simplex = self.program, self.simplex
        felt = 2 * EPS * program.size * float(np.abs(self.u).sum())  # a smaller cost is round-off
        costs = self.noise * max(tol * gamma / 20, felt)
        slack = max(tol * gamma / 1000, EPS * program.size)
        if self.coarse:
            start = self.coarse._solve(gamma, tol).witness
            simplex.vertex = replace(simplex.vertex.without_basis(), u=start)
        if self.tall:
            sides = np.r_[gamma + costs, self.sides]
            simplex.solve(np.zeros(program.A.shape[1]), sides, max(slack, EPS * 100), self.tick)
            w, u = simplex.vertex.u, -simplex.vertex.w
        else:
            costs *= program.column_sizes / (program.size or 1)
            simplex.solve(
                np.r_[np.full(len(program.p), gamma), self.sides], costs, slack, self.tick
            )
            w, u = simplex.vertex.w, simplex.vertex.u
        self.u = u[: len(program.p)]
        return program.hinge(gamma, w, self.u)


def _constraints(program: BoxProgram) -> tuple[Matrix, Vector, Box]:
    """The rows and right-hand sides of the equations that w must meet, and its box."""
    sizes = program.column_sizes
    if isinstance(program, ReasonableProgram):
        shares, highest = program.q / program.tau, program.largest_weights
        largest_entry = float(np.max(sizes[shares > 0] / shares[shares > 0])) or 1.0
        sizes = largest_entry * shares  # so the equation is scaled like a margin
        rows, sides = sizes[None, :], np.array([largest_entry])
    else:
        highest = np.where(sizes > 0, 1.0, 0.0)
        rows, sides = np.empty((0, len(sizes))), np.empty(0)
    scale = np.exp2(np.frexp(sizes)[1] - 1.0)  # powers of 2 add no round-off
    return rows, sides, Box(program.low * highest, highest, scale)


def _against_every_margin(program: BoxProgram, u: Vector, beyond: Vector) -> Vector:
    """Multipliers with h(Aᵀu) = 0, which prove that no margin has a small enough loss.

    Reasonable points cannot shrink their weights, so their loss may rise again as γ falls. A step
    of Newton's method can then pass the least loss, to multipliers `beyond` with h < 0. Since h is
    convex, it is at most 0 on this mixture of those and the last good u.
    """
    here, there = program.support(u @ program.A), program.support(beyond @ program.A)
    return np.asarray((here * beyond - there * u) / (here - there))
