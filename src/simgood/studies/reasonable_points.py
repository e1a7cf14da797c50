"""The revised definition: what the SVM dual achieves, and the best margin at each mass τ."""

import numpy as np
import pandas as pd

from simgood.studies.case import Case
from simgood.studies.frames import CASE, about, case_name, measured

COLUMNS = [
    *(*CASE, "light_mass", "definition", "weights", "promised", "tau"),
    *("value", "lower", "upper", "basis", "kernel_margin", "epsilon0", "epsilon1"),
    *("guarantee", "uncertainty", "achieved", "feasible"),
]


def table(cases: list[Case], rng: np.random.Generator) -> pd.DataFrame:
    """`value` is a margin at the `promised` hinge loss.

    The proof's weights have the loss `achieved` there. Their margin should reach the `guarantee`,
    less a share `uncertainty` that the duality gap of their SVM leaves open.
    """
    revised = measured(cases, "reasonable", spread_parameters=False).assign(definition="reasonable")
    example = [case for case in cases if case.problem == "paper.reasonable"]
    papers = measured(example, "best_margins", spread_parameters=False)
    frame = pd.concat([revised, papers.assign(weights="best", promised=papers["allowed_loss"])])
    parameters = (about(case)["parameters"] for case in example)
    light = {case_name(values): values["epsilon"] for values in parameters}
    frame["light_mass"] = frame["case"].map(light).where(frame["problem"] == "paper.reasonable")
    return frame.reindex(columns=COLUMNS)
