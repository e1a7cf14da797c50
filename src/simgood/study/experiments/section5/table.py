"""Section 5: the best margins on its four points, beside their closed forms."""

import numpy as np
import pandas as pd

from simgood.study.case import Case
from simgood.study.tables.frames import measured
from simgood.theory import formulas
from simgood.theory.definitions import margins_of


def table(cases: list[Case], rng: np.random.Generator) -> pd.DataFrame:
    """`closed_form` is empty where none is known. `identity_residual` tests (22) and (23)."""
    frame = measured(cases, "best_margins")
    points = frame[["target", "gamma", "epsilon"]].to_numpy()
    frame["closed_form"] = [closed_form(*point) for point in points]
    residuals = pd.DataFrame(
        case.parameters | {"identity_residual": _residual(case, rng)} for case in cases
    )
    return frame.merge(residuals, on=["gamma", "epsilon"])


def closed_form(target: str, gamma: float, epsilon: float) -> float:
    if target == "no_loss" or (target == "error_under_epsilon" and epsilon <= 1 / 4):
        return formulas.section5_margin(gamma, epsilon)
    if target == "hinge_at_epsilon" and epsilon <= 1 / 6:
        return 16 * epsilon * gamma**2
    if target == "hinge_at_half" and epsilon / 2 <= 3 / 28:
        return 64 / 3 * (epsilon / 2) * gamma**2
    return np.nan


def _residual(case: Case, rng: np.random.Generator) -> float:
    """The margins of x₂ and x₃ from the matrix, less (22) and (23), on best and random weights."""
    gamma, epsilon = case.parameters["gamma"], case.parameters["epsilon"]
    residuals = []
    for w in [*(record["weights"] for record in case.records("best_weights")), *rng.random((5, 4))]:
        first = 2 * ((0.5 - epsilon) * (w[0] - w[3]) + epsilon * (w[1] - w[2])) * (1 - 2 * gamma**2)
        second = 4 * epsilon * (w[1] + w[2]) * gamma**2
        margins = margins_of(case.matrix, case.distribution, "balanced", w)
        residuals += [margins[1] - (second + first), margins[2] - (second - first)]
    return float(np.abs(residuals).max())
