"""The steps that close the gap, each at one γ and ε₁."""

import re

import numpy as np
import pandas as pd

from simgood.study.report.headline import Headline
from simgood.study.tables.rows import USUAL_EPSILON


def headline(gap: pd.DataFrame) -> Headline:
    rows = gap_steps(gap)
    cells = {
        "Loss": rows["loss"],
        "Worst case": [re.sub(r"ε = 2?ε₁|ε₁|ε", r"$\g<0>$", name) for name in rows["example"]],
        "Over": rows["guarantee"],
        "$γ$": rows["gamma"].map("{:g}".format),
        "$ε₁$": rows["epsilon1"].map("{:.3f}".format),
        "Ratio": rows["ratio"].map("{:.4f}".format),
        "Basis": rows["basis"].str.replace("_", " "),
    }
    return Headline(pd.DataFrame(cells), numeric=["$γ$", "$ε₁$", "Ratio"])


def gap_steps(gap: pd.DataFrame) -> pd.DataFrame:
    """Each step with equal classes, at the smallest γ and the ε₁ nearest the usual one."""
    rows = gap[(gap["gamma"] == gap["gamma"].min()) & (gap["example"] != "unequal classes")]
    return at_usual_epsilon(rows, ["loss", "example", "guarantee"])


def at_usual_epsilon(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """For each value of the keys, the row whose ε₁ is nearest the usual one."""
    distance = np.abs(np.log(rows["epsilon1"].to_numpy() / USUAL_EPSILON))
    return rows.iloc[distance.argsort(kind="stable")].drop_duplicates(keys).sort_index()
