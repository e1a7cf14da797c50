"""This project's ceiling for all rising transforms."""

import pandas as pd

from simgood.study.claims import SLACK, Outcome, checks, claim
from simgood.study.tables.rows import at_the_limit

NEARLY = 0.995  # of the ceiling for all transforms, which the ramp must reach


@claim(
    "A rising transform that is tuned to γ gains at most a constant",
    "Section 6, answered here",
    "With equal classes and $ε₁ < ½$, no non-decreasing function of the kernel into $[−1, 1]$ "
    "has a worst case above $8ε₁γ²/ρ$ in hinge loss, or above $4ε₁γ²/ρ$ in violations, even if "
    "it is chosen knowing $γ$. That is up to a factor that tends to 1 as $γ$ falls.",
    origin="project",
)
def no_transform_helps(worst: pd.DataFrame) -> Outcome:
    """The ramp shows that this example allows no smaller constant."""
    last = at_the_limit(worst)
    ramp = last[last["transform"] == "ramp"]
    ratios = last.loc[last["loss"] == "hinge", "ratio"]
    return Outcome(
        checks(
            worst["upper"] <= worst["ceiling"] * (1 + SLACK),
            ramp["lower"] >= NEARLY * ramp["ceiling"],
        ),
        f"On the cloud at $γ = {last['gamma'].min():g}$, none of {len(ratios)} transforms has a "
        f"margin above ${ratios.max():.3f} ε₁γ²/ρ$ in hinge loss. That only caps a transform's "
        "worst case, which other examples can bring down to 0.",
    )
