"""The tables of an assessment. `Assessment` and docs/assess.md describe them."""

from dataclasses import KW_ONLY, dataclass, fields
from typing import Any

import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Tables:
    summary: pd.DataFrame
    goodness: pd.DataFrame
    weights: pd.DataFrame
    diagnosis: pd.DataFrame
    baselines: pd.DataFrame | None
    _: KW_ONLY
    comparisons: pd.DataFrame
    classes: pd.DataFrame
    confusion: pd.DataFrame
    rows: pd.DataFrame
    members: pd.DataFrame | None
    learners: pd.DataFrame

    @property
    def _is_of_numbers(self) -> bool:
        return is_of_numbers(self.summary)

    def _by_name(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(Tables)}


def is_of_numbers(summary: pd.DataFrame) -> bool:
    """In a leaderboard, the rows of classes have the column too, with nothing in it."""
    return "rmse" in summary and bool(summary["rmse"].notna().all())
