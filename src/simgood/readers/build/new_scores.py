"""The scores of test rows, or of rows to predict, against the rows of a training matrix."""

from dataclasses import replace

import numpy as np

from simgood.core.errors import WARNING, InputError
from simgood.readers.build.matrices import Scores, filled, in_column_order, mirrored
from simgood.readers.cells import counts_up, some, spelling
from simgood.readers.source import Outline


def test_scores(found: Scores, train: Outline, missing_pairs: str | None) -> Scores:
    """One row per test object, and the columns of the training matrix."""
    n = train.size
    if found.is_list or found.M.shape[1] > n:
        found = replace(found, notes=(*found.notes, *_about_old_scores(found, train)))
    lists_pairs = found.is_list and found.rows is not None and found.rows is found.columns
    if lists_pairs and train.ids:
        found = _new_pairs(found, train.ids)
    elif train.ids and not counts_up(train.ids):
        found = _new_rows(found, train.ids, train.name)
    if found.M.shape[1] != n or not len(found.M):
        raise InputError(
            f"{found.name} has {len(found.M)} new rows and {found.M.shape[1]} columns; it needs a "
            f"column for each of the {n} rows of {train.name}"
        )
    ordered = replace(found, M=in_column_order(found, train.ids), columns=train.ids)
    return filled(ordered, missing_pairs, train)


def _about_old_scores(found: Scores, train: Outline) -> list[str]:
    """If the file repeats scores among the training rows, they should be the same ones."""
    ids = (train.ids or [])[: len(train.corner)]
    rows, columns = found.rows or found.columns or [], _titles(found)
    is_named = (len(rows), len(columns)) == found.M.shape and not counts_up(train.ids or [])
    if not ids or not is_named or not set(ids) <= set(rows) & set(columns):
        return []
    block = found.M[np.ix_(list(map(rows.index, ids)), list(map(columns.index, ids)))]
    is_given = np.isfinite(block) & (block != 0) & ~np.eye(len(ids), dtype=bool)
    new, old = block[is_given], train.corner[is_given]
    if np.allclose(new, old, rtol=0, atol=(train.highest - train.lowest) / 100):
        return []
    differs = f"{found.name} has other scores among the training rows than {train.name} had"
    if np.ptp(new) and np.ptp(old) and np.corrcoef(new, old)[0, 1] < -0.5:
        raise InputError(f"{differs}, and they point the other way; give the same measure")
    return [f"{WARNING}{differs}. Check that it is the same measure."]


def _new_pairs(found: Scores, ids: list[str]) -> Scores:
    """Of a list of pairs, the new objects against the old. An old one that it omits gets NaN."""
    place, known = {name: i for i, name in enumerate(found.rows or ())}, set(ids)
    new = [name for name in place if name not in known]
    M = np.pad(np.where(np.isnan(found.M), found.M.T, found.M), (0, 1), constant_values=np.nan)
    M = M[np.ix_([place[name] for name in new], [place.get(name, -1) for name in ids])]
    return replace(found, M=M, rows=new, columns=ids)


def _titles(found: Scores) -> list[str]:
    """The IDs of the columns. A square may have them only beside its rows."""
    is_square = found.M.shape[0] == found.M.shape[1]
    if found.columns or not is_square:
        return found.columns or []
    return found.rows or []


def _new_rows(found: Scores, ids: list[str], train: str) -> Scores:
    """Of a matrix over old and new objects together, the new rows and the old columns."""
    if not (titles := _titles(found)):
        return found
    spelled = str if set(ids) <= set(titles) else spelling
    place = {spelled(title): j for j, title in enumerate(titles)}
    absent = [name for name in ids if spelled(name) not in place]
    if len(absent) == len(ids) and set(ids) <= set(found.rows or ()):
        raise InputError(f"{found.name} has the rows of {train} as its rows; make them its columns")
    if len(absent) == len(ids):  # these titles are something else, such as numbers
        return found
    if absent:
        raise InputError(f"{found.name} has no column for {some(absent)} of {train}; add those")
    if len(titles) == len(ids):
        return found
    if len(place) < len(titles):
        raise InputError(f"{found.name} has two columns with one ID; make its IDs unique")

    M, rows, known = found.M, found.rows, set(ids)
    is_whole = len(M) == len(titles) and set(map(spelled, rows or titles)) == place.keys()
    if is_whole:  # then it may be only a triangle
        rows = rows or titles
        M = mirrored(M[:, [place[spelled(name)] for name in rows]], is_list=False)
        place = {spelled(name): j for j, name in enumerate(rows)}
    new = [i for i in range(len(M)) if not rows or rows[i] not in known]
    note = f"{found.name}: its {len(new)} new rows were read, against the rows of {train}."
    return replace(
        found,
        M=M[np.ix_(new, [place[spelled(name)] for name in ids])],
        rows=rows and [rows[i] for i in new],
        columns=ids,
        notes=(*found.notes, note),
    )
