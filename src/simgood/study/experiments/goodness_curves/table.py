"""Hinge loss against margin, for each data set and similarity in the config."""

import pandas as pd

from simgood.study.case import Case
from simgood.study.tables.frames import by_case
from simgood.study.tables.rows import BRACKET, CASE, PAIR

COLUMNS = [*PAIR, "definition", "curve", "margin", *BRACKET, "case"]


def table(cases: list[Case]) -> pd.DataFrame:
    """A kernel has all five curves, and any other similarity only its best weights.

    The guarantees are the theorems' upper bounds, from the best point of the solved kernel curve.
    They and the proof's weights are left out where the theorems do not apply.
    """
    best = by_case(cases, "similarity_losses")
    path = by_case(cases, "path_weights")
    parts = [best.assign(curve="best_weights")]
    if len(path):
        asked = best[[*CASE, "definition"]].drop_duplicates()
        path = path[path["applies"]].merge(asked)
        parts += [
            by_case(cases, "kernel_losses").assign(curve="kernel"),
            path.assign(curve="proof_weights", value=path["loss"], basis="at_most"),
            path.assign(curve="guarantee", value=path["guarantee"], basis="formula"),
            path.assign(curve="sharp_guarantee", value=path["sharp_guarantee"], basis="formula"),
        ]
    in_order = best[CASE].drop_duplicates()
    return in_order.merge(pd.concat(parts), on=CASE).reindex(columns=COLUMNS)
