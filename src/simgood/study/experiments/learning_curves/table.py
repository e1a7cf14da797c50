"""Test error as examples and landmarks grow, with the sample sizes that the bounds ask for."""

import pandas as pd

from simgood.study.case import Case
from simgood.study.tables.frames import measured, tried
from simgood.study.tables.rows import PAIR
from simgood.theory import formulas

ACCURACY = 0.1
COLUMNS = [
    *PAIR,
    *("against", "size", "learner", "seed", "error"),
    *("bound_examples", "basis", "C", "shuffled_error"),
]


def table(cases: list[Case]) -> pd.DataFrame:
    """One row per seed. `bound_examples` is a formula, up to constants."""
    parts = []
    for case in cases:
        if not case.records("trials", table="learning_curves"):
            continue
        curves = {
            "svm": measured([case], "kernel_losses"),
            "landmarks": measured([case], "similarity_losses"),
        }
        sizes = _implied({learner: curve for learner, curve in curves.items() if len(curve)})
        frame = tried([case], "learning_curves")
        parts.append(frame.assign(bound_examples=frame["learner"].map(sizes), basis="estimate"))
    if not parts:
        return pd.DataFrame(columns=PAIR)
    return pd.concat(parts, ignore_index=True)[COLUMNS]


def _implied(curves: dict[str, pd.DataFrame]) -> dict[str, float]:
    """Section 2's examples for that accuracy, at the largest margins of the grids that reach one
    loss: the least that both curves reach, plus the accuracy."""
    loss = max(curve["value"].min() for curve in curves.values()) + ACCURACY
    return {
        learner: formulas.hinge_sample_size(curve["margin"][curve["value"] <= loss].max(), ACCURACY)
        for learner, curve in curves.items()
    }
