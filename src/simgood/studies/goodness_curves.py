"""Hinge loss against margin, for each data set and similarity in the config."""

import numpy as np
import pandas as pd

from simgood.studies.case import Case
from simgood.studies.frames import CASE, measured

COLUMNS = [
    "problem",
    "similarity",
    "definition",
    "curve",
    "margin",
    "value",
    "lower",
    "upper",
    "basis",
    "case",
]


def table(cases: list[Case], rng: np.random.Generator) -> pd.DataFrame:
    """A kernel has all five curves, and any other similarity only its best weights.

    The guarantees are the theorems' upper bounds, from the best point of the solved kernel curve.
    They and the proof's weights are left out where the theorems do not apply.
    """
    best, kernel, path = (
        measured(cases, name, spread_parameters=False)
        for name in ("similarity_losses", "kernel_losses", "path_weights")
    )
    parts = [best.assign(curve="best_weights")]
    if len(path):
        asked = best[[*CASE, "definition"]].drop_duplicates()
        path = path[path["applies"]].merge(asked)
        parts += [
            kernel.assign(curve="kernel"),
            path.assign(curve="proof_weights", value=path["loss"], basis="at_most"),
            path.assign(curve="guarantee", value=path["guarantee"], basis="formula"),
            path.assign(curve="sharp_guarantee", value=path["sharp_guarantee"], basis="formula"),
        ]
    in_order = best[CASE].drop_duplicates()
    return in_order.merge(pd.concat(parts), on=CASE).reindex(columns=COLUMNS)
