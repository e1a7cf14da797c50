"""Which rows are copies of one object, to the precision of their numbers."""

from collections.abc import Callable

import numpy as np

from simgood.core.rows import is_sparse, row_ranks
from simgood.core.types import MATRIX_KINDS, STRING_KINDS, Indices, Matrix, Rows, Vector
from simgood.numerics.precision import entry_error

SINGLE = float(np.finfo(np.float32).eps)
EMBEDDING = 8  # with fewer features than this, two rows can agree to the last digit by chance


def objects(values: Rows, kind: str) -> Indices:
    """A number for each row, which copies share."""
    if kind in MATRIX_KINDS:
        return _copies_in_matrix(values)
    if kind in STRING_KINDS or is_sparse(values):
        return row_ranks(values)
    ranks = row_ranks(np.nan_to_num(values, nan=1e150))
    if values.shape[1] < EMBEDDING:
        return ranks
    _, firsts, exact = np.unique(ranks, return_index=True, return_inverse=True)
    X = np.nan_to_num(values[firsts])
    tolerance = np.minimum(4 * entry_error(X), 1e-3 * X.std(axis=0)) * np.mod(X, 1).any(axis=0)
    if np.count_nonzero(tolerance) < EMBEDDING:
        return ranks
    return _copies(X, lambda row: tolerance)[exact]


def _copies_in_matrix(M: Matrix) -> Indices:
    """Rows that agree to the precision of the entries.

    A distance is often the root of a rounded square. So where a row's entry is near the diagonal's,
    as it is for its copies, the root of that precision is allowed.
    """
    some = M[:: len(M) // 200 + 1]
    offsets = np.abs(some - M.diagonal())
    scale = float(np.median(offsets[offsets > 0])) if offsets.any() else 1.0
    tight = 0.0  # whole numbers are exact
    if np.mod(some, 1).any():
        tight = float(np.clip(4 * _error(some), 1e-9 * scale, 1e-3 * scale))
    loose = min(5 * np.sqrt(tight * scale), 5e-3 * scale)

    def tolerance(row: Vector) -> Vector:
        return np.where(np.abs(row - M.diagonal()) <= loose, loose, tight)

    return _copies(M, tolerance)


def _error(M: Matrix) -> float:
    """Single precision is allowed for in any entries of under eleven digits, since printing hides
    it. What 1 − x leaves in single precision, as 1 − cosine, is as coarse as 1 is."""
    error = entry_error(M)
    size = float(np.abs(M).max())
    if error < 1e-11 * size:
        return error
    steps = M / SINGLE * 4
    is_cancelled = size > 1000 * SINGLE and np.abs(steps - np.rint(steps)).max() < 0.3
    return max(error, 4 * SINGLE * max(size, is_cancelled))


def _copies(X: Matrix, tolerance: Callable[[Vector], Vector]) -> Indices:
    """Rows are compared only if their projections on a random line are close enough."""
    line = np.random.default_rng(0).normal(size=X.shape[1])
    places = X @ line
    order = np.argsort(places)
    ordered = places[order]
    first = np.arange(len(X))  # of each row's copies
    for i, row in enumerate(X):
        allowed = tolerance(row)
        reach = (allowed + 1e-12 * np.abs(row)) @ np.abs(line)
        low = ordered.searchsorted(places[i] - reach)
        near = order[low : ordered.searchsorted(places[i] + reach, side="right")]
        if len(near := near[(near < i) & (first[near] == near)]):
            near = near[np.all(np.abs(X[near, :8] - row[:8]) <= allowed[:8], axis=1)]
            first[i] = next((j for j in sorted(near) if np.all(np.abs(X[j] - row) <= allowed)), i)
    return np.unique(first, return_inverse=True)[1]
