"""For each data set and similarity, its hinge losses at the middle margin of the grid."""

import numpy as np
import pandas as pd

from simgood.studies import goodness_curves
from simgood.studies.case import Case
from simgood.studies.frames import CASE, PAIR, about, case_name

COLUMNS = [
    *(*PAIR, "definition", "rows", "margin", "guarantee", "proof_weights", "best_weights"),
    *("lower", "basis", "case", "setting"),
]


def table(cases: list[Case], rng: np.random.Generator) -> pd.DataFrame:
    curves = goodness_curves.table(cases, rng)
    margins = np.unique(curves.loc[curves["curve"] == "best_weights", "margin"])
    curves = curves[np.isclose(curves["margin"], margins[len(margins) // 2], atol=0)]

    rows = curves[curves["curve"] == "best_weights"].rename(columns={"value": "best_weights"})
    keys = [*CASE, "definition"]
    for name in ("guarantee", "proof_weights"):
        values = curves.loc[curves["curve"] == name, [*keys, "value"]].drop_duplicates(keys)
        rows = rows.merge(values.rename(columns={"value": name}), "left", on=keys)
    facts = pd.DataFrame(
        {
            "problem": case.problem,
            "similarity": case.similarity,
            "case": case_name(about(case)["parameters"]),
            "rows": about(case)["size"],
            "setting": about(case)["setting"],
        }
        for case in cases
    )
    return rows.drop_duplicates(keys).merge(facts, on=CASE)[COLUMNS]
