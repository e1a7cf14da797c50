"""The one form that every input takes: named columns of text, of numbers or of vectors."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from simgood.core.errors import InputError
from simgood.core.types import Indices, Mask, Vector
from simgood.readers.cells import is_missing, is_number, parse_numbers, some, word
from simgood.readers.limits import LARGEST
from simgood.readers.notes import Noted

BLOCK = "the matrix"  # the column that holds the array of a file such as npy or svmlight
ROW_NAME = "row name"  # the column of IDs that has no title


class Choice(Enum):
    """What the user said of a column."""

    OPEN = auto()
    CHOSEN = auto()  # by --columns
    PASSED_OVER = auto()  # by --columns; it may still be the label, or the IDs
    DROPPED = auto()  # it may still be the IDs


@dataclass(frozen=True, eq=False)
class Column:
    """Text stays as it was written, so that 007 can be an ID. Typed numbers stay numbers."""

    name: str
    cells: Any  # strings as objects, or numbers, or a dense or sparse matrix with a vector per row
    mark: str = "."
    nominal: bool = False  # declared to hold categories, even if they look like numbers
    choice: Choice = Choice.OPEN
    is_declared: bool = False  # by --categorical

    @property
    def is_left_out(self) -> bool:
        return self.choice in (Choice.PASSED_OVER, Choice.DROPPED)

    @property
    def is_asked_for(self) -> bool:
        """As a feature, so that no guess may take it for anything else."""
        return self.choice is Choice.CHOSEN or (self.is_declared and not self.is_left_out)

    @property
    def is_vectors(self) -> bool:
        return bool(self.cells.ndim == 2)

    @property
    def is_typed(self) -> bool:
        return bool(self.cells.dtype != object)

    @property
    def is_empty(self) -> bool:
        if not self.is_typed:
            return not any(self.cells)
        return not self.is_vectors and bool(np.isnan(self.cells).all())

    @property
    def is_whole(self) -> bool:
        return bool(np.all(self.parsed[0] == np.rint(self.parsed[0])))

    @cached_property
    def coded(self) -> tuple[Indices, Any]:
        """Each row's place among the distinct cells, and those."""
        return pd.factorize(self.cells, use_na_sentinel=False)

    @property
    def count(self) -> int:
        return len(self.coded[1])

    @property
    def is_unique(self) -> bool:
        """No two cells are alike."""
        return self.count == len(self.cells)

    @cached_property
    def distinct(self) -> list[str]:
        return ["" if cell != cell else str(cell) for cell in self.coded[1].tolist()]

    @cached_property
    def text(self) -> list[str]:
        return [self.distinct[code] for code in self.coded[0].tolist()]

    @cached_property
    def categories(self) -> list[str]:
        """For each distinct cell. The missing ones make one, and case counts only if declared."""
        spelled = str if self.is_declared else word
        return ["" if is_missing(cell) else spelled(cell) for cell in self.distinct]

    @cached_property
    def parsed(self) -> tuple[Vector, Mask]:
        """The numbers, with NaN for the rest; and which cells are words."""
        if self.is_typed:
            return self.cells.astype(np.float64, copy=False), np.zeros(self.cells.shape[0], bool)
        return parse_numbers(self.cells.tolist(), self.mark)

    @cached_property
    def is_text(self) -> bool:
        """A few stray words among numbers do not make it so. They are refused later."""
        if self.nominal or self.is_typed:
            return self.nominal
        if not any(map(is_number, self.cells[:200])):
            return True
        numbers, words = self.parsed
        mostly_words = words.sum() > np.count_nonzero(~np.isnan(numbers))
        like_grades = words.mean() > 0.1 and self.count <= 10  # such as 1, 2, 3, 4+
        return bool(mostly_words or like_grades)

    @cached_property
    def is_prose(self) -> bool:
        """Most cells have several words, and there are too many different ones for classes."""
        words = [len(re.findall(r"[^\W\d]{2,}", cell)) for cell in self.text[:100]]
        return bool(np.median(words) >= 2 and self.count > min(len(self.cells) / 2, 100))

    @cached_property
    def classes(self) -> int:
        """How many classes it would give; 0 if it has too many values to be a label."""
        if self.count > 200:
            return 0
        found = len({word(cell) for cell in self.distinct if not is_missing(cell)})
        if found > max(min(len(self.cells) / 3, 30), 2):
            return 0
        return found


@dataclass(frozen=True, eq=False)
class Table(Noted):
    """Without a header, the columns are named "column 1", "column 2" and so on."""

    name: str
    columns: dict[str, Column]
    lines: Sequence[int]
    format: str
    has_header: bool = True
    is_matrix: bool = False  # by its format
    index: list[str] | None = None  # of a pandas object
    blank_lines: Sequence[int] = ()  # that were skipped
    takes_options: bool = False  # as the training rows do, and new rows do not

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def plain(self) -> list[Column]:
        """The columns that could hold an ID or a label."""
        return [c for c in self.columns.values() if not (c.is_vectors or c.is_empty)]

    @property
    def vectors(self) -> list[Column]:
        return [column for column in self.columns.values() if column.is_vectors]

    @cached_property
    def keys(self) -> list[set[str]]:
        """The cells of each column in which no two are alike."""
        return [set(column.distinct) for column in self.plain if column.is_unique]

    @property
    def has_titles(self) -> bool:
        """Whether the user named its columns."""
        return self.has_header and BLOCK not in self.columns

    def find(self, wanted: str | int) -> Column | None:
        """The column of this name, or at this position: 1 is the first, and -1 the last."""
        columns = list(self.columns.values())
        text = str(wanted).strip()
        for same in (str, str.casefold, lambda name: name.strip("'")):
            found = [column for column in columns if same(column.name) == same(text)]
            if found and isinstance(wanted, str):
                return found[0]
        if not re.fullmatch(r"-?[1-9]\d{0,8}", text):
            return None
        if (position := int(text)) < 0:
            columns = [column for column in reversed(columns) if not column.is_empty]
        if abs(position) > len(columns):
            return None
        return columns[abs(position) - 1]

    def text(self, name: str | None) -> list[str] | None:
        """The cells of this column, if there is one that can hold IDs or labels."""
        if name not in self.columns or self.columns[name].is_vectors:
            return None
        return self.columns[name].text

    def numbers(self, name: str, finite: bool = True) -> Vector:
        """With NaN where a cell is missing. A word is refused."""
        numbers, is_wrong = self.columns[name].parsed
        if finite and not is_wrong.any():
            is_wrong = (numbers > LARGEST) | (numbers < -LARGEST)
        if len(wrong := np.argwhere(is_wrong)):
            cell = str(self.columns[name].cells[tuple(wrong[0])])
            place = f"{self.name}, line {self.lines[wrong[0, 0]]}: {cell[:60]!r}"
            if self._is_a_row_of_words(wrong[0, 0]):
                raise InputError(
                    f"{place} is one of several words in numeric columns; if that line is a second "
                    "header or a remark, remove it, and any others like it"
                )
            fault = "is not a finite number; correct it, or leave the cell empty"
            if self._may_be_the_header(wrong[0, 0]):
                fault = (
                    "is not a finite number. If that line is the header, remove the remarks above "
                    "it, and any below the table. Otherwise correct it"
                )
            if np.isfinite(numbers[tuple(wrong[0])]):
                fault = f"is beyond ±{LARGEST:g}; rescale it, or leave the cell empty"
            raise InputError(
                f"{place} in the numeric column {name!r} {fault}{self._or_option(name)}"
            )
        return numbers

    def _is_a_row_of_words(self, row: int) -> bool:
        numeric = [column for column in self.plain[:50] if not column.is_text]
        return sum(bool(column.parsed[1][row]) for column in numeric) > max(len(numeric) / 2, 1)

    def _may_be_the_header(self, row: int) -> bool:
        """No number stands in it, or above it."""
        top = (column.parsed[0][: row + 1] for column in self.plain[:50])
        return row < 50 and all(np.isnan(numbers).all() for numbers in top)

    def _or_option(self, name: str) -> str:
        if not self.takes_options or name == BLOCK:
            return ""
        numeric = [c for c in self.plain if not (c.is_text or c.is_left_out or c.name == name)]
        others = [column.name for column in numeric if column.parsed[1].any()][:9]
        also = f". There are words among the numbers of {some(others)} too" if others else ""
        names = shlex.join([name, *others])
        return f"{also}. Or pass --drop {names}, or --categorical if it holds categories"


def titles_of(columns: Iterable[Column]) -> list[str]:
    return [column.name for column in columns]


def by_name(columns: Iterable[Column]) -> dict[str, Column]:
    """A name that repeats gets a number."""
    seen: Counter[str] = Counter()
    named: dict[str, Column] = {}
    for column in columns:
        name = column.name
        while name in named:
            seen[column.name] += 1
            name = f"{column.name} ({seen[column.name] + 1})"
        named[name] = replace(column, name=name)
    return named
