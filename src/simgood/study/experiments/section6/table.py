"""Section 6: the inner product, its square root and the distance, on both examples."""

from math import nan

import pandas as pd

from simgood.study.case import Case
from simgood.study.tables.frames import measured
from simgood.study.tables.rows import BRACKET
from simgood.theory import formulas


def table(cases: list[Case]) -> pd.DataFrame:
    """The best margin with no loss, beside what the paper prints and the true closed form."""
    frame = measured(cases, "best_margins")
    points = frame[["problem", "similarity", "definition", "gamma", "epsilon"]]
    forms = [_forms(*point) for point in points.to_numpy()]
    frame[["printed", "closed_form"]] = forms
    return frame[[*points.columns, *BRACKET, "printed", "closed_form"]]


def _forms(
    problem: str, similarity: str, definition: str, gamma: float, epsilon: float
) -> tuple[float, float]:
    if problem == "paper.four_points":
        if similarity != "distance":
            return nan, nan
        true = formulas.four_point_distance_margin(gamma, epsilon) if epsilon <= 1 / 4 else nan
        return formulas.four_point_printed_margin(gamma, epsilon), true
    printed, balanced = {
        "linear": (gamma**2, 2 * gamma**2),
        "square_root": (gamma, formulas.two_point_root_margin(gamma)),
        "distance": (gamma, gamma),  # of −d/2, so −d has γ under (19)
    }[similarity]
    return printed, balanced if definition == "balanced" else balanced / 2
