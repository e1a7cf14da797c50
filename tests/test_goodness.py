"""The public functions: witnesses, brackets, and input that is awkward or wrong."""

import dataclasses
import itertools
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from instances import DEFINITIONS, operator, random_instance
from scipy.optimize import linprog, minimize
from sklearn.datasets import make_moons

import simgood
from simgood.numerics.matrices import Kernel
from simgood.solvers.programs import BoxProgram, KernelProgram
from simgood.theory import violations

MARGINS = [0.03, 0.3, 0.003]  # not sorted, on purpose


def scipy_hinge(A, low, p, gamma):
    m, n = A.shape
    bounds = [(low, 1)] * n + [(0, None)] * m
    return linprog(
        np.r_[np.zeros(n), p], np.c_[-A / gamma, -np.eye(m)], -np.ones(m), bounds=bounds
    ).fun


def scipy_hard_margin(A, low):
    m, n = A.shape
    bounds = [(low, 1)] * n + [(0, None)]
    return -linprog(np.r_[np.zeros(n), -1], np.c_[-A, np.ones(m)], np.zeros(m), bounds=bounds).fun


@pytest.mark.parametrize("seed", range(12))
def test_similarity_curve_against_scipy(seed, solver):
    S, y, p, _ = random_instance(seed)
    if seed % 2:
        S = np.random.default_rng(seed).uniform(-1, 1, S.shape)  # neither symmetric nor a kernel
    definition = DEFINITIONS[seed % 3]
    A, low = operator(S, y, p, definition)
    found = simgood.similarity_goodness(S, y, MARGINS, p=p, definition=definition, solver=solver)
    for gamma, value, lower, w in zip(
        MARGINS, found.value, found.lower, found.weights, strict=True
    ):
        assert low <= w.min() <= w.max() <= 1
        assert value == pytest.approx(p @ np.maximum(0, 1 - A @ w / gamma), abs=1e-12)
        assert lower - 1e-8 <= scipy_hinge(A, low, p, gamma) <= value + 1e-8 <= lower + 2e-6


@pytest.mark.parametrize("seed", range(12))
def test_best_margin_inverts_the_curve(seed, solver):
    S, y, p, objects = random_instance(seed, noisy=seed % 2)
    options = {"p": p, "objects": objects, "definition": DEFINITIONS[seed % 3], "solver": solver}
    epsilon = (1 + simgood.similarity_goodness(S, y, 0.01, **options).value[0]) / 2
    found = simgood.best_margin(S, y, epsilon, **options)
    assert found.value > 0.01
    A, _ = operator(S, y, p, options["definition"])
    assert p @ np.maximum(0, 1 - A @ found.weights / found.value) == pytest.approx(epsilon)
    assert simgood.similarity_goodness(S, y, 1.01 * found.upper, **options).lower[0] > epsilon


@pytest.mark.parametrize("seed", range(8))
def test_svm_against_scipy_and_the_kernel_curve(seed, solver):
    K, y, p, _ = random_instance(seed)
    Q, Cs = K * np.outer(y, y), [100, 3]
    path = simgood.svm_path(K, y, Cs, p=p, solver=solver)
    for C, alpha, value in zip(Cs, path.alpha, path.value, strict=True):
        assert np.all((alpha >= 0) & (alpha <= C * p * (1 + 1e-15)))
        assert value == pytest.approx(alpha.sum() - alpha @ Q @ alpha / 2)
        other = minimize(
            lambda a: (a @ Q @ a / 2 - a.sum(), Q @ a - 1),
            C * p / 2,
            jac=True,
            bounds=np.c_[0 * p, C * p],
            options={"ftol": 1e-15, "gtol": 1e-10},
        )
        assert value == pytest.approx(-other.fun, rel=1e-5)

        gamma = 1 / np.sqrt(alpha @ Q @ alpha)
        curve = simgood.kernel_goodness(K, y, gamma, p=p, solver=solver)
        c = curve.coefficients[0]
        assert c @ K @ c <= 1 + 1e-7
        assert curve.value[0] == pytest.approx(p @ np.maximum(0, 1 - y * (K @ c) / gamma), abs=1e-7)
        assert curve.value[0] == pytest.approx(p @ np.maximum(0, 1 - Q @ alpha), abs=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_brackets_hold_for_any_proposal(seed):
    """What a solver proposes, however bad, can widen a bracket but never falsify it."""
    K, y, p, _ = random_instance(seed)
    A, low = operator(K, y, p, "signed")
    box, ball = BoxProgram(A, p, low), KernelProgram(Kernel(K), y, p)
    optima = [
        simgood.similarity_goodness(K, y, 0.1, p=p, definition="signed").value[0],
        simgood.best_margin(K, y, 0.9, p=p, definition="signed").value,
        simgood.kernel_goodness(K, y, 0.3, p=p).value[0],
        simgood.svm_path(K, y, 5, p=p).value[0],
    ]
    rng = np.random.default_rng(seed)
    for _ in range(30):
        w, u = y + rng.normal(size=len(y)), p * rng.uniform(-0.2, 3, len(y))
        brackets = [box.hinge(0.1, w, u), box.best_margin(0.9, w, u), ball.hinge(0.3, w, u)]
        for bracket, optimum in zip([*brackets, ball.svm(5, 5 * u)], optima, strict=True):
            assert bracket.lower - 1e-5 <= optimum <= bracket.upper + 1e-5


@pytest.mark.parametrize("seed", range(6))
def test_violations_against_brute_force(seed, solver):
    S, y, p, _ = random_instance(seed, n=7)
    definition = DEFINITIONS[seed % 3]
    A, low = operator(S, y, p, definition)
    subsets = [np.array(keep) for keep in itertools.product([True, False], repeat=7)][:-1]
    table = np.array([(p[~keep].sum(), scipy_hard_margin(A[keep], low)) for keep in subsets])
    options = {"p": p, "definition": definition, "loss": "violation", "solver": solver}
    curve = simgood.similarity_goodness(S, y, MARGINS, **options)
    expected = [table[table[:, 1] >= gamma, 0].min(initial=1) for gamma in MARGINS]
    assert curve.lower == pytest.approx(expected)
    assert curve.upper == pytest.approx(expected)
    for epsilon in (0.05, 0.3):
        expected = table[table[:, 0] <= epsilon, 1].max()
        found = simgood.best_margin(S, y, epsilon, **options)
        assert (found.lower, found.upper) == pytest.approx((expected, expected), rel=1e-6, abs=1e-9)


def test_kernel_violations_on_orthogonal_points(solver):
    """k orthonormal points can keep the margin 1/√k, so the heaviest ⌊1/γ²⌋ are kept."""
    p = np.array([8, 4, 2, 1, 1]) / 16
    found = simgood.kernel_goodness(
        np.eye(5), [0, 1, 0, 1, 0], [1.1, 1, 0.7, 0.5, 0.4], p=p, loss="violation", solver=solver
    )
    assert found.lower.tolist() == found.upper.tolist() == [1, 0.5, 0.25, 0.0625, 0]


def test_violations_are_exact_at_the_stated_size():
    rng = np.random.default_rng(0)
    S, y = rng.uniform(-1, 1, (14, 14)), np.arange(14) % 2
    assert simgood.best_margin(S, y, 0.3, loss="violation").basis == "certified"
    curve = simgood.similarity_goodness(S, y, [0.2], loss="violation")
    assert 0 < curve.lower[0] == curve.upper[0] < 1


def test_violations_beyond_that_size_say_what_they_are():
    S, y, p, _ = random_instance(3, n=40, noisy=True)
    A, _ = operator(S, y, p, "balanced")
    with pytest.warns(simgood.ToleranceWarning, match="exactly only up to 14 rows"):
        curve = simgood.similarity_goodness(S, y, [0.01], p=p, loss="violation")
    alone = np.maximum(A, 0).sum(axis=1)
    assert (curve.lower[0], curve.basis) == (pytest.approx(p @ (alone < 0.01)), ("at_most",))
    assert 0 < curve.value[0] == pytest.approx(p @ (A @ curve.weights[0] < 0.01 * (1 - 1e-6)))
    with pytest.warns(simgood.ToleranceWarning):
        best = simgood.best_margin(S, y, 0.5, p=p, loss="violation")
    assert best.basis == "at_least"
    assert p @ (alone < best.upper * (1 - 1e-9)) <= 0.5 < p @ (alone < best.upper * (1 + 1e-9))
    assert best.value > 0
    assert p @ (A @ best.weights < best.value * (1 - 1e-12)) <= 0.5


@pytest.mark.filterwarnings("ignore::simgood.ToleranceWarning")
@pytest.mark.parametrize("definition", ["balanced", "signed", "reasonable"])
def test_the_integer_program_finds_what_the_exact_search_proves(definition, monkeypatch):
    for seed in range(3):
        S, y, p, _ = random_instance(seed, n=14, noisy=True)
        options = {"p": p, "definition": definition, "loss": "violation"}
        options["tau"] = 0.3 if definition == "reasonable" else None
        exact = simgood.best_margin(S, y, 0.4, **options)
        margins = [exact.value * 0.99 or 0.01]
        fewest = simgood.similarity_goodness(S, y, margins, **options)
        with monkeypatch.context() as patch:
            patch.setattr(violations, "EXACT_ROWS", 2)
            found = simgood.best_margin(S, y, 0.4, **options)
            curve = simgood.similarity_goodness(S, y, margins, **options)
        assert found.value == pytest.approx(exact.value, rel=2e-4, abs=1e-9)  # milp's own gap
        assert found.upper >= exact.value * (1 - 1e-9)
        assert curve.lower[0] - 1e-12 <= fewest.value[0] == pytest.approx(curve.value[0])


@pytest.mark.filterwarnings("ignore::simgood.ToleranceWarning")
def test_a_window_of_rows_improves_on_trimming(monkeypatch):
    X, y = make_moons(80, noise=0.3, random_state=0)
    K = np.exp(-2 * ((X[:, None] - X) ** 2).sum(axis=2))
    best = simgood.best_margin(K, y, 0.1, loss="violation")
    A, _ = operator(K, 2 * y - 1, np.full(80, 1 / 80), "balanced")
    assert np.mean(A @ best.weights < best.value * (1 - 1e-12)) <= 0.1
    assert (best.basis, best.dual) == ("at_least", None)
    monkeypatch.setattr(violations, "INTEGER_ROWS", 0)
    assert best.value > 1.05 * simgood.best_margin(K, y, 0.1, loss="violation").value


@pytest.mark.parametrize("epsilon", [0, 0.1])
@pytest.mark.parametrize("definition", ["balanced", "unweighted", "signed"])
def test_the_dual_of_a_best_margin_proves_its_upper_end(definition, epsilon):
    S, y, p, _ = random_instance(2, n=12)
    best = simgood.best_margin(S, y, epsilon, p=p, definition=definition)
    A, low = operator(S, y, p, definition)
    gains = best.dual @ A
    assert np.all((best.dual >= 0) & (best.dual <= p * (1 + 1e-12)))
    bound = np.maximum(gains, low * gains).sum() / (best.dual.sum() - epsilon)
    assert bound == pytest.approx(best.upper, rel=1e-9, abs=1e-14)


def test_a_missed_tolerance_warns_with_both_numbers():
    K, y, p, _ = random_instance(1, noisy=True)[:4]
    with pytest.warns(simgood.ToleranceWarning, match=r"gap is \d.*tol = 1e-30"):
        found = simgood.svm_path(K, y, [1e3, 1e5, 1e7], p=p, tol=1e-30)
    assert found.upper == pytest.approx(found.lower)


def all_four(K, y, **options):
    return np.r_[
        simgood.svm_path(K, y, [10, 1e4], **options).value / [10, 1e4],
        simgood.kernel_goodness(K, y, MARGINS, **options).value,
        simgood.similarity_goodness(K, y, MARGINS, **options).value,
        simgood.best_margin(K, y, 0.6, **options).value,
    ]


@pytest.mark.parametrize("seed", range(4))
def test_zero_masses_are_deleted_rows_and_duplicates_are_added_masses(seed, solver):
    K, y, p, _ = random_instance(seed)
    expected = all_four(K, y, p=p, solver=solver)
    twice = np.r_[0 : len(y), 0 : len(y)]
    K2 = K[np.ix_(twice, twice)]
    assert all_four(K2, y[twice], p=p[twice], solver=solver) == pytest.approx(expected, abs=3e-6)
    padded = {"y": np.r_[y, -y], "p": np.r_[p, 0 * p], "solver": solver}
    assert all_four(K2, **padded) == pytest.approx(expected, abs=3e-6)
    found = simgood.similarity_goodness(K2, margins=0.1, objects=twice, **padded)
    assert not found.weights[0, len(y) :].any()


@pytest.mark.parametrize("constant", [0, 1])
def test_a_constant_matrix_has_no_margin(constant, solver):
    found = all_four(np.full((6, 6), constant), [0, 1] * 3, solver=solver)
    assert found == pytest.approx([1] * 8 + [0], abs=1e-6)


def test_one_object_has_one_weight():
    S, y, p, objects = random_instance(2, noisy=True)
    shared = simgood.similarity_goodness(S, y, 1, p=p, objects=[f"x{i}" for i in objects])
    first, second = np.split(shared.weights[0], 2)
    assert first.tolist() == second.tolist()
    assert shared.lower[0] > simgood.similarity_goodness(S, y, 1, p=p).upper[0] + 0.01


def test_labels_and_containers_are_the_callers_choice():
    K, y, p, _ = random_instance(5)
    expected = simgood.similarity_goodness(K, y, 0.1, p=p, definition="signed")
    words = pd.Series(np.where(y > 0, "spam", "ham"))
    found = simgood.similarity_goodness(pd.DataFrame(K), words, 0.1, p=7 * p, definition="signed")
    assert found.weights == pytest.approx(expected.weights, abs=1e-6)


def test_results_are_frozen_and_tidy():
    K, y, _, _ = random_instance(0)
    found = simgood.kernel_goodness(K, y, MARGINS)
    assert found.to_frame()["margin"].tolist() == MARGINS
    with pytest.raises(dataclasses.FrozenInstanceError):
        found.value = 0
    with pytest.raises(ValueError, match="read-only"):
        found.coefficients[0] = 0
    assert simgood.svm_path(K, y, [2, 1]).to_frame()["C"].tolist() == [2, 1]
    best = simgood.best_margin(K, y, 0.5)
    assert best.to_frame()["value"].tolist() == [best.value]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"K": [[1, np.nan], [np.nan, 1]]}, r"NaN.*\[0, 1\]"),
        ({"K": [[1, np.inf], [0, 1]]}, "infinite"),
        ({"K": [[1, 2], [2, 1]]}, r"range \[-1, 1\].*dividing"),
        ({"K": np.eye(3)}, "2 labels.*3, 3"),
        ({"K": np.ones((2, 3))}, "square"),
        ({"K": [["a", "b"], ["c", "d"]]}, "real numbers"),
        ({"K": np.eye(2) * 1j}, "complex"),
        ({"K": [[0.5, 1], [1, 0.5]]}, "indefinite"),
        ({"K": [[0, 1], [1, 0]]}, "indefinite"),
        ({"K": -np.eye(2)}, "indefinite"),
        ({"K": [[1, 0.5], [0, 1]]}, "not symmetric"),
        ({"y": [1, 1]}, "one class"),
        ({"y": [1, 2, 3], "K": np.eye(3)}, "3 classes"),
        ({"y": [1, np.nan]}, "NaN.*row 1"),
        ({"y": ["a", None]}, "missing"),
        ({"y": []}, "one entry a row"),
        ({"p": [1, -1]}, "negative mass"),
        ({"p": [1, 0]}, "class 1 has zero mass"),
        ({"p": [1, np.nan]}, "NaN"),
        ({"p": [1, 1, 1]}, "sizes differ"),
        ({"margins": [0.1, 0]}, "margins must be positive"),
        ({"margins": []}, "non-empty"),
        ({"loss": "square"}, "loss must be one of"),
        ({"solver": "mosek"}, "solver must be one of"),
        ({"tol": 0}, "tol must be"),
    ],
)
def test_bad_arguments_name_their_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        simgood.kernel_goodness(**({"K": np.eye(2), "y": [0, 1], "margins": [0.1]} | change))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"epsilon": 1}, r"epsilon must be one number in \[0, 1\)"),
        ({"epsilon": -0.1}, "epsilon"),
        ({"definition": "other"}, "definition must be one of"),
        ({"objects": [1]}, "1 IDs"),
    ],
)
def test_bad_similarity_arguments_name_their_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        simgood.best_margin(**({"S": np.eye(2), "y": [0, 1], "epsilon": 0.1} | change))


def test_importing_the_package_is_light():
    code = "import simgood, sys; assert 'numpy' not in sys.modules; simgood.svm_path"
    subprocess.run([sys.executable, "-c", code], check=True)
