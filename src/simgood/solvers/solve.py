"""Choose the solver, and run it until the certified gap is within `tol`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from simgood.core.progress import progress
from simgood.core.types import Mask, Solver
from simgood.solvers.general import solve_apart
from simgood.solvers.programs import BoxProgram, Bracket, KernelProgram

Program = BoxProgram | KernelProgram
Tick = Callable[[], object]

NEGLIGIBLE_MARGIN = 1e-8  # of the size of A; general solvers do no better than ours below it
SMALL_PROGRAM = 10_000  # entries; up to here they may, and trying costs little
LARGEST_HAND_OVER = 25_000_000  # entries; on more, a general solver finishes nothing in its time

# A general solver's time for one optimum, in seconds: a base, and more for each million entries.
HAND_OVER_TIME = (2.0, 2.0)
CVXPY_TIME = (20.0, 100.0)
INTEGER_TIME = 30.0


@dataclass(frozen=True)
class Solve:
    """A tolerance and a choice of solver. A grid is solved in the order that suits warm starts,
    and answered in the caller's."""

    tol: float = 1e-6
    solver: Solver = "auto"
    hands_over: bool = True  # whether "auto" tries cvxpy where it stalls

    def svm_path(self, program: KernelProgram, Cs: Iterable[float]) -> list[Bracket]:
        grid, found = list(Cs), {}
        with progress("SVM path", len(set(grid))) as bar:
            curve = _tuned(program, bar.tick)
            for C in sorted(set(grid)):
                seen = self._ours(program, partial(curve.svm, C, self.tol))
                if not self._is_solved(seen):
                    seen += self._general("svm_dual", program, C, tick=bar.tick)
                found[C] = _narrowest(seen or [program.svm(C, C * program.p)])
                bar.advance()
        return [found[C] for C in grid]

    def hinge_curve(self, program: Program, margins: Iterable[float]) -> list[Bracket]:
        grid, found = list(margins), {}
        with progress("hinge curve", len(set(grid))) as bar:
            curve = _tuned(program, bar.tick)
            last, last_gamma = replace(_nothing(program), solver=self._name(program)), 1.0
            for gamma in sorted(set(grid), reverse=True):
                if last.upper <= self.tol / 10:  # a lossless witness lasts
                    last = replace(program.hinge(gamma, last.witness, last.u), solver=last.solver)
                if last.upper > self.tol / 10:
                    # Shrunk with the margin, the last witness keeps its loss.
                    shrunk = replace(last, witness=last.witness * gamma / last_gamma)
                    last = self._hinge(program, curve, gamma, shrunk, bar.tick)
                found[gamma], last_gamma = last, gamma
                bar.advance()
        return [found[gamma] for gamma in grid]

    def best_margin(self, program: BoxProgram, epsilon: float) -> Bracket:
        if not epsilon:  # the masses do not matter, and equal ones are best for round-off
            kept = program.p > 0
            equal = replace(program, p=kept / kept.sum())
            if not np.array_equal(equal.p, program.p):
                found = self.best_margin(equal, 0)
                return replace(found, u=found.u * kept.sum() * program.p[kept].min())
        with progress("best margin", None) as bar:
            curve = _tuned(program, bar.tick)
            seen = self._ours(program, partial(curve.best_margin, epsilon, self.tol))
            # A smooth kernel separates any labels, at a margin that float64 cannot resolve.
            negligible = any(b.upper <= NEGLIGIBLE_MARGIN * program.size for b in seen)
            hopeless = negligible and program.A.size > SMALL_PROGRAM
            if not self._is_solved(seen) and not hopeless:
                seen += self._general("best_margin", program, epsilon, tick=bar.tick)
        if self._is_solved(seen):
            return seen[-1]
        seen = seen or [replace(_nothing(program), solver="cvxpy")]
        achieved, proved = max(seen, key=lambda b: b.lower), min(seen, key=lambda b: b.upper)
        both = program.best_margin(epsilon, achieved.witness, proved.u)
        return replace(both, solver=achieved.solver)

    def hard_margin(self, program: Program) -> Bracket:
        """The best margin that every row with mass keeps."""
        if isinstance(program, BoxProgram):
            return self.best_margin(program, 0.0)
        general = replace(self, solver="cvxpy")  # only asked of a few rows
        seen = general._general("kernel_hard_margin", program, tick=lambda: None)
        return _narrowest(seen or [program.hard_margin(0 * program.p, program.p)])

    def rows_to_keep(self, name: str, program: BoxProgram, *more: float) -> Mask | None:
        """What the named function of `integer` proposes, if it finds anything in its time."""
        with progress("choosing the rows to give up", None) as bar:
            seen = solve_apart(name, (program, *more), self.tol, INTEGER_TIME, bar.tick)
        return seen[0].u > 0 if seen else None

    def _hinge(
        self, program: Program, curve: Any, gamma: float, earlier: Bracket, tick: Tick
    ) -> Bracket:
        """One point of the curve. Short of `tol`, it joins the best witness to the best bound."""
        seen = self._ours(program, partial(curve.hinge, gamma, self.tol))
        if not self._is_solved(seen):
            name = "similarity_hinge" if isinstance(program, BoxProgram) else "kernel_hinge"
            seen += self._general(name, program, gamma, tick=tick)
        if self._is_solved(seen):
            return seen[-1]
        carried = program.hinge(gamma, earlier.witness, earlier.u)
        seen = [replace(carried, solver=earlier.solver), *seen]  # first, so that a NaN cannot win
        achieved, proved = min(seen, key=lambda b: b.upper), max(seen, key=lambda b: b.lower)
        return replace(program.hinge(gamma, achieved.witness, proved.u), solver=achieved.solver)

    def _ours(self, program: Program, attempts: Callable[[], Iterator[Bracket]]) -> list[Bracket]:
        """The tuned solver's brackets, up to the first that is within `tol`."""
        seen: list[Bracket] = []
        if self.solver == "auto":
            for bracket in attempts():
                seen.append(replace(bracket, solver=self._name(program)))
                if self._is_solved(seen):
                    break
        return seen

    def _general(self, name: str, program: Program, *more: float, tick: Tick) -> list[Bracket]:
        """The same from the named function of `oracle`, within its time."""
        entries = program.A.size if isinstance(program, BoxProgram) else program.kernel.matrix.size
        if self.solver == "auto" and (entries > LARGEST_HAND_OVER or not self.hands_over):
            return []
        base, per_million = HAND_OVER_TIME if self.solver == "auto" else CVXPY_TIME
        seconds = base + per_million * entries / 1e6
        seen = solve_apart(name, (program, *more), self.tol, seconds, tick)
        return [replace(bracket, solver="cvxpy") for bracket in seen]

    def _is_solved(self, seen: list[Bracket]) -> bool:
        return bool(seen) and seen[-1].solvable_gap <= self.tol

    def _name(self, program: Program) -> str:
        if self.solver == "cvxpy":
            return "cvxpy"
        return "simplex" if isinstance(program, BoxProgram) else "newton"


def _tuned(program: Program, tick: Tick) -> Any:
    """numba takes a while to import, so it is loaded only where it is used."""
    if isinstance(program, BoxProgram):
        from simgood.solvers.similarity_curve import SimilarityCurve

        return SimilarityCurve(program, tick)
    from simgood.solvers.kernel_curve import KernelCurve

    return KernelCurve(program, tick)


def _nothing(program: Program) -> Bracket:
    """What is known before any solve: zero weights have a loss of 1."""
    size = program.A.shape[1] if isinstance(program, BoxProgram) else len(program.p)
    return Bracket(0.0, 1.0, np.zeros(size), program.p)


def _narrowest(seen: list[Bracket]) -> Bracket:
    return min(seen, key=lambda bracket: np.nan_to_num(bracket.gap, nan=np.inf))
