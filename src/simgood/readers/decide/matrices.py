"""Whether a table is a matrix of scores between objects, and if so, its layout."""

import re
from dataclasses import replace

import numpy as np

from simgood.core.errors import WARNING
from simgood.core.types import MATRIX_KINDS, Matrix
from simgood.readers.cells import counts_up
from simgood.readers.decide.roles import ID_NAMES, LABEL_NAMES, assign_roles
from simgood.readers.source import Layout, Request
from simgood.readers.table import BLOCK, Column, Table


def matrix_layout(table: Table, request: Request) -> Layout | None:
    is_named = request.options.kind in MATRIX_KINDS
    may_be_square = abs(len(table.columns) - len(table)) < 50 or BLOCK in table.columns
    if not is_named and (request.options.kind or not may_be_square):
        return None
    names = _row_names(table)
    scores = _score_columns(table, names)
    reason = "" if is_named else _why_a_matrix(table, scores, names)
    if reason is None:
        return None
    kind = request.options.kind or ("distance" if table.format == "PHYLIP" else "similarity")
    sides = [column for column in table.plain if column not in scores and column is not names]
    layout, _ = assign_roles(table, sides, request, kind)
    spare = [c for c in sides if c.name not in layout.roles.values() and c.count == len(table)]
    best = names.name if names else layout.ids or next((column.name for column in spare), None)
    reasons = [*layout.reasons, *filter(None, [reason])]
    if unused := [c.name for c in sides if c.name not in (best, *layout.roles.values())]:
        reasons.append(f"{table.name}: not used, as they are no scores: {', '.join(unused)}.")
    return replace(layout, values=[c.name for c in scores], ids=best, reasons=tuple(reasons))


def spelling(name: str) -> str:
    """As R would make a column's name of it, and without case."""
    return re.sub(r"^x(?=\d)", "", re.sub(r"\W", ".", name.casefold()))


def serial_numbers(table: Table) -> list[int] | None:
    """In LIBSVM's precomputed format each row has 0:i, and those are 1 … n in some order."""
    if table.format != "svmlight":
        return None
    entries = table.columns[BLOCK].cells.tocoo()
    serials = entries.data[entries.col == 0]
    are_serial = np.array_equal(np.sort(serials), np.arange(1, len(table) + 1))
    return serials.astype(int).tolist() if are_serial else None


def _row_names(table: Table) -> Column | None:
    """The column whose cells are, for the most part, the titles of the others."""
    titles = set(map(spelling, table.columns))
    for column in table.plain if table.has_header and len(titles) > 3 else ():
        if column.is_text or ID_NAMES.fullmatch(column.name) or column is table.find(1):
            shared = titles.intersection(map(spelling, column.distinct))
            if len(shared) > len(titles) / 2 and (column.is_text or len(titles) > len(table)):
                return column
    return None


def _score_columns(table: Table, names: Column | None) -> list[Column]:
    columns = [column for column in table.columns.values() if column is not names]
    if vectors := [column for column in columns if column.is_vectors]:
        return vectors[-1:]
    objects = set(map(spelling, names.distinct)) if names else set()
    if len(named := [c for c in columns if spelling(c.name) in objects]) == len(table):
        return named

    def stands_aside(column: Column) -> bool:
        is_id = ID_NAMES.fullmatch(column.name) and column in (columns[0], columns[-1])
        is_label = LABEL_NAMES.fullmatch(column.name) and len(columns) != len(table)
        return bool(is_id or is_label) or column.is_text

    scores = [c for c in columns if spelling(c.name) in objects or not stands_aside(c)]
    if len(scores) == len(table) + 1:  # numeric IDs or labels may stand at either end
        for end, rest in [(scores[0], scores[1:]), (scores[-1], scores[:-1])]:
            if end.is_whole and (_is_symmetric(_corner(rest)) or counts_up(end.text)):
                return rest
    return scores


def _why_a_matrix(table: Table, scores: list[Column], names: Column | None) -> str | None:
    """The reason, which is empty if the format leaves no doubt; or None for a table of objects."""
    if table.is_matrix:
        return ""
    if table.format == "svmlight":
        return f"{table.name} is in LIBSVM's precomputed format." if serial_numbers(table) else None
    if names:
        return f"{table.name} was read as a matrix, because its header names its rows."
    n, has_block = len(table), BLOCK in table.columns
    width = scores[0].cells.shape[1] if has_block else len(scores)
    if abs(n - width) > 1 or not width or (scores[0].is_vectors and not has_block):
        return None
    sides = [column for column in table.plain if column not in scores]
    only_ids_beside = all(column.count == n for column in sides)
    has_titles = table.has_header and not counts_up([c.name.lstrip("VX") for c in scores])
    if n != width:  # a matrix that lost a row or a column is refused, and not taken for features
        is_damaged = not has_block and sides and only_ids_beside and not has_titles
        return "" if is_damaged and all(column.count > 2 for column in scores) else None

    reason = f"{table.name} was read as a matrix, because it is square"
    if _is_symmetric(M := _corner(scores)):
        return f"{reason} and symmetric."
    if not has_block:
        ends_in_a_label = min(scores[0].count, scores[-1].count) == 2 < scores[n // 2].count - 2
        if ends_in_a_label or not only_ids_beside or (sides and has_titles):
            return None
    peaks_on_diagonal = np.mean(M.argmax(axis=1) == np.arange(len(M))) > 0.5
    if peaks_on_diagonal or not np.triu(M, 1).any() or not np.tril(M, -1).any():
        return f"{reason}."
    return f"{WARNING}{reason}, though it is not symmetric. For features, pass --kind features."


def _corner(scores: list[Column]) -> Matrix:
    """Enough of a square matrix to judge by, with 0 for what is missing."""
    if not scores[0].is_vectors:
        return np.nan_to_num([column.parsed[0][:100] for column in scores[:100]]).T
    M = scores[0].cells[:100, :100]
    return np.asarray(np.nan_to_num(M if isinstance(M, np.ndarray) else M.toarray()))


def _is_symmetric(M: Matrix) -> bool:
    return bool(np.abs(M / 2 - M.T / 2).max() <= 1e-3 * np.abs(M).max())
