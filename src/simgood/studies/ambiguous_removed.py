"""Section 6's sketch for noisy labels, on every noisy problem that it says something about."""

import numpy as np
import pandas as pd

from simgood.studies.case import Case
from simgood.studies.frames import CASE, measured

COLUMNS = [
    *(*CASE, "kernel_margin", "epsilon0", "epsilon1", "eta"),
    *("removed", "most_removed", "margin", "achieved", "feasible"),
]


def table(cases: list[Case], rng: np.random.Generator) -> pd.DataFrame:
    """The proof gives up the mass `removed`. Its weights then violate the `margin` on the mass
    `achieved`, which should be at most ε₁ more."""
    return measured(cases, "ambiguous_removed", spread_parameters=False).reindex(columns=COLUMNS)
