"""Whether new rows are like the training rows.

A few numbers are measured on each row: its features, or the length of its sequence, or the level
of its scores. A `Profile` keeps their range among the training rows.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from simgood.core.errors import WARNING
from simgood.core.rows import dense, is_sparse
from simgood.core.types import MATRIX_KINDS, Matrix, Rows, Vector
from simgood.readers.cells import some
from simgood.readers.decide.measures import WIDE, Measures
from simgood.readers.source import Outline, Profile

SAMPLED = 2000
OF_SCORES = ("the mean score", "the spread of the scores", "the correlation with the usual row")


def profile_of(rows: Rows, kind: str) -> Profile | None:
    """Wide sparse rows have none, and are compared by their sums alone. Nor have texts."""
    if kind == "text":
        return None
    step = rows.shape[0] // SAMPLED + 1
    if kind == "sequences":
        return _profile(_lengths(rows), step, letters=_letters(rows[::step]))
    if kind in MATRIX_KINDS:
        some_rows, own = rows[:: 4 * step - 3], rows.diagonal().copy()
        is_other = ~np.isclose(some_rows, own)
        usual = np.sum(some_rows, axis=0, where=is_other) / np.maximum(is_other.sum(axis=0), 1)
        return _profile(_of_scores(some_rows, usual, own), 1, usual=usual, own=own)
    if is_sparse(rows) and rows.shape[1] > WIDE:
        return None
    return _profile(dense(rows), step)


def profile_of_outline(matrix: Outline) -> Profile:
    """A model of format 1 knows only the extreme scores, between which any row's mean lay."""
    quantiles = np.array([[matrix.lowest], [np.nan], [np.nan], [matrix.highest]])
    return Profile(quantiles, np.array([np.nan]), np.array([float(matrix.size)]))


def _profile(X: Matrix, step: int, **more: Any) -> Profile:
    ordered = np.sort(X[::step], axis=0)  # with NaN last
    filled = np.count_nonzero(~np.isnan(ordered), axis=0)
    places = np.rint(np.outer([0.25, 0.75], np.maximum(filled - 1, 0))).astype(np.intp)
    quartiles = np.take_along_axis(ordered, places, axis=0)
    quantiles = np.vstack([np.fmin.reduce(X), quartiles, np.fmax.reduce(X)])
    means = np.nansum(ordered, axis=0) / np.maximum(filled, 1)
    return Profile(quantiles, means, filled * float(step), **more)


def _lengths(sequences: Rows) -> Matrix:
    return np.char.str_len(sequences).astype(np.float64)[:, None]


def _letters(sequences: Rows) -> dict[str, float]:
    counts = Counter("".join(sequences))
    return {letter: count / counts.total() for letter, count in sorted(counts.items())}


def _of_scores(M: Matrix, usual: Vector, own: Vector) -> Matrix:
    """The numbers OF_SCORES, without a row's score against itself."""
    centred, found = usual - usual.mean(), []
    for part in np.array_split(M, M.size // 4_000_000 + 1):
        is_own = np.isclose(part, own)
        others = np.sum(part, axis=1, where=~is_own) / np.maximum((~is_own).sum(axis=1), 1)
        part = np.where(is_own, others[:, None], part)
        mean, spread = part.mean(axis=1), part.std(axis=1)
        scale = spread * centred.std() * len(usual)
        product = (part - mean[:, None]) @ centred
        correlation = np.divide(product, scale, out=np.zeros(len(part)), where=scale > 0)
        found.append(np.column_stack([mean, spread, correlation]))
    return np.vstack(found)


def about_likeness(
    name: str, rows: Rows, kind: str, profile: Profile, columns: Sequence[str], ids: Sequence[str]
) -> list[str]:
    """`columns` has the name of each feature, if they have names."""
    advice = "Check that the units agree, and the order of the columns."
    if kind == "sequences":
        new = Measures(_lengths(rows), profile, ["the length"])
        faults = [*_odd_letters(_letters(rows[:SAMPLED]), profile), *new.odd_columns()]
        advice = "Check that they are of the same kind."
    elif kind in MATRIX_KINDS:
        measured = rows.mean(axis=1, keepdims=True)
        if profile.usual is not None and profile.own is not None:
            measured = _of_scores(rows, profile.usual, profile.own)
        new = Measures(measured, profile, OF_SCORES, are_scores=True)
        faults = [*new.odd_columns()]
        advice = (
            "Check that it is the same measure, in the same units, and not the other way round."
        )
    else:
        titles = [*map(repr, columns)] or [f"column {j + 1}" for j in range(rows.shape[1])]
        new = Measures(dense(rows), profile, titles)
        faults = [*new.odd_columns()]
    if faults:
        listed = "; ".join(faults[:3])
        if len(faults) > 3:
            listed += f"; and {len(faults) - 3:,} more"
        return [f"{WARNING}{name} is unlike the training rows: {listed}. {advice}"]
    return [f"{WARNING}{name}: {fault}" for fault in new.odd_rows(ids)]


def _odd_letters(new: dict[str, float], profile: Profile) -> Iterator[str]:
    old = profile.letters or {}
    unseen, lacking = sorted(new.keys() - old.keys()), sorted(old.keys() - new.keys())
    is_long = min(new.values()) < 0.01 or len(new) <= 5
    if sum(map(new.__getitem__, unseen)) > 0.05:
        yield f"it has the letters {some(unseen)}, which they lack"
    elif is_long and sum(map(old.__getitem__, lacking)) > 0.6:
        yield f"it lacks the letters {some(lacking)}, which make up most of them"
