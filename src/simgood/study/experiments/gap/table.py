"""The gap between the guarantee and the worst case: a solved margin over a promised one."""

import numpy as np
import pandas as pd

from simgood.study.case import Case
from simgood.study.tables.frames import measured
from simgood.study.tables.rows import BRACKET, EQUAL_CLASSES
from simgood.theory import formulas

# Each step tightens the example or the guarantee of the one before. Both classes have mass ½,
# except in the last two, which take the sharp example to any mass ρ of the larger class.
STEPS = [
    ("paper.section5", "hinge_at_half", "Section 5, ε = 2ε₁", "Theorem 2"),
    ("paper.section5", "hinge_at_epsilon", "Section 5, ε = ε₁", "Theorem 2"),
    ("paper.sharp", "hinge_at_half", "sharp example", "Theorem 2"),
    ("paper.sharp", "hinge_at_half", "sharp example", "sharp bound"),
    ("paper.section5", "error_under_epsilon", "Section 5, ε just over ε₁", "Theorem 1"),
    ("paper.sharp", "error_under_mass", "sharp example", "Theorem 1"),
    ("paper.sharp", "error_under_mass", "sharp example", "sharp bound"),
    ("paper.sharp_unequal", "hinge_at_half", "unequal classes", "Theorem 2"),
    ("paper.sharp_unequal", "error_under_mass", "unequal classes", "Theorem 1"),
]
CEILINGS = {  # the paper's formulas, by the example from which it derives them
    "Section 5, ε = 2ε₁": ("Theorem 4", formulas.theorem4),
    "Section 5, ε just over ε₁": ("Theorem 3", formulas.theorem3),
}
COLUMNS = ["loss", "example", "guarantee", "gamma", "epsilon1", *BRACKET, "guaranteed"]


def table(cases: list[Case]) -> pd.DataFrame:
    """For each loss, first the paper's own ratio of formulas, and then the solved steps."""
    solved = measured(cases, "best_margins").rename(columns={"allowed_loss": "epsilon1"})
    solved = solved.loc[solved["epsilon1"] < 1 / 2].fillna({"pi": EQUAL_CLASSES})
    parts = []
    for problem, target, example, guarantee in STEPS:
        rows = solved[(solved["problem"] == problem) & (solved["target"] == target)]
        points = rows[["loss", "gamma", "epsilon1"]].to_numpy()
        promised = [_guarantee(guarantee, *point) for point in points]
        rows = rows.assign(example=example, guarantee=guarantee, guaranteed=promised)
        if example in CEILINGS:
            name, ceiling = CEILINGS[example]
            value = [ceiling(gamma, epsilon1) for _, gamma, epsilon1 in points]
            papers = rows.assign(example=name, value=value, basis="formula")
            parts.append(papers.assign(lower=np.nan, upper=np.nan))
        parts.append(rows)
    frame = pd.concat(parts, ignore_index=True)
    return frame.assign(ratio=frame["value"] / frame["guaranteed"])[[*COLUMNS, "ratio", "pi"]]


def _guarantee(name: str, loss: str, gamma: float, epsilon1: float) -> float:
    if name == "Theorem 1":
        return formulas.theorem1(gamma, 0, epsilon1)
    if name == "Theorem 2":
        return formulas.theorem2(gamma, epsilon1)
    sharp = formulas.sharp_hinge if loss == "hinge" else formulas.sharp_violation
    return sharp(gamma, epsilon1, EQUAL_CLASSES)
