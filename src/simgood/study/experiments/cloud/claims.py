"""The cloud meets the guarantee for power series of the kernel."""

import numpy as np
import pandas as pd

from simgood.study.claims import RELATIVE, SLACK, Outcome, checks, claim, relative_error
from simgood.study.report.mathematics import number
from simgood.study.tables.rows import at_the_limit


@claim(
    "The distance's margin falls to γ² too",
    "Section 6, answered here",
    "The cloud example meets that guarantee as $γ$ falls to 0, while its number of points $N$ "
    "grows faster than $1/γ²$. In violations it does so where $f(0) = 0$, as for the distance.",
    where="closed_form.notna()",
    origin="project",
)
def distance_ceiling(clouds: pd.DataFrame) -> Outcome:
    """At offset 0, Δ ≤ 2c₁t² + 2t⁶ + 1/N. That caps the best margin over the guarantee."""
    error = relative_error(clouds, clouds["closed_form"])
    tight = clouds[(clouds["offset"] == 0) & (clouds["target"] != "error_under_half")]
    gamma, slope = tight["gamma"], tight["slope"]
    t = gamma / np.sqrt(1 - gamma**2)
    most = (1 + t**4 / slope + 1 / (2 * slope * tight["copies"] * t**2)) / (1 - gamma**2)
    last = at_the_limit(tight)
    return Outcome(
        checks(error <= RELATIVE, tight["upper"] <= tight["guarantee"] * most * (1 + SLACK)),
        f"At $γ = {gamma.min():g}$ and $N = {number(last['copies'].max())}$, the best margin is at "
        f"most {(last['upper'] / last['guarantee']).max():.6f} times the guarantee. Real points "
        f"and reductions both match the closed form, to a relative ${number(error.max())}$.",
    )
