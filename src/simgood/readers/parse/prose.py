"""A file of sentences: a table with a column of them, or else one sentence on each line."""

import csv
import io
import re
from dataclasses import replace
from itertools import islice

from simgood.readers.limits import check_limit
from simgood.readers.parse.contents import Grid
from simgood.readers.parse.delimited import grid_of, text_grid

TEXT_NAMES = re.compile(
    r"(?i)(texts?|sentences?|documents?|utterances?|messages?|comments?|reviews?|tweets?"
    r"|quer(y|ies)|questions?|body|contents?|abstracts?|descriptions?)"
)
TABLE, LINES = "table of prose", "lines of prose"  # the formats
DELIMITERS = "\t,;|"
SOME_ROWS, EVEN = 200, 0.9  # by which a table is known; and the share of them with one width


def prose_grid(name: str, text: str, delimiter: str | None) -> Grid:
    delimiter = delimiter or next((each for each in DELIMITERS if _delimits(each, text)), None)
    if delimiter:
        return replace(text_grid(name, text, delimiter), format=TABLE)
    check_limit(name, text.count("\n") - 1, "rows")
    return grid_of(name, _one_column(text) or _lines(text), LINES, [])


def _delimits(delimiter: str, text: str) -> bool:
    """It parts the titles of a header; or it parts the rows alike, and is no punctuation."""
    start = text[:2_000_000].removeprefix(f"sep={delimiter}\n")
    rows = list(
        islice(filter(None, csv.reader(io.StringIO(start), delimiter=delimiter)), SOME_ROWS)
    )
    if not rows:
        return False
    top = [cell.strip() for cell in rows[0]]
    if len(top) > 1 and any(map(TEXT_NAMES.fullmatch, top)):
        return True
    width = len(rows[len(rows) // 2])
    even = [row for row in rows if len(row) == width > 1]
    is_punctuation = sum(row[1].startswith(" ") for row in even) > len(even) / 2
    return len(even) >= EVEN * len(rows) and not is_punctuation


def _one_column(text: str) -> dict[int, list[str]] | None:
    """As CSV writes it, with quotation marks around any cell that has a comma or several lines."""
    reader = csv.reader(io.StringIO(text), strict=True)
    rows, line = {}, 1
    try:
        for row in reader:
            if len(row) > 1:
                return None
            rows[line], line = row, reader.line_num + 1
    except csv.Error:
        return None
    return rows


def _lines(text: str) -> dict[int, list[str]]:
    return {number: [line] for number, line in enumerate(text.split("\n"), 1)}
