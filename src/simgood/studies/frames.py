"""Measurements as DataFrames."""

import pandas as pd

from simgood.core.options import value_text
from simgood.core.types import Record
from simgood.studies.case import Case

PAIR = ["problem", "similarity"]
CASE = [*PAIR, "case"]


def about(case: Case) -> Record:
    """Its `parameters`, `setting` and `size`, from its measurements."""
    return case.records("measurements", table="case")[0]


def case_name(parameters: Record) -> str:
    return " ".join(f"{key}={value_text(value)}" for key, value in parameters.items())


def measured(cases: list[Case], table: str, spread_parameters: bool = True) -> pd.DataFrame:
    """One table of `measurements`, over these cases.

    A sweep's parameters become columns of their own, or else one column `case`.
    """
    rows = []
    for case in cases:
        parameters = about(case)["parameters"]
        if not spread_parameters:
            parameters = {"case": case_name(parameters)}
        rows += [
            {"problem": case.problem, "similarity": case.similarity} | parameters | record
            for record in case.records("measurements", table=table)
        ]
    if not rows:
        return pd.DataFrame(columns=["problem", "similarity", "case"])
    return pd.DataFrame(rows).drop(columns="table")


def tried(cases: list[Case], table: str) -> pd.DataFrame:
    """One table of `trials`, over these cases."""
    rows = [
        {"problem": case.problem, "similarity": case.similarity} | record
        for case in cases
        for record in case.records("trials", table=table)
    ]
    return pd.DataFrame(rows).drop(columns="table") if rows else pd.DataFrame(columns=PAIR)
