"""Each solver on each kind of work. A contestant returns the widest gap that it reached.

Ours are timed through the public functions, with their input checks and certificates.
"""

from collections.abc import Callable
from functools import partial

import cvxpy as cp
import highspy
import numpy as np
from scipy import sparse
from sklearn.svm import SVC

import simgood
from benchmarks.instances import LANDMARKS
from simgood.core.distribution import Distribution
from simgood.core.types import AnyDefinition, Matrix, Vector
from simgood.solvers.solve import Solve
from simgood.theory.definitions import margin_program

MARGINS = np.geomspace(1e-1, 1e-4, 10)
CS = np.geomspace(1e1, 1e6, 20)
TAU = 0.1
Gap = Callable[[], float]  # evaluated after the clock has stopped


def our_similarity_curve(S: Matrix, y: Vector) -> Gap:
    found = simgood.similarity_goodness(S, y, MARGINS)
    return lambda: float(np.max(found.upper - found.lower))


def our_reasonable_curve(S: Matrix, y: Vector) -> Gap:
    found = simgood.similarity_goodness(S, y, MARGINS, definition="reasonable", tau=TAU)
    return lambda: float(np.max(found.upper - found.lower))


def our_svm_path(K: Matrix, y: Vector, check_kernel: bool = False) -> Gap:
    """LIBSVM does not check that K is a kernel either."""
    found = simgood.svm_path(K, y, CS, check_kernel=check_kernel)
    return lambda: float(np.max(1 - found.lower / found.upper))


def our_kernel_curve(K: Matrix, y: Vector) -> Gap:
    found = simgood.kernel_goodness(K, y, MARGINS)
    return lambda: float(np.max(found.upper - found.lower))


def our_landmark_curve(S: Matrix, y: Vector) -> Gap:
    references = Distribution.of(y[: S.shape[1]])
    program = margin_program(S, Distribution.of(y), "balanced", references)
    found = Solve().hinge_curve(program, MARGINS)
    return lambda: max(bracket.gap for bracket in found)


def our_classifier(X: Matrix, y: Vector) -> Gap:
    model = simgood.LandmarkClassifier(n_landmarks=LANDMARKS, random_state=0).fit(X, y)
    return lambda: float(model.duality_gap_)


def highs(S: Matrix, y: Vector, tau: float | None = None) -> Gap:
    """min Σξ with nAw + ξ ≥ nγ. Only the right side changes, so each margin starts warm."""
    definition: AnyDefinition = "reasonable" if tau else "balanced"
    program, n = margin_program(S, Distribution.of(y), definition, tau=tau), len(y)
    rows = sparse.hstack([sparse.csr_array(n * program.A), sparse.eye_array(n)], format="csr")
    solver, unbounded, every = highspy.Highs(), np.full(n, np.inf), np.arange(n)
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 1)
    solver.addVars(2 * n, np.zeros(2 * n), np.r_[np.ones(n), unbounded])
    solver.changeColsCost(n, n + every, np.ones(n))
    solver.addRows(n, np.zeros(n), unbounded, rows.nnz, rows.indptr[:-1], rows.indices, rows.data)
    if tau:
        solver.addRow(n * tau, n * tau, n, every, np.ones(n))
    found = []
    for gamma in MARGINS:
        solver.changeRowsBounds(n, every, np.full(n, n * gamma), unbounded)
        solver.run()
        solution = solver.getSolution()
        found.append((gamma, np.array(solution.col_value[:n]), np.array(solution.row_dual[:n]) / n))
    return lambda: max(program.hinge(*point).gap for point in found)


def cvxpy_highs(S: Matrix, y: Vector) -> Gap:
    """The program as one would write it, at the default tolerances."""
    program, n, found = margin_program(S, Distribution.of(y), "balanced"), len(y), []
    for gamma in MARGINS:
        w, xi = cp.Variable(n, bounds=[0, 1]), cp.Variable(n, nonneg=True)
        fit = xi >= 1 - (program.A / gamma) @ w
        cp.Problem(cp.Minimize(cp.sum(xi)), [fit]).solve(solver="HIGHS", threads=1)
        found.append((gamma, w.value, fit.dual_value / n))
    return lambda: max(program.hinge(*point).gap for point in found)


def libsvm(K: Matrix, y: Vector) -> Gap:
    """LIBSVM has a bias term, so its gap is that of its own, slightly different, problem."""
    fits = [SVC(C=C / len(y), kernel="precomputed", tol=1e-6).fit(K, y) for C in CS]

    def gap(fit: SVC) -> float:
        c = fit.dual_coef_[0]
        scores = c @ K[fit.support_]
        square = c @ scores[fit.support_]
        primal = square / 2 + fit.C * np.maximum(1 - y * (scores + fit.intercept_), 0).sum()
        return float(1 - (np.abs(c).sum() - square / 2) / primal)

    return lambda: max(map(gap, fits))


CONTESTANTS: dict[tuple[str, str], Callable[[Matrix, Vector], Gap]] = {
    ("similarity curve", "simgood"): our_similarity_curve,
    ("similarity curve", "HiGHS"): highs,
    ("similarity curve", "cvxpy"): cvxpy_highs,
    ("reasonable curve", "simgood"): our_reasonable_curve,
    ("reasonable curve", "HiGHS"): partial(highs, tau=TAU),
    ("SVM path", "simgood"): our_svm_path,
    ("SVM path", "with the check"): partial(our_svm_path, check_kernel=True),
    ("SVM path", "LIBSVM"): libsvm,
    ("kernel curve", "simgood"): our_kernel_curve,
    ("landmark curve", "simgood"): our_landmark_curve,
    ("classifier", "simgood"): our_classifier,
}
