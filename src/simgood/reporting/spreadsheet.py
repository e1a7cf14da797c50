"""CSV in which a user's text stays text when a spreadsheet opens it."""

import re

import pandas as pd

FORMULA = re.compile(r"[=@\t\r]|[-+](?!([\d.,]*|[\d.]+[eE][-+]?\d+)$)")  # a signed number is none
APOSTROPHE = re.compile(f"^'(?={FORMULA.pattern})")  # the one that `csv_text` adds


def csv_text(table: pd.DataFrame) -> str:
    """A cell that would start a formula gets an apostrophe in front."""

    def inert(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell

    table = table.copy()
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].map(inert)
    return table.to_csv(index=False, float_format="%.12g", lineterminator="\n")
