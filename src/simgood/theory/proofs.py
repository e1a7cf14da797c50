"""The proofs as code: from a kernel classifier, through an SVM dual, to similarity weights.

Each proof names an SVM problem: masses and a C. Its dual solution, rescaled into the box, is a
weight function whose similarity margins are the SVM's margins divided by C. docs/findings.md has
the arguments for the two sharp versions.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.types import Definition, Loss, Mask, Vector
from simgood.solvers.programs import hinge_loss
from simgood.theory import formulas
from simgood.theory.violations import ON_THE_MARGIN, violation_rate


@dataclass(frozen=True, eq=False)
class Construction:
    """Solve (4) with `masses` and `C`; the weights then have `loss` ≤ ε₀ + ε₁ at some margin."""

    loss: Loss
    gamma: float
    epsilon0: float
    masses: Vector
    C: float


Proof = Callable[[Vector, Vector, float, float], Construction]
"""Takes the margins of a classifier with ‖β₀‖ ≤ 1, the masses p, γ and ε₁."""


def theorem2(margins: Vector, p: Vector, gamma: float, epsilon1: float) -> Construction:
    """Section 4.1: by (7) the SVM loses at most 1/(2Cγ²) to β₀, so take C = 1/(2ε₁γ²)."""
    epsilon0 = hinge_loss(margins, p, gamma)
    return Construction("hinge", gamma, epsilon0, p, C=1 / (2 * epsilon1 * gamma**2))


def sharp_hinge(margins: Vector, p: Vector, gamma: float, epsilon1: float) -> Construction:
    """(3) is strongly convex, so the SVM loses only 1/(4Cγ²); take C = 1/(4ε₁γ²)."""
    epsilon0 = hinge_loss(margins, p, gamma)
    return Construction("hinge", gamma, epsilon0, p, C=1 / (4 * epsilon1 * gamma**2))


def theorem1(margins: Vector, p: Vector, gamma: float, epsilon1: float) -> Construction:
    """Section 4.2: condition on OK(x), apply Theorem 2 with ε₁/2, and halve the margin."""
    ok, gamma = _ok(margins, gamma)
    conditional = p * ok / (p @ ok or 1)
    return Construction("violation", gamma, float(p @ ~ok), conditional, 1 / (epsilon1 * gamma**2))


def sharp_violation(margins: Vector, p: Vector, gamma: float, epsilon1: float) -> Construction:
    """Keep the masses of the OK rows. Then Σα ≤ 1/γ², and each violator has α_i = C p_i."""
    ok, gamma = _ok(margins, gamma)
    return Construction("violation", gamma, float(p @ ~ok), p * ok, 1 / (epsilon1 * gamma**2))


PROOFS: dict[str, Proof] = {
    proof.__name__: proof for proof in (theorem1, theorem2, sharp_violation, sharp_hinge)
}


def ambiguous_removed(
    margins: Vector, data: Distribution, gamma: float, epsilon1: float, eta: float
) -> Construction:
    """Section 6, for noisy labels: `sharp_violation` on the OK rows whose label has a probability
    of at least 1 − η. The other rows are given up, so `epsilon0` is their mass."""
    ok, gamma = _ok(margins, gamma)
    kept = ok & (_label_probability(data) >= 1 - eta)
    given_up = float(data.p @ ~kept)
    return Construction("violation", gamma, given_up, data.p * kept, 1 / (epsilon1 * gamma**2))


def corrected_weights(
    alpha: Vector, C: float, masses: Vector, data: Distribution, eta: float
) -> Vector:
    """The weights that `ambiguous_removed` ends with, under (19).

    An object whose kept label has the probability q votes with (2q − 1)/q of that label's mass, so

        w = α/(Cp) · q/(2q − 1) · (1 − 2η)/(1 − η).

    The last factor keeps w ≤ 1.
    """
    kept = masses > 0
    q, w = _label_probability(data)[kept], np.zeros_like(alpha)
    w[kept] = alpha[kept] / (C * masses[kept]) * q / (2 * q - 1) * (1 - 2 * eta) / (1 - eta)
    # Each object gets one weight, which is that of its kept rows.
    of_objects = data.total(w * masses) / np.maximum(data.total(masses), np.finfo(float).tiny)
    return of_objects[data.objects]


def weights_from_dual(
    alpha: Vector, C: float, masses: Vector, data: Distribution, definition: Definition
) -> Vector:
    """w = α p(y)/(Cp) by (8); without p(y) for (19); and w = E[Yα | x]/(Cp) by (29)."""
    share = np.divide(alpha, C * masses, out=np.zeros_like(alpha), where=masses > 0)
    factor = {"balanced": data.prior, "unweighted": 1.0, "signed": data.y}[definition]
    return data.given_object(factor * share)


def weight_ceiling(data: Distribution, definition: Definition) -> float:
    """ρ: no weight from a dual is larger, so the sharp proofs divide the weights by it."""
    return float(data.prior.max()) if definition == "balanced" else 1.0


def promised_margin(proof: str, gamma: float, epsilon0: float, epsilon1: float, pi: float) -> float:
    """The margin at which the theorem says that its weights lose at most ε₀ + ε₁."""
    return {
        "theorem1": formulas.theorem1(gamma, epsilon0, epsilon1),
        "theorem2": formulas.theorem2(gamma, epsilon1),
        "sharp_violation": formulas.sharp_violation(gamma, epsilon1, pi),
        "sharp_hinge": formulas.sharp_hinge(gamma, epsilon1, pi),
    }[proof]


def proof_weights(
    proof: str, alpha: Vector, C: float, masses: Vector, data: Distribution, definition: Definition
) -> Vector:
    """The weights that the named proof ends with."""
    weights = weights_from_dual(alpha, C, masses, data, definition)
    return weights / weight_ceiling(data, definition) if proof.startswith("sharp") else weights


def theorems_apply(data: Distribution, definition: Definition) -> bool:
    """Under (1) and (19) the theorems need consistent labels; under (28) they need nothing."""
    return definition == "signed" or data.consistent


def loss_at(loss: Loss, margins: Vector, p: Vector, gamma: float) -> float:
    return (hinge_loss if loss == "hinge" else violation_rate)(margins, p, gamma)


def _label_probability(data: Distribution) -> Vector:
    """Pr(y_i | x_i)"""
    return (1 + data.y * data.given_object(data.y)) / 2


def _ok(margins: Vector, gamma: float) -> tuple[Mask, float]:
    """OK(x), and the margin that those rows really keep, which may be a hair under γ."""
    ok = margins >= gamma * ON_THE_MARGIN
    return ok, float(margins[ok].min(initial=gamma))
