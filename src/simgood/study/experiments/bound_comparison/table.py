"""The bounds side by side. They are formulas, and the solved optima of two examples join them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from simgood.core.types import Record
from simgood.study.case import Case
from simgood.study.tables.frames import measured
from simgood.study.tables.rows import BRACKET, EQUAL_CLASSES, USUAL_EPSILON, nearest_value
from simgood.theory import formulas

GAMMA = 0.1  # where it is held fixed

# The best margin of an example at the loss ε₁, by its problem and target.
SOLVED = {
    ("paper.section5", "error_under_epsilon"): "section5_violation",
    ("paper.section5", "hinge_at_epsilon"): "section5_hinge",
    ("paper.sharp", "error_under_mass"): "sharp_example_violation",
    ("paper.sharp", "hinge_at_half"): "sharp_example_hinge",
}


def table(cases: list[Case]) -> pd.DataFrame:
    """Each panel has a `quantity` against one `variable`.

    `slope` is a formula's own exponent as that variable tends to 0. The quantity `solved_margin`
    is no formula, and has a bracket.
    """
    solved = measured(cases, "best_margins")
    epsilon1 = nearest_value(solved["epsilon"].dropna(), USUAL_EPSILON)
    frame = pd.DataFrame(_formula_rows(epsilon1)).assign(basis="formula")
    return pd.concat([frame, *_solved_rows(solved, epsilon1)], ignore_index=True)


def margins(gamma: float, epsilon1: float) -> dict[str, float]:
    """Every bound for a kernel with no loss."""
    return {
        "balcan_blum": formulas.balcan_blum(gamma, epsilon1),
        "theorem1": formulas.theorem1(gamma, 0, epsilon1),
        "theorem2": formulas.theorem2(gamma, epsilon1),
        "sharp_violation": formulas.sharp_violation(gamma, epsilon1, EQUAL_CLASSES),
        "sharp_hinge": formulas.sharp_hinge(gamma, epsilon1, EQUAL_CLASSES),
        "theorem3": formulas.theorem3(gamma, epsilon1),
        "theorem4": formulas.theorem4(gamma, epsilon1),
    }


def _formula_rows(held: float) -> Iterator[Record]:
    def rows(quantity: str, variable: str, x: float, values: dict[str, float]) -> Iterator[Record]:
        point = {"gamma": GAMMA, "epsilon0": 0.0, "epsilon1": held, variable: x}
        for bound, value in values.items():
            panel = {"quantity": quantity, "variable": variable, "bound": bound}
            slope = _exponent(quantity, variable, bound)
            yield panel | point | {"x": x, "value": value, "slope": slope}

    for gamma in np.geomspace(1e-3, 0.5, 12):
        at = margins(gamma, held)
        yield from rows("margin", "gamma", gamma, at)
        # Section 2, for an error of 2ε₁: ε₁ lost to the conversion, and ε₁ to the finite sample.
        sizes = {}
        for bound, margin in at.items():
            if bound in ("theorem2", "sharp_hinge", "theorem4"):
                sizes[bound] = formulas.hinge_sample_size(margin, held)
            else:
                sizes[bound] = formulas.violation_sample_size(margin, held, held)
        sizes["kernel"] = formulas.hinge_sample_size(gamma, 2 * held)
        yield from rows("sample_size", "gamma", gamma, sizes)
    for epsilon1 in np.geomspace(1e-3, 0.4, 12):
        yield from rows("margin", "epsilon1", epsilon1, margins(GAMMA, epsilon1))
    for epsilon0 in np.linspace(0, 0.02, 9):
        theirs = formulas.balcan_blum_error(GAMMA, epsilon0, held)
        errors = {"balcan_blum": theirs, "theorem1": epsilon0 + held}
        yield from rows("error", "epsilon0", epsilon0, errors)


def _exponent(quantity: str, variable: str, bound: str) -> float:
    """Read off the formulas, leaving out the logarithm in Balcan and Blum's."""
    if variable != "gamma":
        return 1 if variable == "epsilon1" else np.nan
    of_margin = {"balcan_blum": 3, "kernel": 1}.get(bound, 2)
    return of_margin if quantity == "margin" else -2 * of_margin


def _solved_rows(solved: pd.DataFrame, epsilon1: float) -> Iterator[pd.DataFrame]:
    """Each example at the loss nearest to ε₁ that it was solved at."""
    for (problem, target), name in SOLVED.items():
        own = solved[(solved["problem"] == problem) & (solved["target"] == target)]
        own = own[own["allowed_loss"] == nearest_value(own["allowed_loss"], epsilon1)]
        yield own[["gamma", *BRACKET]].assign(
            quantity="solved_margin",
            variable="gamma",
            bound=name,
            epsilon0=0.0,
            epsilon1=own["allowed_loss"],
            x=own["gamma"],
        )
