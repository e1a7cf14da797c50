"""Balanced test error as examples and landmarks grow, with the sample sizes that the bounds ask."""

import numpy as np
import pandas as pd

from simgood.studies.case import Case
from simgood.studies.frames import PAIR, measured, tried
from simgood.theory import formulas

ACCURACY = 0.1
COLUMNS = [
    *PAIR,
    *("against", "size", "learner", "seed", "error"),
    *("bound_examples", "basis", "C", "shuffled_error"),
]


def table(cases: list[Case], rng: np.random.Generator) -> pd.DataFrame:
    """One row a seed. `bound_examples` is a formula, up to constants."""
    parts = []
    for case in cases:
        curves = {
            "svm": measured([case], "kernel_losses"),
            "landmarks": measured([case], "similarity_losses"),
        }
        sizes = _implied({learner: curve for learner, curve in curves.items() if len(curve)})
        if len(frame := tried([case], "learning_curves")):
            bounds = frame["learner"].map(sizes)
            parts.append(frame.assign(bound_examples=bounds, basis="estimate")[COLUMNS])
    return pd.concat(parts, ignore_index=True) if parts else tried([], "learning_curves")


def _implied(curves: dict[str, pd.DataFrame]) -> dict[str, float]:
    """Section 2's examples for that accuracy, at the largest margins of the grids that reach one
    loss: the least that both curves reach, plus the accuracy."""
    loss = max(curve["value"].min() for curve in curves.values()) + ACCURACY
    return {
        learner: formulas.hinge_sample_size(curve["margin"][curve["value"] <= loss].max(), ACCURACY)
        for learner, curve in curves.items()
    }
