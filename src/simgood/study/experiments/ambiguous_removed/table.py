"""What the proof for noisy labels gives up, and what its weights achieve."""

import pandas as pd

from simgood.study.case import Case
from simgood.study.tables.frames import by_case
from simgood.study.tables.rows import CASE

COLUMNS = [
    *(*CASE, "kernel_margin", "epsilon0", "epsilon1", "eta"),
    *("removed", "most_removed", "margin", "achieved", "feasible"),
]


def table(cases: list[Case]) -> pd.DataFrame:
    """The proof gives up the mass `removed`. Its weights then violate the `margin` on the mass
    `achieved`, which should be at most ε₁ more."""
    return by_case(cases, "ambiguous_removed").reindex(columns=COLUMNS)
