"""What a parser returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from simgood.readers.notes import Noted

Cells = list[list[str]]  # row by row


@dataclass(frozen=True, eq=False, kw_only=True)
class Contents(Noted):
    name: str
    format: str
    lines: Sequence[int] = ()  # where each row stands in a file of text


@dataclass(frozen=True, eq=False)
class Grid(Contents):
    """The rows that are not blank, as trimmed cells of text. They may differ in length."""

    rows: Cells
    delimiter: str = ""  # at which its lines were split
    blanks: dict[int, int] = field(default_factory=dict)  # the blank rows' lines and widths
    is_matrix: bool = False  # by its format, which has then given it a header


@dataclass(frozen=True, eq=False)
class Frame(Contents):
    frame: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Arrays(Contents):
    arrays: dict[str, Any]  # dense or sparse
