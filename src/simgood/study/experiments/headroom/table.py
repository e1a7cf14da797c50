"""Each best margin over Theorem 2's guarantee, beside those of the controls."""

import numpy as np
import pandas as pd

from simgood.study.case import Case
from simgood.study.experiments.headroom.trials import GOOD
from simgood.study.tables.frames import measured
from simgood.study.tables.rows import BRACKET, PAIR
from simgood.theory import formulas

COLUMNS = [
    *PAIR,
    *("kernel_margin", "epsilon0", "epsilon1", *BRACKET),
    *("guaranteed", "ratio", "sharp_ratio", "worst_ratio", "best_split"),
    *("identity_ratio", "shuffled_ratio", "good_loss"),
]


def table(cases: list[Case]) -> pd.DataFrame:
    """`worst_ratio` is the least that any kernel can have with these class masses.

    A `best_split` row also has the ratios of the controls, whose brackets are in trial_margins.csv.
    `shuffled_ratio` is empty where the theorem guarantees nothing for shuffled labels.
    """
    rows = measured(cases, "trial_margins")
    if "best_split" not in rows:
        return pd.DataFrame(columns=COLUMNS)
    rows = rows[rows["experiment"] == "headroom"].astype({"best_split": bool})
    gamma, epsilon1 = rows["kernel_margin"], rows["epsilon1"]
    guaranteed = np.vectorize(formulas.theorem2)(gamma, epsilon1)
    sharp = np.vectorize(formulas.sharp_hinge)(gamma, epsilon1, rows["pi"])
    rows = rows.assign(
        guaranteed=guaranteed,
        ratio=rows["lower"] / guaranteed,
        sharp_ratio=rows["lower"] / sharp,
        worst_ratio=sharp / guaranteed,
        good_loss=GOOD,
    )
    frame = rows[rows["variant"] == "kernel"]
    keys = [*PAIR, "best_split"]
    for control in ("identity", "shuffled"):
        own = rows.loc[rows["variant"] == control, [*keys, "ratio"]]
        frame = frame.merge(own.rename(columns={"ratio": f"{control}_ratio"}), "left", on=keys)
    return frame[COLUMNS]
