"""Each transform of each kernel against its guarantee: with the proofs' weights, and the best."""

import pandas as pd

from simgood.study.case import Case
from simgood.study.tables.clouds import beside_guarantees
from simgood.study.tables.frames import by_case
from simgood.study.tables.rows import BRACKET, CASE

COLUMNS = [
    *(*CASE, "transform", "slope", "weights", "definition", "loss", "kernel_margin"),
    *("epsilon0", "epsilon1", "promised", "guarantee", "achieved", "feasible", *BRACKET),
]


def table(cases: list[Case]) -> pd.DataFrame:
    """The `guarantee` is a margin, at which the loss is `promised`.

    The proof's weights have the loss `achieved` there. The best weights have the margin `value` at
    the promised loss.
    """
    kernels = by_case(cases, "transforms")
    # A reduced cloud is a matrix of f(K) already, so it has best weights and no duals.
    reduced = [case for case in cases if case.problem == "paper.cloud_reduced"]
    clouds = pd.DataFrame(beside_guarantees(reduced))
    clouds = clouds[clouds["target"] != "error_under_half"].assign(
        weights="best",
        definition="balanced",
        kernel_margin=clouds["gamma"],
        epsilon0=0.0,
        promised=clouds["epsilon1"],
    )
    return pd.concat([kernels, clouds]).reindex(columns=COLUMNS)
