"""This project's guarantee for power series of the kernel."""

import pandas as pd

from simgood.study.claims import SLACK, Outcome, checks, claim, keeps_promise, share_used


@claim(
    "The distance, as 1 − d/√2, has a guarantee too",
    "Section 6, answered here",
    "Let $f$ be a power series with non-negative coefficients of sum at most 1, and linear "
    "term $c₁$. If a kernel of unit length is $(ε₀, γ)$-good on consistent labels, then $f(K)$ "
    "has the margin $4c₁ε₁γ²/ρ$ at a hinge loss of $ε₀ + ε₁$, and $c₁ε₁γ²/ρ$ in violations. "
    "The distance, as $1 − d/√2$, has $c₁ = ½$.",
    where="promised < 1",
    origin="project",
)
def distance_guarantee(transforms: pd.DataFrame) -> Outcome:
    proof, best = (transforms[transforms["weights"] == kind] for kind in ("proof", "best"))
    sentences = []
    if len(proof):
        sentences.append(
            f"The weights from the SVM dual of $f(K)$ use at most {share_used(proof):.3f} of the "
            "extra loss $ε₁$ that they are allowed."
        )
    if len(best):
        ratio = (best["value"] / best["guarantee"]).min()
        sentences.append(f"The best margin is at least {ratio:.6f} times the guarantee.")
    return Outcome(
        checks(
            keeps_promise(proof, proof["promised"]),
            best["upper"] >= best["guarantee"] * (1 - SLACK),
        ),
        " ".join(sentences),
    )
