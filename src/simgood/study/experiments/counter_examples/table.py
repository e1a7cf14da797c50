"""The counter-examples in full. The table `any_transform` quotes them too."""

import pandas as pd

from simgood.study.case import Case
from simgood.study.tables.counter_examples import counter_examples
from simgood.study.tables.rows import BRACKET

COLUMNS = [
    *("problem", "transform", "points", "gamma", "kernel_loss", "definition", "epsilon1"),
    *(*BRACKET, "steepest", "control"),
]


def table(cases: list[Case]) -> pd.DataFrame:
    return counter_examples(cases).reindex(columns=COLUMNS)
