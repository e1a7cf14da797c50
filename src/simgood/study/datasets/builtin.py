"""Real data that scikit-learn ships. Each loader takes a random stream and an optional size."""

from typing import Annotated

import numpy as np
from numpy.random import Generator

from simgood.core.types import Indices, Matrix
from simgood.study.datasets.dataset import SIZE_LIMITS, Dataset

Subsample = Annotated[int | None, SIZE_LIMITS]


def breast_cancer(rng: Generator, rows: Subsample = None) -> Dataset:
    """Wisconsin diagnostic breast cancer (Wolberg, Street and Mangasarian, UCI): 569 × 30."""
    from sklearn.datasets import load_breast_cancer

    X, y = load_breast_cancer(return_X_y=True)
    return _subsample(X, y, rows, rng)


def digits(rng: Generator, rows: Subsample = None) -> Dataset:
    """Handwritten 1 against 8 (Alpaydin and Kaynak, UCI), which are often confused: 356 × 64."""
    from sklearn.datasets import load_digits

    X, y = load_digits(return_X_y=True)
    pair = np.isin(y, (1, 8))
    return _subsample(X[pair], y[pair], rows, rng)


def _subsample(X: Matrix, y: Indices, rows: int | None, rng: Generator) -> Dataset:
    """At most `rows` rows, with the classes in their proportions."""
    if rows is not None and rows < len(y):
        by_class = np.lexsort((rng.random(len(y)), y))
        chosen = np.sort(by_class[np.linspace(0, len(y) - 1, rows).astype(int)])
        X, y = X[chosen], y[chosen]
    return Dataset.of(X, y)
