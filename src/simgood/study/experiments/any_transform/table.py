"""Transforms of all kinds, each on the cloud where it rises least, and on its counter-example."""

import pandas as pd

from simgood.similarities.transforms import Transform
from simgood.study.case import Case
from simgood.study.datasets.clouds import worst_offset
from simgood.study.tables.counter_examples import counter_examples
from simgood.study.tables.frames import measured
from simgood.study.tables.rows import BRACKET, EQUAL_CLASSES
from simgood.theory import formulas

COLUMNS = [
    *("problem", "transform", "gamma", "copies", "offset", "loss", "epsilon1"),
    *(*BRACKET, "ceiling", "ratio"),
]


def table(cases: list[Case]) -> pd.DataFrame:
    """`ratio` is the best margin in units of ε₁γ²/ρ.

    A transform with a counter-example also has that one's points, kernel margin and best margin.
    """
    ceilings = {
        "hinge": formulas.any_transform_hinge,
        "violation": formulas.any_transform_violation,
    }
    clouds = [case for case in cases if case.problem == "paper.worst_cloud"]
    rows = measured(clouds, "best_margins").to_dict("records")
    for row in rows:
        gamma, epsilon1 = row["gamma"], row["allowed_loss"]
        row |= {
            "transform": row["transform"].rpartition(":")[2],
            "offset": worst_offset(gamma, Transform(row["transform"])),
            "epsilon1": epsilon1,
            "ceiling": ceilings[row["loss"]](gamma, epsilon1, EQUAL_CLASSES, row["copies"]),
            "ratio": row["value"] / (epsilon1 * gamma**2 / EQUAL_CLASSES),
        }
    against = counter_examples(cases).query("definition == 'balanced' and value == 0")
    against = against.set_index("transform")[["points", "gamma", "upper"]].add_prefix("counter_")
    return pd.DataFrame(rows)[COLUMNS].join(against, on="transform")
