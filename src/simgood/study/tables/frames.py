"""Stored records as DataFrames."""

import pandas as pd

from simgood.core.types import Record
from simgood.study.case import Case
from simgood.study.tables.rows import CASE, PAIR


def measured(cases: list[Case], table: str) -> pd.DataFrame:
    """One table of `measurements` over these cases, with a column for each swept parameter."""
    rows = [
        case.pair | case.about["parameters"] | record
        for case in cases
        for record in case.measured(table)
    ]
    return _frame(rows, CASE)


def by_case(cases: list[Case], table: str) -> pd.DataFrame:
    """The same, with the parameters in one column `case`."""
    return _frame([case.place | record for case in cases for record in case.measured(table)], CASE)


def tried(cases: list[Case], table: str) -> pd.DataFrame:
    """One table of `trials`, over these cases."""
    rows = [case.pair | record for case in cases for record in case.records("trials", table=table)]
    return _frame(rows, PAIR)


def _frame(rows: list[Record], columns_if_empty: list[str]) -> pd.DataFrame:
    if not rows:
        return pd.DataFrame(columns=columns_if_empty)
    return pd.DataFrame(rows).drop(columns="table")
