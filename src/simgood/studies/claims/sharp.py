"""This project's own claims: better constants, and an example that meets them."""

from functools import partial

import numpy as np
import pandas as pd

from simgood.studies.claims.claim import RELATIVE, Claim, Outcome, checks, nearest
from simgood.studies.claims.guarantees import SAYS_SOMETHING, promise_kept
from simgood.theory import formulas


def met_for_every_pi(gap: pd.DataFrame) -> Outcome:
    """The solved margin lies between the sharp guarantee and 1/(1 − γ²) times it."""
    point = gap["gamma"], gap["epsilon1"], gap["pi"]
    hinge, violation = (
        np.vectorize(formula)(*point)
        for formula in (formulas.sharp_hinge, formulas.sharp_violation)
    )
    sharp = np.where(gap["loss"] == "hinge", hinge, violation)
    ceiling = sharp / (1 - gap["gamma"] ** 2)
    equal, unequal = nearest(gap, pi=0.5), nearest(gap, pi=1)
    return Outcome(
        checks(
            (gap["lower"] >= sharp * (1 - RELATIVE))
            & (gap["upper"] <= ceiling * (1 + 3 * RELATIVE))
        ),
        f"On three points with $γ = {equal['gamma']:g}$, the best margin is "
        f"{equal['ratio']:.2f} times Theorem 2's guarantee at $ρ = {equal['pi']:g}$, and "
        f"{unequal['ratio']:.2f} times it at $ρ = {unequal['pi']:g}$.",
        "sharpened",
    )


CLAIMS = [
    *(
        Claim(
            f"sharp_{name}_bound",
            f"The guarantee can be raised, in {loss}",
            f"Theorem {theorem}, sharpened here",
            f"An $(ε₀, γ)$-good kernel is an $(ε₀ + ε₁, {margin})$-good similarity, in {loss}.",
            partial(promise_kept, verdict="sharpened"),
            ("proofs",),
            f"proof == 'sharp_{name}' and {SAYS_SOMETHING}",
        )
        for name, theorem, margin, loss in [
            ("hinge", 2, "4ε₁γ²/ρ", "hinge loss"),
            ("violation", 1, "ε₁γ²/ρ", "violations"),
        ]
    ),
    Claim(
        "sharp_for_any_class_masses",
        "Our guarantees cannot be raised",
        "Theorems 3 and 4, sharpened here",
        "For any $ρ$ and small $ε₁$, the worst case over all $(0, γ)$-good kernels is within a "
        "factor $1/(1 − γ²)$ of those two guarantees.",
        met_for_every_pi,
        ("gap",),
        "example == 'unequal classes'",
    ),
]
