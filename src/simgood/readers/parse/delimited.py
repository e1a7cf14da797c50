"""Delimited text and spreadsheets, as rows of trimmed cells."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from simgood.core.errors import WARNING, InputError
from simgood.readers.cells import is_number, some
from simgood.readers.limits import FIRST_ROWS, LIMITS, check_length, check_limit
from simgood.readers.parse.contents import Grid

# In order of preference, with the share of lines that each must split. " " is any white space.
DELIMITERS = {"\t": 0.6, ";": 0.6, "|": 0.6, ",": 0.6, " ": 0.8}
DATABASE_ID = r"\b(sp|tr|gi|ref|gb|emb|dbj|pdb|lcl|gnl)\|[\w.|-]+"  # its bars delimit nothing
ANOTHER_DELIMITER = re.compile(r"[\t;|]|,(?! [^\W\d])|\d\s+[-\d]")
Lines = dict[int, list[str]]


def text_grid(name: str, text: str) -> Grid:
    if hint := re.match(r'"?sep=(.)"?\n', text):  # Excel's own way to name the delimiter
        delimiter = hint[1]
        text = text[hint.end() - 1 :]
    else:
        delimiter = _delimiter(text)
    _check_size(name, text, delimiter)
    rows = _split(text, delimiter)
    last = next(reversed(rows), 0)
    if text.count('"') % 2 and "\n" in "".join(rows[last]).strip():
        raise InputError(f"{name}, line {last}: a quotation mark is never closed; close it")
    return replace(_grid(name, rows, "text", []), by_spaces=delimiter == " ")


def spreadsheet(path: Path) -> Grid:
    """The visible sheet that has the most cells."""
    sheets = _sheets(path, formulas=False)
    notes = []
    title = max(sheets, key=lambda title: sum(bool(cell) for row in sheets[title] for cell in row))
    if len(sheets) > 1:
        notes.append(f"{path.name} has {len(sheets)} sheets; the fullest, {title!r}, was read.")
    rows = sheets[title]
    if not all(map(all, rows)):
        from openpyxl.utils import get_column_letter

        unsolved = [
            f"{get_column_letter(j + 1)}{i + 1}"
            for i, row in enumerate(_sheets(path, formulas=True)[title])
            for j, formula in enumerate(row)
            if formula and not rows[i][j]
        ]
        if unsolved:
            notes.append(
                f"{WARNING}{path.name} has formulas with no stored value, which count as empty: "
                f"{some(unsolved)}. Open and save the file in a spreadsheet to store them."
            )
    width = max(map(len, rows), default=0)
    padded = (row + [""] * (width - len(row)) for row in rows)
    return _grid(path.name, dict(enumerate(padded, 1)), "xlsx", notes)


def _sheets(path: Path, formulas: bool) -> dict[str, list[list[str]]]:
    from openpyxl import load_workbook

    sheets: dict[str, Any] = {}
    with path.open("rb") as file:
        book = load_workbook(file, read_only=True, data_only=not formulas)
        for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
            sheet.reset_dimensions()  # some programs write wrong ones
            sheets[sheet.title] = []
            cells = 0
            for row in sheet.iter_rows(values_only=True):
                sheets[sheet.title].append(["" if cell is None else str(cell) for cell in row])
                cells += len(row)
                check_limit(path.name, cells, "cells of text")
    return sheets


def _grid(name: str, lines: Lines, format: str, notes: list[str]) -> Grid:
    trimmed = ((line, list(map(str.strip, row))) for line, row in lines.items())
    if not (kept := {line: row for line, row in trimmed if any(row)}):
        raise InputError(f"{name} is empty")
    rows = list(kept.values())
    while not any(row[0] for row in rows):  # the table starts further right
        rows = [row[1:] for row in rows]
    return Grid(rows, name=name, format=format, lines=[*kept], notes=tuple(notes))


def _check_size(name: str, text: str, delimiter: str) -> None:
    start = text[:2_000_000]
    if delimiter == " ":
        check_limit(name, len(start.split()) * len(text) // len(start), "cells of text")
    else:
        check_limit(name, text.count(delimiter), "cells of text")
    if text.count("\n") > LIMITS["rows"] + 1:
        length = text.count("\n") - text.count("\n\n")
        rows = list(islice(_split(start, delimiter).values(), FIRST_ROWS))[50:-1]
        check_length(name, length - 1, [row for row in rows if row and row[0][:1] != "#"])


def _split(text: str, delimiter: str) -> Lines:
    """Each row under the line on which it starts."""
    if delimiter == " ":
        text = re.sub(r"(?m)^ | $", "", re.sub(r"[ \t]+", " ", text))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = {}
    line = 1
    for row in reader:
        rows[line] = row
        line = reader.line_num + 1
    return rows


def _delimiter(text: str) -> str:
    """The one that splits most lines, and leaves the fewest cells with another inside."""
    lines = [line for line in text[:500_000].split("\n") if line.strip()]
    sample = "\n".join(([line for line in lines if not line.startswith("#")] or lines)[:80])
    sample = re.sub(DATABASE_ID, "id", sample)
    return max(DELIMITERS, key=lambda delimiter: _merit(sample, delimiter))


def _merit(sample: str, delimiter: str) -> tuple[bool, float, bool]:
    try:
        rows = _split(sample, delimiter).values()
    except csv.Error:
        return False, 0, False
    split = [row for row in rows if len(row) > 1]
    if len(split) <= DELIMITERS[delimiter] * len(rows):
        return False, 0, False
    cells = [cell.strip() for row in split for cell in row[:200] if not _is_list(cell)]
    mixed = [cell for cell in cells if ANOTHER_DELIMITER.search(cell) and not is_number(cell)]
    is_even = max(Counter(map(len, split)).values()) > 0.8 * len(split)
    return True, round(1 - len(mixed) / max(len(cells), 1), 1), is_even


def _is_list(cell: str) -> bool:
    return cell.startswith("[") and cell.endswith("]")
