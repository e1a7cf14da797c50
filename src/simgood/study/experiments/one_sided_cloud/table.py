"""A cloud in the larger class alone, which meets a transform's guarantee for any class masses."""

import pandas as pd

from simgood.study.case import Case
from simgood.study.datasets.examples import COUNTLESS
from simgood.study.tables.clouds import beside_guarantees
from simgood.study.tables.rows import BRACKET

COLUMNS = [
    *("problem", "transform", "slope", "gamma", "pi", "copies", "loss", "epsilon1"),
    *(*BRACKET, "guarantee"),
]


def table(cases: list[Case]) -> pd.DataFrame:
    return pd.DataFrame(beside_guarantees(cases)).assign(copies=COUNTLESS)[COLUMNS]
