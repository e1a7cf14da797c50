"""This project's guarantee for noisy labels under (19)."""

import pandas as pd

from simgood.study.claims import ROUND_OFF, Outcome, checks, claim, keeps_promise, share_used


@claim(
    "The paper's sketch for noisy labels can be made exact",
    "Section 6, noise, made exact here",
    "Under (19), for any $0 < η < ½$, an $(ε₀, γ)$-good kernel on noisy labels is an "
    "$(ε₀/η + ε₁, ε₁γ²(1 − 2η)/(1 − η))$-good similarity, in violations.",
    origin="project",
)
def ambiguous_removed(proofs: pd.DataFrame) -> Outcome:
    """The weights lose at most ε₁ more than the mass that was removed, which is at most ε₀/η."""
    used = share_used(proofs, beyond="removed")
    bounded = proofs[proofs["most_removed"] < 1]
    return Outcome(
        checks(
            keeps_promise(proofs, proofs["removed"] + proofs["epsilon1"]),
            bounded["removed"] <= bounded["most_removed"] + ROUND_OFF,
        ),
        f"Beyond the mass that it removes, the proof uses at most {used:.3f} of the extra "
        "error $ε₁$.",
    )
