"""Tables as LaTeX that pdflatex compiles with the packages booktabs and longtable."""

import pandas as pd

from simgood.reporting.headlines import NUMERIC, USERS_TEXT, headline
from simgood.reporting.mathematics import as_latex, escaped

# Shares of the line, for the columns whose text can be long
WIDTHS = {"Source": 0.13, "Stated": 0.26, "Measured": 0.31, "Data": 0.14, "Similarity": 0.26}


def latex_table(name: str, table: pd.DataFrame) -> str:
    """A column of numbers has one count of decimals, so aligning it right aligns the points."""
    text = headline(name, table)
    environment = "longtable" if name == "claims" else "tabular"
    columns = "".join(map(_alignment, text.columns))
    header, *body = (
        _row(list(row), list(text.columns)) for row in [text.columns, *text.to_numpy()]
    )
    lines = [
        r"% Needs \usepackage{booktabs,longtable}",
        r"{\small\setlength{\tabcolsep}{4pt}",
        rf"\begin{{{environment}}}{{@{{}}{columns}@{{}}}}",
        *(r"\toprule", header, r"\midrule"),
        *([r"\endhead"] if environment == "longtable" else []),
        *body,
        r"\bottomrule",
        rf"\end{{{environment}}}}}",
    ]
    return "\n".join(lines) + "\n"


def _alignment(column: str) -> str:
    if column in WIDTHS:
        return rf"p{{{WIDTHS[column]}\linewidth}}"
    return "r" if column in NUMERIC else "l"


def _row(cells: list[str], columns: list[str]) -> str:
    """The first braces keep a leading ( or [ from being read as an argument."""
    return "{}" + " & ".join(map(_cell, cells, columns)) + r" \\"


def _cell(text: str, column: str) -> str:
    typeset = escaped(text) if column in USERS_TEXT else as_latex(text)
    if column in WIDTHS:
        return rf"\raggedright {typeset}\strut"
    return typeset
