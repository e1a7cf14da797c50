"""A triangle of scores, padded with blanks so that it is read like any square."""

from dataclasses import replace

import numpy as np

from simgood.readers.cells import is_fraction, is_number, parse_numbers
from simgood.readers.limits import check_limit
from simgood.readers.parse.contents import Grid

Rows = list[list[str]]
LINES_AROUND = 8  # a header, titles and remarks


def padded_triangle(grid: Grid) -> Grid | None:
    """If the rows of scores grow from one entry, or shrink to one. The result has a header."""
    if not 4 <= len(grid.rows) <= max(map(len, grid.rows)) + LINES_AROUND:
        return None
    rows = [row[: np.flatnonzero(list(map(bool, row)))[-1] + 1] for row in grid.rows]
    if not (stairs := _stairs(rows)):
        return None
    above = rows[stairs[0] - 1] if stairs[0] else []
    header = above[1:] if above[:1] == [""] else above[-len(stairs) :]
    names = _row_names([rows[i] for i in stairs], header)
    by_line = {grid.lines[i]: rows[i][1:] if names else rows[i] for i in stairs}
    by_line = {line: row for line, row in by_line.items() if row and is_number(row[-1])}
    scores = list(by_line.values())
    if len(scores) < 3 or sorted(map(len, scores)) != list(range(1, len(scores) + 1)):
        return None

    is_lower = len(scores[0]) == 1
    if names and len(set(header) & set(names)) >= len(names) - 1:  # it may add one with no row
        names = list(dict.fromkeys(header + names if is_lower else names + header))
    elif names and _reaches_diagonal(scores, by_peaks=False):  # then a lone word is a title
        names = [rows[i][0] for i in stairs if grid.lines[i] in by_line]
    n = len(names) or len(scores) + (not _reaches_diagonal(scores, by_peaks=True))
    if n - len(scores) not in (0, 1):
        return None
    check_limit(grid.name, n, "rows of a matrix")

    empty: Rows = [[]] * (n - len(scores))
    if is_lower:
        square = [row + [""] * (n - len(row)) for row in empty + scores]
        lines = [0] * (1 + len(empty)) + [*by_line]
    else:
        square = [[""] * (n - len(row)) + row for row in scores + empty]
        lines = [0, *by_line] + [0] * len(empty)
    if not names and len(above) >= n:
        names = above[-n:]
    if names:
        square = [["", *names], *([name, *row] for name, row in zip(names, square, strict=True))]
    else:
        square = [list(map(str, range(n))), *square]
    note = f"{grid.name} is a triangle of {n} rows, {'without' if empty else 'with'} its diagonal."
    return replace(grid, rows=square, lines=lines, is_matrix=True, notes=(*grid.notes, note))


def _stairs(rows: Rows) -> list[int]:
    """The rows of numbers whose lengths go up or down by one, if there are no others."""
    middle = len(rows) // 2
    step = len(rows[middle]) - len(rows[middle - 1])
    stairs = []
    for i, row in enumerate(rows):
        is_in_step = abs(step) == 1 and len(row) == len(rows[middle]) + step * (i - middle)
        has_blank_corner = i == 0 and not row[0]  # a header, whose IDs may look like fractions
        if is_in_step and row[0] and all(map(is_number, row[1:9])):
            stairs.append(i)
        elif is_fraction(row[-1]) and not has_blank_corner:
            return []
    return stairs


def _row_names(rows: Rows, header: list[str]) -> list[str]:
    """The first cells, if they are words, or the header's, or distinct whole numbers."""
    starts = [row[0] for row in rows]
    are_words = not all(is_number(row[0]) for row in rows if len(row) > 1)
    has_fractions = any(map(is_fraction, rows[0] + rows[-1]))
    are_numbers = has_fractions and all(map(str.isdecimal, starts))
    are_distinct = len(set(starts)) == len(starts)
    return starts if are_distinct and (are_words or are_numbers or starts == header) else []


def _reaches_diagonal(scores: Rows, by_peaks: bool) -> bool:
    """Whether the rows all end in one value; or, `by_peaks`, nearly all in their largest."""
    some = [[cell.replace(",", ".") for cell in row] for row in scores[:: len(scores) // 50 + 1]]
    values = [np.nan_to_num(parse_numbers(row, ".")[0]) for row in some]
    ends = np.array([row[-1] if len(scores[0]) == 1 else row[0] for row in values])
    peaks = np.array([row.max() for row in values])
    is_even = np.ptp(ends) <= 1e-6 * np.abs(peaks).max()
    return bool(is_even or (by_peaks and np.mean(ends == peaks) > 0.9))
