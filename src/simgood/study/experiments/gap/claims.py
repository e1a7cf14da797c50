"""The sharp example against the paper's bounds, and against ours."""

import numpy as np
import pandas as pd

from simgood.study.claims import RELATIVE, SLACK, Outcome, checks, claim
from simgood.study.tables.rows import nearest
from simgood.theory import formulas


@claim(
    "The fall to γ² cannot be avoided, in violations",
    "Theorem 3",
    "Some $(0, γ)$-good kernel has no similarity margin above $8ε₁γ²$ at error $ε₁$.",
    where="loss == 'violation' and example == 'sharp example' and guarantee == 'Theorem 1'",
)
def theorem3(sharp: pd.DataFrame) -> Outcome:
    share = sharp["upper"] / sharp["gamma"].combine(sharp["epsilon1"], formulas.theorem3)
    return Outcome(
        checks(share <= 1 + RELATIVE),
        f"The sharp example shows it: its best margin is at most {share.max():.3f} of that.",
    )


@claim(
    "The bounds are within a factor of 16",
    "Section 1",
    "The guarantees are tight to within a factor of 16.",
    where="example == 'sharp example'",
)
def tight_within_sixteen(gap: pd.DataFrame) -> Outcome:
    """The sharp example is not below a guarantee, and comes within its factor of it."""
    papers = gap["guarantee"] != "sharp bound"
    factor = ((1 + SLACK) / (1 - gap["gamma"] ** 2)).mask(papers, 16)
    ratio = gap["upper"] / gap["guaranteed"]
    return Outcome(
        checks((gap["lower"] >= gap["guaranteed"] * (1 - RELATIVE)) & (ratio <= factor)),
        f"For $γ$ up to {gap['gamma'].max():g}, the sharp example is within a factor "
        f"{ratio[papers].max():.2f} of the paper's guarantees, and within $1/(1 − γ²)$ of the "
        "sharp ones.",
    )


@claim(
    "Our guarantees cannot be raised",
    "Theorems 3 and 4, sharpened here",
    "For any $ρ$ and small $ε₁$, the worst case over all $(0, γ)$-good kernels is within a "
    "factor $1/(1 − γ²)$ of those two guarantees.",
    where="example == 'unequal classes'",
    origin="project",
)
def sharp_for_any_class_masses(gap: pd.DataFrame) -> Outcome:
    """The solved margin lies between the sharp guarantee and 1/(1 − γ²) times it."""
    points = gap[["gamma", "epsilon1", "pi"]].to_numpy()
    hinge = [formulas.sharp_hinge(*point) for point in points]
    violation = [formulas.sharp_violation(*point) for point in points]
    sharp = np.where(gap["loss"] == "hinge", hinge, violation)
    ceiling = sharp / (1 - gap["gamma"] ** 2)
    equal, unequal = nearest(gap, pi=0.5), nearest(gap, pi=1)
    return Outcome(
        checks((gap["lower"] >= sharp * (1 - RELATIVE)) & (gap["upper"] <= ceiling * (1 + SLACK))),
        f"On three points with $γ = {equal['gamma']:g}$, the best margin is "
        f"{equal['ratio']:.2f} times Theorem 2's guarantee at $ρ = {equal['pi']:g}$, and "
        f"{unequal['ratio']:.2f} times it at $ρ = {unequal['pi']:g}$.",
        "sharpened",
    )
