"""A bracket holds for the matrix as given, or says which matrices it is for."""

import warnings
from fractions import Fraction

import cvxpy as cp
import numpy as np
import pytest
from instances import random_instance

import simgood
from simgood.numerics.products import accurate_product
from simgood.similarities.definiteness import as_kernel

MARGINS, CS = [0.3, 0.03, 0.001], [10, 1e4]


def quietly(function, *arguments, **options):
    """The result, having checked that it warns exactly when it is not certified."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        found = function(*arguments, **options)
    assert bool(caught) == (set(found.basis) != {"certified"})
    return found


def independent_optima(Phi, y, p):
    """The least hinge losses at MARGINS and the SVM optima at CS, from explicit features."""
    beta, Z = cp.Variable(Phi.shape[1]), y[:, None] * Phi
    loss = p @ cp.pos(1 - Z @ beta)
    losses = [cp.Problem(cp.Minimize(loss), [cp.norm(beta) <= 1 / g]) for g in MARGINS]
    svms = [cp.Problem(cp.Minimize(cp.sum_squares(beta) / 2 + C * loss)) for C in CS]
    return [np.array([one.solve(solver="CLARABEL") for one in some]) for some in (losses, svms)]


@pytest.mark.parametrize(("dtype", "power"), [("f2", 12), ("f4", 16), ("f4", 40), ("f8", 60)])
def test_a_short_row_keeps_its_margin(dtype, power, solver):
    K, short = np.diag([1, 2.0**-power]).astype(dtype), 2.0 ** (-power / 2)
    found = simgood.kernel_goodness(K, [0, 1], [short / 4, 2 * short], solver=solver)
    assert found.perturbation == 0
    # At the larger margin the long row takes 2 × short of β, and the short row the rest.
    expected = [0, (1 - np.sqrt(1 - 4 * short**2) / 2) / 2]
    assert found.lower == pytest.approx(expected, abs=1e-6)
    assert found.upper == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("dtype", "power"), [("f4", 20), ("f4", 24), ("f8", 40), ("f8", 48)])
def test_two_close_rows_keep_their_margin(dtype, power):
    K = (1 - 2.0**-power * (1 - np.eye(2))).astype(dtype)
    gamma = np.sqrt(2.0**-power / 2)
    found = quietly(simgood.kernel_goodness, K, [0, 1], [gamma / 2, 2 * gamma])
    assert np.all((found.lower - 1e-9 <= [0, 0.5]) & (found.upper + 1e-9 >= [0, 0.5]))
    assert found.upper[0] <= 1e-6
    assert found.lower[1] > 0.49


@pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
@pytest.mark.parametrize("rounding", ["float32", "nine digits", "asymmetric"])
@pytest.mark.parametrize("seed", range(8))
def test_brackets_cover_the_kernels_near_a_rounded_matrix(seed, rounding):
    K, y, p, _ = random_instance(seed)
    noise = np.random.default_rng(seed).normal(size=K.shape)
    K = {
        "float32": K.astype("f4"),
        "nine digits": K.round(9),
        "asymmetric": (K + 1e-7 * noise).astype("f4"),
    }[rounding]
    curve = quietly(simgood.kernel_goodness, K, y, MARGINS, p=p)
    path = quietly(simgood.svm_path, K, y, CS, p=p)
    values, vectors = np.linalg.eigh((K.astype(float) + K.T) / 2)
    delta = curve.perturbation
    assert -values[0] - 1e-13 <= delta == path.perturbation <= 1e-5
    for shift in {-delta, 0, delta}:
        losses, svms = independent_optima(vectors * np.sqrt((values + shift).clip(0)), y, p)
        assert np.all((curve.lower - 1e-6 <= losses) & (losses <= curve.upper + 1e-6))
        assert np.all((path.lower * (1 - 1e-6) <= svms) & (svms <= path.upper * (1 + 1e-6)))
    assert curve.upper[0] - curve.lower[0] <= 1e-6 + 4 * delta / MARGINS[0] ** 2
    assert np.all(curve.upper - curve.lower < 0.2)


def test_a_widened_bracket_says_why_and_what_to_do():
    X = np.random.default_rng(0).uniform(-0.5, 0.5, (8, 2))
    K, y = (X @ X.T).astype("f4"), np.arange(8) % 2
    with pytest.warns(simgood.ToleranceWarning, match="every kernel within.*float64"):
        assert simgood.kernel_goodness(K, y, 1e-2).basis == ("at_most",)
    assert simgood.kernel_goodness(X @ X.T, y, 1e-2).basis == ("certified",)

    exact = simgood.kernel_goodness(X @ X.T, y, [0.1, 1e-6], loss="violation")
    rounded = quietly(simgood.kernel_goodness, K, y, [0.1, 1e-6], loss="violation")
    assert rounded.value[0] == exact.value[0] > 0
    assert rounded.lower[1] < exact.value[1] <= rounded.upper[1]


def test_a_slight_asymmetry_alone_widens_nothing():
    found = simgood.kernel_goodness(np.array([[1, 0.5], [0.5001, 1]], "f4"), [0, 1], [0.4, 1])
    assert found.perturbation == 0
    assert found.value == pytest.approx([0, 1 - np.sqrt(0.49995 / 2)], abs=1e-6)


def test_the_nearest_kernel_needs_no_widening():
    X = np.random.default_rng(0).uniform(-0.5, 0.5, (60, 2))
    K = X @ X.T
    assert as_kernel(K, 1e-16) is K
    nearest = as_kernel(K.round(10), 1e-10)
    assert simgood.kernel_goodness(nearest, np.arange(60) % 2, 0.01).perturbation == 0


def test_the_accurate_product_survives_cancellation():
    rng = np.random.default_rng(0)
    A = 0.7 + 1e-12 * rng.normal(size=(600, 3))
    c = np.r_[half := rng.random(300), -half]
    exact = [float(sum(Fraction(a) * Fraction(b) for a, b in zip(c, x, strict=True))) for x in A.T]
    assert accurate_product(c, A, np.abs(A).max()) == pytest.approx(exact, rel=1e-6, abs=0)
    assert c @ A != pytest.approx(exact, rel=1e-6, abs=0)


def test_a_margin_below_round_off_is_not_certified_wrongly():
    """The margins of two copies with opposite labels add up to 0, so their mean loss is 1."""
    S = np.random.default_rng(0).uniform(-1, 1, (20, 40))
    found = quietly(simgood.similarity_goodness, np.r_[S, S], np.arange(40) // 20, [1e-3, 1e-17])
    assert np.all((found.lower <= 1 + 1e-12) & (found.upper >= 1 - 1e-12))
    assert found.basis == ("certified", "at_most")


@pytest.mark.parametrize("seed", range(12))
def test_two_solvers_brackets_overlap_where_the_last_bits_matter(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.normal(scale=0.03, size=5), np.arange(5) % 2
    K, margins = np.exp(-((x[:, None] - x) ** 2)), [1e-4, 1e-5, 1e-6]
    ours, theirs = (
        quietly(simgood.kernel_goodness, K, y, margins, solver=name) for name in ("auto", "cvxpy")
    )
    assert np.all(
        np.maximum(ours.lower, theirs.lower) <= np.minimum(ours.upper, theirs.upper) + 1e-9
    )


def test_a_margin_that_lies_in_the_last_bit_is_inside_the_bracket():
    K = 1 - 2.0**-53 * (1 - np.eye(2))
    margin = 2.0**-27  # half the distance between the two points
    with pytest.warns(simgood.ToleranceWarning, match="last bits"):
        found = simgood.kernel_goodness(K, [0, 1], 2 * margin)
    assert found.lower[0] <= 0.5 + 1e-9 < found.upper[0]
    assert found.basis == ("at_most",)


@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_the_largest_c_has_a_finite_bracket(dtype, solver):
    X = np.random.default_rng(0).uniform(-0.5, 0.5, (12, 2))
    found = quietly(
        simgood.svm_path, (X @ X.T).astype(dtype), np.arange(12) % 2, 1e308, solver=solver
    )
    assert np.isfinite([found.lower, found.upper]).all()
    assert found.lower <= found.upper <= 1e308


def test_the_reported_pair_of_certificates(shared):
    given = np.load(shared / "failing-2/25-two-certificates.npz")
    for name in ("auto", "cvxpy"):
        found = quietly(
            simgood.kernel_goodness, given["K"], given["y"], 1e-5, p=given["p"], solver=name
        )
        assert found.lower[0] < 0.24586 < found.upper[0]
