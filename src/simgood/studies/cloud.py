"""The examples on which a distance's margin falls to γ² too: clouds of points, and two segments."""

from math import nan

import numpy as np
import pandas as pd

from simgood.core.types import Record
from simgood.similarities.transforms import Transform
from simgood.studies.case import Case
from simgood.studies.frames import CASE, about, case_name
from simgood.study.datasets.clouds import Cloud
from simgood.theory import formulas

PI = 1 / 2  # the classes are equal
COLUMNS = [
    *(*CASE, "transform", "slope", "gamma", "copies", "offset", "paired", "target", "loss"),
    *("epsilon1", "value", "lower", "upper", "basis", "closed_form", "guarantee"),
    "dense_ceiling",
]


def table(cases: list[Case], rng: np.random.Generator) -> pd.DataFrame:
    """`copies` is the number of points in each cloud, or on each segment."""
    rows = []
    for case in cases:
        parameters = about(case)["parameters"]
        if case.problem == "paper.segments" or "transform" in parameters:
            place = {"problem": case.problem, "similarity": case.similarity} | parameters
            place["case"] = case_name(parameters)
            rows += [
                place | solved | _described(parameters, solved)
                for solved in case.records("measurements", table="best_margins")
            ]
    return pd.DataFrame(rows).reindex(columns=COLUMNS)


def _described(parameters: Record, solved: Record) -> Record:
    if "rows" in parameters:
        return {
            "copies": parameters["rows"] // 2,
            "transform": "distance",
            "epsilon1": 0.0,
            "dense_ceiling": formulas.segments_margin(parameters["gamma"]),
        }
    f = Transform(parameters["transform"], parameters.get("transform_width", 1.0))
    epsilon1 = solved["allowed_loss"]
    shape = {key: parameters[key] for key in ("offset", "paired") if key in parameters}
    cloud = Cloud(parameters["gamma"], parameters["copies"], **shape)
    assert f.slope
    guarantee = (
        formulas.transform_hinge if solved["loss"] == "hinge" else formulas.transform_violation
    )
    return {
        "offset": cloud.offset,
        "slope": f.slope,
        "epsilon1": epsilon1,
        "closed_form": closed_form(cloud, f, solved["target"], parameters["mass"]),
        "guarantee": guarantee(cloud.gamma, epsilon1, PI, f.slope),
    }


def closed_form(cloud: Cloud, f: Transform, target: str, mass: float) -> float:
    """The best margin, where docs/findings.md derives it. It comes from weights that are all 1."""
    of_each_copy = mass * cloud.contrast(f) / (2 * PI)
    if target == "hinge_at_half":
        return 2 * of_each_copy
    is_centred = cloud.offset == 0 and not cloud.paired and f(np.zeros(1))[0] == 0
    return of_each_copy if target == "error_under_half" or is_centred else nan
