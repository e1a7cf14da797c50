"""The table in a grid of text: which lines are remarks, and whether the first is a header."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from itertools import compress

import numpy as np

from simgood.core.errors import WARNING, InputError
from simgood.readers.cells import NO_NUMBER, counts_up, decimal_mark, is_fraction, is_number, some
from simgood.readers.decide.roles import ID_NAMES, OBJECT_NAMES
from simgood.readers.decide.triangles import padded_triangle
from simgood.readers.decide.vectors import text_column
from simgood.readers.parse.contents import Grid
from simgood.readers.table import ROW_NAME, Column, Table, by_name

Rows = list[list[str]]


def grid_table(grid: Grid, transpose: bool, known: Collection[str] | None = None) -> Table:
    """For new rows, the titles that training used are `known`. There are none if it had none."""
    if grid.format in ("text", "xlsx"):
        grid = _without(grid, _comments(grid.rows), "a comment")
    grid = padded_triangle(grid) or _without(grid, _titles(grid.rows), "a title or remark")
    rows, lines, notes = _rectangle(grid), list(grid.lines), list(grid.notes)
    if transpose and not grid.is_matrix:
        rows, notes = _transposed(grid.name, rows, notes)
        lines = list(range(1, len(rows) + 1))

    titles = [""] * len(rows[0])
    if has_header := grid.is_matrix or _has_header(rows, known):
        titles = [title.lstrip("#").strip() for title in rows[0]]
        titles[0] = titles[0] or ROW_NAME
        data = [i for i, row in enumerate(rows) if row != rows[0]]  # pasted files repeat it
        rows, lines = [rows[i] for i in data], [lines[i] for i in data]
    if not rows:
        raise InputError(f"{grid.name} has a header and no rows")
    # A spreadsheet's own numbers arrive with points, so only its text can say otherwise.
    cells = (cell for row in rows for cell in row if grid.format != "xlsx" or "," in cell)
    if (mark := decimal_mark(grid.name, cells)) == ",":
        notes.append(f"{grid.name} has decimal commas.")
    columns = [
        text_column(grid.name, title or f"column {j + 1}", column, mark)
        for j, (title, column) in enumerate(zip(titles, np.array(rows, object).T, strict=True))
    ]
    while not titles[len(columns) - 1] and columns[-1].is_empty:  # from a delimiter at the end
        columns.pop()
    if mark == "." and (grouped := next(filter(_may_have_thousands, columns), None)):
        notes.append(
            f"{WARNING}the points in {grouped.name!r} of {grid.name} were read as decimal points. "
            "If they mark thousands, save the numbers without them."
        )
    table = Table(grid.name, by_name(columns), lines, grid.format, tuple(notes))
    return replace(table, has_header=has_header, is_matrix=grid.is_matrix)


def _transposed(name: str, rows: Rows, notes: list[str]) -> tuple[Rows, list[str]]:
    """Among samples of numbers, a column of words describes the features, as a taxonomy does."""
    first, *others = (list(cells) for cells in zip(*rows, strict=True) if any(cells))
    is_wordy = [sum(map(is_number, cells[1:100])) < len(cells[1:100]) / 2 for cells in others]
    if not 0 < sum(is_wordy) < len(others) / 2:
        return [first, *others], notes
    dropped = some([cells[0] for cells in compress(others, is_wordy)])
    samples = [cells for cells, wordy in zip(others, is_wordy, strict=True) if not wordy]
    return [first, *samples], [
        *notes,
        f"{name}: not taken for samples, as they are text: {dropped}.",
    ]


def _without(grid: Grid, skipped: set[int], what: str) -> Grid:
    if not skipped or len(skipped) == len(grid.rows):
        return grid
    kept = [i for i in range(len(grid.rows)) if i not in skipped]
    note = f"{grid.name}: skipped as {what}: line {some([grid.lines[i] for i in sorted(skipped)])}."
    rows, lines = [grid.rows[i] for i in kept], [grid.lines[i] for i in kept]
    return replace(grid, rows=rows, lines=lines, notes=(*grid.notes, note))


def _may_have_thousands(column: Column) -> bool:
    """Whole numbers below 1,000, among several like 2.894."""
    cells = [] if column.is_vectors else list(column.cells[:300])
    if not all(re.fullmatch(r"\d{1,3}|[1-9]\d{0,2}\.\d{3}", cell) for cell in cells):
        return False
    return sum("." in cell for cell in cells) > 2 and any(len(cell) == 3 for cell in cells)


def _usual_width(rows: Rows) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def _comments(rows: Rows) -> set[int]:
    """Lines that start with #, unless they have the cells of a header or of a row."""
    hashed = {i for i, row in enumerate(rows) if row[0].startswith("#")}
    others = [row for i, row in enumerate(rows) if i not in hashed]
    width, top = _usual_width(others or rows), min(set(range(len(hashed) + 1)) - hashed)

    def is_comment(i: int) -> bool:
        is_alone = not any(rows[i][1:]) and (width > 1 or i < top)
        is_marked = re.match(r"#q2:", rows[i][0]) or (i > top and re.match(r"#\s", rows[i][0]))
        return bool(is_marked) or is_alone or len(rows[i]) != width

    return set(filter(is_comment, hashed))


def _titles(rows: Rows) -> set[int]:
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

    first, last = 0, len(rows)
    while first < min(last - 1, 50) and is_title(rows[first]):
        first += 1
    while last > max(first + 1, len(rows) - 5) and is_lone_word(rows[last - 1]):
        last -= 1
    return {*range(first), *range(last, len(rows))}


def _rectangle(grid: Grid) -> Rows:
    rows, width = list(grid.rows), _usual_width(grid.rows[1:] or grid.rows)
    names_the_rows = rows[0] == [row[0] for row in rows[1:width]]
    has_titles = names_the_rows or not all(map(is_number, rows[0][1:] or rows[0]))
    if len(rows[0]) == width - 1 and has_titles:
        rows[0] = ["", *rows[0]]  # R gives its row names no title
    for row, line in zip(rows, grid.lines, strict=True):
        if len(row) < width or any(row[width:]):
            raise InputError(
                f"{grid.name}, line {line}: {len(row)} cells, where other lines have {width}; "
                "add the missing cells, or quote text that contains the delimiter"
            )
    return [row if len(row) == width else row[:width] for row in rows]


def _has_header(rows: Rows, known: Collection[str] | None) -> bool:
    """A few new rows are too few for the weaker rules."""
    if known and _repeats_titles(rows[0], set(known)):
        return True
    rules = (*HEADER_RULES, *WEAKER_RULES) if known is None else HEADER_RULES
    return any(rule(rows[0], rows[1:]) for rule in rules)


def _repeats_titles(first: list[str], known: set[str]) -> bool:
    """It has all of them; or most, in cells that all differ, as those of a header do."""
    shared, are_distinct = known.intersection(first), len(set(first)) == len(first)
    return shared == known or (are_distinct and len(shared) > max(len(known) / 2, 3))


def _columns(first: list[str], below: Rows) -> dict[int, list[str]]:
    """Enough of the table to judge by, where the first row has a cell."""
    places = [*range(min(len(first), 100)), len(first) - 1]
    return {j: [row[j] for row in below[:300]] for j in places if first[j].lower() not in NO_NUMBER}


def _is_numeric(cells: list[str]) -> bool:
    return sum(is_number(cell) or cell.startswith("[") for cell in cells) > 0.9 * len(cells)


def only_words(first: list[str], below: Rows) -> bool:
    return not below and not any(map(is_fraction, first))


def words_above_numbers(first: list[str], below: Rows) -> bool:
    columns = _columns(first, below)
    return any(_is_numeric(cells) and not _is_numeric([first[j]]) for j, cells in columns.items())


def numbered_columns(first: list[str], below: Rows) -> bool:
    """0, 1, 2, … as pandas writes them. A short count could be data, if the data is whole too."""
    numbers = [cell for cell in first if cell.isdigit()]
    if len(numbers) < max(len(first) - 2, 2) or not counts_up(numbers):
        return False
    return len(numbers) > 3 or any(is_fraction(cell) for row in below[:300] for cell in row)


def corner_above_names(first: list[str], below: Rows) -> bool:
    """The corner is blank or says "id", or the rest of the row repeats the first column."""
    names = [row[0] for row in below]
    repeats_the_names = len(names) > 2 and sorted(first[1:]) == sorted(set(names)) == sorted(names)
    if repeats_the_names and not (first[0] and is_number(first[0])):
        return True
    corner = first[0].lstrip("#")
    says_id = ID_NAMES.fullmatch(corner) and corner.lower().endswith("id")
    if says_id and len(first) > 1 and first[0] not in names:
        return True
    if len(first) < 2 or not all(names) or any(map(is_fraction, names[:300])):
        return False
    above_distinct_names = not first[0] and len(set(names)) == len(names)
    above_two_levels = first[:2] == ["", ""] and not any(map(is_fraction, first))
    is_titled = OBJECT_NAMES.fullmatch(first[0]) and first[0] not in names
    return bool(is_titled or above_distinct_names or above_two_levels or repeats_the_names)


def ids_above_a_square(first: list[str], below: Rows) -> bool:
    """Distinct whole numbers, one for each row of a matrix."""
    are_ids = len(set(first)) == len(first) == len(below) > 3 and all(map(str.isdecimal, first))
    return are_ids and (any(map(is_fraction, below[0])) or below[0] == [row[0] for row in below])


def words_that_never_recur(first: list[str], below: Rows) -> bool:
    """Each column of few words is headed by a word that stands nowhere in such columns."""
    columns = _columns(first, below)
    few = [j for j, c in columns.items() if len(set(c)) <= len(c) / 2 and not _is_numeric(c)]
    starts_with_a_score = len(first) == 3 and few == [0, 1] and first[2] != "0"
    if not few or (starts_with_a_score and is_number(first[2])):
        return False
    return {first[j] for j in few}.isdisjoint(row[j] for row in below for j in few)


HEADER_RULES = (words_above_numbers, numbered_columns, corner_above_names, ids_above_a_square)
WEAKER_RULES = (only_words, words_that_never_recur)
