"""This project's answers to Section 6: on functions of the kernel, noise and reasonable points."""

import numpy as np
import pandas as pd

from simgood.reporting.mathematics import number
from simgood.studies.claims.claim import (
    LOSS_SLACK,
    RELATIVE,
    ROUND_OFF,
    Claim,
    Outcome,
    checks,
    relative_error,
)

SLACK = 3 * RELATIVE  # a bracket, and a loss that stands a hair under a mass
NEARLY = 0.995  # of the ceiling for all transforms, which the ramp must reach


def guarantee_kept(transforms: pd.DataFrame) -> Outcome:
    proof, best = (transforms[transforms["weights"] == kind] for kind in ("proof", "best"))
    used = (proof["achieved"] - proof["epsilon0"]) / proof["epsilon1"]
    sentences = []
    if len(proof):
        sentences.append(
            f"The weights from the SVM dual of $f(K)$ use at most {max(used.max(), 0):.3f} of the "
            "extra loss $ε₁$ that they are allowed."
        )
    if len(best):
        ratio = (best["value"] / best["guarantee"]).min()
        sentences.append(f"The best margin is at least {ratio:.6f} times the guarantee.")
    return Outcome(
        checks(
            proof["feasible"].eq(True) & (proof["achieved"] <= proof["promised"] + LOSS_SLACK),
            best["upper"] >= best["guarantee"] * (1 - SLACK),
        ),
        " ".join(sentences),
    )


def guarantee_met(clouds: pd.DataFrame) -> Outcome:
    """At offset 0, Δ ≤ 2c₁t² + 2t⁶ + 1/N. That caps the best margin over the guarantee."""
    error = relative_error(clouds, clouds["closed_form"])
    tight = clouds[(clouds["offset"] == 0) & (clouds["target"] != "error_under_half")]
    gamma, slope = tight["gamma"], tight["slope"]
    t = gamma / np.sqrt(1 - gamma**2)
    most = (1 + t**4 / slope + 1 / (2 * slope * tight["copies"] * t**2)) / (1 - gamma**2)
    last = tight[(gamma == gamma.min()) & (tight["copies"] == tight["copies"].max())]
    return Outcome(
        checks(error <= RELATIVE, tight["upper"] <= tight["guarantee"] * most * (1 + SLACK)),
        f"At $γ = {gamma.min():g}$ and $N = {number(last['copies'].max())}$, the best margin is at "
        f"most {(last['upper'] / last['guarantee']).max():.6f} times the guarantee. Real points "
        f"and reductions both match the closed form, to a relative ${number(error.max())}$.",
    )


def met_on_one_side(clouds: pd.DataFrame) -> Outcome:
    """A copy's mean similarity to its cloud is at most c₁t² + t⁴ + 1/N."""
    gamma, slope = clouds["gamma"], clouds["slope"]
    t = gamma / np.sqrt(1 - gamma**2)
    most = (1 + t**2 / slope + 1 / (slope * clouds["copies"] * t**2)) / (1 - gamma**2)
    lowest, highest = (clouds[end] / clouds["guarantee"] for end in ("lower", "upper"))
    return Outcome(
        checks((lowest >= 1 - SLACK) & (highest <= most * (1 + SLACK))),
        f"At $γ = {gamma.min():g}$, for $ρ$ from {clouds['pi'].min():g} to {clouds['pi'].max():g}, "
        f"the best margin is at most {highest[gamma == gamma.min()].max():.6f} times the "
        "guarantee.",
    )


def noise_is_paid_for(proofs: pd.DataFrame) -> Outcome:
    """The weights lose at most ε₁ more than the mass that was removed, which is at most ε₀/η."""
    used = (proofs["achieved"] - proofs["removed"]) / proofs["epsilon1"]
    kept = proofs["achieved"] <= proofs["removed"] + proofs["epsilon1"] + LOSS_SLACK
    bounded = proofs[proofs["most_removed"] < 1]
    return Outcome(
        checks(
            proofs["feasible"].eq(True) & kept,
            bounded["removed"] <= bounded["most_removed"] + ROUND_OFF,
        ),
        f"Beyond the mass that it removes, the proof uses at most {max(used.max(), 0):.3f} of the "
        "extra error $ε₁$.",
    )


def none_helps(worst: pd.DataFrame) -> Outcome:
    """The ramp shows that this example allows no smaller constant."""
    largest = worst[worst["copies"] == worst["copies"].max()]
    last = largest[largest["gamma"] == largest["gamma"].min()]
    ramp, hinge = last[last["transform"] == "ramp"], last[last["loss"] == "hinge"]
    ratios = hinge["ratio"]
    return Outcome(
        checks(
            worst["upper"] <= worst["ceiling"] * (1 + SLACK),
            ramp["lower"] >= NEARLY * ramp["ceiling"],
        ),
        f"On the cloud at $γ = {last['gamma'].min():g}$, none of {len(ratios)} transforms has a "
        f"margin above ${ratios.max():.3f} ε₁γ²/ρ$ in hinge loss. That only caps a transform's "
        "worst case, which other examples can bring down to 0.",
    )


def dual_is_reasonable(duals: pd.DataFrame) -> Outcome:
    """Section 5 with equal masses attains the guarantee, so that cannot be too small either."""
    ratio, room = duals["value"] / duals["guarantee"], duals["uncertainty"] + RELATIVE
    used = (duals["achieved"] - duals["epsilon0"]) / duals["epsilon1"]
    unsure_loss = RELATIVE / duals["epsilon1"]  # what the bracket of ε₀ can take off the guarantee
    attained = duals["light_mass"] == 1 / 4
    return Outcome(
        checks(
            duals["feasible"].eq(True) & (duals["achieved"] <= duals["promised"] + LOSS_SLACK),
            ratio >= 1 - room,
            (ratio <= 1 + room + unsure_loss)[attained],
        ),
        f"The SVM dual gives a margin of at least {ratio.min():.4f} times the guarantee, and uses "
        f"at most {max(used.max(), 0):.3f} of the extra loss $ε₁$.",
    )


CLAIMS = [
    Claim(
        "distance_guarantee",
        "The distance, as 1 − d/√2, has a guarantee too",
        "Section 6, answered here",
        "Let $f$ be a power series with non-negative coefficients of sum at most 1, and linear "
        "term $c₁$. If a kernel of unit length is $(ε₀, γ)$-good on consistent labels, then $f(K)$ "
        "has the margin $4c₁ε₁γ²/ρ$ at a hinge loss of $ε₀ + ε₁$, and $c₁ε₁γ²/ρ$ in violations. "
        "The distance, as $1 − d/√2$, has $c₁ = ½$.",
        guarantee_kept,
        ("transforms",),
        "promised < 1",
    ),
    Claim(
        "distance_ceiling",
        "The distance's margin falls to γ² too",
        "Section 6, answered here",
        "The cloud example meets that guarantee as $γ$ falls to 0, while its number of points $N$ "
        "grows faster than $1/γ²$. In violations it does so where $f(0) = 0$, as for the distance.",
        guarantee_met,
        ("cloud",),
        "closed_form.notna()",
    ),
    Claim(
        "distance_ceiling_unequal",
        "It does so with unequal classes too",
        "Section 6, answered here",
        "If $f(0) = 0$ and $2ε₁ < ρ$, a cloud in the larger class alone meets that guarantee as "
        "$γ$ falls to 0, for any $ρ$.",
        met_on_one_side,
        ("one_sided_cloud",),
    ),
    Claim(
        "no_transform_helps",
        "A rising transform that is tuned to γ gains at most a constant",
        "Section 6, answered here",
        "With equal classes and $ε₁ < ½$, no non-decreasing function of the kernel into $[−1, 1]$ "
        "has a worst case above $8ε₁γ²/ρ$ in hinge loss, or above $4ε₁γ²/ρ$ in violations, even if "
        "it is chosen knowing $γ$. That is up to a factor that tends to 1 as $γ$ falls.",
        none_helps,
        ("any_transform",),
    ),
    Claim(
        "ambiguous_removed",
        "The paper's sketch for noisy labels can be made exact",
        "Section 6, noise, made exact here",
        "Under (19), for any $0 < η < ½$, an $(ε₀, γ)$-good kernel on noisy labels is an "
        "$(ε₀/η + ε₁, ε₁γ²(1 − 2η)/(1 − η))$-good similarity, in violations.",
        noise_is_paid_for,
        ("ambiguous_removed",),
    ),
    Claim(
        "reasonable_points",
        "Under the revised definition, the margin still falls to γ²",
        "Section 6, revised definition",
        "Take a kernel that is $(ε₀, γ)$-good in hinge loss, on consistent labels. Under the "
        "definition of Balcan, Blum and Srebro, it has the loss $ε₀ + ε₁$ at some margin "
        "$γ′ ≥ 4γ²/(1 + √(1 + ε₀/ε₁))²$, with reasonable points of mass $τ = 4ε₁γ²/γ′$.",
        dual_is_reasonable,
        ("reasonable_points",),
        "weights == 'proof'",
    ),
]
