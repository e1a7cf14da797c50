"""This project's guarantee under the revised definition."""

import pandas as pd

from simgood.study.claims import RELATIVE, Outcome, checks, claim, keeps_promise, share_used


@claim(
    "Under the revised definition, the margin still falls to γ²",
    "Section 6, revised definition",
    "Take a kernel that is $(ε₀, γ)$-good in hinge loss, on consistent labels. Under the "
    "definition of Balcan, Blum and Srebro, it has the loss $ε₀ + ε₁$ at some margin "
    "$γ′ ≥ 4γ²/(1 + √(1 + ε₀/ε₁))²$, with reasonable points of mass $τ = 4ε₁γ²/γ′$.",
    where="weights == 'proof'",
    origin="project",
)
def reasonable_points(duals: pd.DataFrame) -> Outcome:
    """Section 5 with equal masses attains the guarantee, so that cannot be too small either."""
    ratio = duals["value"] / duals["guarantee"]
    room = duals["uncertainty"] + RELATIVE
    unsure_loss = RELATIVE / duals["epsilon1"]  # what the bracket of ε₀ can take off the guarantee
    attained = duals["light_mass"] == 1 / 4
    return Outcome(
        checks(
            keeps_promise(duals, duals["promised"]),
            ratio >= 1 - room,
            (ratio <= 1 + room + unsure_loss)[attained],
        ),
        f"The SVM dual gives a margin of at least {ratio.min():.4f} times the guarantee, and uses "
        f"at most {share_used(duals):.3f} of the extra loss $ε₁$.",
    )
