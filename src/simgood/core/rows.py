"""What is the same for dense rows, sparse rows and strings."""

from typing import Any

import numpy as np

from simgood.core.types import Indices, Rows


def is_sparse(rows: object) -> bool:
    """Without loading SciPy, which a config does not need."""
    return hasattr(rows, "tocsr")


def dense(rows: Any) -> Rows:
    found: Rows = rows.toarray() if is_sparse(rows) else rows
    return found


def row_ranks(objects: Any) -> Indices:
    """Equal objects get equal ranks, in any order of the rows, and whether dense or sparse."""
    if is_sparse(objects):
        lists = objects.sorted_indices().tolil()
        keys = list(map(_as_if_dense, lists.rows, lists.data))
        ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
        return np.array([ranks[key] for key in keys])
    axis = None if objects.dtype == object else 0  # texts are objects, as their lengths vary widely
    return np.asarray(np.unique(objects, axis=axis, return_inverse=True)[1].ravel())


def _as_if_dense(columns: list[int], values: list[float]) -> tuple[Any, ...]:
    """A key that sorts like the whole row. Where one row first differs from another's 0, the sign
    of its entry decides."""
    entries = zip(columns, values, strict=True)
    return (*((1, -j, v) if v > 0 else (-1, j, v) for j, v in entries if v), (0,))
