"""Transforms that have no guarantee, the cloud on one side, and the proof for noisy labels."""

from math import sqrt

import numpy as np
import pytest
from instances import inner_products, operator, random_instance

import simgood
from simgood.core.distribution import Distribution
from simgood.core.errors import InputError
from simgood.similarities import monotone
from simgood.similarities.transforms import GUARANTEED, Transform
from simgood.study.datasets import examples
from simgood.study.examples import NO_SERIES
from simgood.theory import formulas, proofs


def assert_useless(f, dataset, solver):
    K, y, p = inner_products(dataset)
    assert K.diagonal() == pytest.approx(1)
    assert simgood.kernel_goodness(K, y, dataset.margin, p=p).upper[0] < 1e-6
    for definition in ("balanced", "unweighted"):
        assert (p @ operator(f(K), y, p, definition)[0]).max() < 0
        found = simgood.similarity_goodness(
            f(K), y, [0.1, 1e-3], p=p, definition=definition, solver=solver
        )
        assert found.lower == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize("name", ["square_root", *NO_SERIES])
def test_each_counter_example_is_useless(name, solver):
    transform = getattr(monotone, name, name)
    dataset = examples.counter_example(transform)
    assert dataset.distribution.prior == pytest.approx(0.5)
    assert_useless(Transform(transform), dataset, solver)


@pytest.mark.parametrize("seed", range(8))
def test_a_polynomial_with_a_negative_coefficient_has_a_counter_example(seed):
    rng = np.random.default_rng(seed)
    coefficients = rng.uniform(0, 0.15, 4) * [rng.choice([-1, 1]), 1, 1, 1]
    coefficients[rng.integers(1, 4)] = -0.5
    f = np.polynomial.Polynomial(coefficients)
    assert_useless(f, examples.counter_example(f), "auto")


@pytest.mark.parametrize("transform", [*GUARANTEED, monotone.cube, monotone.one_minus_distance])
def test_a_power_series_has_no_negative_eigenvalue(transform):
    with pytest.raises(InputError, match="no counter-example was found"):
        examples.counter_example(transform)


@pytest.mark.parametrize("k", [0.501, 0.51, 0.7])
def test_the_three_points(k, solver):
    dataset = examples.three_points(k)
    assert_useless(np.sqrt, dataset, solver)
    K, y, p = inner_products(dataset)
    assert simgood.kernel_goodness(K, y, 1.01 * dataset.margin, p=p).lower[0] > 1e-3
    assert simgood.best_margin(np.sqrt(K), y, 0, p=p, definition="signed").lower > 1e-4


def test_one_minus_the_distance_loses_half_at_every_margin(solver):
    K, y, p = inner_products(dataset := examples.five_points())
    assert dataset.margin**2 == pytest.approx(1 / 28)
    kernel = simgood.kernel_goodness(K, y, np.array([1, 1.01]) * dataset.margin, p=p)
    assert kernel.upper[0] < 1e-6 < kernel.lower[1]
    S = 1 - np.linalg.norm(dataset.rows[:, None] - dataset.rows, axis=2)
    found = simgood.similarity_goodness(S, y, [0.1, 1e-3], p=p, solver=solver)
    assert found.value == pytest.approx(0.5, abs=1e-6)


@pytest.mark.parametrize("name", ["identity", "distance", "angle"])
@pytest.mark.parametrize("pi", [0.5, 0.9])
def test_the_one_sided_cloud_on_real_points(name, pi):
    gamma, mass, N, f = 0.2, 0.1, 9, Transform(name)
    t = gamma / sqrt(1 - gamma**2)
    copies = np.c_[np.full(N, t), np.zeros(N), sqrt(1 - t**2) * np.eye(N)]
    X = np.vstack([copies, np.eye(1, N + 2, 1), -np.eye(1, N + 2, 1)])
    y, p = [1] * (N + 1) + [-1], np.r_[np.full(N, mass / N), pi - mass, 1 - pi]
    assert simgood.kernel_goodness(X @ X.T, y, gamma, p=p).upper[0] < 1e-6

    near = f(np.array([t**2]))[0]
    of_each_copy = mass / pi * (near + (1 - near) / N)
    S = f.of_kernel(X @ X.T)
    assert simgood.best_margin(S, y, mass / 2, p=p).value == pytest.approx(2 * of_each_copy)
    exact = simgood.best_margin(S, y, 0.999 * mass, p=p, loss="violation")
    assert exact.value == pytest.approx(of_each_copy)

    reduced = examples.one_sided_cloud(gamma, mass, pi, N, name)
    small = simgood.best_margin(reduced.rows[:, 1:], [1, 1, -1], mass / 2, p=reduced.distribution.p)
    assert small.value == pytest.approx(2 * of_each_copy)


@pytest.mark.parametrize("eta", [0.2, 0.35, 0.45])
@pytest.mark.parametrize("seed", range(12))
def test_the_proof_for_noisy_labels(seed, eta):
    K, y, p, objects = random_instance(seed, noisy=True)
    gamma, epsilon1, data = 0.05, 0.1, Distribution.of(y, p, objects)
    beta0 = y * (K @ simgood.kernel_goodness(K, y, gamma, p=p).coefficients[0])
    svm = proofs.ambiguous_removed(beta0, data, gamma, epsilon1, eta)
    assert svm.epsilon0 <= formulas.removed_mass(p @ (beta0 < gamma * (1 - 1e-6)), eta) + 1e-12

    kept, total = svm.masses > 0, svm.masses.sum()
    masses = np.where(kept, svm.masses, 1e-30)  # or only one class might be left
    alpha = simgood.svm_path(K, y, svm.C * total, p=masses, tol=1e-8).alpha[0] * kept
    w = proofs.corrected_weights(alpha, svm.C, svm.masses, data, eta)
    assert np.all((w >= 0) & (w <= 1 + 1e-9))
    assert np.array_equal(*np.split(w, 2)), "a weight may not depend on the label"
    margins = operator(K, y, p, "unweighted")[0] @ w
    promised = formulas.ambiguous_removed(gamma, epsilon1, eta)
    assert p @ (margins < promised * (1 - 1e-4)) <= svm.epsilon0 + epsilon1


def test_an_object_just_too_ambiguous_attains_the_removed_mass():
    eta, wrong = 0.25, 0.2501
    data = Distribution.of([1, -1, -1], [0.2 * (1 - wrong), 0.2 * wrong, 0.8], [0, 0, 1])
    removed = proofs.ambiguous_removed(np.array([1.0, -1, 1]), data, 1, 0.1, eta).epsilon0
    assert 0.999 < removed / formulas.removed_mass(0.2 * wrong, eta) <= 1
