"""Picking rows out of a table. Tables, claims, figures and the report all do so."""

import numpy as np
import pandas as pd

PAIR = ["problem", "similarity"]
CASE = [*PAIR, "case"]
BRACKET = ["value", "lower", "upper", "basis"]
ALL_BUILT_IN = "paper.*"  # in the evidence, where they count as one problem
EQUAL_CLASSES = 1 / 2  # the mass ρ of the larger class
USUAL_EPSILON = 0.05  # where ε or ε₁ is held fixed, it is at the solved value nearest to this


def is_built_in(table: pd.DataFrame) -> "pd.Series[bool]":
    return table["problem"].str.startswith("paper.")


def at_the_limit(clouds: pd.DataFrame) -> pd.DataFrame:
    """The rows with the most points in a cloud, and of those, the ones with the smallest γ."""
    return clouds.query("copies == copies.max()").query("gamma == gamma.min()")


def nearest(frame: pd.DataFrame, **point: float) -> "pd.Series[float]":
    """The row closest to `point` on a log scale, to quote as an example."""
    distance = sum(np.abs(np.log(frame[key].to_numpy() / value)) for key, value in point.items())
    return frame.iloc[int(np.argmin(distance))]


def nearest_value(values: "pd.Series[float]", target: float) -> float:
    """On a log scale. With no values, it is the target itself."""
    return float(min(values, key=lambda value: abs(np.log(value / target)), default=target))
