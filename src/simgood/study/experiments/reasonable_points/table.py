"""The revised definition: what the SVM dual achieves, and the best margin at each mass τ."""

import pandas as pd

from simgood.study.case import Case
from simgood.study.tables.frames import by_case
from simgood.study.tables.rows import BRACKET, CASE

COLUMNS = [
    *(*CASE, "light_mass", "definition", "weights", "promised", "tau"),
    *(*BRACKET, "kernel_margin", "epsilon0", "epsilon1"),
    *("guarantee", "uncertainty", "achieved", "feasible"),
]


def table(cases: list[Case]) -> pd.DataFrame:
    """`value` is a margin at the `promised` hinge loss.

    The proof's weights have the loss `achieved` there. Their margin should reach the `guarantee`,
    less a share `uncertainty` that the duality gap of their SVM leaves open.
    """
    revised = by_case(cases, "reasonable").assign(definition="reasonable")
    example = [case for case in cases if case.problem == "paper.reasonable"]
    papers = by_case(example, "best_margins")
    frame = pd.concat([revised, papers.assign(weights="best", promised=papers["allowed_loss"])])
    light = {case.place["case"]: case.about["parameters"]["epsilon"] for case in example}
    frame["light_mass"] = frame["case"].map(light).where(frame["problem"] == "paper.reasonable")
    return frame.reindex(columns=COLUMNS)
