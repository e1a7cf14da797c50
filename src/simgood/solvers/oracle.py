"""The programs written out in cvxpy: slow, plain, and the standard that all else is held to.

Each function yields certified brackets, from one attempt after another, for as long as the
caller finds them too wide. No solver's status is read. `general` runs them in a process apart.
"""

import time
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import cvxpy as cp
import numpy as np

from simgood.core.types import Vector
from simgood.solvers.integer import fewest_given_up, widest_kept
from simgood.solvers.programs import BoxProgram, Bracket, KernelProgram, ReasonableProgram

SIMPLEX = {
    "solver": "HIGHS",
    "primal_feasibility_tolerance": 1e-10,
    "dual_feasibility_tolerance": 1e-10,
    "small_matrix_value": 1e-12,
    "threads": 1,
}
INTERIOR = {
    "solver": "CLARABEL",
    "tol_gap_abs": 1e-12,
    "tol_gap_rel": 1e-12,
    "tol_feas": 1e-12,
    "max_threads": 1,
}
UNSCALED_INTERIOR = INTERIOR | {
    "equilibrate_enable": False,
    "static_regularization_constant": 1e-12,
}
LINEAR_METHODS = (SIMPLEX, INTERIOR, UNSCALED_INTERIOR)
CONIC_METHODS = (INTERIOR, UNSCALED_INTERIOR)


def attempt(name: str, arguments: tuple[object, ...], tol: float, seconds: float) -> list[Bracket]:
    """The brackets of the named function, until one is within `tol` or the time is used up."""
    convex = (similarity_hinge, best_margin, svm_dual, kernel_hinge, kernel_hard_margin)
    functions: Any = {each.__name__: each for each in (*convex, fewest_given_up, widest_kept)}
    deadline, found = time.monotonic() + seconds, []
    for bracket in functions[name](*arguments, deadline):
        found.append(bracket)
        if bracket.gap <= tol or deadline - time.monotonic() < seconds / 10:
            break
    return found


def similarity_hinge(program: BoxProgram, gamma: float, deadline: float) -> Iterator[Bracket]:
    """Definition 4:  min Σ p_i ξ_i  with  ξ ≥ 1 − Aw/γ,  ξ ≥ 0,  low ≤ w ≤ 1."""
    m, n = program.A.shape
    (w, on_w), xi = _weights(program), cp.Variable(m, nonneg=True)
    fit = xi >= 1 - (program.A / gamma) @ w
    problem = cp.Problem(cp.Minimize(m * program.p @ xi), [fit, *on_w])
    for method in LINEAR_METHODS:
        _solve(problem, method, deadline)
        yield program.hinge(gamma, _numbers(w.value, n), _numbers(fit.dual_value, m) / m)


def best_margin(program: BoxProgram, epsilon: float, deadline: float) -> Iterator[Bracket]:
    """max g  with  ξ ≥ g − Aw,  ξ ≥ 0,  Σ p_i ξ_i ≤ εg,  low ≤ w ≤ 1.

    Solvers' tolerances are absolute and margins can be tiny, so g and ξ are in units of the
    best upper bound so far.
    """
    m, n = program.A.shape
    rows = program.p > 0
    best = program.best_margin(epsilon, np.zeros(n), program.p)
    yield best
    unit = best.upper
    for attempt, method in enumerate((SIMPLEX, *LINEAR_METHODS, *LINEAR_METHODS)):
        spare = 1e-8 if attempt > 3 else 0  # so that round-off cannot take the witness past ε
        (w, on_w), g = _weights(program, may_shrink=True), cp.Variable()
        xi = cp.Variable(int(rows.sum()), nonneg=True) if epsilon else 0
        fit = xi >= g - (program.A[rows] / unit) @ w
        budget = [(program.p[rows] / epsilon) @ xi <= (1 - spare) * g] if epsilon else []
        _solve(cp.Problem(cp.Maximize(g), [fit, *budget, *on_w]), method, deadline)
        v = np.zeros(m)
        v[rows] = _numbers(fit.dual_value, int(rows.sum()))
        # The multipliers satisfy v ≤ λp, where λ is the price of the loss budget.
        price = float(_numbers(budget[0].dual_value, 1)[0]) / epsilon if epsilon else 0.0
        price = price if price > 0 else float(np.max(v[rows] / program.p[rows]))
        best = program.best_margin(epsilon, _numbers(w.value, n), v / (price or 1))
        yield best
        unit = max(min(unit, best.upper), best.round_off)


def svm_dual(program: KernelProgram, C: float, deadline: float) -> Iterator[Bracket]:
    """(4):  max Σα − ½‖Zᵀα‖²  with  0 ≤ α ≤ Cp.

    Σα* is at most twice the optimum. So each upper bound F caps α, and with F as the unit of
    the objective the next attempt is better scaled.
    """
    Z, F = program.Z, C * float(program.p.sum())
    if not Z.size or not F:
        yield program.svm(C, C * program.p)
        return
    for method in (INTERIOR, *CONIC_METHODS, *CONIC_METHODS):
        cap = np.minimum(C * program.p, 2 * F)
        share = cp.Variable(len(cap), bounds=[0, 1])
        beta = (Z.T * cap / np.sqrt(F)) @ share
        _solve(
            cp.Problem(cp.Maximize(cap / F @ share - cp.sum_squares(beta) / 2)), method, deadline
        )
        rough = program.svm(C, cap * _numbers(share.value, len(cap)))
        best = min(*_polished(program, C, rough.witness), rough, key=lambda b: b.upper - b.lower)
        yield best
        F = min(F, best.upper)


def kernel_hinge(program: KernelProgram, gamma: float, deadline: float) -> Iterator[Bracket]:
    """Definition 2:  min Σ p_i ξ_i  with  ξ ≥ 1 − Zβ/γ,  ξ ≥ 0,  ‖β‖ ≤ 1."""
    Z = program.Z
    m, rank = Z.shape
    if not rank:
        yield program.hinge(gamma, np.zeros(m), program.p)
        return
    for unit in (1, gamma):
        for method in CONIC_METHODS:
            b, xi = cp.Variable(rank), cp.Variable(m, nonneg=True)
            fit = xi >= 1 - (Z * unit / gamma) @ b
            _solve(
                cp.Problem(cp.Minimize(program.p @ xi), [fit, cp.norm(b) <= 1 / unit]),
                method,
                deadline,
            )
            c = program.kernel.coefficients(unit * _numbers(b.value, rank))
            yield program.hinge(gamma, c, _numbers(fit.dual_value, m))


def kernel_hard_margin(program: KernelProgram, deadline: float) -> Iterator[Bracket]:
    """max g  with  y_i⟨β, φ_i⟩ ≥ g on every row with mass,  ‖β‖ ≤ 1."""
    Z, rows = program.Z, program.p > 0
    m, rank = Z.shape
    yield program.hard_margin(np.zeros(m), program.p)
    for method in CONIC_METHODS:
        beta, g = cp.Variable(rank), cp.Variable()
        fit = Z[rows] @ beta >= g
        _solve(cp.Problem(cp.Maximize(g), [fit, cp.norm(beta) <= 1]), method, deadline)
        u = np.zeros(m)
        u[rows] = _numbers(fit.dual_value, int(rows.sum()))
        yield program.hard_margin(program.kernel.coefficients(_numbers(beta.value, rank)), u)


def _weights(
    program: BoxProgram, may_shrink: bool = False
) -> tuple[cp.Expression, list[cp.Constraint]]:
    """w in its box, and for reasonable points the constraint Σ q_j w_j = τ.

    If those `may_shrink` all together, a margin of 0 is feasible, and so has multipliers to prove
    it. No positive margin gains by that.
    """
    n = program.A.shape[1]
    if not isinstance(program, ReasonableProgram):
        return cp.Variable(n, bounds=[program.low, 1]), []
    shares, size = cp.Variable(n, bounds=[0, 1]), cp.Variable(bounds=[0, 1]) if may_shrink else 1
    w = cp.multiply(program.largest_weights, shares)
    return w, [program.q / program.tau @ w == size, shares <= size]


def _polished(program: KernelProgram, C: float, alpha: Vector) -> Iterator[Bracket]:
    """Newton steps from an interior-point α, which put the free rows exactly on the margin.

    At large C the gap multiplies any error in those margins by C, and the sharp bound on
    violations counts a row that is short of the margin by 1e-6.
    """
    Z, cap = program.Z, C * program.p
    size = np.minimum(cap, alpha.max())
    slack = 1 - Z @ (alpha @ Z)
    for reach in (1.0, 1e-3):
        trial = alpha + reach * size * slack
        free = (trial > 0) & (trial < cap)
        guess = np.where(free, alpha, np.clip(trial, 0, cap))
        inverse = np.linalg.pinv(Z[free], rcond=1e-10)
        for _ in range(3):
            guess[free] += (inverse @ (1 - Z[free] @ (guess @ Z))) @ inverse
        yield program.svm(C, guess)
        yield program.svm(C, guess * (1 + 1e-11))  # on separable data, clears the margin for sure


def _solve(problem: cp.Problem, method: dict[str, Any], deadline: float) -> None:
    """A failed, inaccurate or unfinished solve is no error here: it shows as a wide bracket.

    It gets half of the time that is left, so that a method which stalls leaves some to the next.
    """
    seconds = max(deadline - time.monotonic(), 0) / 2
    with warnings.catch_warnings(), suppress(cp.SolverError, ValueError):
        warnings.simplefilter("ignore")
        problem.solve(warm_start=False, time_limit=seconds, **method)


def _numbers(values: Any, size: int) -> Vector:
    """What the solver left in a variable; zeros if it left nothing."""
    if values is None:
        return np.zeros(size)
    numbers = np.asarray(values, dtype=float).reshape(size)
    return np.where(np.isfinite(numbers), numbers, 0.0)
