"""Orders of the rows that do not depend on the file's, and which rows are copies."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import issparse

from simgood.core.rows import row_ranks
from simgood.core.types import MATRIX_KINDS, Indices, Matrix, Rows, Vector
from simgood.numerics.precision import entry_error

SINGLE = float(np.finfo(np.float32).eps)
EMBEDDING = 8  # with fewer features than this, two rows can agree to the last digit by chance


def id_ranks(ids: list[str]) -> Indices:
    """In the order in which people count, where s2 comes before s10."""
    padded = [re.sub("[0-9]+", lambda digits: digits[0].zfill(30), name) for name in ids]
    return np.unique(padded, return_inverse=True)[1]


def sort_keys(values: Rows, kind: str) -> list[Any]:
    """Keys for `lexsort`, least important first, that follow a row wherever it stands.

    A matrix's columns move with its rows, so its keys are sums over sorted entries: of the row,
    of its squares, and of the row weighted by the rank of each column's own sum.
    """
    if kind not in MATRIX_KINDS:
        return [row_ranks(values if values.ndim == 1 else _by_column_sums(values))]
    sums = np.array([(np.sort(row).sum(), np.sort(row * row).sum()) for row in values])
    ranks = row_ranks(sums)[: values.shape[1]]
    weighted = np.array([np.sort(row * np.sqrt(ranks + 1)).sum() for row in values])
    return [weighted, sums[:, 1], sums[:, 0]]


def objects(values: Rows, kind: str) -> Indices:
    """A number for each row, which copies share."""
    if kind in MATRIX_KINDS:
        return _copies_in_matrix(values)
    ranks = row_ranks(np.nan_to_num(values, nan=1e150) if _is_dense(values) else values)
    if not _is_dense(values) or values.shape[1] < EMBEDDING:
        return ranks
    _, firsts, exact = np.unique(ranks, return_index=True, return_inverse=True)
    X = np.nan_to_num(values[firsts])
    tolerance = np.minimum(4 * entry_error(X), 1e-3 * X.std(axis=0)) * np.mod(X, 1).any(axis=0)
    if np.count_nonzero(tolerance) < EMBEDDING:
        return ranks
    return _copies(X, lambda row: tolerance)[exact]


def _is_dense(values: Rows) -> bool:
    return isinstance(values, np.ndarray) and values.ndim == 2


def _by_column_sums(X: Any) -> Any:
    """The order of the columns must not matter either."""
    if issparse(X):
        ordered = X[row_ranks(X).argsort()]
        return X[:, np.lexsort([ordered.power(2).sum(axis=0), ordered.sum(axis=0)])]
    X = np.nan_to_num(X, nan=1e150)
    ordered = np.sort(X, axis=0)
    return X[:, np.lexsort([(ordered**2).sum(axis=0), ordered.sum(axis=0)])]


def _copies_in_matrix(M: Matrix) -> Indices:
    """Rows that agree to the precision of the entries.

    A distance is often the root of a rounded square. So where a row's entry is near the diagonal's,
    as it is for its copies, the root of that precision is allowed.
    """
    some = M[:: len(M) // 200 + 1]
    offsets = np.abs(some - M.diagonal())
    scale = float(np.median(offsets[offsets > 0])) if offsets.any() else 1.0
    is_exact = not np.mod(some, 1).any()
    tight = 0.0 if is_exact else float(np.clip(4 * _error(some), 1e-9 * scale, 1e-3 * scale))
    loose = min(5 * np.sqrt(tight * scale), 5e-3 * scale)

    def tolerance(row: Vector) -> Vector:
        return np.where(np.abs(row - M.diagonal()) <= loose, loose, tight)

    return _copies(M, tolerance)


def _error(M: Matrix) -> float:
    """Single precision is allowed for in any entries of under eleven digits, since printing hides
    it. What 1 − x leaves in single precision, as 1 − cosine, is as coarse as 1 is."""
    error, size, steps = entry_error(M), float(np.abs(M).max()), M / SINGLE * 4
    if error < 1e-11 * size:
        return error
    is_cancelled = size > 1000 * SINGLE and np.abs(steps - np.rint(steps)).max() < 0.3
    return max(error, 4 * SINGLE * max(size, is_cancelled))


def _copies(X: Matrix, tolerance: Callable[[Vector], Vector]) -> Indices:
    """Rows are compared only if their projections on a random line are close enough."""
    line = np.random.default_rng(0).normal(size=X.shape[1])
    places = X @ line
    order, first = np.argsort(places), np.arange(len(X))
    ordered = places[order]
    for i, row in enumerate(X):
        allowed = tolerance(row)
        reach = (allowed + 1e-12 * np.abs(row)) @ np.abs(line)
        low = ordered.searchsorted(places[i] - reach)
        near = order[low : ordered.searchsorted(places[i] + reach, side="right")]
        if len(near := near[(near < i) & (first[near] == near)]):
            near = near[np.all(np.abs(X[near, :8] - row[:8]) <= allowed[:8], axis=1)]
            first[i] = next((j for j in sorted(near) if np.all(np.abs(X[j] - row) <= allowed)), i)
    return np.unique(first, return_inverse=True)[1]
