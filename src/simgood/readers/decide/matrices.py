"""Whether a table is a matrix of scores between objects, and if so, its layout."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from simgood.core.errors import WARNING
from simgood.core.rows import dense
from simgood.core.types import MATRIX_KINDS, Matrix
from simgood.readers.cells import are_numbered, counts_up, some, spelling
from simgood.readers.decide.roles import LABEL_NAMES, assign_roles, called_id, without_roles
from simgood.readers.decide.rules import first_answer
from simgood.readers.source import Layout, Request
from simgood.readers.table import BLOCK, Column, Table, titles_of


@dataclass(frozen=True)
class Parts:
    """The columns of a table, as they would be if it were a matrix."""

    table: Table
    names: Column | None  # of the rows, if the header repeats them
    scores: list[Column]
    sides: list[Column]

    @property
    def is_block(self) -> bool:
        return BLOCK in self.table.columns

    @property
    def width(self) -> int:
        if self.is_block:
            return int(self.scores[0].cells.shape[1])
        return len(self.scores)

    @property
    def has_only_ids_beside(self) -> bool:
        return all(column.is_unique for column in self.sides)

    @property
    def has_titles(self) -> bool:
        return self.table.has_header and not are_numbered(titles_of(self.scores))


class Guess(NamedTuple):
    is_matrix: bool
    note: str | None = None


def matrix_layout(table: Table, request: Request) -> Layout | None:
    if request.options.kind in MATRIX_KINDS:
        return _layout(_parts(table), request, request.options.kind)
    may_be_square = abs(len(table.columns) - len(table)) < 50 or BLOCK in table.columns
    if request.options.kind or not may_be_square or any(c.is_asked_for for c in table.plain):
        return None
    parts = _parts(table)
    guess = first_answer(RULES, parts) or square_but_asymmetric(parts)
    if not guess.is_matrix:
        return None
    if table.format == "PHYLIP":
        return _layout(parts, request, "distance", guess.note)
    return _layout(parts, request, "similarity", guess.note)


def _layout(parts: Parts, request: Request, kind: str, note: str | None = None) -> Layout:
    layout, _ = assign_roles(parts.table, parts.sides, request, kind)
    if note:
        layout = layout.noting(note)
    spare = without_roles(parts.sides, layout)
    ids = layout.ids or next((column.name for column in spare if column.is_unique), None)
    if parts.names:
        ids = parts.names.name
    if unused := [column.name for column in spare if column.name != ids]:
        listed = ", ".join(unused)
        layout = layout.noting(f"{parts.table.name}: not used, as they are no scores: {listed}.")
    layout = layout.noting(*_about_a_cut(parts, [c for c in spare if c.name != ids]))
    return replace(layout, values=titles_of(parts.scores), ids=ids)


def _about_a_cut(parts: Parts, unused: list[Column]) -> list[str]:
    """A column of numbers like the scores, with no row of its name, has most likely lost it."""
    numeric = [column for column in unused if not column.is_text and not column.is_left_out]
    if not numeric or not parts.names:
        return []
    corner = _corner(parts.scores)
    alike = [c.name for c in numeric if corner.min() <= np.nanmedian(c.parsed[0]) <= corner.max()]
    if not alike:
        return []
    return [
        f"{WARNING}{parts.table.name} may have been cut short: it has a column but no row for "
        f"{some(alike)}. If it is whole, leave those out with --drop."
    ]


def declared_by_the_format(parts: Parts) -> Guess | None:
    table = parts.table
    if table.is_matrix:
        return Guess(is_matrix=True)
    if serial_numbers(table):
        return Guess(True, f"{table.name} is in LIBSVM's precomputed format.")
    if table.format == "svmlight":
        return Guess(is_matrix=False)
    return None


def header_names_the_rows(parts: Parts) -> Guess | None:
    if parts.names:
        return Guess(True, f"{_because(parts)} its header names its rows.")
    return None


def far_from_square(parts: Parts) -> Guess | None:
    is_embedding = bool(parts.table.vectors) and not parts.is_block
    if is_embedding or not parts.width or abs(len(parts.table) - parts.width) > 1:
        return Guess(is_matrix=False)
    return None


def one_off_square(parts: Parts) -> Guess | None:
    """A matrix that lost a row or a column is to be refused, and not taken for features."""
    if len(parts.table) == parts.width:
        return None
    if parts.is_block or not parts.sides or not parts.has_only_ids_beside or parts.has_titles:
        return Guess(is_matrix=False)
    return Guess(is_matrix=all(column.count > 2 for column in parts.scores))


def symmetric(parts: Parts) -> Guess | None:
    if _is_symmetric(_corner(parts.scores)):
        return Guess(True, f"{_because(parts)} it is square and symmetric.")
    return None


def square_by_chance(parts: Parts) -> Guess | None:
    """It has a label, or IDs that its titles do not repeat, as a table of features has."""
    if parts.is_block:
        return None
    first, middle, last = (parts.scores[j].count for j in (0, parts.width // 2, -1))
    ends_in_a_label = min(first, last) == 2 and middle > 4
    if ends_in_a_label or not parts.has_only_ids_beside or (parts.sides and parts.has_titles):
        return Guess(is_matrix=False)
    return None


def shaped_by_its_diagonal(parts: Parts) -> Guess | None:
    """Most rows peak there, or one side of it is empty."""
    M = _corner(parts.scores)
    peaks_on_diagonal = np.mean(M.argmax(axis=1) == np.arange(len(M))) > 0.5
    if peaks_on_diagonal or not np.triu(M, 1).any() or not np.tril(M, -1).any():
        return Guess(True, f"{_because(parts)} it is square.")
    return None


def square_but_asymmetric(parts: Parts) -> Guess:
    doubt = "though it is not symmetric. For features, pass --kind features."
    return Guess(True, f"{WARNING}{_because(parts)} it is square, {doubt}")


RULES = (
    declared_by_the_format,
    header_names_the_rows,
    far_from_square,
    one_off_square,
    symmetric,
    square_by_chance,
    shaped_by_its_diagonal,
)


def _because(parts: Parts) -> str:
    return f"{parts.table.name} was read as a matrix, because"


def serial_numbers(table: Table) -> list[str] | None:
    """In LIBSVM's precomputed format each row has 0:i, and those are 1 … n in some order."""
    if table.format != "svmlight":
        return None
    entries = table.columns[BLOCK].cells.tocoo()
    serials = entries.data[entries.col == 0]
    if not np.array_equal(np.sort(serials), np.arange(1, len(table) + 1)):
        return None
    return [str(int(serial)) for serial in serials]


def _parts(table: Table) -> Parts:
    names = _row_names(table)
    scores = table.vectors[-1:] or _score_columns(table, names)
    return Parts(
        table, names, scores, [c for c in table.plain if c not in scores and c is not names]
    )


def _score_columns(table: Table, names: Column | None) -> list[Column]:
    columns = [c for c in table.columns.values() if c is not names and not c.is_left_out]
    objects = set(map(spelling, names.distinct)) if names else set()
    if len(named := [c for c in columns if spelling(c.name) in objects]) == len(table):
        return named

    def stands_aside(column: Column) -> bool:
        is_id = called_id(column) and column in (columns[0], columns[-1])
        is_label = LABEL_NAMES.fullmatch(column.name) and len(columns) != len(table)
        return bool(is_id or is_label) or column.is_text

    scores = [c for c in columns if spelling(c.name) in objects or not stands_aside(c)]
    if len(scores) == len(table) + 1:
        return _without_an_end(scores)
    return scores


def _without_an_end(scores: list[Column]) -> list[Column]:
    """Numeric IDs or labels may stand at either end."""
    for end, rest in [(scores[0], scores[1:]), (scores[-1], scores[:-1])]:
        if end.is_whole and (_is_symmetric(_corner(rest)) or counts_up(end.text)):
            return rest
    return scores


def _row_names(table: Table) -> Column | None:
    """The column whose cells are, for the most part, the titles of the others."""
    titles = set(map(spelling, table.columns))
    if not table.has_header or len(titles) <= 3:
        return None
    for column in table.plain:
        if column.is_text or called_id(column) or column is table.find(1):
            shared = titles.intersection(map(spelling, column.distinct))
            if len(shared) > len(titles) / 2 and (column.is_text or len(titles) > len(table)):
                return column
    return None


def _corner(scores: list[Column]) -> Matrix:
    """Enough of a square matrix to judge by, with 0 for what is missing."""
    if not scores[0].is_vectors:
        return np.nan_to_num([column.parsed[0][:100] for column in scores[:100]]).T
    return np.asarray(np.nan_to_num(dense(scores[0].cells[:100, :100])))


def _is_symmetric(M: Matrix) -> bool:
    return bool(np.abs(M / 2 - M.T / 2).max() <= 1e-3 * np.abs(M).max())
