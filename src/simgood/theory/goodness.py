"""The public functions: check the arguments once, solve, and report the bracket."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from simgood.core.arguments import check_choice, fraction, positive_grid
from simgood.core.distribution import Distribution
from simgood.core.errors import ToleranceWarning
from simgood.core.types import AnyDefinition, Loss, Solver, Vector
from simgood.numerics.matrices import Kernel, similarity_matrix
from simgood.numerics.threads import same_on_any_cores
from simgood.solvers.programs import BoxProgram, Bracket, KernelProgram
from simgood.solvers.solve import NEGLIGIBLE_MARGIN, Solve
from simgood.theory import perturbed, violations
from simgood.theory.definitions import checked_tau, margin_program, row_weights
from simgood.theory.results import BestMargin, KernelGoodness, SimilarityGoodness, SvmPath


def svm_path(
    K: ArrayLike,
    y: ArrayLike,
    Cs: ArrayLike,
    *,
    p: ArrayLike | None = None,
    tol: float = 1e-6,
    solver: Solver = "auto",
    check_kernel: bool = True,
) -> SvmPath:
    """Solve the weighted SVM dual, which has no bias term, at each value of C.

    The program is the paper's equation (4)::

        maximise    Σ α_i − ½ Σ y_i y_j α_i α_j K_ij
        subject to  0 ≤ α_i ≤ C p_i

    The upper bound on its optimum is the primal objective (3) at β = Σ α_i y_i φ_i::

        ½ ‖β‖² + C Σ p_i max(0, 1 − y_i ⟨β, φ_i⟩)

    Parameters
    ----------
    K : array-like of shape (n, n)
        The kernel matrix, K_ij = ⟨φ_i, φ_j⟩. It must be symmetric and positive semi-definite, with
        entries in [-1, 1], up to round-off. It is converted exactly to float64 and is never
        rescaled. If rounding, such as that of float32, has left it slightly indefinite, the bounds
        hold for every kernel within the result's `perturbation` of it.
    y : array-like of shape (n,)
        The label of each row. There must be exactly two distinct labels. The later one in sort
        order is the positive class, y_i = +1, and the other is y_i = −1.
    Cs : float or array-like of shape (m,)
        The values of C at which to solve. They must be positive, and may be in any order. The
        masses sum to 1, so C is the price of the mean hinge loss and not of its sum.
    p : array-like of shape (n,), default None
        The probability mass of each row, which is normalised to sum to 1. No mass may be negative,
        and each class needs some. A row of zero mass counts as deleted. None gives every row the
        same mass.
    tol : float, default 1e-6
        The largest acceptable gap between `lower` and `upper`, as a fraction of `upper`. It must
        lie strictly between 0 and 1.
    solver : {"auto", "cvxpy"}, default "auto"
        "auto" uses simgood's own method, and hands over to cvxpy if that stalls. "cvxpy" solves
        the plain formulation with cvxpy alone, which is slower.
    check_kernel : bool, default True
        Whether to check that K is symmetric and positive semi-definite, which can take longer than
        the whole path. With False you vouch for it, and the bounds are false if it is not.

    Returns
    -------
    SvmPath
        For each C in `Cs`, it holds the solution `alpha`, its dual objective `value`, the bounds
        `lower` and `upper` on the optimum, a `basis` that says whether they agree within `tol`, and
        the `solver` that was used. It also records the `perturbation` of K.

    Raises
    ------
    ValueError
        If K is not a kernel, if the sizes differ, or if any other argument is not as described
        above. The message names the cause.

    Warns
    -----
    ToleranceWarning
        If the gap at any C is wider than `tol`. The result is still returned, and its bounds still
        enclose the optimum.

    Examples
    --------
    >>> import simgood
    >>> path = simgood.svm_path([[1, 0], [0, 1]], y=[-1, 1], Cs=[1, 10])
    >>> path.alpha.round(5).tolist()
    [[0.5, 0.5], [1.0, 1.0]]
    >>> path.value.round(5).tolist()
    [0.75, 1.0]
    """
    solve, grid = _solve(tol, solver), positive_grid(Cs, "Cs")
    data = Distribution.of(y, p)
    with same_on_any_cores(), np.errstate(over="ignore", invalid="ignore"):  # the bracket shows it
        program = _kernel_program(K, data, check_kernel)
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
    check_kernel: bool = True,
) -> KernelGoodness:
    """Find the least loss ε for which K is an (ε, γ)-good kernel, at each margin γ.

    A classifier β in the feature space of K gives row i the margin y_i ⟨β, φ_i⟩. The program is
    that of the paper's Definitions 1 (violations) and 2 (hinge loss)::

        minimise    the loss of those margins at γ
        subject to  ‖β‖ ≤ 1

    Parameters
    ----------
    K : array-like of shape (n, n)
        The kernel matrix, K_ij = ⟨φ_i, φ_j⟩. It must be symmetric and positive semi-definite, with
        entries in [-1, 1], up to round-off. It is converted exactly to float64 and is never
        rescaled. If rounding, such as that of float32, has left it slightly indefinite, the bounds
        hold for every kernel within the result's `perturbation` of it.
    y : array-like of shape (n,)
        The label of each row. There must be exactly two distinct labels. The later one in sort
        order is the positive class, y_i = +1, and the other is y_i = −1.
    margins : float or array-like of shape (m,)
        The margins γ at which to solve. They must be positive, and may be in any order.
    p : array-like of shape (n,), default None
        The probability mass of each row, which is normalised to sum to 1. No mass may be negative,
        and each class needs some. A row of zero mass counts as deleted. None gives every row the
        same mass.
    loss : {"hinge", "violation"}, default "hinge"
        The hinge loss is Σ p_i max(0, 1 − margin_i / γ). The violation loss is the total mass of
        the rows whose margin is below γ, by more than 1e-6 of γ. Violations are minimised exactly
        for up to 14 rows with mass. With more rows the bounds still hold, but they are usually far
        apart.
    tol : float, default 1e-6
        The largest acceptable gap between `lower` and `upper`, as an absolute difference. It must
        lie strictly between 0 and 1.
    solver : {"auto", "cvxpy"}, default "auto"
        "auto" uses simgood's own method, and hands over to cvxpy if that stalls. "cvxpy" solves
        the plain formulation with cvxpy alone, which is slower. The exact search for violations
        always uses cvxpy.
    check_kernel : bool, default True
        Whether to check that K is symmetric and positive semi-definite. With False you vouch for
        it, and the bounds are false if it is not.

    Returns
    -------
    KernelGoodness
        For each margin in `margins`, it holds the `coefficients` of the best β found, its loss
        `value`, the bounds `lower` and `upper` on the least loss, a `basis` that says whether they
        agree within `tol`, and the `solver` that was used. It also records the `loss` and the
        `perturbation` of K.

    Raises
    ------
    ValueError
        If K is not a kernel, if the sizes differ, or if any other argument is not as described
        above. The message names the cause.

    Warns
    -----
    ToleranceWarning
        If the gap at any margin is wider than `tol`. The result is still returned, and its bounds
        still enclose the optimum.

    Examples
    --------
    These two points can be separated with a margin of 0.5, and no more.

    >>> import simgood
    >>> K = [[1, 0.5], [0.5, 1]]
    >>> result = simgood.kernel_goodness(K, y=[-1, 1], margins=[0.5, 1])
    >>> result.value.round(5).tolist()
    [0.0, 0.5]
    >>> result.basis
    ('certified', 'certified')
    """
    solve, grid = _solve(tol, solver, loss), positive_grid(margins, "margins")
    data = Distribution.of(y, p)
    with same_on_any_cores():
        program = _kernel_program(K, data, check_kernel)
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
    definition: AnyDefinition = "balanced",
    tau: float | None = None,
    loss: Loss = "hinge",
    tol: float = 1e-6,
    solver: Solver = "auto",
) -> SimilarityGoodness:
    """Find the least loss ε for which S is an (ε, γ)-good similarity, at each margin γ.

    The program is that of the paper's Definitions 3 (violations) and 4 (hinge loss). It chooses
    weights w to minimise the loss at γ. The margins and the range of w depend on `definition`::

        balanced    (1)   margin_i = y_i Σ_j w_j y_j S_ij p_j / p(y_j)     0 ≤ w ≤ 1
        unweighted  (19)  margin_i = y_i Σ_j w_j y_j S_ij p_j              0 ≤ w ≤ 1
        signed      (28)  margin_i = y_i Σ_j w_j S_ij p_j                 −1 ≤ w ≤ 1
        reasonable        margin_i = y_i Σ_j w_j y_j S_ij p_j / τ          0 ≤ w ≤ 1,  Σ p_j w_j = τ

    Here p(y_j) is the mass of the class of row j, and the equation numbers are the paper's. The
    last definition is the revision by Balcan, Blum and Srebro (COLT 2008). Its weights cannot all
    be zero, so its hinge loss may exceed 1, and may rise again as γ falls.

    Parameters
    ----------
    S : array-like of shape (n, n)
        The similarity matrix, with entries in [-1, 1]. S_ij compares row i with the reference row
        j. It need not be symmetric or positive semi-definite, and it is never rescaled.
    y : array-like of shape (n,)
        The label of each row. There must be exactly two distinct labels. The later one in sort
        order is the positive class, y_i = +1, and the other is y_i = −1.
    margins : float or array-like of shape (m,)
        The margins γ at which to solve. They must be positive, and may be in any order.
    p : array-like of shape (n,), default None
        The probability mass of each row, which is normalised to sum to 1. No mass may be negative,
        and each class needs some. A row of zero mass counts as deleted. None gives every row the
        same mass.
    objects : array-like of shape (n,), default None
        An ID for each row. Rows with the same ID are one object and share one weight, even if their
        labels differ. None makes every row an object of its own.
    definition : {"balanced", "unweighted", "signed", "reasonable"}, default "balanced"
        Which of the formulas above gives the margin of a row.
    tau : float or None, default None
        The mass τ of the reasonable points, with 0 < τ ≤ 1. The definition "reasonable" needs it,
        and no other takes it.
    loss : {"hinge", "violation"}, default "hinge"
        The hinge loss is Σ p_i max(0, 1 − margin_i / γ). The violation loss is the total mass of
        the rows whose margin is below γ, by more than 1e-6 of γ. Violations are minimised exactly
        for up to 14 rows with mass. Up to 400, an integer program finds good weights, in seconds
        for each margin. The bounds still hold, but they are usually far apart.
    tol : float, default 1e-6
        The largest acceptable gap between `lower` and `upper`, as an absolute difference. It must
        lie strictly between 0 and 1.
    solver : {"auto", "cvxpy"}, default "auto"
        "auto" uses simgood's own simplex method, and hands over to cvxpy if that stalls. "cvxpy"
        solves the plain formulation with cvxpy alone, which is slower.

    Returns
    -------
    SimilarityGoodness
        For each margin in `margins`, it holds the best `weights` found, their loss `value`, the
        bounds `lower` and `upper` on the least loss, a `basis` that says whether they agree within
        `tol`, and the `solver` that was used. It also records the `definition`, `tau` and the
        `loss`.

    Raises
    ------
    ValueError
        If S is not a square matrix with entries in [-1, 1], if the sizes differ, or if any other
        argument is not as described above. The message names the cause.

    Warns
    -----
    ToleranceWarning
        If the gap at any margin is wider than `tol`. The result is still returned, and its bounds
        still enclose the optimum.

    Examples
    --------
    With both weights at 1, each of these two points has the margin 1 − 0.5.

    >>> import simgood
    >>> S = [[1, 0.5], [0.5, 1]]
    >>> result = simgood.similarity_goodness(S, y=[-1, 1], margins=[0.5, 1])
    >>> result.value.round(5).tolist()
    [0.0, 0.5]
    >>> result.weights.round(5).tolist()
    [[1.0, 1.0], [1.0, 1.0]]
    """
    solve, grid = _solve(tol, solver, loss), positive_grid(margins, "margins")
    data, tau = Distribution.of(y, p, objects), _tau(tau, definition)
    found = _loss_curve(_box_program(S, data, definition, tau), grid, loss, solve)
    return SimilarityGoodness(
        **_brackets(found, solve, "at_most", _why_wide(loss, data)),
        margins=grid,
        definition=definition,
        tau=tau,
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
    definition: AnyDefinition = "balanced",
    tau: float | None = None,
    loss: Loss = "hinge",
    tol: float = 1e-6,
    solver: Solver = "auto",
) -> BestMargin:
    """Find the largest margin γ for which S is an (ε, γ)-good similarity, at a given loss ε.

    This is the inverse of `similarity_goodness`. It chooses weights w to maximise γ, subject to a
    loss at γ of at most ε. The margins and the range of w depend on `definition`::

        balanced    (1)   margin_i = y_i Σ_j w_j y_j S_ij p_j / p(y_j)     0 ≤ w ≤ 1
        unweighted  (19)  margin_i = y_i Σ_j w_j y_j S_ij p_j              0 ≤ w ≤ 1
        signed      (28)  margin_i = y_i Σ_j w_j S_ij p_j                 −1 ≤ w ≤ 1
        reasonable        margin_i = y_i Σ_j w_j y_j S_ij p_j / τ          0 ≤ w ≤ 1,  Σ p_j w_j = τ

    Here p(y_j) is the mass of the class of row j, and the equation numbers are the paper's. The
    last definition is the revision by Balcan, Blum and Srebro (COLT 2008). Its weights cannot all
    be zero, so its hinge loss may exceed 1, and may rise again as γ falls.

    Parameters
    ----------
    S : array-like of shape (n, n)
        The similarity matrix, with entries in [-1, 1]. S_ij compares row i with the reference row
        j. It need not be symmetric or positive semi-definite, and it is never rescaled.
    y : array-like of shape (n,)
        The label of each row. There must be exactly two distinct labels. The later one in sort
        order is the positive class, y_i = +1, and the other is y_i = −1.
    epsilon : float
        The loss ε that is allowed, with 0 ≤ ε < 1.
    p : array-like of shape (n,), default None
        The probability mass of each row, which is normalised to sum to 1. No mass may be negative,
        and each class needs some. A row of zero mass counts as deleted. None gives every row the
        same mass.
    objects : array-like of shape (n,), default None
        An ID for each row. Rows with the same ID are one object and share one weight, even if their
        labels differ. None makes every row an object of its own.
    definition : {"balanced", "unweighted", "signed", "reasonable"}, default "balanced"
        Which of the formulas above gives the margin of a row.
    tau : float or None, default None
        The mass τ of the reasonable points, with 0 < τ ≤ 1. The definition "reasonable" needs it,
        and no other takes it.
    loss : {"hinge", "violation"}, default "hinge"
        The hinge loss is Σ p_i max(0, 1 − margin_i / γ). The violation loss is the total mass of
        the rows whose margin is below γ. Violations are minimised exactly for up to 14 rows with
        mass. Up to 400, an integer program finds good weights, in seconds. The bounds still hold,
        but they are usually far apart. An ε below the mass of every row is solved exactly at any
        size.
    tol : float, default 1e-6
        The largest acceptable gap between `lower` and `upper`, as a fraction of `upper`. It must
        lie strictly between 0 and 1.
    solver : {"auto", "cvxpy"}, default "auto"
        "auto" uses simgood's own simplex method, and hands over to cvxpy if that stalls. "cvxpy"
        solves the plain formulation with cvxpy alone, which is slower.

    Returns
    -------
    BestMargin
        It holds the best `weights` found, their margin `value`, the bounds `lower` and `upper` on
        the largest margin, a `basis` that says whether they agree within `tol`, and the `solver`
        that was used. It also records `epsilon`, the `definition`, `tau` and the `loss`. If no
        positive margin is possible, `value` is 0.

    Raises
    ------
    ValueError
        If S is not a square matrix with entries in [-1, 1], if the sizes differ, or if any other
        argument is not as described above. The message names the cause.

    Warns
    -----
    ToleranceWarning
        If the gap is wider than `tol`. The result is still returned, and its bounds still enclose
        the optimum. This can happen when the margin is too small for float64 to resolve, which is
        below about 1e-9 times the size of the entries of S.

    Examples
    --------
    Allowing some hinge loss raises the margin of these two points from 0.5 to 1.

    >>> import simgood
    >>> S = [[1, 0.5], [0.5, 1]]
    >>> round(simgood.best_margin(S, y=[-1, 1], epsilon=0).value, 5)
    0.5
    >>> round(simgood.best_margin(S, y=[-1, 1], epsilon=0.5).value, 5)
    1.0
    """
    solve, epsilon = _solve(tol, solver, loss), fraction(epsilon, "epsilon", zero_allowed=True)
    data, tau = Distribution.of(y, p, objects), _tau(tau, definition)
    program = _box_program(S, data, definition, tau)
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
        tau=tau,
        loss=loss,
        weights=row_weights(found.witness, data),
        dual=found.u if loss == "hinge" else None,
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


def _kernel_program(K: ArrayLike, data: Distribution, check_kernel: bool) -> KernelProgram:
    kernel = Kernel.of(K, len(data.y)) if check_kernel else Kernel.vouched_for(K, len(data.y))
    return KernelProgram(kernel, data.y, data.p)


def _tau(tau: float | None, definition: AnyDefinition) -> float | None:
    check_choice(definition, AnyDefinition, "definition")
    return checked_tau(tau, [definition])


def _box_program(
    S: ArrayLike, data: Distribution, definition: AnyDefinition, tau: float | None
) -> BoxProgram:
    return margin_program(similarity_matrix(S, len(data.y)), data, definition, tau=tau)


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
        if worst.solvable_gap <= solve.tol and not why:
            why = " At so small a margin, the loss depends on the last bits of the entries of K."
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
