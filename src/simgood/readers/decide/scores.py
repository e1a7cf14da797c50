"""What a matrix leaves open: its IDs, the order of its columns, and the scores that it omits."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import issparse

from simgood.core.errors import WARNING, InputError
from simgood.core.types import Mask, Matrix
from simgood.readers.cells import (
    are_numbered,
    counts_up,
    has_names,
    places_of,
    same_number,
    some,
    spelling,
)
from simgood.readers.source import Outline, Request, Scores
from simgood.readers.table import Table


def unstored_is_zero(name: str, X: Any, request: Request) -> bool:
    """What a sparse matrix does not store is a similarity of 0, but never a distance of 0."""
    if request.options.kind is None and not np.nan_to_num(X.diagonal()).any():
        raise InputError(
            f"{name} is a sparse matrix with no diagonal, as a graph of neighbours is; pass --kind "
            "distance --missing-pairs max if it holds distances, or else --kind similarity"
        )
    return request.options.kind != "distance" and request.missing_pairs is None


def is_condensed(table: Table, found: Scores) -> bool:
    """One line of numbers, with no IDs."""
    is_dense = not any(issparse(column.cells) for column in table.vectors)
    return is_dense and min(found.M.shape) == 1 and not found.rows


def object_ids(found: Scores) -> list[str] | None:
    """Those of the rows; or those of the columns, unless pandas numbered them."""
    if found.rows or found.columns == list(map(str, range(len(found.M)))):
        return found.rows
    return found.columns


def column_order(found: Scores, ids: list[str] | None) -> list[int] | slice:
    """The column of each ID. R and pandas may have respelled the columns, or numbered them."""
    if not ids or not found.columns or found.columns == ids:
        return slice(None)
    for spelled in (str, spelling, same_number):
        place = places_of(map(spelled, found.columns))
        if len(place) == len(ids) and place.keys() == set(map(spelled, ids)):
            return [place[spelled(name)] for name in ids]
    if are_numbered(found.columns):
        return slice(None)
    no_row, no_column = sorted({*found.columns} - {*ids}), sorted({*ids} - {*found.columns})
    odd = min(no_row + no_column)
    message = f"the ID {odd!r} must name one row and one column"
    if no_row and no_column:
        message += f" (the columns have {some(no_row)}, and the rows {some(no_column)})"
    raise InputError(f"{found.name}: {message}; correct it")


def empty_half(M: Matrix) -> Mask | None:
    """The side of the diagonal that has only zeros and gaps, if the other has more."""
    above = np.triu(np.ones(M.shape, dtype=bool), 1)
    empty = [half for half in (above, above.T) if not np.nan_to_num(M[half]).any()]
    if len(empty) != 1:
        return None
    return empty[0]


def own_score(found: Scores, kind: str) -> float | None:
    """For a diagonal that is absent, or that a list of pairs gives only in part."""
    absent = np.isnan(found.M.diagonal())
    if not (absent.all() or (found.is_list and absent.any())):
        return None
    if kind == "distance":
        return 0.0
    return max(float(np.nanmax(found.M)), 1.0)


# The scores of new rows


def has_more_objects(found: Scores, ids: list[str], train: str) -> bool:
    """Whether the titles of its columns are the training IDs, and others too."""
    if not found.titles or counts_up(ids):
        return False
    spelled = _speller(found, ids)
    titles = set(map(spelled, found.titles))
    absent = [name for name in ids if spelled(name) not in titles]
    if len(absent) == len(ids) and set(ids) <= set(found.rows or ()):
        raise InputError(f"{found.name} has the rows of {train} as its rows; make them its columns")
    if len(absent) == len(ids):  # these titles are something else, such as numbers
        return False
    if absent:
        raise InputError(f"{found.name} has no column for {some(absent)} of {train}; add those")
    if len(found.titles) == len(ids):
        return False
    if len(titles) < len(found.titles):
        raise InputError(f"{found.name} has two columns with one ID; make its IDs unique")
    return True


def square_order(found: Scores, ids: list[str]) -> list[int] | None:
    """The column of each row, if its rows and its columns are the same objects."""
    spelled = _speller(found, ids)
    place = places_of(map(spelled, found.titles))
    rows = list(map(spelled, found.rows or found.titles))
    if len(found.M) != len(place) or set(rows) != place.keys():
        return None
    return [place[name] for name in rows]


def training_columns(found: Scores, ids: list[str]) -> list[int]:
    spelled = _speller(found, ids)
    place = places_of(map(spelled, found.titles))
    return [place[spelled(name)] for name in ids]


def _speller(found: Scores, ids: list[str]) -> Callable[[str], str]:
    """IDs are compared as they stand, if that finds them all."""
    if set(ids) <= set(found.titles):
        return str
    return spelling


def about_old_scores(found: Scores, train: Outline) -> list[str]:
    """If the file repeats scores among the training rows, they should be the same ones."""
    ids = (train.ids or [])[: len(train.corner)]
    rows = found.rows or found.columns or []
    columns = found.titles
    is_named = (len(rows), len(columns)) == found.M.shape and has_names(train.ids)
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
