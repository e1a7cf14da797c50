"""Solved optima against formulas derived by hand, to a relative 1e-6."""

import numpy as np
import pytest
from instances import inner_products

import simgood
from simgood.similarities.vectors import Distance, Linear, SquareRoot
from simgood.study.datasets import examples

GAMMAS = [0.5, 0.1, 1e-2, 1e-3]
SMALL = [0.1, 1e-2, 1e-3]


def assert_margin(expected, S, y, p, epsilon, **options):
    found = simgood.best_margin(S, y, epsilon, p=p, **options)
    assert (found.lower, found.upper) == pytest.approx((expected, expected), rel=1e-6, abs=0)
    assert found.value == found.lower


def as_similarity(kind, dataset):
    S = kind().fitted(dataset.rows, None)(dataset.rows, dataset.rows)
    return S, dataset.distribution.y, dataset.distribution.p


@pytest.mark.parametrize("gamma", GAMMAS)
@pytest.mark.parametrize("epsilon", [0.4, 0.25, *SMALL])
def test_section5_on_all_four_points(gamma, epsilon, solver):
    problem = inner_products(examples.section5(gamma, epsilon))
    expected = 8 * min(epsilon, 0.5 - epsilon) * gamma**2
    assert_margin(expected, *problem, 0, solver=solver)
    assert_margin(expected, *problem, 0.999 * min(epsilon, 0.1), loss="violation", solver=solver)


@pytest.mark.parametrize("gamma", GAMMAS)
@pytest.mark.parametrize("epsilon1", SMALL)
def test_section5_in_hinge_loss(gamma, epsilon1, solver):
    for mass, constant in [(2 * epsilon1, 64 / 3), (epsilon1, 16)]:
        problem = inner_products(examples.section5(gamma, mass))
        assert_margin(constant * epsilon1 * gamma**2, *problem, epsilon1, solver=solver)


def test_section5_lets_one_light_point_go_at_an_error_of_exactly_its_mass(solver):
    K, y, p = inner_products(examples.section5(0.1, 0.05))
    found = simgood.best_margin(K, y, 0.05, p=p, loss="violation", solver=solver)
    assert found.value == pytest.approx(0.0198384, abs=5e-8)


@pytest.mark.parametrize("gamma", GAMMAS)
@pytest.mark.parametrize("epsilon", SMALL)
def test_section5_as_a_kernel(gamma, epsilon, solver):
    K, y, p = inner_products(examples.section5(gamma, epsilon))
    for loss in ("hinge", "violation"):
        at, above = simgood.kernel_goodness(
            K, y, [gamma, 1.1 * gamma], p=p, loss=loss, solver=solver
        ).value
        assert at <= 1e-6
        assert above > epsilon / 20
    hard = simgood.svm_path(K, y, [10 / (epsilon * gamma**2)], p=p, solver=solver)
    assert hard.value[0] == pytest.approx(1 / (2 * gamma**2), rel=1e-6)


@pytest.mark.parametrize("gamma", GAMMAS[1:])
@pytest.mark.parametrize("epsilon1", SMALL)
def test_sharp_example(gamma, epsilon1, solver):
    t2 = gamma**2 / (1 - gamma**2)
    problem = inner_products(examples.sharp(gamma, 2 * epsilon1))
    assert_margin(8 * epsilon1 * t2, *problem, epsilon1, solver=solver)
    problem = inner_products(examples.sharp(gamma, 1.001 * epsilon1))
    assert_margin(2.002 * epsilon1 * t2, *problem, epsilon1, loss="violation", solver=solver)


@pytest.mark.parametrize("gamma", GAMMAS)
def test_section6_two_points(gamma, solver):
    dataset = examples.section6_two_points(gamma)
    balanced = {Linear: 2 * gamma**2, Distance: gamma, SquareRoot: 1 - np.sqrt(1 - 2 * gamma**2)}
    for kind, expected in balanced.items():
        problem = as_similarity(kind, dataset)
        assert_margin(expected, *problem, 0, solver=solver)
        assert_margin(expected / 2, *problem, 0, definition="unweighted", solver=solver)


@pytest.mark.parametrize("gamma", GAMMAS)
@pytest.mark.parametrize("epsilon", [0.25, *SMALL])
def test_section6_four_points(gamma, epsilon, solver):
    rest = (1 - 2 * epsilon) * (np.sqrt(1 - gamma**2) - np.sqrt(1 - 2 * gamma**2))
    problem = as_similarity(Distance, examples.section6_four_points(gamma, epsilon))
    assert_margin(2 * epsilon * gamma + rest, *problem, 0, solver=solver)


@pytest.mark.parametrize(
    ("definition", "expected"), [("balanced", 0.04), ("unweighted", 0.02), ("signed", 1)]
)
def test_noisy_opposites(definition, expected, solver):
    dataset = examples.opposites().with_noise(0.49)
    options = {"objects": dataset.distribution.objects, "definition": definition, "solver": solver}
    assert_margin(expected, *inner_products(dataset), 0.99, loss="violation", **options)


def test_theorem2_needs_consistent_labels_unless_weights_are_signed(solver):
    X, y, p = np.array([[0.01, 0.01], [-0.01, -0.01], [0, 1], [0, 1]]), [1, 0, 1, 0], [4, 4, 1, 1]
    options = {"p": p, "objects": [0, 1, 2, 2], "solver": solver}
    assert simgood.kernel_goodness(X @ X.T, y, 0.01, p=p).value == pytest.approx(0.2, abs=1e-6)
    balanced, signed = (
        simgood.similarity_goodness(X @ X.T, y, 2 * 0.1 * 0.01**2, definition=name, **options)
        for name in ("balanced", "signed")
    )
    assert balanced.value == pytest.approx(0.984, abs=5e-4)
    assert signed.value <= 0.3
