"""A cloud in the larger class alone, which meets a transform's guarantee for any class masses."""

import numpy as np
import pandas as pd

from simgood.similarities.transforms import Transform
from simgood.studies.case import Case
from simgood.studies.frames import measured
from simgood.study.datasets.examples import COUNTLESS
from simgood.theory import formulas

COLUMNS = [
    *("problem", "transform", "slope", "gamma", "pi", "copies", "loss", "epsilon1"),
    *("value", "lower", "upper", "basis", "guarantee"),
]


def table(cases: list[Case], rng: np.random.Generator) -> pd.DataFrame:
    guarantees = {"hinge": formulas.transform_hinge, "violation": formulas.transform_violation}
    rows = measured(cases, "best_margins").to_dict("records")
    for row in rows:
        slope, epsilon1 = Transform(row["transform"]).slope, row["allowed_loss"]
        assert slope
        guarantee = guarantees[row["loss"]](row["gamma"], epsilon1, row["pi"], slope)
        row |= {"slope": slope, "copies": COUNTLESS, "epsilon1": epsilon1, "guarantee": guarantee}
    return pd.DataFrame(rows)[COLUMNS]
