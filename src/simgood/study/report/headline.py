"""A table cut down and formatted for reading, on the page or as LaTeX."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import pandas as pd

from simgood.study.report.mathematics import as_latex, as_plain, escaped


@dataclass(frozen=True)
class Headline:
    """Strings, under column names for people. Mathematics is between dollar signs."""

    cells: pd.DataFrame
    numeric: Collection[
        str
    ] = ()  # each has one count of decimals, so its points align on the right
    users_text: Collection[str] = ()  # in these columns, a dollar sign is only a dollar sign
    shares: Mapping[str, float] = field(default_factory=dict)  # of the line that is left for prose
    other_columns: float = 0  # the width in em of all but the prose, with the spaces between
    is_long: bool = False  # whether it may run over a page

    def plain(self) -> tuple[pd.DataFrame, list[str]]:
        """The cells and the numeric columns, as the page shows them."""
        shown = self.cells.copy()
        ours = [column for column in shown.columns if column not in self.users_text]
        shown[ours] = shown[ours].map(as_plain)
        return shown.rename(columns=as_plain), list(map(as_plain, self.numeric))

    def latex(self) -> str:
        """pdflatex compiles it with the packages booktabs and longtable."""
        environment = "longtable" if self.is_long else "tabular"
        columns = "".join(map(self._alignment, self.cells.columns))
        lines = [
            r"% Needs \usepackage{booktabs,longtable}",
            r"{\small\setlength{\tabcolsep}{4pt}\noindent",
            rf"\begin{{{environment}}}{{@{{}}{columns}@{{}}}}",
            r"\toprule",
            self._row(self.cells.columns),
            r"\midrule",
        ]
        if self.is_long:
            lines.append(r"\endhead")
        lines += map(self._row, self.cells.to_numpy())
        lines += [r"\bottomrule", rf"\end{{{environment}}}}}"]
        return "\n".join(lines) + "\n"

    def _alignment(self, column: str) -> str:
        if column in self.shares:
            return rf"p{{{self.shares[column]}\dimexpr\linewidth-{self.other_columns}em\relax}}"
        return "r" if column in self.numeric else "l"

    def _row(self, cells: Collection[str]) -> str:
        """The first braces keep a leading ( or [ from being read as an argument."""
        return "{}" + " & ".join(map(self._cell, cells, self.cells.columns)) + r" \\"

    def _cell(self, text: str, column: str) -> str:
        typeset = escaped(text) if column in self.users_text else as_latex(text)
        if column in self.shares:  # the space lets a first word break
            return rf"\raggedright\hspace{{0pt}}{typeset}\strut"
        return typeset
