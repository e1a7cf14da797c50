"""Cells of text: numbers as people and spreadsheets write them, and words."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from unicodedata import normalize

import numpy as np

from simgood.core.errors import InputError
from simgood.core.types import Mask, Vector

MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "<na>", "null"})
NO_NUMBER = MISSING | {"none", "-", "--", "–", "—", "."}  # in a column of text these are words

_DRESSING = str.maketrans({"−": "-", "–": "-"} | dict.fromkeys("$€£¥'’"))
_SPACED = re.compile(r"(?<=\d)\s(?=\d{3}(?!\d))")
_ENTRY = r"[-+]?+(?:[\d.]++(?:[eE][-+]?\d++)?+|nan|NaN)"
_BARE_VECTOR = re.compile(
    rf"{_ENTRY}(?:(?:, *{_ENTRY})++|(?:; *{_ENTRY})++|(?:\|{_ENTRY})++|(?: +{_ENTRY})++)"
)
_GROUPED = {
    m: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{m}\d{{2,3}})*\{m}\d{{3}}([^\d{m}]\d*)?") for m in ",."
}


def number(cell: str, mark: str = ".") -> float | None:
    """The value of a cell with `mark` as its decimal mark: NaN if missing, None if no number."""
    if cell.lower() in NO_NUMBER:
        return np.nan
    text = _SPACED.sub("", normalize("NFKC", cell).translate(_DRESSING)).strip()
    sign = 1.0
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1].strip()
        sign = -1.0
    elif text.endswith("-"):
        text = text[:-1]
        sign = -1.0
    if text.endswith("%"):
        text = text[:-1].strip() + "e-2"
    other = "," if mark == "." else "."
    if _GROUPED[other].fullmatch(text):
        text = text.replace(other, "")
    with suppress(ValueError):
        if other not in text and "_" not in text:
            return sign * float(text.replace(mark, "."))
    return None


def word(cell: str) -> str:
    """Text in the form in which it is compared: without case, and with accents composed."""
    return normalize("NFKC", cell).casefold()


def spelling(name: str) -> str:
    """As R would make a column's name of it, and without case."""
    return re.sub(r"^x(?=\d)", "", re.sub(r"\W", ".", name.casefold()))


def same_number(text: str) -> str:
    """A spreadsheet may have made 007 into 7, or 7 into 7.0."""
    digits = text.removesuffix(".0")
    if digits.isascii() and digits.isdigit():
        return digits.lstrip("0")
    return text


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_number(cell: str) -> bool:
    """With either decimal mark. A missing value counts."""
    return number(cell) is not None or number(cell, ",") is not None


def is_fraction(cell: str) -> bool:
    return not cell.lstrip("+-").isdecimal() and cell.lower() not in NO_NUMBER and is_number(cell)


def counts_up(cells: Sequence[str]) -> bool:
    """0, 1, 2, … or 1, 2, 3, …: the names that programs give to unnamed rows and columns."""
    return any(all(cell == str(i) for i, cell in enumerate(cells, start)) for start in (0, 1))


def has_names(ids: Sequence[str] | None) -> bool:
    return ids is not None and not counts_up(ids)


def are_numbered(titles: Iterable[str]) -> bool:
    """As pandas numbers its columns, or R with V1 or X1, or as we number a vector's entries."""
    return counts_up([re.sub("^(V|X|entry )", "", title) for title in titles])


def are_whole(cells: Iterable[str]) -> bool:
    return all(map(str.isdecimal, cells))


def are_words(cells: Sequence[str]) -> bool:
    """For the most part."""
    return sum(map(is_number, cells)) < len(cells) / 2


def are_distinct(cells: Sequence[object]) -> bool:
    return len(set(cells)) == len(cells)


def has_fractions(cells: Sequence[str]) -> bool:
    """Among the first cells of a column, which are enough to judge by."""
    return any(map(is_fraction, cells[:300]))


def are_bare_vectors(cells: Sequence[str]) -> bool:
    """Each has as many numbers, with one kind of separator. A few whole ones may be a code."""
    if not cells or not all(map(_BARE_VECTOR.fullmatch, cells)):
        return False
    lengths = {len(re.findall(r"[^\s,;|]+", cell)) for cell in cells}
    least = 3 if "." in "".join(cells) else 8
    return len(lengths) == 1 and min(lengths) >= least and not is_number(cells[0])


def decimal_mark(name: str, cells: Iterable[str]) -> str:
    """The mark that a file's numbers use. One such as 1,234 can be read both ways."""
    ambiguous = ""
    for cell in (cell for cell in cells if "," in cell or "." in cell):
        marks = [mark for mark in ".," if number(cell, mark) is not None]
        if len(marks) == 1:
            return marks[0]
        if marks and "," in cell:
            ambiguous = ambiguous or cell
    if ambiguous:
        raise InputError(
            f"{name}: the comma in {ambiguous!r} could mark decimals or thousands; "
            "save the numbers with a decimal point and no thousands separators"
        )
    return "."


def parse_numbers(cells: Sequence[str], mark: str) -> tuple[Vector, Mask]:
    """The values, and which cells are not numbers."""
    with suppress(ValueError):
        if mark == "." and "_" not in "".join(cells):
            plain = np.array([cell or "nan" for cell in cells], dtype=np.float64)
            return plain, np.zeros(len(cells), dtype=bool)
    known = {cell: number(cell, mark) for cell in set(cells)}
    values = [known[cell] for cell in cells]
    return np.array(values, dtype=np.float64), np.array([value is None for value in values], bool)


def places_of(names: Iterable[str]) -> dict[str, int]:
    return {name: place for place, name in enumerate(names)}


def some(names: Sequence[object]) -> str:
    """The first few, for a message."""
    shown = ", ".join(map(repr, names[:6]))
    if len(names) > 6:
        return f"{shown} and {len(names) - 6:,} more"
    return shown
