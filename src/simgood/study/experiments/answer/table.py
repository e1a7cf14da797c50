"""The headline: what is left of a kernel's margin in the worst case, in hinge loss."""

import pandas as pd

from simgood.study.case import Case
from simgood.study.tables.frames import measured
from simgood.study.tables.rows import BRACKET, EQUAL_CLASSES, USUAL_EPSILON, nearest_value
from simgood.theory import formulas


def table(cases: list[Case]) -> pd.DataFrame:
    """`value` is solved on the sharp example. The last three columns are formulas."""
    solved = measured(cases, "best_margins").query("target == 'hinge_at_half'")
    epsilon1 = nearest_value(solved["allowed_loss"], USUAL_EPSILON)
    rows = solved[solved["allowed_loss"] == epsilon1].sort_values("gamma")
    gammas = rows["gamma"]
    return rows[["gamma", *BRACKET]].assign(
        epsilon1=epsilon1,
        theorem2=[formulas.theorem2(gamma, epsilon1) for gamma in gammas],
        sharp_hinge=[formulas.sharp_hinge(gamma, epsilon1, EQUAL_CLASSES) for gamma in gammas],
        theorem4=[formulas.theorem4(gamma, epsilon1) for gamma in gammas],
    )
