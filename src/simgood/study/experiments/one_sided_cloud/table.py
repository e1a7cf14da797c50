"""Each best margin of the one-sided cloud, beside its guarantee."""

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
