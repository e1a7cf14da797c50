"""Each transform of each kernel against its guarantee: with the proofs' weights, and the best."""

import numpy as np
import pandas as pd

from simgood.studies import cloud
from simgood.studies.case import Case
from simgood.studies.frames import CASE, measured

COLUMNS = [
    *(*CASE, "transform", "slope", "weights", "definition", "loss", "kernel_margin"),
    *("epsilon0", "epsilon1", "promised", "guarantee", "achieved", "feasible"),
    *("value", "lower", "upper", "basis"),
]


def table(cases: list[Case], rng: np.random.Generator) -> pd.DataFrame:
    """The `guarantee` is a margin, at which the loss is `promised`.

    The proof's weights have the loss `achieved` there. The best weights have the margin `value` at
    the promised loss.
    """
    kernels = measured(cases, "transforms", spread_parameters=False)
    # A reduced cloud is a matrix of f(K) already, so it has best weights and no duals.
    clouds = cloud.table([case for case in cases if case.problem == "paper.cloud_reduced"], rng)
    clouds = clouds[clouds["target"] != "error_under_half"].assign(
        weights="best",
        definition="balanced",
        kernel_margin=clouds["gamma"],
        epsilon0=0.0,
        promised=clouds["epsilon1"],
    )
    return pd.concat([kernels, clouds]).reindex(columns=COLUMNS)
