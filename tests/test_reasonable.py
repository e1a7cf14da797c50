"""Reasonable points, against the program written out for SciPy and against closed forms."""

import itertools

import numpy as np
import pandas as pd
import pytest
import running
from instances import inner_products, operator, random_instance
from scipy.optimize import linprog

import simgood
from simgood.core.distribution import Distribution
from simgood.pipeline.config import resolve
from simgood.solvers.solve import Solve
from simgood.study.datasets import examples
from simgood.theory.definitions import margin_program

MARGINS = [0.03, 0.3, 0.003]
TAUS = [1, 0.6, 0.2, 0.03, 1e-4]


def instance(seed, n=None):
    """S, y, p, objects and τ. Some have noisy objects, no structure at all, or a row of no mass."""
    S, y, p, objects = random_instance(seed, n, noisy=seed % 4 == 1)
    if seed % 4 == 2:
        S = np.random.default_rng(seed).uniform(-1, 1, S.shape)
    if seed % 3 == 0:
        p[np.flatnonzero(y == np.sign(y.sum() + 0.5))[0]] = 0
    return S, y, p / p.sum(), objects, TAUS[seed % 5]


def written_out(S, y, p, objects, tau):
    """In terms of v = w/τ, with one column for each object: margins Av, and qᵀv = 1."""
    together = np.eye(objects.max() + 1)[objects]
    return operator(S, y, p, "unweighted")[0] @ together, p @ together, (0, 1 / tau)


def scipy_hinge(A, q, box, p, gamma):
    m, n = A.shape
    cost, mass = np.r_[np.zeros(n), p], [np.r_[q, np.zeros(m)]]
    bounds = [box] * n + [(0, None)] * m
    return linprog(cost, np.c_[-A / gamma, -np.eye(m)], -np.ones(m), mass, [1], bounds).fun


def scipy_margin(A, q, box, p, epsilon):
    """The variables are v, the shortfalls, and the margin."""
    m, n = A.shape
    rows = np.vstack([np.c_[-A, -np.eye(m), np.ones(m)], np.r_[np.zeros(n), p, -epsilon]])
    cost, mass = np.r_[np.zeros(n + m), -1], [np.r_[q, np.zeros(m + 1)]]
    found = linprog(cost, rows, np.zeros(m + 1), mass, [1], [box] * n + [(0, None)] * (m + 1))
    return -found.fun if found.success else 0.0


@pytest.mark.parametrize("seed", range(20))
def test_the_curve_against_scipy(seed, solver):
    S, y, p, objects, tau = instance(seed)
    found = simgood.similarity_goodness(
        S, y, MARGINS, p=p, objects=objects, definition="reasonable", tau=tau, solver=solver
    )
    assert set(found.basis) == {"certified"}
    assert set(found.solver) == {"cvxpy" if solver == "cvxpy" else "simplex"}
    for gamma, value, lower, w in zip(
        MARGINS, found.value, found.lower, found.weights, strict=True
    ):
        assert 0 <= w.min() <= w.max() <= 1
        assert p @ w == pytest.approx(tau, rel=1e-12)
        margins = y * (S @ (y * p * w)) / tau
        assert value == pytest.approx(p @ np.maximum(0, 1 - margins / gamma), abs=1e-10)
        optimum = scipy_hinge(*written_out(S, y, p, objects, tau), p, gamma)
        assert lower - 1e-7 <= optimum <= value + 1e-7


@pytest.mark.parametrize("seed", range(20))
def test_the_best_margin_against_scipy(seed, solver):
    S, y, p, objects, tau = instance(seed)
    options = {"p": p, "objects": objects, "definition": "reasonable", "tau": tau}
    for epsilon in (0, 0.1, 0.4, 0.8):
        found = simgood.best_margin(S, y, epsilon, solver=solver, **options)
        optimum = scipy_margin(*written_out(S, y, p, objects, tau), p, epsilon)
        assert found.basis == "certified"
        assert found.value == pytest.approx(optimum, rel=2e-6, abs=1e-9)
        assert p @ found.weights == pytest.approx(tau, rel=1e-12)


def test_those_instances_have_margins_and_lack_them():
    optima = []
    for S, y, p, objects, tau in map(instance, range(20)):
        optima.append(scipy_margin(*written_out(S, y, p, objects, tau), p, 0.4))
    assert 4 <= np.count_nonzero(np.array(optima) > 1e-3) <= 16


def test_a_loss_that_rises_again_as_the_margin_falls():
    """With τ = 1 the weights are fixed, and the margins here are 0.4, 0.4 and −0.2."""
    y, options = np.array([1, -1, 1]), {"definition": "reasonable", "tau": 1}
    S = np.outer(y * [0.4, 0.4, -0.2], y)
    curve = simgood.similarity_goodness(S, y, [0.8, 0.4, 0.04], **options)
    assert curve.value == pytest.approx([0.75, 0.5, 2])
    assert simgood.best_margin(S, y, 0.75, **options).value == pytest.approx(0.8)
    none = simgood.best_margin(S, y, 0.45, **options)
    assert (none.value, none.basis, none.solver) == (0, "certified", "simplex")


@pytest.mark.parametrize("tau", [1, 0.3, 0.04, 0.01, 1e-9])
def test_section5(tau, solver):
    K, y, p = inner_products(examples.section5(0.1, 0.01))
    found = simgood.best_margin(K, y, 0, p=p, definition="reasonable", tau=tau, solver=solver)
    assert found.value == pytest.approx(0.1**2 * min(1, 4 * 0.01 / tau), rel=1e-6)
    assert found.to_frame()[["definition", "tau"]].to_numpy().tolist() == [["reasonable", tau]]


@pytest.mark.parametrize("seed", [3, 4, 7, 8])
def test_violations_against_brute_force(seed):
    S, y, p, objects, tau = instance(seed, n=6)
    A, q, box = written_out(S, y, p, objects, tau)
    subsets = [np.array(kept) for kept in itertools.product([False, True], repeat=6)]
    allowed = [kept for kept in subsets if p[~kept].sum() <= 0.3]
    best = max(scipy_margin(A[kept], q, box, p[kept], 0) for kept in allowed)
    options = {"p": p, "definition": "reasonable", "tau": tau, "loss": "violation"}
    assert best > 0
    assert simgood.best_margin(S, y, 0.3, **options).value == pytest.approx(best, rel=1e-6)
    losses = simgood.similarity_goodness(S, y, [0.99 * best, 1.01 * best], **options).value
    assert losses[0] <= 0.3 < losses[1]


@pytest.mark.parametrize("seed", range(6))
def test_brackets_hold_for_any_proposal(seed):
    S, y, p, objects, tau = instance(seed)
    program = margin_program(S, Distribution.of(y, p, objects), "reasonable", tau=tau)
    plain, rng = written_out(S, y, p, objects, tau), np.random.default_rng(seed)
    loss, margin = scipy_hinge(*plain, p, 0.1), scipy_margin(*plain, p, 0.9)
    for _ in range(30):
        w = rng.normal(size=program.A.shape[1]) * rng.choice([0, 1e-5, 1, 5])
        u = p * rng.uniform(-0.2, 3, len(y))
        for found, optimum in (
            (program.hinge(0.1, w, u), loss),
            (program.best_margin(0.9, w, u), margin),
        ):
            assert found.lower - 1e-7 <= optimum <= found.upper + 1e-7


@pytest.mark.parametrize("tau", [1, 0.5, 0.02])
def test_few_references(tau):
    """A tall matrix takes the other side of the simplex method."""
    S, y, p, _ = random_instance(5, n=120)
    data, chosen = (
        Distribution.of(y, p),
        np.r_[np.flatnonzero(y > 0)[:6], np.flatnonzero(y < 0)[:6]],
    )
    references = data.subset(chosen)
    program = margin_program(S[:, chosen], data, "reasonable", references, tau)
    A = y[:, None] * S[:, chosen] * references.y * references.p
    for gamma, found in zip(MARGINS, Solve().hinge_curve(program, MARGINS), strict=True):
        assert (found.solver, found.gap <= 1e-6) == ("simplex", True)
        assert found.upper == pytest.approx(
            scipy_hinge(A, references.p, (0, 1 / tau), p, gamma), abs=2e-6
        )


@pytest.mark.parametrize("function", [simgood.similarity_goodness, simgood.best_margin])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"definition": "reasonable"}, "needs tau"),
        ({"tau": 0.5}, "only for the definition 'reasonable', and not for 'balanced'"),
        ({"definition": "reasonable", "tau": 1e-200}, "the smallest that can be solved"),
        *(
            ({"definition": "reasonable", "tau": tau}, r"one number in \(0, 1\]")
            for tau in (0, -0.1, 1.01, np.nan, np.inf, [0.1, 0.2], True, "0.5")
        ),
    ],
)
def test_a_wrong_tau(function, options, message):
    with pytest.raises(ValueError, match=message):
        function(np.eye(2), [0, 1], 0.1, **options)


@pytest.mark.parametrize("seed", range(20))
def test_the_svm_dual_gives_the_stated_margin_and_mass(seed):
    K, y, p, _ = random_instance(seed)
    gamma, epsilon1 = 0.1, [0.01, 0.2][seed % 2]
    epsilon0 = simgood.kernel_goodness(K, y, gamma, p=p).value.item()
    C = 1 / (4 * epsilon1 * gamma**2)
    (alpha,) = simgood.svm_path(K, y, C, p=p, tol=1e-9).alpha
    margin, tau = 1 / alpha.sum(), min(alpha.sum() / C, 1)
    assert margin >= 4 * gamma**2 / (1 + np.sqrt(1 + epsilon0 / epsilon1)) ** 2
    best = simgood.similarity_goodness(K, y, margin, p=p, definition="reasonable", tau=tau)
    assert best.lower.item() <= epsilon0 + epsilon1


SECTION5 = {"example": "section5", "gamma": 0.1, "epsilon": 0.01}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"definitions": ["reasonable"]}, r"problems\[0\]: the definition 'reasonable' needs tau"),
        ({"definitions": ["signed"], "tau": 0.1}, "only for the definition 'reasonable'"),
        ({"tau": 0.1}, "only for the definition 'reasonable'"),
        ({"definitions": ["reasonable"], "tau": 1.5}, r"one number in \(0, 1\]"),
        ({"definitions": ["reasonable"], "tau": [0.1, 0.2]}, r"problems\[0\].tau"),
    ],
)
def test_a_wrong_tau_in_a_config(keys, message):
    with pytest.raises(ValueError, match=message):
        resolve({"problems": [{"name": "a", "data": SECTION5} | keys]})


def test_in_the_workflow(tmp_path):
    running.simgood(tmp_path, "init", ".")
    (tmp_path / "config/config.yaml").write_text(f"""
        studies: []
        figures: {{formats: [png]}}
        grids: {{margins: [0.1, 0.01], kernel_margins: [0.1], epsilon1: [0.1]}}
        problems:
          - name: a
            data: {SECTION5}
            definitions: [balanced, reasonable]
            tau: 1e-1
            targets: [0]
          - name: b
            data: {{generator: moons, rows: 60}}
            similarities: [{{name: gaussian, transform: [angle, distance]}}]
            definitions: [reasonable]
            tau: 0.3
            landmarks: 10
    """)
    running.simgood(tmp_path, "run", "-c2")
    margins = pd.read_csv(tmp_path / "results/tables/best_margins.csv", index_col="definition")
    assert margins["value"].to_dict() == pytest.approx({"balanced": 8e-4, "reasonable": 4e-3})
    assert margins["tau"].dropna().to_dict() == {"reasonable": 0.1}
    errors = pd.read_csv(tmp_path / "results/tables/sweep_b.csv").query(
        "quantity == 'held_out_error'"
    )
    assert (errors["value"] < 0.3).tolist() == [True, True]
