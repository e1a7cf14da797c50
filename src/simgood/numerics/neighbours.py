"""What the labels say of the direction of a matrix: are its high scores the near ones?

    T = Σ_c Σ_ij W_ij y_ic y_jc,   with y_c the centred indicator of class c,

where row i of W spreads +1 over its tenth of highest scores and −1 over its tenth of lowest. T is
positive for similarities and negative for distances. It is compared with shuffled labels.
"""

from functools import lru_cache

import numpy as np

from simgood.core.types import Indices, Matrix, Vector

MOST_ROWS, MOST_CLASSES, SHUFFLES = 400, 10, 2000
FLUKES = 0.002  # the share of the shuffles that may do as well
CLEAR = 0.1  # the least difference between the two tenths in their share of the row's own label


def kind_by_labels(M: Matrix, labels: Vector | Indices) -> str | None:
    """The word "similarity" or "distance" if the labels of a square matrix show it clearly."""
    rng = np.random.default_rng(0)
    names, sizes = np.unique(labels, return_counts=True)
    names = np.sort(names[np.argsort(-sizes, kind="stable")[:MOST_CLASSES]])[::-1]
    most = MOST_ROWS // len(names)
    classes = [rng.permutation(np.flatnonzero(labels == name))[:most] for name in names]
    if len(classes) < 2 or min(map(len, classes)) < 2:
        return None
    rows = np.concatenate(classes)
    M, labels, n = M[np.ix_(rows, rows)], labels[rows], len(rows)
    np.fill_diagonal(M, np.nan)
    ordered, k = np.sort(M, axis=1)[:, :-1], min(max(n // 10, 3), n // 2)
    highest, lowest = ordered[:, [-k]] <= M, ordered[:, [k - 1]] >= M
    W = highest / highest.sum(axis=1, keepdims=True) - lowest / lowest.sum(axis=1, keepdims=True)
    codes = (labels[:, None] == names).argmax(axis=1).astype(np.int8)
    orders, W = codes[_shuffles(n)], W.astype(np.float32)  # ample for a count of flukes
    sums, size = np.zeros(len(orders)), 0.0
    for code in range(1 if len(names) == 2 else len(names)):  # the second would repeat the first
        y = (orders == code) - np.mean(codes == code, dtype=np.float32)
        sums, size = sums + np.einsum("ij,ij->i", y @ W, y), size + y[0] @ y[0]
    statistics = sums / size * (1 - 1 / len(names))
    T, shuffled = statistics[0], statistics[1:]
    flukes = np.mean(np.sign(T) * shuffled >= abs(T) - 1e-5)
    if abs(T) < CLEAR or flukes > FLUKES:
        return None
    return "similarity" if T > 0 else "distance"


@lru_cache(maxsize=1)
def _shuffles(n: int) -> Indices:
    """The rows in their own order, and then in random ones."""
    rows = np.arange(n, dtype=np.int16)
    shuffled = np.random.default_rng(0).permuted(np.tile(rows, (SHUFFLES, 1)), axis=1)
    return np.vstack([rows, shuffled])
