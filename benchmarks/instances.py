"""The matrices that the speed benchmark solves."""

import numpy as np

from simgood.core.rows import dense
from simgood.core.types import Matrix, Vector
from simgood.data.sample import read_sample
from simgood.datasets.generators import mixture
from simgood.similarities.base import in_blocks
from simgood.similarities.vectors import Gaussian, Linear

PUBLIC = ("spambase.data", "svmguide1", "a1a:linear")
LANDMARKS = 500


def instance(name: str) -> tuple[Matrix, Vector]:
    """S and y for mixture-N, indefinite-N, landmarks-N, PATH or PATH:linear."""
    rng, (family, _, size) = np.random.default_rng(0), name.partition("-")
    if family in ("mixture", "indefinite", "landmarks") and size.isdigit():
        dataset = mixture(rng, int(size))
        X, y = dataset.rows, dataset.distribution.y
        if family == "indefinite":  # a sigmoid of the inner product
            return np.tanh(8 * Linear(standardize=True).fitted(X, rng)(X, X) - 0.5), y
        return in_blocks(
            Gaussian().fitted(X, rng), X, X[:LANDMARKS] if family == "landmarks" else X
        ), y
    sample = read_sample(name.removesuffix(":linear"), kind="features")
    (view,), order = sample.views, np.argsort(sample.origin)
    X = dense(view.values[order])
    kernel = Linear() if name.endswith(":linear") else Gaussian(standardize=True)
    return in_blocks(kernel.fitted(X, rng), X, X), sample.y[order]
