"""Tables as LaTeX that pdflatex compiles with the packages booktabs and longtable."""

import pandas as pd

from simgood.reporting.headlines import NUMERIC, USERS_TEXT, headline
from simgood.reporting.mathematics import as_latex, escaped

# The columns of prose share what the others leave of the line.
SHARES = {"Source": 0.2, "Stated": 0.38, "Measured": 0.42, "Data": 0.42, "Similarity": 0.58}
OTHER_COLUMNS = {"claims": 12, "summary": 26.5}  # their width in em, with all the spaces between


def latex_table(name: str, table: pd.DataFrame) -> str:
    """A column of numbers has one count of decimals, so aligning it right aligns the points."""
    text = headline(name, table)
    environment = "longtable" if name == "claims" else "tabular"
    columns = "".join(_alignment(column, name) for column in text.columns)
    header, *body = (
        _row(list(row), list(text.columns)) for row in [text.columns, *text.to_numpy()]
    )
    lines = [
        r"% Needs \usepackage{booktabs,longtable}",
        r"{\small\setlength{\tabcolsep}{4pt}\noindent",
        rf"\begin{{{environment}}}{{@{{}}{columns}@{{}}}}",
        *(r"\toprule", header, r"\midrule"),
        *([r"\endhead"] if environment == "longtable" else []),
        *body,
        r"\bottomrule",
        rf"\end{{{environment}}}}}",
    ]
    return "\n".join(lines) + "\n"


def _alignment(column: str, name: str) -> str:
    if column in SHARES:
        return rf"p{{{SHARES[column]}\dimexpr\linewidth-{OTHER_COLUMNS[name]}em\relax}}"
    return "r" if column in NUMERIC else "l"


def _row(cells: list[str], columns: list[str]) -> str:
    """The first braces keep a leading ( or [ from being read as an argument."""
    return "{}" + " & ".join(map(_cell, cells, columns)) + r" \\"


def _cell(text: str, column: str) -> str:
    typeset = escaped(text) if column in USERS_TEXT else as_latex(text)
    if column in SHARES:
        return rf"\raggedright\hspace{{0pt}}{typeset}\strut"  # the space lets a first word break
    return typeset
