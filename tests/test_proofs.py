"""Each proof's weights keep its promise, on random weighted, imbalanced and noisy instances."""

import numpy as np
import pytest
from instances import DEFINITIONS, operator, random_instance

import simgood
from simgood.core.distribution import Distribution
from simgood.numerics.matrices import Kernel
from simgood.solvers.programs import KernelProgram
from simgood.solvers.solve import Solve
from simgood.theory import proofs


def promises(proof, gamma, epsilon0, epsilon1, pi):
    return {
        "theorem1": (1 - epsilon0) / 2,
        "theorem2": 2,
        "sharp_violation": 1 / pi,
        "sharp_hinge": 4 / pi,
    }[proof] * (epsilon1 * gamma**2)


@pytest.mark.parametrize("noisy", [False, True])
@pytest.mark.parametrize("seed", range(25))
def test_the_weights_keep_the_promise(seed, noisy):
    K, y, p, objects = random_instance(seed, noisy=noisy)
    data = Distribution.of(y, p, objects)
    rng = np.random.default_rng(seed)
    gamma, epsilon1 = 10 ** rng.uniform(-1.5, -0.3), 10 ** rng.uniform(-2, -0.6)
    kernel_margins = y * (K @ simgood.kernel_goodness(K, y, gamma, p=p).coefficients[0])
    for name, proof in proofs.PROOFS.items():
        plan = proof(kernel_margins, p, gamma, epsilon1)
        (dual,) = Solve(1e-9).svm_path(KernelProgram(Kernel(K), y, plan.masses), [plan.C])
        for definition in ["signed"] if noisy else DEFINITIONS:
            A, low = operator(K, y, p, definition)
            w = proofs.proof_weights(name, dual.witness, plan.C, plan.masses, data, definition)
            assert low - 1e-12 <= w.min() <= w.max() <= 1 + 1e-12
            assert np.array_equal(w, w[objects])
            pi = max(p[y > 0].sum(), p[y < 0].sum()) if definition == "balanced" else 1
            margin = promises(name, plan.gamma, plan.epsilon0, epsilon1, pi)
            stated = proofs.promised_margin(name, plan.gamma, plan.epsilon0, epsilon1, pi)
            assert stated == pytest.approx(margin)
            if plan.loss == "hinge":
                loss = p @ np.maximum(0, 1 - A @ w / margin)
            else:
                loss = p @ (A @ w < margin * (1 - 1e-6))
            assert loss <= plan.epsilon0 + epsilon1


@pytest.mark.parametrize("definition", DEFINITIONS)
def test_similarity_margins_are_svm_margins_over_c(definition):
    K, y, p, _ = random_instance(4)
    alpha = simgood.svm_path(K, y, 50, p=p).alpha[0]
    w = proofs.weights_from_dual(alpha, 50, p, Distribution.of(y, p), definition)
    assert w.any()
    assert operator(K, y, p, definition)[0] @ w == pytest.approx(y * (K @ (y * alpha)) / 50)
