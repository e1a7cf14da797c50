"""The examples on which a distance's margin falls to γ² too: clouds of points, and two segments."""

from math import nan

import numpy as np
import pandas as pd

from simgood.core.types import Record
from simgood.similarities.transforms import Transform
from simgood.study.case import Case
from simgood.study.datasets.clouds import Cloud
from simgood.study.tables.clouds import beside_guarantees, transform_of
from simgood.study.tables.rows import BRACKET, CASE, EQUAL_CLASSES
from simgood.theory import formulas

COLUMNS = [
    *(*CASE, "transform", "slope", "gamma", "copies", "offset", "paired", "target", "loss"),
    *("epsilon1", *BRACKET, "closed_form", "guarantee", "dense_ceiling"),
]


def table(cases: list[Case]) -> pd.DataFrame:
    """`copies` is the number of points in each cloud, or on each segment."""
    clouds = [case for case in cases if "transform" in case.about["parameters"]]
    segments = [case for case in cases if case.problem == "paper.segments"]
    rows = [*map(_with_closed_form, beside_guarantees(clouds)), *map(_on_segments, segments)]
    return pd.DataFrame(rows).reindex(columns=COLUMNS)


def _on_segments(case: Case) -> Record:
    parameters: Record = case.about["parameters"]
    (solved,) = case.measured("best_margins")
    described = {
        "copies": parameters["rows"] // 2,
        "transform": "distance",
        "epsilon1": 0.0,
        "dense_ceiling": formulas.segments_margin(parameters["gamma"]),
    }
    return case.place | parameters | solved | described


def _with_closed_form(row: Record) -> Record:
    cloud = Cloud(row["gamma"], row["copies"], row.get("offset", 0.0), row["paired"])
    margin = closed_form(cloud, transform_of(row), row["target"], row["mass"])
    return row | {"offset": cloud.offset, "closed_form": margin}


def closed_form(cloud: Cloud, f: Transform, target: str, mass: float) -> float:
    """The best margin, where docs/findings.md derives it. It comes from weights that are all 1."""
    of_each_copy = mass * cloud.contrast(f) / (2 * EQUAL_CLASSES)
    if target == "hinge_at_half":
        return 2 * of_each_copy
    is_centred = cloud.offset == 0 and not cloud.paired and f(np.zeros(1))[0] == 0
    return of_each_copy if target == "error_under_half" or is_centred else nan
