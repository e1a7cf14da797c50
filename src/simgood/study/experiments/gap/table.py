"""The gap between the guarantee and the worst case: a solved margin over a promised one."""

import numpy as np
import pandas as pd

from simgood.study.case import Case
from simgood.study.tables.frames import measured
from simgood.theory import formulas

# Each step tightens the example or the guarantee of the one before. Both classes have mass ½,
# except in the last two, which take the sharp example to any mass ρ of the larger class.
STEPS = [
    ("hinge", "paper.section5", "hinge_at_half", "Section 5, ε = 2ε₁", "Theorem 2"),
    ("hinge", "paper.section5", "hinge_at_epsilon", "Section 5, ε = ε₁", "Theorem 2"),
    ("hinge", "paper.sharp", "hinge_at_half", "sharp example", "Theorem 2"),
    ("hinge", "paper.sharp", "hinge_at_half", "sharp example", "sharp bound"),
    (
        "violation",
        "paper.section5",
        "error_under_epsilon",
        "Section 5, ε just over ε₁",
        "Theorem 1",
    ),
    ("violation", "paper.sharp", "error_under_mass", "sharp example", "Theorem 1"),
    ("violation", "paper.sharp", "error_under_mass", "sharp example", "sharp bound"),
    ("hinge", "paper.sharp_unequal", "hinge_at_half", "unequal classes", "Theorem 2"),
    ("violation", "paper.sharp_unequal", "error_under_mass", "unequal classes", "Theorem 1"),
]


def table(cases: list[Case]) -> pd.DataFrame:
    """For each loss, first the paper's own ratio of formulas, and then the solved steps."""
    solved = measured(cases, "best_margins").rename(columns={"allowed_loss": "epsilon1"})
    solved = solved.loc[solved["epsilon1"] < 1 / 2].fillna({"pi": 1 / 2})
    parts: list[pd.DataFrame] = []
    for loss, problem, target, example, guarantee in STEPS:
        rows = solved[(solved["problem"] == problem) & (solved["target"] == target)]
        points = list(zip(rows["gamma"], rows["epsilon1"], strict=True))
        promised = [_guarantee(loss, guarantee, *point) for point in points]
        rows = rows.assign(example=example, guarantee=guarantee, guaranteed=promised)
        if not any((part["loss"] == loss).any() for part in parts):
            name = "Theorem 4" if loss == "hinge" else "Theorem 3"
            ceiling = formulas.theorem4 if loss == "hinge" else formulas.theorem3
            value = [ceiling(*point) for point in points]
            parts.append(
                rows.assign(example=name, value=value, lower=np.nan, upper=np.nan, basis="formula")
            )
        parts.append(rows)
    frame = pd.concat(parts, ignore_index=True)
    columns = ["loss", "example", "guarantee", "gamma", "epsilon1", "value", "lower", "upper"]
    return frame[[*columns, "basis", "guaranteed"]].assign(
        ratio=frame["value"] / frame["guaranteed"], pi=frame["pi"]
    )


def _guarantee(loss: str, name: str, gamma: float, epsilon1: float) -> float:
    if name == "sharp bound":
        sharp = formulas.sharp_hinge if loss == "hinge" else formulas.sharp_violation
        return sharp(gamma, epsilon1, 1 / 2)
    return (
        formulas.theorem2(gamma, epsilon1)
        if loss == "hinge"
        else formulas.theorem1(gamma, 0, epsilon1)
    )
