"""Measurements as DataFrames."""

import pandas as pd

from simgood.studies.case import Case

PAIR = ["problem", "similarity"]


def measured(cases: list[Case], table: str, spread_parameters: bool = True) -> pd.DataFrame:
    """One table of `measurements`, over these cases.

    A sweep's parameters become columns of their own, or else one column `case`.
    """
    rows = []
    for case in cases:
        parameters = case.records("measurements", table="case")[0]["parameters"]
        if not spread_parameters:
            parameters = {"case": " ".join(f"{key}={value:g}" for key, value in parameters.items())}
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
