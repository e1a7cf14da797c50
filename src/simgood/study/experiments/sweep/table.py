"""The results of one problem against each option that it sweeps."""

from collections.abc import Iterator

import pandas as pd

from simgood.core.options import value_text
from simgood.core.types import Record
from simgood.study.case import Case, case_name
from simgood.study.tables.rows import BRACKET

COLUMNS = [
    *("problem", "similarity", "option", "option_value", "other_options"),
    *("quantity", "definition", "loss", "at", *BRACKET),
]


def table(cases: list[Case]) -> pd.DataFrame:
    """A loss is `at` a margin, and a best margin is `at` a loss.

    With several swept options, each result has one row for each of them.
    """
    rows = []
    for case in cases:
        parameters = case.about["parameters"]
        for option, value in parameters.items():
            others = {key: other for key, other in parameters.items() if key != option}
            place = case.pair | {
                "option": option,
                "option_value": value_text(value),
                "other_options": case_name(others),
            }
            rows += [result | place for result in _results(case)]
    return pd.DataFrame(rows).reindex(columns=COLUMNS)


def _results(case: Case) -> Iterator[Record]:
    for row in case.measured("kernel_losses"):
        yield row | {"quantity": "kernel_loss", "loss": "hinge", "at": row["margin"]}
    for row in case.measured("similarity_losses"):
        yield row | {"quantity": "similarity_loss", "loss": "hinge", "at": row["margin"]}
    for row in case.measured("best_margins"):
        yield row | {"quantity": "best_margin", "at": row["allowed_loss"]}
    for row in case.records("held_out"):
        yield row | {"quantity": "held_out_error"}
