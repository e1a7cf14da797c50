"""The steps of the proofs, and the guarantees: the paper's, and the sharp ones."""

import numpy as np
import pandas as pd

from simgood.study.claims import (
    LOSS_SLACK,
    ROUND_OFF,
    Outcome,
    checks,
    claim,
    keeps_promise,
    share_used,
)
from simgood.study.report.mathematics import number
from simgood.theory import formulas

SAYS_SOMETHING = "applies and promised < 1"  # zero weights already have a loss of 1


def _theorem(proof: str) -> str:
    return f"proof == '{proof}' and definition == 'balanced' and {SAYS_SOMETHING}"


def _promise_kept(proofs: pd.DataFrame, verdict: str = "holds") -> Outcome:
    return Outcome(
        checks(keeps_promise(proofs, proofs["promised"])),
        f"The proof's weights use at most {share_used(proofs):.3f} of the extra loss $ε₁$ that "
        "they are allowed.",
        verdict,
    )


@claim(
    "The SVM has no duality gap",
    "(3), (4)",
    "The SVM has no duality gap.",
    reads=["duals"],
    where="upper != 0",  # a proof that keeps no row has no SVM to solve
)
def no_duality_gap(duals: pd.DataFrame) -> Outcome:
    return Outcome(
        checks(duals["feasible"] & (duals["gap"] <= duals["allowed_gap"])),
        f"The largest relative gap is ${number(duals['gap'].max())}$, with $β*$ summed over the "
        "$φ(x)$ and not, as printed, over the $x$.",
    )


@claim(
    "The SVM loses little to the best classifier",
    "(7)",
    "For every $C$, the hinge loss of $β*$ is at most $ε₀ + 1/(2Cγ²)$.",
    reads=["duals"],
    where="loss_bound < 1",  # β = 0 already has a loss of 1
)
def svm_hinge_loss(duals: pd.DataFrame) -> Outcome:
    return Outcome(
        checks(duals["svm_loss"] <= duals["loss_bound"] + LOSS_SLACK),
        f"For $C$ from ${number(duals['C'].min(), 2)}$ to ${number(duals['C'].max(), 2)}$, the "
        f"loss reaches {(duals['svm_loss'] / duals['loss_bound']).max():.3f} of the bound, and no "
        "more.",
    )


@claim(
    "The SVM dual gives valid weights",
    "(8), (9)",
    "The weights are at most $p(y)$, and their margins are the SVM's divided by $C$.",
    reads=["path_weights"],
    where="applies",
)
def weights_from_the_dual(path: pd.DataFrame) -> Outcome:
    return Outcome(
        checks((path["weight_share"] <= 1 + ROUND_OFF) & (path["margin_mismatch"] <= ROUND_OFF)),
        f"The largest $w/p(y)$ is {path['weight_share'].max():.6g}, and the margins agree to "
        f"${number(path['margin_mismatch'].max())}$.",
    )


@claim(
    "A good kernel is a good similarity, in hinge loss",
    "Theorem 2",
    "An $(ε₀, γ)$-good kernel is an $(ε₀ + ε₁, 2ε₁γ²)$-good similarity, in hinge loss.",
    reads=["proofs"],
    where=_theorem("theorem2"),
)
def theorem2(proofs: pd.DataFrame) -> Outcome:
    return _promise_kept(proofs)


@claim(
    "A good kernel is a good similarity, in violations",
    "Theorem 1, (20), (21)",
    "An $(ε₀, γ)$-good kernel is an $(ε₀ + ε₁, ½(1 − ε₀)ε₁γ²)$-good similarity, in violations.",
    reads=["proofs"],
    where=_theorem("theorem1"),
)
def theorem1(proofs: pd.DataFrame) -> Outcome:
    return _promise_kept(proofs)


@claim(
    "Both theorems hold without balancing the classes",
    "Section 2",
    "Theorems 1 and 2 carry over to the margin (19).",
    reads=["proofs"],
    where=f"proof.str.startswith('theorem') and definition == 'unweighted' and {SAYS_SOMETHING}",
)
def unweighted_definition(proofs: pd.DataFrame) -> Outcome:
    return _promise_kept(proofs)


@claim(
    "Theorem 1 improves on the earlier bound",
    "Sections 1, 3",
    "Theorem 1 improves on Balcan and Blum's error of $8ε₀/γ + ε₁$ at the margin "
    "$γε₁/(96/γ² − 32 ln ε₁)$.",
    reads=["proofs"],
    where=f"{_theorem('theorem1')} and 8 * epsilon0 / kernel_margin + epsilon1 < 1",
)
def improves_on_balcan_blum(proofs: pd.DataFrame) -> Outcome:
    """Wherever their error is below 1, the stored weights beat their error and their margin."""
    gamma, epsilon0, epsilon1 = (proofs[key] for key in ("kernel_margin", "epsilon0", "epsilon1"))
    error = np.vectorize(formulas.balcan_blum_error)(gamma, epsilon0, epsilon1)
    gain = proofs["margin"] / np.vectorize(formulas.balcan_blum)(gamma, epsilon1)
    return Outcome(
        checks((proofs["achieved"] <= error) & (gain > 1)),
        "Wherever their error is below 1, the proof's weights stay within it, at a margin of at "
        f"least {np.floor(gain.min()):.0f} times the one that they guarantee.",
    )


@claim(
    "With signed weights, the theorems allow noisy labels",
    "(29)",
    "Under (28), Theorems 1 and 2 hold with noisy labels and any imbalance.",
    reads=["proofs"],
    where=f"proof.str.startswith('theorem') and definition == 'signed' and {SAYS_SOMETHING}",
)
def signed_theorems(proofs: pd.DataFrame) -> Outcome:
    return _promise_kept(proofs)


@claim(
    "The guarantee can be raised, in hinge loss",
    "Theorem 2, sharpened here",
    "An $(ε₀, γ)$-good kernel is an $(ε₀ + ε₁, 4ε₁γ²/ρ)$-good similarity, in hinge loss.",
    reads=["proofs"],
    where=f"proof == 'sharp_hinge' and {SAYS_SOMETHING}",
    origin="project",
)
def sharp_hinge_bound(proofs: pd.DataFrame) -> Outcome:
    return _promise_kept(proofs, "sharpened")


@claim(
    "The guarantee can be raised, in violations",
    "Theorem 1, sharpened here",
    "An $(ε₀, γ)$-good kernel is an $(ε₀ + ε₁, ε₁γ²/ρ)$-good similarity, in violations.",
    reads=["proofs"],
    where=f"proof == 'sharp_violation' and {SAYS_SOMETHING}",
    origin="project",
)
def sharp_violation_bound(proofs: pd.DataFrame) -> Outcome:
    return _promise_kept(proofs, "sharpened")
