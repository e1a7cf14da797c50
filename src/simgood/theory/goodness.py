"""The public functions: check the arguments once, solve, and report the bracket.

Arguments that they share:

y       Any two labels, one a row. The later in sort order is positive.
p       The mass of each row; uniform by default, and normalised.
objects An ID for each row. Rows with one ID are one object, and share a weight.
loss    "hinge", or "violation" for the mass of rows short of the margin. Violations are solved
        exactly up to 14 rows; beyond that the bracket is true but wide.
tol     The widest acceptable bracket: absolute for a loss, relative for an SVM objective or a
        margin. A wider one is returned with a `ToleranceWarning`.
solver  "auto", or "cvxpy" for the plain formulations.
K       Solved as it is, in any floating type. If rounding has left it slightly indefinite, the
        bracket holds for every kernel within the result's `perturbation` of it.
"""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from simgood.core.arguments import check_choice, fraction, positive_grid
from simgood.core.distribution import Distribution
from simgood.core.errors import ToleranceWarning
from simgood.core.matrices import Kernel, similarity_matrix
from simgood.core.types import Definition, Loss, Solver, Vector
from simgood.solvers.programs import BoxProgram, Bracket, KernelProgram
from simgood.solvers.solve import NEGLIGIBLE_MARGIN, Solve
from simgood.theory import perturbed, violations
from simgood.theory.definitions import margin_program, row_weights
from simgood.theory.results import BestMargin, KernelGoodness, SimilarityGoodness, SvmPath


def svm_path(
    K: ArrayLike,
    y: ArrayLike,
    Cs: ArrayLike,
    *,
    p: ArrayLike | None = None,
    tol: float = 1e-6,
    solver: Solver = "auto",
) -> SvmPath:
    """Solve the weighted SVM dual (4), which has no bias term, at each C.

        maximise  Σ α_i − ½ Σ y_i y_j α_i α_j K_ij   subject to  0 ≤ α_i ≤ C p_i

    `value` is the dual objective at `alpha`, and `upper` the primal (3) at β = Σ α_i y_i φ_i.

    >>> svm_path([[1, 0], [0, 1]], [-1, 1], [1, 10]).alpha.round(6).tolist()
    [[0.5, 0.5], [1.0, 1.0]]
    """
    solve, grid = _solve(tol, solver), positive_grid(Cs, "Cs")
    program = _kernel_program(K, Distribution.of(y, p))
    found = solve.svm_path(program, grid)
    if program.kernel.shift:
        found = perturbed.widened_path(program, grid, found)
    return SvmPath(
        **_brackets(found, solve, "at_least", _why_widened(program)),
        Cs=grid,
        alpha=np.array([b.witness for b in found]),
        perturbation=program.kernel.shift,
    )


def kernel_goodness(
    K: ArrayLike,
    y: ArrayLike,
    margins: ArrayLike,
    *,
    p: ArrayLike | None = None,
    loss: Loss = "hinge",
    tol: float = 1e-6,
    solver: Solver = "auto",
) -> KernelGoodness:
    """The least ε for which K is (ε, γ)-kernel-good, at each margin γ: Definitions 1 and 2.

        minimise  Σ p_i loss(y_i ⟨β, φ_i⟩ / γ)   subject to  ‖β‖ ≤ 1

    >>> kernel_goodness([[1, 0.5], [0.5, 1]], [-1, 1], [0.5, 1]).value.round(5).tolist()
    [0.0, 0.5]
    """
    solve, grid = _solve(tol, solver, loss), positive_grid(margins, "margins")
    data = Distribution.of(y, p)
    program = _kernel_program(K, data)
    found = _loss_curve(program, grid, loss, solve)
    if program.kernel.shift:
        found = perturbed.widened_curve(program, grid, loss, found, solve.tol)
    return KernelGoodness(
        **_brackets(found, solve, "at_most", _why_widened(program) + _why_wide(loss, data)),
        margins=grid,
        loss=loss,
        coefficients=np.array([b.witness for b in found]),
        perturbation=program.kernel.shift,
    )


def similarity_goodness(
    S: ArrayLike,
    y: ArrayLike,
    margins: ArrayLike,
    *,
    p: ArrayLike | None = None,
    objects: ArrayLike | None = None,
    definition: Definition = "balanced",
    loss: Loss = "hinge",
    tol: float = 1e-6,
    solver: Solver = "auto",
) -> SimilarityGoodness:
    """The least ε for which S is (ε, γ)-similarity-good, at each margin γ: Definitions 3 and 4.

        minimise  Σ p_i loss(y_i Σ_j w_j y_j S_ij p_j / p(y_j) / γ)   subject to  0 ≤ w ≤ 1

    That is the "balanced" margin (1); `definition` may also be "unweighted" (19) or "signed"
    (28). S_ij compares row i with the reference row j, and need not be symmetric.

    >>> similarity_goodness([[1, 0.5], [0.5, 1]], [-1, 1], [0.5, 1]).value.round(5).tolist()
    [0.0, 0.5]
    """
    solve, grid = _solve(tol, solver, loss), positive_grid(margins, "margins")
    data = Distribution.of(y, p, objects)
    found = _loss_curve(_box_program(S, data, definition), grid, loss, solve)
    return SimilarityGoodness(
        **_brackets(found, solve, "at_most", _why_wide(loss, data)),
        margins=grid,
        definition=definition,
        loss=loss,
        weights=np.array([row_weights(b.witness, data) for b in found]),
    )


def best_margin(
    S: ArrayLike,
    y: ArrayLike,
    epsilon: float,
    *,
    p: ArrayLike | None = None,
    objects: ArrayLike | None = None,
    definition: Definition = "balanced",
    loss: Loss = "hinge",
    tol: float = 1e-6,
    solver: Solver = "auto",
) -> BestMargin:
    """The largest γ for which S is (ε, γ)-similarity-good, for 0 ≤ ε < 1; 0 if there is none.

    This is `similarity_goodness` read the other way.

    >>> round(best_margin([[1, 0.5], [0.5, 1]], [-1, 1], 0.5).value, 5)
    1.0
    """
    solve, epsilon = _solve(tol, solver, loss), fraction(epsilon, "epsilon", zero_allowed=True)
    data = Distribution.of(y, p, objects)
    program = _box_program(S, data, definition)
    found = widest_margin(program, epsilon, loss, solve)
    why = _why_wide(loss, data)
    if found.upper <= NEGLIGIBLE_MARGIN * program.size:
        why = " That is too small for float64 to resolve: in effect there is no margin."
    columns = _brackets([found], solve, "at_least", why)
    return BestMargin(
        value=found.lower,
        lower=found.lower,
        upper=found.upper,
        basis=columns["basis"][0],
        solver=found.solver,
        epsilon=epsilon,
        definition=definition,
        loss=loss,
        weights=row_weights(found.witness, data),
    )


def widest_margin(program: BoxProgram, epsilon: float, loss: Loss, solve: Solve) -> Bracket:
    """`best_margin` on a program that is already checked."""
    if loss == "hinge":
        return solve.best_margin(program, epsilon)
    return violations.best_violation_margin(program, epsilon, solve)


def _loss_curve(
    program: violations.Program, margins: Vector, loss: Loss, solve: Solve
) -> list[Bracket]:
    if loss == "hinge":
        return solve.hinge_curve(program, margins)
    return violations.least_violations(program, margins, solve)


def _solve(tol: float, solver: Solver, loss: Loss = "hinge") -> Solve:
    check_choice(solver, Solver, "solver")
    check_choice(loss, Loss, "loss")
    return Solve(fraction(tol, "tol", zero_allowed=False), solver)


def _kernel_program(K: ArrayLike, data: Distribution) -> KernelProgram:
    return KernelProgram(Kernel.of(K, len(data.y)), data.y, data.p)


def _box_program(S: ArrayLike, data: Distribution, definition: Definition) -> BoxProgram:
    check_choice(definition, Definition, "definition")
    return margin_program(similarity_matrix(S, len(data.y)), data, definition)


def _why_wide(loss: Loss, data: Distribution) -> str:
    if loss == "hinge" or violations.is_exact(data.p):
        return ""
    return f" Violations are minimised exactly only up to {violations.EXACT_ROWS} rows."


def _why_widened(program: KernelProgram) -> str:
    if not program.kernel.shift:
        return ""
    return (
        " Rounding has left K slightly indefinite, so the bracket covers every kernel"
        f" within {program.kernel.shift:.2g} of it. For a narrower one, compute K in float64."
    )


def _brackets(found: list[Bracket], solve: Solve, side: str, why: str = "") -> dict[str, Any]:
    """The fields that every result has. Warns about the widest bracket that misses `tol`."""
    worst = max(found, key=lambda b: b.gap)
    if worst.gap > solve.tol:
        warnings.warn(
            f"the certified gap is {worst.gap:.3g}, above tol = {solve.tol:.3g}: the optimum is "
            f"only known to lie in [{worst.lower:.9g}, {worst.upper:.9g}].{why}",
            ToleranceWarning,
            stacklevel=3,
        )
    lower, upper = np.array([b.lower for b in found]), np.array([b.upper for b in found])
    return {
        "value": upper if side == "at_most" else lower,
        "lower": lower,
        "upper": upper,
        "basis": tuple("certified" if b.gap <= solve.tol else side for b in found),
        "solver": tuple(b.solver for b in found),
    }
