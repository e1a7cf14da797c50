"""What kind of features these are, which decides the similarities that suit them."""

from typing import Any

import numpy as np

from simgood.core.rows import is_sparse
from simgood.core.types import Vector

MANY_FEATURES = 50


def are_bits(rows: Any) -> bool:
    entries = _entries(rows)
    return bool(np.all((entries == 0) | (entries == 1)))


def are_counts(rows: Any) -> bool:
    """Whole numbers from 0 up, or the shares of a whole that they become in each row."""
    entries = _entries(rows)
    if rows.shape[1] < 3 or np.any(entries < 0):
        return False
    sums = np.asarray(rows.sum(axis=1)).ravel()
    are_shares = np.ptp(sums) <= 0.02 * sums.max()
    return bool(np.all(entries == np.rint(entries)) or are_shares)


def share_a_scale(rows: Any) -> bool:
    """As pixels do: there are many, and most of those that vary cover half of the whole range."""
    if is_sparse(rows) or rows.shape[1] < MANY_FEATURES:
        return False
    highest, lowest = np.fmax.reduce(rows), np.fmin.reduce(rows)  # they pass over NaN
    ranges = (highest - lowest)[highest > lowest]
    return bool(len(ranges) and np.median(ranges) >= (np.nanmax(highest) - np.nanmin(lowest)) / 2)


def why_not_standardized(rows: Any) -> str | None:
    """Standardising would blow up the rare features of these, or undo their unit length."""
    filled = np.count_nonzero(_entries(rows)) / (rows.shape[0] * rows.shape[1])
    squares = np.asarray((rows.power(2) if is_sparse(rows) else rows**2).sum(axis=1)).ravel()
    if are_bits(rows):
        return "binary"
    if filled < (0.9 if is_sparse(rows) else 0.1):
        return "sparse"
    if np.all((np.abs(squares - 1) < 0.02) | (squares == 0)):
        return "unit vectors"
    return None


def _entries(rows: Any) -> Vector:
    """Those that are stored, and not missing."""
    return np.asarray(rows.data if is_sparse(rows) else rows[~np.isnan(rows)])
