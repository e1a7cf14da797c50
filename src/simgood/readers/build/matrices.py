"""The whole matrix of scores, from a square, a half, a sparse matrix or a list of pairs."""

from dataclasses import replace
from typing import Any

import numpy as np

from simgood.core.errors import InputError
from simgood.core.types import Mask, Matrix
from simgood.readers.cells import are_whole, number, places_of
from simgood.readers.limits import check_limit
from simgood.readers.source import Layout, Outline, Scores
from simgood.readers.table import Table

BEST = {"distance": (np.fmin, "lowest"), "similarity": (np.fmax, "highest")}


def from_columns(table: Table, layout: Layout, ids: list[str] | None) -> Scores:
    if (first := table.columns[layout.values[0]]).is_vectors:
        return Scores(table.name, first.cells, ids)
    M = np.column_stack([table.numbers(name, finite=False) for name in layout.values])
    if not table.has_header:
        return Scores(table.name, M, ids)
    return Scores(table.name, M, ids, list(layout.values))


def from_pairs(table: Table, layout: Layout) -> Scores:
    if absent := [name for name in (*layout.pair, *layout.values) if name not in table.columns]:
        raise InputError(f"{table.name} has no column {absent[0]!r}; make it a list of pairs too")
    first, second = (table.columns[name].text for name in layout.pair)
    ids = list(dict.fromkeys(name for pair in zip(first, second, strict=True) for name in pair))
    if "" in ids:
        line = next(n for n, *pair in zip(table.lines, first, second, strict=True) if "" in pair)
        raise InputError(f"{table.name}, line {line}: this pair lacks an ID; remove the line")
    if are_whole(ids):
        ids.sort(key=float)
    check_limit(table.name, len(ids), "rows of a matrix")
    place = places_of(ids)
    scores = table.numbers(layout.values[0])
    M = np.full((len(ids), len(ids)), np.nan)
    best, superlative = BEST[layout.kind]
    best.at(M, ([place[name] for name in first], [place[name] for name in second]), scores)
    counted = f"{table.name} has {len(scores)} lines about {len(ids)} objects"
    if ids[0].isdecimal():
        counted += ", which are in the order of their numbers"
    notes = [f"{counted}."]
    if repeats := np.count_nonzero(~np.isnan(scores)) - np.count_nonzero(~np.isnan(M)):
        notes.append(
            f"{table.name}: {repeats} lines repeat a pair, and the best score of each pair, the "
            f"{superlative}, was kept."
        )
    return Scores(table.name, M, ids, ids, is_list=True, notes=tuple(notes))


def from_libsvm(name: str, X: Any, serials: list[str] | None) -> Scores:
    """Test rows have no serial numbers."""
    M = X.toarray()[:, 1:]
    if serials:
        M = np.pad(M, [(0, 0), (0, max(len(M) - M.shape[1], 0))])
    return Scores(name, M, serials, [str(j + 1) for j in range(M.shape[1])])


def from_sparse(name: str, X: Any, ids: list[str] | None, with_zeros: bool) -> Scores:
    """What is not stored is absent, or is 0. A diagonal that is wholly absent stays so."""
    entries = X.tocoo()
    M = np.full(X.shape, np.nan)
    M[entries.row, entries.col] = entries.data
    if not with_zeros:
        return Scores(name, M, ids, is_list=True)
    lacks_diagonal = M.shape[0] == M.shape[1] and np.isnan(M.diagonal()).all()
    M.fill(0)
    M[entries.row, entries.col] = entries.data
    if lacks_diagonal:
        np.fill_diagonal(M, np.nan)
    return Scores(name, M, ids).noting(f"{name}: an entry that is not stored is 0.")


def with_diagonal(found: Scores, own: float) -> Scores:
    absent = np.isnan(found.M.diagonal())
    found = replace(found, M=np.where(np.diag(absent), own, found.M), lacks_diagonal=all(absent))
    return found.noting(f"{found.name}: where the diagonal is not given, it is {own:g}.")


def mirrored(M: Matrix, empty_half: Mask | None, is_list: bool = False) -> Matrix:
    if is_list:
        M = np.where(np.isnan(M), M.T, M)
    if empty_half is not None:
        M = np.where(empty_half, M.T, M)
    return M


def new_pairs(found: Scores, ids: list[str]) -> Scores:
    """Of a list of pairs, the new objects against the old. An old one that it omits gets NaN."""
    place = places_of(found.rows or ())
    known = set(ids)
    new = [name for name in place if name not in known]
    M = np.pad(mirrored(found.M, None, is_list=True), (0, 1), constant_values=np.nan)
    M = M[np.ix_([place[name] for name in new], [place.get(name, -1) for name in ids])]
    return replace(found, M=M, rows=new, columns=ids)


def new_part(found: Scores, ids: list[str], columns: list[int]) -> Scores:
    """The rows that are not among these IDs, and the columns that are."""
    if not found.rows:
        return replace(found, M=found.M[np.ix_(range(len(found.M)), columns)], columns=ids)
    known = set(ids)
    new = [i for i, name in enumerate(found.rows) if name not in known]
    rows = [found.rows[i] for i in new]
    return replace(found, M=found.M[np.ix_(new, columns)], rows=rows, columns=ids)


def filled(found: Scores, rule: str | None, train: Outline) -> Scores:
    """Absent pairs get a value only by the user's `rule`."""
    absent = np.isnan(found.M)
    wrong = np.isinf(found.M) | (absent & (rule is None))
    if wrong.any():
        rows = found.rows or range(1, absent.shape[0] + 1)
        columns = found.columns or range(1, absent.shape[1] + 1)
        cells = ", ".join(f"({rows[i]}, {columns[j]})" for i, j in np.argwhere(wrong)[:3])
        raise InputError(
            f"{found.name} has {wrong.sum()} cells that are absent, NaN or infinite, first at "
            f"{cells}; correct them, or tell assess what an absent pair gets with --missing-pairs "
            "min, max or a number"
        )
    if rule is None or not absent.any():
        return found
    value = {"min": train.lowest, "max": train.highest}.get(rule, number(rule))
    if value is None or not np.isfinite(value):
        raise InputError(f"--missing-pairs must be min, max or a number, and not {rule!r}")
    note = f"{found.name}: the {absent.sum()} cells of absent pairs were given {value:g}."
    return replace(found, M=np.where(absent, value, found.M)).noting(note)
