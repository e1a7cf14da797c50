"""Tables as LaTeX that pdflatex compiles with the packages booktabs and longtable."""

import pandas as pd

from simgood.reporting.headlines import NUMERIC, headline
from simgood.reporting.mathematics import as_latex

WIDTHS = {"Source": 0.13, "Stated": 0.26, "Measured": 0.31}  # of the line, for columns of prose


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
    typeset = [
        rf"\raggedright {as_latex(cell)}\strut" if column in WIDTHS else as_latex(cell)
        for cell, column in zip(cells, columns, strict=True)
    ]
    return "{}" + " & ".join(typeset) + r" \\"
