"""A triangle of scores, padded with blanks so that it is read like any square."""

from dataclasses import replace

import numpy as np

from simgood.readers.cells import are_distinct, are_whole, is_fraction, is_number, parse_numbers
from simgood.readers.limits import check_limit
from simgood.readers.parse.contents import Cells, Grid

LINES_AROUND = 8  # a header, titles and remarks


def padded_triangle(grid: Grid) -> Grid | None:
    """If the rows of scores grow from one entry, or shrink to one. The result has a header."""
    if not 4 <= len(grid.rows) <= max(map(len, grid.rows)) + LINES_AROUND:
        return None
    rows = [row[: np.flatnonzero(list(map(bool, row)))[-1] + 1] for row in grid.rows]
    if not (stairs := _stairs(rows)):
        return None
    above = [[], *rows][stairs[0]]
    header = above[-len(stairs) :]
    if above[:1] == [""]:
        header = above[1:]
    starts = _row_names([rows[i] for i in stairs], header)
    scored = _scores({i: rows[i] for i in stairs}, are_named=bool(starts))
    scores = list(scored.values())
    if len(scores) < 3 or sorted(map(len, scores)) != list(range(1, len(scores) + 1)):
        return None

    names = _all_names(starts, header, [rows[i][0] for i in scored], scores)
    n = len(names) or _size(scores)
    if n - len(scores) not in (0, 1):
        return None
    check_limit(grid.name, n, "rows of a matrix")
    if not names and len(above) >= n:
        names = above[-n:]
    return _padded(replace(grid, rows=scores, lines=[grid.lines[i] for i in scored]), names, n)


def _stairs(rows: Cells) -> list[int]:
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


def _row_names(rows: Cells, header: list[str]) -> list[str]:
    """The first cells, if they are words, or the header's, or distinct whole numbers."""
    starts = [row[0] for row in rows]
    has_words = not all(is_number(row[0]) for row in rows if len(row) > 1)
    unlike_scores = are_whole(starts) and any(map(is_fraction, rows[0] + rows[-1]))
    if are_distinct(starts) and (has_words or unlike_scores or starts == header):
        return starts
    return []


def _scores(rows: dict[int, list[str]], are_named: bool) -> dict[int, list[str]]:
    if are_named:
        rows = {i: row[1:] for i, row in rows.items()}
    return {i: row for i, row in rows.items() if row and is_number(row[-1])}


def _all_names(starts: list[str], header: list[str], scored: list[str], scores: Cells) -> list[str]:
    """The header may add an object that has no row. Beside a diagonal, a lone word is a title."""
    if not starts:
        return []
    if len(set(header) & set(starts)) >= len(starts) - 1:
        if _is_lower(scores):
            return list(dict.fromkeys(header + starts))
        return list(dict.fromkeys(starts + header))
    if _reaches_diagonal(scores, by_peaks=False):
        return scored
    return starts


def _size(scores: Cells) -> int:
    if _reaches_diagonal(scores, by_peaks=True):
        return len(scores)
    return len(scores) + 1


def _padded(triangle: Grid, names: list[str], n: int) -> Grid:
    empty: Cells = [[]] * (n - len(triangle.rows))
    if _is_lower(triangle.rows):
        square = [row + [""] * (n - len(row)) for row in empty + triangle.rows]
        lines = [0] * len(empty) + [*triangle.lines]
    else:
        square = [[""] * (n - len(row)) + row for row in triangle.rows + empty]
        lines = [*triangle.lines] + [0] * len(empty)
    if names:
        square = [["", *names], *([name, *row] for name, row in zip(names, square, strict=True))]
    else:
        square = [list(map(str, range(n))), *square]
    diagonal = "without" if empty else "with"
    note = f"{triangle.name} is a triangle of {n} rows, {diagonal} its diagonal."
    return replace(triangle, rows=square, lines=[0, *lines], is_matrix=True).noting(note)


def _is_lower(scores: Cells) -> bool:
    return len(scores[0]) == 1


def _reaches_diagonal(scores: Cells, by_peaks: bool) -> bool:
    """Whether the rows all end in one value; or, `by_peaks`, nearly all in their largest."""
    some = [[cell.replace(",", ".") for cell in row] for row in scores[:: len(scores) // 50 + 1]]
    values = [np.nan_to_num(parse_numbers(row, ".")[0]) for row in some]
    if _is_lower(scores):
        values = [row[::-1] for row in values]
    ends = np.array([row[0] for row in values])
    peaks = np.array([row.max() for row in values])
    is_even = np.ptp(ends) <= 1e-6 * np.abs(peaks).max()
    return bool(is_even or (by_peaks and np.mean(ends == peaks) > 0.9))
