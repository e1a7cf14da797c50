"""The table in a grid of text: without its remarks, as a rectangle, and in columns."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from itertools import compress

import numpy as np

from simgood.core.errors import WARNING, InputError
from simgood.readers.cells import are_words, decimal_mark, is_number, some
from simgood.readers.decide.header import is_header
from simgood.readers.decide.triangles import padded_triangle
from simgood.readers.decide.vectors import text_column
from simgood.readers.parse import prose
from simgood.readers.parse.contents import Cells, Grid
from simgood.readers.table import ROW_NAME, Column, Table, by_name

FEATURE_COUNTS = ["Chr", "Start", "End", "Strand", "Length"]  # what that tool says of each gene
THOUSANDS = re.compile(r"\d{1,3}|[1-9]\d{0,2}\.\d{3}")


def grid_table(grid: Grid, transpose: bool, known: Collection[str] | None) -> Table:
    """For new rows, the titles that training used are `known`. There are none if it had none."""
    if grid.format == prose.LINES:
        return _column_of_prose(grid, known)
    if grid.format in ("text", "xlsx"):
        grid = _without(grid, _comments(grid.rows), "a comment")
    grid = padded_triangle(grid) or _without(grid, _titles(grid.rows), "a title or remark")
    grid = replace(grid, rows=_rectangle(grid))
    if transpose and not grid.is_matrix:
        grid = _transposed(grid)

    first = grid.rows[0]
    titles, top = [""] * len(first), grid.lines[0]
    names_the_text = grid.format == prose.TABLE and any(map(prose.TEXT_NAMES.fullmatch, first))
    if has_header := grid.is_matrix or names_the_text or is_header(first, grid.rows[1:], known):
        titles = [title.lstrip("#").strip() for title in first]
        titles[0] = titles[0] or ROW_NAME
        grid = _keeping(grid, [row != first for row in grid.rows])  # pasted files repeat it
    if not grid.rows:
        raise InputError(f"{grid.name} has a header and no rows")
    has_title = any(line not in grid.blanks for line in range(1, top))
    if has_header or has_title:
        grid = replace(grid, blanks={line: n for line, n in grid.blanks.items() if line > top})
    if known is not None and not transpose and not grid.is_matrix:
        grid = _with_empty_rows(grid)
    # A spreadsheet's own numbers arrive with points, so only its text can say otherwise.
    cells = (cell for row in grid.rows for cell in row if grid.format != "xlsx" or "," in cell)
    mark = decimal_mark(grid.name, cells)
    columns = _columns(grid, titles, mark)
    table = Table(grid.name, by_name(columns), grid.lines, grid.format, has_header, grid.is_matrix)
    if not transpose:
        table = replace(table, blank_lines=[*grid.blanks])
    return table.noting(*grid.notes, *_about_marks(grid.name, columns, mark))


def _column_of_prose(grid: Grid, known: Collection[str] | None) -> Table:
    """A blank line among the others stays, so that it can be refused as an empty text."""
    cells = {line: cell for line, (cell,) in zip(grid.lines, grid.rows, strict=True)}
    title = grid.rows[0][0]
    has_header = title in (known or ()) or bool(prose.TEXT_NAMES.fullmatch(title))
    cells |= {line: "" for line in grid.blanks if grid.lines[0] < line < grid.lines[-1]}
    lines = sorted(cells)
    if has_header:
        lines = lines[1:]
    else:
        title = "column 1"
    column = Column(title, np.array([cells[line] for line in lines], object))
    return Table(grid.name, {title: column}, lines, grid.format, has_header, notes=grid.notes)


def continued(grid: Grid, first: Table) -> Table:
    """A later block of a long file, with the columns of its first."""
    titles = list(first.columns)
    header = titles + [""] * (_usual_width(grid.rows) - len(titles))
    above = min([grid.lines[0], *grid.blanks]) - 1
    titled = replace(grid, rows=[header, *grid.rows], lines=[above, *grid.lines])
    return replace(grid_table(titled, transpose=False, known=titles), has_header=first.has_header)


def _with_empty_rows(grid: Grid) -> Grid:
    """Each new row gets a prediction, even one whose cells are all empty. Those after the last
    full row are what a spreadsheet leaves behind."""
    width = len(grid.rows[0])
    empty = [line for line, n in grid.blanks.items() if line < grid.lines[-1] and n >= width]
    if not empty:
        return grid
    rows = dict(zip(grid.lines, grid.rows, strict=True)) | dict.fromkeys(empty, [""] * width)
    blanks = {line: cells for line, cells in grid.blanks.items() if line not in rows}
    lines = sorted(rows)
    return replace(grid, rows=[rows[line] for line in lines], lines=lines, blanks=blanks)


def _columns(grid: Grid, titles: list[str], mark: str) -> list[Column]:
    columns = [
        text_column(grid.name, titles[j] or f"column {j + 1}", column, mark)
        for j, column in enumerate(np.array(grid.rows, object).T)
    ]
    while not titles[len(columns) - 1] and columns[-1].is_empty:  # from a delimiter at the end
        columns.pop()
    return columns


def _about_marks(name: str, columns: list[Column], mark: str) -> list[str]:
    if mark == ",":
        return [f"{name} has decimal commas."]
    if grouped := next(filter(_may_have_thousands, columns), None):
        return [
            f"{WARNING}the points in {grouped.name!r} of {name} were read as decimal points. "
            "If they mark thousands, save the numbers without them."
        ]
    return []


def _may_have_thousands(column: Column) -> bool:
    """Whole numbers below 1,000, among several like 2.894."""
    cells = column.cells[:300]
    if column.is_vectors or not all(map(THOUSANDS.fullmatch, cells)):
        return False
    return sum("." in cell for cell in cells) > 2 and any(len(cell) == 3 for cell in cells)


def _transposed(grid: Grid) -> Grid:
    """Among samples of numbers, a column of words describes the features, as a taxonomy does."""
    first, *samples = (list(cells) for cells in zip(*grid.rows, strict=True) if any(cells))
    if [cells[0] for cells in samples[:5]] == FEATURE_COUNTS:
        samples = samples[5:]
        grid = grid.noting(f"{grid.name}: not taken for samples: {some(FEATURE_COUNTS)}.")
    is_wordy = np.array([are_words(cells[1:100]) for cells in samples])
    if 0 < is_wordy.sum() < len(samples) / 2:
        dropped = some([cells[0] for cells in compress(samples, is_wordy)])
        grid = grid.noting(f"{grid.name}: not taken for samples, as they are text: {dropped}.")
        samples = list(compress(samples, ~is_wordy))
    return replace(grid, rows=[first, *samples], lines=range(1, len(samples) + 2))


def _keeping(grid: Grid, wanted: list[bool]) -> Grid:
    return replace(grid, rows=[*compress(grid.rows, wanted)], lines=[*compress(grid.lines, wanted)])


def _without(grid: Grid, skipped: set[int], what: str) -> Grid:
    if not skipped or len(skipped) == len(grid.rows):
        return grid
    note = f"{grid.name}: skipped as {what}: line {some([grid.lines[i] for i in sorted(skipped)])}."
    return _keeping(grid, [i not in skipped for i in range(len(grid.rows))]).noting(note)


def _usual_width(rows: Cells) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def _comments(rows: Cells) -> set[int]:
    """Lines that start with #, unless they have the cells of a header or of a row."""
    hashed = {i for i, row in enumerate(rows) if row[0].startswith("#")}
    others = [row for i, row in enumerate(rows) if i not in hashed]
    width = _usual_width(others or rows)
    top = min(set(range(len(hashed) + 1)) - hashed)  # the first line with no #

    def is_comment(i: int) -> bool:
        is_alone = not any(rows[i][1:]) and (width > 1 or i < top)
        is_marked = re.match(r"#q2:", rows[i][0]) or (i > top and re.match(r"#\s", rows[i][0]))
        return bool(is_marked) or is_alone or len(rows[i]) != width

    return set(filter(is_comment, hashed))


def _titles(rows: Cells) -> set[int]:
    """Up to 50 lines of words above the table, and up to five lone cells below it."""
    width = _usual_width(rows)
    fullest = max(sum(map(bool, row)) for row in rows[:200] + rows[-1:])

    def is_lone_word(row: list[str]) -> bool:
        first, *others = filter(None, row)
        heads_a_series = row == ["", first] and width == 2
        return fullest > 1 and not others and not is_number(first) and not heads_a_series

    def is_title(row: list[str]) -> bool:
        first, *others = filter(None, row)
        is_wordy = not is_number(first) and not all(map(is_number, others))
        fits_a_header = len(others) + 1 >= fullest / 2 and 0 <= width - len(row) <= 1
        return is_lone_word(row) or (is_wordy and not fits_a_header)

    first = 0
    last = len(rows)
    while first < min(last - 1, 50) and is_title(rows[first]):
        first += 1
    while last > max(first + 1, len(rows) - 5) and is_lone_word(rows[last - 1]):
        last -= 1
    return {*range(first), *range(last, len(rows))}


def _rectangle(grid: Grid) -> Cells:
    rows = list(grid.rows)
    width = _usual_width(rows[1:] or rows)
    names_the_rows = rows[0] == [row[0] for row in rows[1:width]]
    has_titles = names_the_rows or not all(map(is_number, rows[0][1:] or rows[0]))
    if len(rows[0]) == width - 1 and has_titles:
        rows[0] = ["", *rows[0]]  # R gives its row names no title
    for row, line in zip(rows, grid.lines, strict=True):
        if len(row) < width or any(row[width:]):
            remedy = (
                "add the missing cells (pad a shorter series with NaN), quote text that contains "
                "the delimiter, or name the right one with --delimiter"
            )
            if grid.format == "text" and grid.delimiter == " " and are_words(row):
                remedy += ". If each line is a sentence, pass --kind text"
            if row is rows[0] and all(len(other) == width for other in rows[1:]):
                remedy = f"remove it if it is neither a row nor the header. Otherwise {remedy}"
            raise InputError(
                f"{grid.name}, line {line}: {len(row)} cells, where other lines have {width}; "
                f"{remedy}"
            )
    return [row if len(row) == width else row[:width] for row in rows]
