"""The three points on which the square root of the kernel is useless."""

import numpy as np
import pandas as pd

from simgood.study.case import Case
from simgood.study.tables.frames import measured
from simgood.study.tables.rows import BRACKET

COLUMNS = [
    *("problem", "similarity", "quantity", "definition", "margin", "allowed_loss"),
    *(*BRACKET, "first", "second"),
]


def table(cases: list[Case]) -> pd.DataFrame:
    """The `quantity` is a kernel's or a similarity's least loss at a `margin`, a best margin at an
    `allowed_loss`, or an `entry` of a matrix, in the row `first` and the column `second`."""
    quantities = {
        "kernel_loss": "kernel_losses",
        "similarity_loss": "similarity_losses",
        "best_margin": "best_margins",
    }
    parts = [measured(cases, name).assign(quantity=key) for key, name in quantities.items()]
    entries = [
        case.pair
        | {"quantity": "entry", "first": i + 1, "second": j + 1, "value": value, "basis": "formula"}
        for case in cases
        for (i, j), value in np.ndenumerate(case.matrix)
        if i < j
    ]
    return pd.concat([*parts, pd.DataFrame(entries)]).reindex(columns=COLUMNS)
