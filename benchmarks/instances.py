"""The matrices that the speed benchmark solves."""

from collections.abc import Callable

import numpy as np
from sklearn.datasets import load_digits, make_classification, make_moons

from simgood.core.rows import dense
from simgood.core.target import with_classes
from simgood.core.types import Matrix, Vector
from simgood.readers.options import Reading
from simgood.readers.sample import read_sample
from simgood.similarities.base import in_blocks
from simgood.similarities.vectors import Gaussian, Linear
from simgood.study.datasets import generators
from simgood.study.datasets.dataset import Dataset

PUBLIC = ("spambase.data", "svmguide1", "a1a:linear")
LANDMARKS = 500


def digits(rng: np.random.Generator, rows: int) -> Dataset:
    """scikit-learn's 1,797 images of digits: 0 to 4 against 5 to 9."""
    X, digit = load_digits(return_X_y=True)
    return Dataset.of(X[:rows], digit[:rows] >= 5)


def moons(rng: np.random.Generator, rows: int) -> Dataset:
    return Dataset.of(*make_moons(rows, noise=0.3, random_state=0))


def noisy(rng: np.random.Generator, rows: int) -> Dataset:
    """Ten useful features of twenty, and a tenth of the labels drawn at random."""
    return Dataset.of(*make_classification(rows, n_informative=10, flip_y=0.1, random_state=0))


FAMILIES: dict[str, Callable[[np.random.Generator, int], Dataset]] = {
    "mixture": generators.mixture,
    "separable": generators.separable,
    "digits": digits,
    "moons": moons,
    "noisy": noisy,
    "indefinite": generators.mixture,
    "landmarks": generators.mixture,
    "features": generators.mixture,
}


def instance(name: str) -> tuple[Matrix, Vector]:
    """S and y for FAMILY-ROWS, PATH or PATH:linear."""
    rng, (family, _, size) = np.random.default_rng(0), name.partition("-")
    if family in FAMILIES and size.isdigit():
        dataset = FAMILIES[family](rng, int(size))
        X, y = dataset.rows, dataset.distribution.y
        if family == "features":  # the rows themselves, for a learner
            return X, y
        if family == "indefinite":  # a sigmoid of the inner product
            return np.tanh(8 * Linear(standardize=True).fitted(X, rng)(X, X) - 0.5), y
        references = X[:LANDMARKS] if family == "landmarks" else X
        return in_blocks(Gaussian().fitted(X, rng), X, references), y
    sample = read_sample(name.removesuffix(":linear"), Reading(kind="features"))
    (view,), order = sample.views, np.argsort(sample.origin)
    X = dense(view.values[order])
    kernel = Linear() if name.endswith(":linear") else Gaussian(standardize=True)
    return in_blocks(kernel.fitted(X, rng), X, X), with_classes(sample.target).signed().y[order]
