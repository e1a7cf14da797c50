"""The tuned solvers against the cvxpy oracle, on ordinary and on degenerate instances."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from instances import DEFINITIONS, random_instance

import simgood
from simgood.core.distribution import Distribution
from simgood.numerics import cholesky, products
from simgood.numerics.cholesky import is_positive_definite
from simgood.similarities.vectors import Gaussian
from simgood.solvers import bordered, similarity_curve, simplex, svm_path
from simgood.solvers.bordered import BorderedCholesky
from simgood.solvers.solve import Solve
from simgood.study.datasets.generators import mixture
from simgood.theory.definitions import margin_program
from simgood.theory.landmarks import draw_landmarks, landmark_distribution

ALL_TUNED = {"newton": 9, "simplex": 5}  # the optima of `all_four`, with none handed over


def all_four(K, y, p, seed, solver):
    similarity = {"p": p, "definition": DEFINITIONS[seed % 3], "solver": solver}
    return [
        simgood.svm_path(K, y, [1e3, 0.1, 10, 1e8, 1e5], p=p, solver=solver),
        simgood.kernel_goodness(K, y, [1, 0.2, 0.01, 1e-3], p=p, solver=solver),
        simgood.similarity_goodness(K, y, [1e-4, 1, 0.1, 0.01], **similarity),
        simgood.best_margin(K, y, [0.9, 0.5, 0.7][seed % 3], **similarity),
    ]


def against_the_oracle(K, y, p, seed):
    """Both brackets are within tol, or a warning fails the test; and they must overlap."""
    tuned = all_four(K, y, p, seed, "auto")
    for ours, oracle in zip(tuned, all_four(K, y, p, seed, "cvxpy"), strict=True):
        assert set(np.atleast_1d(oracle.solver)) == {"cvxpy"}
        slack = 1e-8 * np.maximum(oracle.upper, 1)
        assert np.all(
            np.maximum(ours.lower, oracle.lower) <= np.minimum(ours.upper, oracle.upper) + slack
        )
    return Counter(str(solver) for found in tuned for solver in np.atleast_1d(found.solver))


@pytest.mark.parametrize("seed", range(12))
def test_ordinary_instances_need_no_hand_over(seed):
    K, y, p, _ = random_instance(seed, n=[None, 90][seed % 2])
    assert against_the_oracle(K, y, p, seed) == ALL_TUNED


@pytest.fixture(params=["one at a time", "exchanges"])
def svm_method(request, monkeypatch):
    """Small instances take the way of large ones too."""
    if request.param == "exchanges":
        monkeypatch.setattr(svm_path, "MANY_FREE", 2)
        monkeypatch.setattr(bordered, "WORTH_KEEPING", 4)


@pytest.mark.parametrize("seed", range(40))
def test_the_svm_path_closes_its_gap_on_awkward_kernels(seed, svm_method):
    rng = np.random.default_rng(seed)
    n, d = rng.choice([3, 15, 120]), rng.choice([1, 5, 30])
    X = rng.normal(size=(n, d))
    y = np.r_[1, -1, np.sign(X[2:, 0] + rng.choice([0, 0.3, 3]) * rng.normal(size=n - 2))]
    X = [X, X.round(), X + 100, X * 10 ** rng.uniform(-4, 0, (n, 1)), X[rng.integers(n, size=n)]]
    X = X[seed % 5] * (rng.random((n, 1)) < 0.9)
    squares = ((X[:, None] - X) ** 2).sum(axis=2) / d
    K = [X @ X.T, np.exp(-squares), np.exp(-squares / 300), np.exp(-20 * squares)][seed % 4]
    p = [None, 10 ** rng.uniform(-9, 0, n), np.r_[1, 1, rng.random(n - 2) > 0.3]][seed % 3]
    found = simgood.svm_path(K / max(K.max(), 1), y, np.geomspace(0.1, 1e9, 8), p=p)
    assert set(found.solver) == {"newton"}
    assert set(found.basis) == {"certified"}


def test_the_caller_may_vouch_for_a_kernel():
    K, y, p, _ = random_instance(2)
    K.flags.writeable = False
    for solve, grid in [(simgood.svm_path, [1, 1e3]), (simgood.kernel_goodness, [0.1, 0.01])]:
        checked, unchecked = (solve(K, y, grid, p=p, check_kernel=flag) for flag in (True, False))
        assert checked.to_frame().equals(unchecked.to_frame())
        with pytest.raises(ValueError, match="must lie in the range"):
            solve(2 * np.eye(len(y)), y, grid, check_kernel=False)


@pytest.mark.filterwarnings("ignore::simgood.core.errors.ToleranceWarning")
def test_a_false_promise_of_a_kernel_still_ends(svm_method):
    S = np.random.default_rng(0).uniform(-1, 1, (60, 60))
    for matrix in (S, (S + S.T) / 2, -np.eye(60)):
        found = simgood.svm_path(matrix, np.arange(60) % 2, [1, 1e4], check_kernel=False)
        assert np.isfinite(found.alpha).all()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "kind", ["duplicates", "rank 2", "constant", "identity", "no loss", "masses"]
)
def test_degenerate_instances(kind, seed):
    K, y, p, _ = random_instance(seed, n=50)
    rng = np.random.default_rng(seed)
    lattice, copies = rng.integers(-2, 3, (50, 2)) / 3, rng.integers(12, size=50)
    K = {
        "duplicates": K[np.ix_(copies, copies)],
        "rank 2": lattice @ lattice.T,
        "constant": np.ones_like(K),
        "identity": np.eye(50),
        "no loss": (K + np.outer(y, y)) / 2,
    }.get(kind, K)
    p = rng.permutation(np.geomspace(1e-9, 1, 50)) if kind == "masses" else None
    assert against_the_oracle(K, y, p, seed) == ALL_TUNED


def test_a_light_wrong_row_is_not_forgotten_at_a_tiny_margin():
    S, p = np.outer([1, -1, 1], [1, -1, 1]), [1, 1, 1e-8]
    found = simgood.similarity_goodness(S, [1, 0, 0], [0.5, 1e-5], p=p)
    assert found.value == pytest.approx([0, 0], abs=1e-6)


def test_sizes_that_use_shortlists_and_compiled_products():
    dataset = mixture(np.random.default_rng(0), 700)
    K, y = Gaussian().fitted(dataset.rows, None)(dataset.rows, dataset.rows), dataset.distribution.y
    assert K.size > products.SMALL
    found = all_four(K, y, None, 0, "auto")
    assert {str(solver) for f in found for solver in np.atleast_1d(f.solver)} == {
        "simplex",
        "newton",
    }
    oracle = simgood.similarity_goodness(K, y, 0.1, solver="cvxpy")
    assert 0.1 < found[2].value[2] == pytest.approx(oracle.value[0], abs=1e-6)


@pytest.mark.parametrize("definition", DEFINITIONS)
@pytest.mark.parametrize("landmarks", [12, 100])
def test_many_rows_against_few_references(definition, landmarks, monkeypatch):
    monkeypatch.setattr(similarity_curve, "COARSE_ROWS", 250)
    K, y, p, objects = random_instance(7, n=150, noisy=True)
    data = Distribution.of(y, p, objects)
    drawn = draw_landmarks(data, landmarks, np.random.default_rng(0))
    program = margin_program(K[:, drawn], data, definition, landmark_distribution(data, drawn))
    ours, oracle = (
        [*solve.hinge_curve(program, [0.1, 0.003]), solve.best_margin(program, 0.9)]
        for solve in (Solve(), Solve(solver="cvxpy"))
    )
    assert {bracket.solver for bracket in ours} == {"simplex"}
    assert [b.upper for b in ours] == pytest.approx([b.upper for b in oracle], rel=2e-6)
    assert max(bracket.gap for bracket in ours) <= 1e-6


def test_every_row_as_a_landmark_is_the_dense_program():
    K, y, _, _ = random_instance(3)
    data = Distribution.of(y)
    drawn = draw_landmarks(data, 1000, np.random.default_rng(0))
    sampled = margin_program(K[:, drawn], data, "signed", landmark_distribution(data, drawn))
    assert pytest.approx(margin_program(K, data, "signed").A) == sampled.A


def test_a_stall_hands_over_and_says_so(monkeypatch):
    K, y, p, _ = random_instance(1, noisy=True)
    expected = all_four(K, y, p, 0, "auto")
    monkeypatch.setattr(simplex, "MOST_ROUNDS", 0)
    monkeypatch.setattr(
        svm_path.Path, "_solve", lambda self, start, slope, C, tol: (replace(start, C=C), slope)
    )
    for stalled, right in zip(all_four(K, y, p, 0, "auto"), expected, strict=True):
        assert "cvxpy" in stalled.to_frame()["solver"].tolist()
        assert stalled.value == pytest.approx(right.value, rel=3e-6, abs=2e-6)


def test_a_bordered_factor_solves_the_changed_system():
    rng = np.random.default_rng(0)
    X, r, rows = rng.normal(size=(300, 40)), rng.normal(size=300), np.arange(300) < 200
    system = BorderedCholesky(X @ X.T, np.full(300, 0.1))
    for _ in range(4):
        expected = np.linalg.solve(X[rows] @ X[rows].T + 0.1 * np.eye(rows.sum()), r[rows])
        assert system.solve(rows, r)[rows] == pytest.approx(expected)
        rows = rows ^ (rng.random(300) < 0.03)
    assert len(system.border)


@pytest.mark.parametrize("rows", [40, 300, 600])
def test_cholesky_in_panels(rows, monkeypatch):
    X = np.random.default_rng(0).normal(size=(rows, 30))
    K, r = X @ X.T, X[:, 0]
    monkeypatch.setattr(cholesky, "ONE_CALL", 0)
    found = BorderedCholesky(K, np.full(rows, 0.1)).solve(np.ones(rows, dtype=bool), r)
    assert found == pytest.approx(np.linalg.solve(K + 0.1 * np.eye(rows), r))
    K[-1, -1] -= 1
    least = np.linalg.eigvalsh(K)[0]
    assert is_positive_definite(K, -1.01 * least)
    assert not is_positive_definite(K, -0.99 * least)


def test_pivots_in_slices_reach_the_same_optimum(monkeypatch):
    K, y, p, _ = random_instance(1, n=90)
    whole = simgood.similarity_goodness(K, y, [0.1, 0.001], p=p)
    monkeypatch.setattr(simplex, "SLICE", 1)
    sliced = simgood.similarity_goodness(K, y, [0.1, 0.001], p=p)
    assert sliced.solver == ("simplex", "simplex")
    assert sliced.value == pytest.approx(whole.value, abs=1e-6)
