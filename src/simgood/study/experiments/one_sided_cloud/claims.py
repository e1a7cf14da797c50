"""A cloud meets the guarantee for power series with unequal classes too."""

import numpy as np
import pandas as pd

from simgood.study.claims import SLACK, Outcome, checks, claim


@claim(
    "It does so with unequal classes too",
    "Section 6, answered here",
    "If $f(0) = 0$ and $2ε₁ < ρ$, a cloud in the larger class alone meets that guarantee as "
    "$γ$ falls to 0, for any $ρ$.",
    origin="project",
)
def distance_ceiling_unequal(clouds: pd.DataFrame) -> Outcome:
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
