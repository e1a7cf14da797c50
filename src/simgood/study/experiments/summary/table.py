"""The hinge losses at one margin: the guarantee, that of its proof's weights, and the least."""

import numpy as np
import pandas as pd

from simgood.study.case import Case
from simgood.study.tables.frames import by_case
from simgood.study.tables.rows import CASE, PAIR

KEYS = [*CASE, "definition"]
COLUMNS = [
    *(*PAIR, "definition", "rows", "margin", "guarantee", "proof_weights", "best_weights"),
    *("lower", "basis", "case", "setting"),
]


def table(cases: list[Case]) -> pd.DataFrame:
    """The `guarantee` and the `proof_weights` are empty where the theorems do not apply."""
    best = by_case(cases, "similarity_losses").rename(columns={"value": "best_weights"})
    margins = np.unique(best["margin"])
    middle = margins[len(margins) // 2]

    def at_the_middle(rows: pd.DataFrame) -> pd.DataFrame:
        return rows[np.isclose(rows["margin"], middle, atol=0)].drop_duplicates(KEYS)

    rows = at_the_middle(best)
    path = by_case(cases, "path_weights").rename(columns={"loss": "proof_weights"})
    if len(path):
        proofs = at_the_middle(path[path["applies"]])
        rows = rows.merge(proofs[[*KEYS, "guarantee", "proof_weights"]], "left", on=KEYS)
    facts = by_case(cases, "case").rename(columns={"size": "rows"})
    return rows.merge(facts, on=CASE).reindex(columns=COLUMNS)
