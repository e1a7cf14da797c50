"""Delimited text and spreadsheets, as rows of trimmed cells."""

import csv
import re
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import median_low
from typing import Any

from simgood.core.errors import WARNING, InputError
from simgood.readers.cells import are_bare_vectors, is_fraction, is_number, some
from simgood.readers.limits import FIRST_ROWS, LIMITS, check_length, check_limit
from simgood.readers.parse.contents import Cells, Grid

# In order of preference, with the share of lines that each must split. " " is any white space.
DELIMITERS = {"\t": 0.6, ";": 0.6, "|": 0.6, ",": 0.6, " ": 0.8}
DATABASE_ID = r"\b(sp|tr|gi|ref|gb|emb|dbj|pdb|lcl|gnl)\|[\w.|-]+"  # its bars delimit nothing
ANOTHER_DELIMITER = re.compile(r"[\t;|]|,(?! [^\W\d])|\d\s+[-\d]")
Lines = dict[int, list[str]]

csv.field_size_limit(LIMITS["bytes of text"])


def text_grid(name: str, text: str, delimiter: str | None, first_line: int = 1) -> Grid:
    if hint := re.match(r'"?sep=(.)"?\n', text):  # Excel's own way to name the delimiter
        delimiter = delimiter or hint[1]
        text = text[hint.end() - 1 :]
    delimiter = delimiter or _delimiter(text)
    _check_size(name, text, delimiter)
    rows, doubts = _split(text, delimiter, first_line)
    last = next(reversed(rows), 0)
    if text.count('"') % 2 and "\n" in "".join(rows[last]).strip():
        raise InputError(f"{name}, line {last}: a quotation mark is never closed; close it")
    notes = [f"{WARNING}{name}, {doubt}" for doubt in doubts[:3]]
    return replace(grid_of(name, rows, "text", notes), delimiter=delimiter)


def spreadsheet(path: Path) -> Grid:
    """The visible sheet that has the most cells."""
    sheets = _sheets(path, formulas=False)
    notes = []
    sizes = {title: sum(bool(cell) for row in sheets[title] for cell in row) for title in sheets}
    title, *others = sorted(sheets, key=sizes.__getitem__, reverse=True)
    if others:
        has_a_rival = sizes[others[0]] > sizes[title] / 3
        notes.append(
            f"{WARNING if has_a_rival else ''}{path.name} has {len(sheets)} sheets; the fullest, "
            f"{title!r}, was read, and not {some(others)}. To use another, save it by itself."
        )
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
    return grid_of(path.name, dict(enumerate(padded, 1)), "xlsx", notes)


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


def grid_of(name: str, lines: Lines, format: str, notes: list[str]) -> Grid:
    trimmed = ((line, list(map(str.strip, row))) for line, row in lines.items())
    if not (kept := {line: row for line, row in trimmed if any(row)}):
        raise InputError(f"{name} is empty")
    rows = list(kept.values())
    while not any(row[0] for row in rows):  # the table starts further right
        rows = [row[1:] for row in rows]
    blanks = {line: len(row) for line, row in lines.items() if line not in kept}
    return Grid(rows, name=name, format=format, lines=[*kept], blanks=blanks, notes=tuple(notes))


def _check_size(name: str, text: str, delimiter: str) -> None:
    start = text[:2_000_000]
    if delimiter == " ":
        check_limit(name, len(start.split()) * len(text) // len(start), "cells of text")
    else:
        check_limit(name, text.count(delimiter), "cells of text")
    if text.count("\n") > LIMITS["rows"] + 1:
        length = text.count("\n") - text.count("\n\n")
        rows = list(islice(_split(start, delimiter)[0].values(), FIRST_ROWS))[50:-1]
        check_length(name, length - 1, [row for row in rows if row and row[0][:1] != "#"])


def _split(text: str, delimiter: str, first_line: int = 1) -> tuple[Lines, list[str]]:
    """Each row under the line on which it starts; and any doubts about its quotation marks."""
    if delimiter == " ":
        text = re.sub(r"(?m)^ | $", "", re.sub(r"[ \t]+", " ", text))
    lines = re.findall(r".*\n|.+", text)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    usual = median_low([line.count(delimiter) for line in lines[:1000]] or [0])
    rows, doubts, start = {}, [], 0
    for row in reader:
        taken = lines[start : reader.line_num]
        line, start = first_line + start, reader.line_num
        rows[line] = row
        if len(taken) == 1 or not usual:
            continue

        # A stray quotation mark makes one cell of the lines that follow, and those look like rows.
        taken = "".join(taken).rstrip("\n").split("\n")
        like_rows = sum(each.count(delimiter) == usual for each in taken)
        if like_rows == len(taken) > 1 and like_rows + usual > 3:
            rows |= {line + i: _unquoted(each, delimiter) for i, each in enumerate(taken)}
            doubts.append(
                f"line {line}: a quotation mark was read as text, because it would have made one "
                f"row of {len(taken)}. If it starts a cell of several lines, save the file as xlsx."
            )
        elif like_rows > max(len(taken) / 2, 2):
            doubts.append(
                f"line {line}: a quotation mark makes one row of {len(taken)} lines that look like "
                "rows. If it is a stray one, remove it."
            )
    return rows, doubts


def _unquoted(line: str, delimiter: str) -> list[str]:
    return [re.sub(r'^"(.*)"$', r"\1", cell) for cell in line.split(delimiter)]


def _delimiter(text: str) -> str:
    """The one that splits most lines, and leaves the fewest cells with another inside."""
    lines = [line for line in text[:500_000].split("\n") if line.strip()]
    sample = "\n".join(([line for line in lines if not line.startswith("#")] or lines)[:80])
    sample = re.sub(DATABASE_ID, "id", sample)
    if "|" not in sample.partition("\n")[0] and _has_columns(sample):  # so the bars are in IDs
        sample = sample.replace("|", "")
    return max(DELIMITERS, key=lambda delimiter: _merit(sample, delimiter))


def _has_columns(sample: str) -> bool:
    """Whether one of the usual delimiters splits every line alike."""
    widths = ({*map(len, _split(sample, delimiter)[0].values())} for delimiter in "\t;,")
    return any(len(found) == 1 and found != {1} for found in widths)


def _merit(sample: str, delimiter: str) -> tuple[bool, float, bool, bool]:
    rows = list(_split(sample, delimiter)[0].values())
    split = [row for row in rows if len(row) > 1]
    if len(split) <= DELIMITERS[delimiter] * len(rows):
        return False, 0, False, False
    vectors = _columns_of_vectors(split, delimiter)
    cells = [cell.strip() for row in split for j, cell in enumerate(row[:200]) if j not in vectors]
    cells = [cell for cell in cells if not _is_list(cell)]
    mixed = [cell for cell in cells if ANOTHER_DELIMITER.search(cell) and not is_number(cell)]
    width, count = Counter(map(len, split)).most_common(1)[0]
    is_even, fits_the_top = count > 0.8 * len(split), width - len(rows[0]) in (0, 1)
    return True, round(1 - len(mixed) / max(len(cells), 1), 1), is_even, fits_the_top


def _columns_of_vectors(rows: Cells, delimiter: str) -> set[int]:
    """Tabs and spaces are often mixed, so between tabs such a column needs a title."""
    places = set()
    for j, (title, *cells) in enumerate(islice(zip(*rows[:10], strict=False), 200)):
        is_spaced = delimiter == "\t" and not re.search("[,;|]", "".join(cells))
        has_title = len(title.split()) == 1 and not is_fraction(title)
        if are_bare_vectors(cells) and (has_title or not is_spaced):
            places.add(j)
    return places


def _is_list(cell: str) -> bool:
    return cell.startswith("[") and cell.endswith("]")
