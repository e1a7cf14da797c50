"""Goodness in margin violations: Definitions 1 and 3.

Choosing which rows to give up is NP-hard. Up to EXACT_ROWS rows every choice is bounded, and the
answer is exact. Beyond that, trimming finds a witness. For a similarity of up to INTEGER_ROWS rows,
a mixed-integer program improves it. That program's bound cannot be checked, so it is not used. The
other end of the bracket comes from the margin h(A_i) that each row could have if it were alone.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from simgood.core.types import Indices, Mask, Vector
from simgood.solvers.programs import MASS_SLACK, BoxProgram, Bracket, KernelProgram
from simgood.solvers.solve import Solve

Program = BoxProgram | KernelProgram

EXACT_ROWS = 14
INTEGER_ROWS = 400
WHOLE, WINDOW = 64, 30  # up to WHOLE rows are all open to choice; of more, a WINDOW at a time
ROUNDS = 4
ON_THE_MARGIN = 1 - 1e-6  # optimal solutions put rows exactly on the margin; these keep it


def violation_rate(margins: Vector, p: Vector, gamma: float) -> float:
    """Pr(margin < γ)"""
    return float(p @ ~(margins >= gamma * ON_THE_MARGIN))


def kept_margin(margins: Vector, p: Vector, epsilon: float) -> float:
    """The smallest margin left after giving up the worst rows, of mass at most ε."""
    order = np.argsort(margins)
    kept = margins[order][np.cumsum(p[order]) > epsilon + MASS_SLACK]
    return max(float(kept[0] if kept.size else margins[p > 0].max()), 0.0)


def is_exact(p: Vector) -> bool:
    return int(np.count_nonzero(p)) <= EXACT_ROWS


def least_violations(program: Program, margins: Iterable[float], solve: Solve) -> list[Bracket]:
    """min Pr(margin < γ), at each γ."""
    if is_exact(program.p):
        search = SubsetSearch(program, solve)
        return [search.least_violations(gamma) for gamma in margins]
    return [_trimmed_violations(program, gamma, solve) for gamma in margins]


def best_violation_margin(program: BoxProgram, epsilon: float, solve: Solve) -> Bracket:
    """max {γ : Pr(margin < γ) ≤ ε}"""
    if epsilon + MASS_SLACK < program.p[program.p > 0].min():
        return solve.hard_margin(program)  # no row can be given up
    if is_exact(program.p):
        return SubsetSearch(program, solve).best_margin(epsilon)
    return _trimmed_margin(program, epsilon, solve)


class SubsetSearch:
    """Upper bounds on the margin that each subset of the rows can keep, tightened on demand.

    A subset is a bit mask. Solving one gives multipliers on a few of its rows, and their bound
    holds for every subset that contains those rows, so most subsets are never solved.
    """

    def __init__(self, program: Program, solve: Solve) -> None:
        self.program, self.solve = program, replace(solve, tol=min(solve.tol, 1e-8))
        self.rows = np.flatnonzero(program.p)
        self.bits = 1 << np.arange(len(self.rows))
        self.subsets = np.arange(1, 1 << len(self.rows))
        self.dropped = (self.subsets[:, None] & self.bits == 0) @ program.p[self.rows]
        self.upper = np.full(len(self.subsets), np.inf)
        self.solved: dict[int, Bracket] = {}

    def least_violations(self, gamma: float) -> Bracket:
        """Try the heaviest subset that might keep γ, until one is known to."""
        lower = float(self.program.p.sum())
        while (possible := np.flatnonzero(self.upper >= gamma * ON_THE_MARGIN)).size:
            index = int(possible[self.dropped[possible].argmin()])
            if index in self.solved:
                lower = float(self.dropped[index])
                break
            self._tighten(index)
        return _fewest_violations(self.program, gamma, self.solved.values(), lower)

    def best_margin(self, epsilon: float) -> Bracket:
        """Try the most promising subset that drops at most ε, until it is a solved one."""
        allowed = np.flatnonzero(self.dropped <= epsilon + MASS_SLACK)
        allowed = allowed[np.argsort(-self.dropped[allowed], kind="stable")]
        while (index := int(allowed[self.upper[allowed].argmax()])) not in self.solved:
            self._tighten(index)
        return _widest_margin(self.program, epsilon, self.solved.values(), self.upper[index])

    def _tighten(self, index: int) -> None:
        found = self.solve.hard_margin(self._on(self.rows[self.subsets[index] & self.bits > 0]))
        self.solved[index], self.upper[index] = found, min(self.upper[index], found.upper)
        binding = found.u > 1e-7 * found.u.max()
        program = self._on(np.flatnonzero(binding))
        u = np.where(binding, found.u / found.u.max() * program.p.max(), 0)
        if isinstance(program, BoxProgram):
            bound = program.best_margin(0, found.witness, u).upper
        else:
            bound = program.hard_margin(found.witness, u).upper
        core = self.bits[binding[self.rows]].sum()
        np.minimum(self.upper, bound, out=self.upper, where=self.subsets & core == core)

    def _on(self, rows: Indices) -> Program:
        return _uniform_on(self.program, np.isin(np.arange(len(self.program.p)), rows))


def _trimmed_violations(program: Program, gamma: float, solve: Solve) -> Bracket:
    """Minimise the hinge loss, stop paying for the rows that fall furthest short, and repeat."""
    found = solve.hinge_curve(program, [gamma])
    for floor in (-0.5, 0.0, 0.5, 0.8):
        hopeful = program.margins(found[-1].witness) > floor * gamma
        if program.p[hopeful].any() and program.p[~hopeful].any():
            found += solve.hinge_curve(replace(program, p=program.p * hopeful), [gamma])
    if not isinstance(program, BoxProgram):
        return _fewest_violations(program, gamma, found, lower=0.0)

    lower = violation_rate(_best_alone(program), program.p, gamma)
    best = _fewest_violations(program, gamma, found, lower)
    for _ in range(_rounds(program)):
        if best.gap <= solve.tol:
            break
        window = Window.around(program, best.witness, best.upper)
        refits = window.refitted(solve, "fewest_given_up", gamma)
        before, best = best, _fewest_violations(program, gamma, [best, *refits], lower)
        if best.upper >= before.upper:
            break
    return best


def _trimmed_margin(program: BoxProgram, epsilon: float, solve: Solve) -> Bracket:
    """Start from the hinge curve; then give up the worst ε of the rows and fit the rest."""
    alone = _best_alone(program)
    ceiling = kept_margin(alone, program.p, epsilon)
    found = solve.hinge_curve(program, (max(alone.max(), 0) or 1) * np.geomspace(1, 1e-4, 9))
    found.append(solve.hard_margin(program))
    best = _widest_margin(program, epsilon, found, ceiling)
    for _ in range(3):
        order = np.argsort(program.margins(best.witness))
        kept = np.empty(len(order), dtype=bool)
        kept[order] = np.cumsum(program.p[order]) > epsilon + MASS_SLACK
        if not (kept := kept & (program.p > 0)).any():
            break
        refit = solve.hard_margin(_uniform_on(program, kept))
        best = _widest_margin(program, epsilon, [best, refit], ceiling)

    for _ in range(_rounds(program)):
        if best.gap <= solve.tol:
            break
        window = Window.around(program, best.witness, epsilon)
        refits = window.refitted(solve, "widest_kept", epsilon - window.mass_below, ceiling)
        before, best = best, _widest_margin(program, epsilon, [best, *refits], ceiling)
        if best.lower <= before.lower * (1 + solve.tol):
            break
    return best


def _best_alone(program: BoxProgram) -> Vector:
    return np.array([program.support(row) for row in program.A])


def _rounds(program: BoxProgram) -> int:
    rows = int(np.count_nonzero(program.p))
    if max(rows, program.A.shape[1]) > INTEGER_ROWS:
        return 0
    if rows <= WHOLE:
        return 1
    return ROUNDS


@dataclass(frozen=True, eq=False)
class Window:
    """The rows in the order of a witness's margins. Only those near the cut are open to choice.

    The rows below them are given up, and those above are kept. Of the latter, the integer program
    sees only the nearest.
    """

    program: BoxProgram
    below: Indices
    open: Indices
    above: Indices

    @classmethod
    def around(cls, program: BoxProgram, w: Vector, mass_given_up: float) -> Self:
        order = np.argsort(program.margins(w), kind="stable")
        order = order[program.p[order] > 0]
        size = len(order) if len(order) <= WHOLE else WINDOW
        cut = int(np.searchsorted(np.cumsum(program.p[order]), mass_given_up))
        start = max(min(cut - size // 2, len(order) - size), 0)
        return cls(program, *np.split(order, [start, start + size]))

    @property
    def mass_below(self) -> float:
        return float(self.program.p[self.below].sum())

    def refitted(self, solve: Solve, name: str, *more: float) -> list[Bracket]:
        """Our own best weights for the rows that the named integer program keeps, if any."""
        rows = np.r_[self.open, self.above[:WINDOW]]
        masses = self.program.p[rows] * np.isin(rows, self.open)
        part = replace(self.program, A=self.program.A[rows], p=masses)
        if (is_kept := solve.rows_to_keep(name, part, *more)) is None:
            return []
        kept = np.isin(np.arange(len(self.program.p)), np.r_[rows[is_kept], self.above])
        return [solve.hard_margin(_uniform_on(self.program, kept))] if kept.any() else []


def _uniform_on(program: Program, rows: Mask) -> Program:
    return replace(program, p=rows / rows.sum())


def _fewest_violations(
    program: Program, gamma: float, found: Iterable[Bracket], lower: float
) -> Bracket:
    rates = {b: violation_rate(program.margins(b.witness), program.p, gamma) for b in found}
    best = min(rates, key=rates.__getitem__)
    return replace(best, lower=min(lower, rates[best]), upper=rates[best], scale=1.0, round_off=0.0)


def _widest_margin(
    program: Program, epsilon: float, found: Iterable[Bracket], upper: float
) -> Bracket:
    kept = {b: kept_margin(program.margins(b.witness), program.p, epsilon) for b in found}
    best = max(kept, key=kept.__getitem__)
    upper = max(float(upper), kept[best])
    return replace(best, lower=kept[best], upper=upper, scale=upper)
