"""What the labels say of the direction of a matrix: are its high scores the near ones?

    T = Σ_ij W_ij y_i y_j,   with y centred,

where row i of W spreads +1 over its tenth of highest scores and −1 over its tenth of lowest. T is
positive for similarities and negative for distances. It is compared with shuffled labels.
"""

import numpy as np

from simgood.core.types import Matrix, Vector

MOST_ROWS, SHUFFLES = 400, 2000
FLUKES = 0.002  # the share of the shuffles that may do as well
CLEAR = 0.1  # the least difference between the two tenths in their share of the row's own label


def kind_by_labels(M: Matrix, y: Vector) -> str | None:
    """The word "similarity" or "distance" if the labels of a square matrix show it clearly."""
    rng = np.random.default_rng(0)
    classes = [rng.permutation(np.flatnonzero(y == label))[: MOST_ROWS // 2] for label in (1, -1)]
    if min(map(len, classes)) < 2:
        return None
    rows = np.concatenate(classes)
    M, y, n = M[np.ix_(rows, rows)], y[rows] - y[rows].mean(), len(rows)
    np.fill_diagonal(M, np.nan)
    ordered, k = np.sort(M, axis=1)[:, :-1], min(max(n // 10, 3), n // 2)
    highest, lowest = ordered[:, [-k]] <= M, ordered[:, [k - 1]] >= M
    W = highest / highest.sum(axis=1, keepdims=True) - lowest / lowest.sum(axis=1, keepdims=True)
    labels = np.vstack([y, rng.permuted(np.tile(y, (SHUFFLES, 1)), axis=1)])
    T, *shuffled = np.sum(labels @ W * labels, axis=1) / (2 * y @ y)
    flukes = np.mean(np.sign(T) * np.array(shuffled) >= abs(T) - 1e-9)
    if abs(T) < CLEAR or flukes > FLUKES:
        return None
    return "similarity" if T > 0 else "distance"
