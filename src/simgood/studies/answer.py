"""The headline: what is left of a kernel's margin in the worst case, in hinge loss."""

import numpy as np
import pandas as pd

from simgood.studies.bound_comparison import NEAR_EPSILON1, PI, nearest_value
from simgood.studies.case import Case
from simgood.studies.frames import measured
from simgood.theory import formulas


def table(cases: list[Case], rng: np.random.Generator) -> pd.DataFrame:
    """`value` is solved on the sharp example. The last three columns are formulas."""
    solved = measured(cases, "best_margins").query("target == 'hinge_at_half'")
    epsilon1 = nearest_value(solved["allowed_loss"], NEAR_EPSILON1)
    rows = solved[solved["allowed_loss"] == epsilon1].sort_values("gamma")
    gammas = rows["gamma"]
    return rows[["gamma", "value", "lower", "upper", "basis"]].assign(
        epsilon1=epsilon1,
        theorem2=[formulas.theorem2(gamma, epsilon1) for gamma in gammas],
        sharp_hinge=[formulas.sharp_hinge(gamma, epsilon1, PI) for gamma in gammas],
        theorem4=[formulas.theorem4(gamma, epsilon1) for gamma in gammas],
    )
