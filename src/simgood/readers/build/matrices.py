"""The whole matrix of scores, from a square, a half, a sparse matrix or a list of pairs."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import issparse

from simgood.core.errors import InputError
from simgood.core.types import Matrix
from simgood.readers.cells import counts_up, number, spelling
from simgood.readers.decide.matrices import serial_numbers
from simgood.readers.decide.tables import from_condensed
from simgood.readers.limits import check_limit
from simgood.readers.source import Layout, Outline, Request
from simgood.readers.table import Table

CORNER = 8


@dataclass(frozen=True, eq=False)
class Scores:
    """NaN marks what the file does not give."""

    name: str
    M: Matrix
    rows: list[str] | None = None
    columns: list[str] | None = None
    is_list: bool = False  # then a pair that is given one way holds both ways
    lacks_diagonal: bool = False
    notes: tuple[str, ...] = ()

    @property
    def outline(self) -> Outline:
        lowest, highest = float(np.nanmin(self.M)), float(np.nanmax(self.M))
        return Outline(
            self.name, len(self.M), self.rows, lowest, highest, self.M[:CORNER, :CORNER].copy()
        )


def scores_in(table: Table, layout: Layout, request: Request, may_be_condensed: bool) -> Scores:
    if layout.pair:
        return _listed(table, layout)
    if not layout.values:
        raise InputError(f"{table.name} has no columns of scores; leave out --kind")
    ids = table.columns[layout.ids].text if layout.ids else None
    first = table.columns[layout.values[0]]
    if issparse(first.cells):
        return _sparse(table, first.cells, ids, request)
    if first.is_vectors:
        M, titles = first.cells, None
    else:
        M = np.column_stack([table.numbers(name, finite=False) for name in layout.values])
        titles = list(layout.values) if table.has_header else None
    if min(M.shape) == 1 and not ids and may_be_condensed:
        return Scores(table.name, from_condensed(table.name, M.ravel()))
    return Scores(table.name, M, ids, titles)


def _listed(table: Table, layout: Layout) -> Scores:
    if absent := [name for name in (*layout.pair, *layout.values) if name not in table.columns]:
        raise InputError(f"{table.name} has no column {absent[0]!r}; make it a list of pairs too")
    first, second = (table.columns[name].text for name in layout.pair)
    ids = list(dict.fromkeys(name for pair in zip(first, second, strict=True) for name in pair))
    if all(map(str.isdecimal, ids)):
        ids.sort(key=float)
    check_limit(table.name, len(ids), "rows of a matrix")
    place, scores = {name: i for i, name in enumerate(ids)}, table.numbers(layout.values[0])
    M, is_distance = np.full((len(ids), len(ids)), np.nan), layout.kind == "distance"
    best = np.fmin if is_distance else np.fmax
    best.at(M, ([place[name] for name in first], [place[name] for name in second]), scores)
    order = ", which are in the order of their numbers" if ids[0].isdecimal() else ""
    notes = [f"{table.name} has {len(scores)} lines about {len(ids)} objects{order}."]
    if repeats := np.count_nonzero(~np.isnan(scores)) - np.count_nonzero(~np.isnan(M)):
        notes.append(
            f"{table.name}: {repeats} lines repeat a pair, and the best score of each pair, the "
            f"{'lowest' if is_distance else 'highest'}, was kept."
        )
    return Scores(table.name, M, ids, ids, is_list=True, notes=tuple(notes))


def _sparse(table: Table, X: "Matrix", ids: list[str] | None, request: Request) -> Scores:
    """An entry that is not stored is a similarity of 0, but never a distance of 0."""
    name, entries = table.name, X.tocoo()  # type: ignore[attr-defined]
    check_limit(name, max(entries.shape) - (table.format == "svmlight"), "rows of a matrix")
    if table.format == "svmlight":
        M = entries.toarray()[:, 1:]
        if not (serials := serial_numbers(table)):  # test rows have none
            return Scores(name, M, None, [str(j + 1) for j in range(M.shape[1])])
        M = np.pad(M, [(0, 0), (0, max(len(M) - M.shape[1], 0))])
        return Scores(name, M, list(map(str, serials)), [str(j + 1) for j in range(M.shape[1])])
    M = np.full(entries.shape, np.nan)
    M[entries.row, entries.col] = entries.data
    if request.options.kind is None and not np.nan_to_num(M.diagonal()).any():
        raise InputError(
            f"{name} is a sparse matrix with no diagonal, as a graph of neighbours is; pass --kind "
            "distance --missing-pairs max if it holds distances, or else --kind similarity"
        )
    if request.options.kind == "distance" or request.missing_pairs is not None:
        return Scores(name, M, ids, is_list=True)
    unstored = np.ones(M.shape, bool)
    unstored[entries.row, entries.col] = False
    if M.shape[0] == M.shape[1] and np.isnan(M.diagonal()).all():
        np.fill_diagonal(unstored, False)
    M[unstored] = 0
    return Scores(name, M, ids, notes=(f"{name}: an entry that is not stored is 0.",))


def completed(found: Scores, kind: str, missing_pairs: str | None) -> Scores:
    """With the columns in the order of the rows, and the other half and the diagonal filled."""
    name, (n, m), notes = found.name, found.M.shape, list(found.notes)
    if n != m:
        odd = set(found.rows or ()) ^ set(found.columns or ())
        remedy = "if these are features, pass --kind features"
        if len(odd) == 1:
            remedy = f"give {odd.pop()!r} both a row and a column, or neither; {remedy}"
        raise InputError(
            f"{name} has {n} rows and {m} columns, but a {kind} matrix is square; {remedy}"
        )
    check_limit(name, n, "rows of a matrix")
    is_pandas_default = found.columns == list(map(str, range(n)))
    ids = found.rows or (None if is_pandas_default else found.columns)
    given = in_column_order(found, found.rows)
    M = mirrored(given, found.is_list)
    if M is not given and not np.array_equal(M, given, equal_nan=True):
        notes.append(f"{name}: a pair that is given in one direction holds in both.")
    if np.isnan(M).all():
        raise InputError(f"{name} holds no score")
    absent, whole = np.isnan(M.diagonal()), replace(found, M=M, rows=ids, columns=ids)
    if absent.all() or (found.is_list and absent.any()):
        own = 0.0 if kind == "distance" else max(float(np.nanmax(M)), 1.0)
        whole = replace(whole, M=np.where(np.diag(absent), own, M), lacks_diagonal=all(absent))
        notes.append(f"{name}: where the diagonal is not given, it is {own:g}.")
    return filled(replace(whole, notes=tuple(notes)), missing_pairs, whole.outline)


def mirrored(M: Matrix, is_list: bool) -> Matrix:
    above = np.triu(np.ones(M.shape, dtype=bool), 1)
    upper_is_empty, lower_is_empty = (not np.nan_to_num(half[above]).any() for half in (M, M.T))
    if is_list:
        M = np.where(np.isnan(M), M.T, M)
    if upper_is_empty != lower_is_empty:
        M = np.where(above if upper_is_empty else above.T, M.T, M)
    return M


def in_column_order(found: Scores, ids: list[str] | None) -> Matrix:
    """R and pandas may have respelled the columns, or numbered them."""
    if not ids or not found.columns or found.columns == ids:
        return found.M
    for spelled in (str, spelling):
        place = {spelled(column): j for j, column in enumerate(found.columns)}
        if len(place) == len(ids) and place.keys() == set(map(spelled, ids)):
            return found.M[:, [place[spelled(name)] for name in ids]]
    if counts_up([column.lstrip("VX") for column in found.columns]):
        return found.M
    odd = min(set(found.columns) ^ set(ids))
    raise InputError(f"{found.name}: the ID {odd!r} must name one row and one column; correct it")


def filled(found: Scores, rule: str | None, train: Outline) -> Scores:
    """Absent pairs get a value only by the user's `rule`."""
    absent = np.isnan(found.M)
    wrong = np.isinf(found.M) | (absent & (rule is None))
    if wrong.any():
        rows, columns = (
            ids or range(1, max(absent.shape) + 1) for ids in (found.rows, found.columns)
        )
        cells = ", ".join(f"({rows[i]}, {columns[j]})" for i, j in np.argwhere(wrong)[:3])
        raise InputError(
            f"{found.name} has {wrong.sum()} cells that are absent, NaN or infinite, first at "
            f"{cells}; correct them, or say what an absent pair gets with --missing-pairs min, max "
            "or a number"
        )
    if rule is None or not absent.any():
        return found
    value = {"min": train.lowest, "max": train.highest}.get(rule, number(rule))
    if value is None or not np.isfinite(value):
        raise InputError(f"--missing-pairs must be min, max or a number, and not {rule!r}")
    note = f"{found.name}: the {absent.sum()} cells of absent pairs were given {value:g}."
    return replace(found, M=np.where(absent, value, found.M), notes=(*found.notes, note))
