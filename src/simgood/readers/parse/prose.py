"""A file of sentences: a table with a column of them, or else one sentence on each line."""

import csv
import io
import re
from dataclasses import replace
from itertools import islice

from simgood.readers.limits import check_limit
from simgood.readers.parse.contents import Grid
from simgood.readers.parse.delimited import Lines, grid_of, text_grid

TEXT_NAMES = re.compile(
    r"(?i)(texts?|sentences?|documents?|utterances?|messages?|comments?|reviews?|tweets?"
    r"|quer(y|ies)|questions?|body|contents?|abstracts?|descriptions?)"
)
TABLE, LINES = "table of prose", "lines of prose"  # the formats
DELIMITERS = "\t,;|"
SOME_ROWS, EVEN = 200, 0.9  # by which a table is known; and the share of them with one width
FEW_ROWS = 10  # may all have one comma by chance


def prose_grid(name: str, text: str, delimiter: str | None) -> Grid:
    """Lines of prose often look like rows, so sound quotation marks are trusted. Those of a file
    with tabs are not, because such files are seldom quoted."""
    delimiter = delimiter or next((each for each in DELIMITERS if _delimits(each, text)), None)
    check_limit(name, text.count(delimiter or "\n"), "cells of text")
    rows = _strictly(text, delimiter or ",")
    widths = {len(row) for row in rows.values() if row}
    if not delimiter:
        return grid_of(name, rows if widths == {1} else _lines(text), LINES, [])
    if len(widths) == 1 and delimiter != "\t" and not text.startswith("sep="):
        return replace(grid_of(name, rows, TABLE, []), delimiter=delimiter)
    return replace(text_grid(name, text, delimiter), format=TABLE)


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
    is_titled = len(rows) > FEW_ROWS and not any(" " in cell for cell in top)
    return len(even) >= EVEN * len(rows) and (is_titled or not is_punctuation)


def _strictly(text: str, delimiter: str) -> Lines:
    """Each row under the line on which it starts; or nothing, if a quotation mark is astray."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, line = {}, 1
    try:
        for row in reader:
            rows[line], line = row, reader.line_num + 1
    except csv.Error:
        return {}
    return rows


def _lines(text: str) -> Lines:
    return {number: [line] for number, line in enumerate(text.split("\n"), 1)}
