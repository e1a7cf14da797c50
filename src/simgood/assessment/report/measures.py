"""How each kind of error is named and written: that of classes, and that of numbers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from simgood.assessment.tables import is_of_numbers


def points(difference: float) -> str:
    return f"{100 * difference:z.1f}".replace("-", "−")


def amount(value: float) -> str:
    """With at least three digits, and with an exponent only where that is far shorter."""
    if not 1e-4 <= abs(value) < 1e12:
        return f"{value:z.3g}".replace("-", "−")
    decimals = max(2 - int(np.floor(np.log10(abs(value)))), 0)
    return f"{value:,.{decimals}f}".replace("-", "−")


def r2_text(r2: float) -> str:
    return "–" if np.isnan(r2) else f"{r2:z.3f}".replace("-", "−")


def p_text(p_value: float) -> str:
    if p_value < 0.001:
        return "< 0.001"
    return f"{p_value:.3f}" if p_value < 0.1 else f"{p_value:.2f}"


def p_equals(p_value: float) -> str:
    text = p_text(p_value)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


@dataclass(frozen=True)
class Measure:
    column: str  # of the summary; its interval is in column_low and column_high
    level: Callable[[float], str]  # writes an error
    gap: Callable[[float], str]  # writes a difference between two
    unit: str  # of that difference
    smallest: str  # the least one that is worth finding

    def bounds(self, summary: Any) -> tuple[Any, Any]:
        """Of a table, or of one of its rows."""
        return summary[f"{self.column}_low"], summary[f"{self.column}_high"]

    def intervals(self, summary: pd.DataFrame) -> list[str]:
        both = zip(*self.bounds(summary), strict=True)
        return [f"{self.level(low)} to {self.level(high)}" for low, high in both]

    def gap_interval(self, row: Mapping[Any, Any]) -> str:
        return f"{self.gap(row['low'])} to {self.gap(row['high'])}"

    def gap_with_interval(self, difference: float, row: Mapping[Any, Any]) -> str:
        evidence = f"95% interval {self.gap_interval(row)}, {p_equals(row['p_value'])}"
        return f"{self.gap(difference)} {self.unit} ({evidence})"


BALANCED_ERROR = Measure("balanced_error", "{:.1%}".format, points, "points", "one point")
RMSE = Measure("rmse", amount, amount, "in RMSE", "1% of the error")


def measure_of(summary: pd.DataFrame) -> Measure:
    return RMSE if is_of_numbers(summary) else BALANCED_ERROR
