"""Orders of the rows that do not depend on the file's."""

import re
from typing import Any

import numpy as np
from scipy.sparse import issparse

from simgood.core.rows import row_ranks
from simgood.core.types import MATRIX_KINDS, STRING_KINDS, Indices, Rows


def id_ranks(ids: list[str]) -> Indices:
    """In the order in which people count, where s2 comes before s10."""
    padded = [re.sub("[0-9]+", lambda digits: digits[0].zfill(30), name) for name in ids]
    return np.unique(padded, return_inverse=True)[1]


def sort_keys(values: Rows, kind: str) -> list[Any]:
    """Keys for `lexsort`, least important first, that follow a row wherever it stands.

    A matrix's columns move with its rows, so its keys are sums over sorted entries: of the row,
    of its squares, and of the row weighted by the rank of each column's own sum.
    """
    if kind in STRING_KINDS:
        return [row_ranks(values)]
    if kind not in MATRIX_KINDS:
        return [row_ranks(_by_column_sums(values))]
    sums = np.array([(np.sort(row).sum(), np.sort(row * row).sum()) for row in values])
    ranks = row_ranks(sums)[: values.shape[1]]
    weighted = np.array([np.sort(row * np.sqrt(ranks + 1)).sum() for row in values])
    return [weighted, sums[:, 1], sums[:, 0]]


def _by_column_sums(X: Any) -> Any:
    """The order of the columns must not matter either."""
    if issparse(X):
        ordered = X[row_ranks(X).argsort()]
        return X[:, np.lexsort([ordered.power(2).sum(axis=0), ordered.sum(axis=0)])]
    X = np.nan_to_num(X, nan=1e150)
    ordered = np.sort(X, axis=0)
    return X[:, np.lexsort([(ordered**2).sum(axis=0), ordered.sum(axis=0)])]
