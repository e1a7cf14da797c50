"""The data on which `assess` is timed. A function that writes files gives the command's words."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits, make_classification

from simgood.core.types import Indices, Matrix
from simgood.study.datasets.generators import markov


def digits(classes: int) -> tuple[Matrix, Indices]:
    """Of two classes, 0 to 4 are set against 5 to 9."""
    X, digit = load_digits(return_X_y=True)
    return X[:600], digit[:600] * classes // 10


def noisy(rows: int, classes: int = 2, columns: int = 30) -> tuple[Matrix, Indices]:
    """Ten useful features, and a tenth of the labels drawn at random."""
    X, labels = make_classification(
        rows, columns, n_informative=10, n_classes=classes, flip_y=0.1, random_state=0
    )
    return X, labels


def four_matrices(X: Matrix) -> dict[str, Matrix]:
    """Three Gaussian kernels about the median distance, and a Laplacian one."""
    squares, blocks = cdist(X, X, "sqeuclidean"), cdist(X, X, "cityblock")
    gaussians = {f"gaussian {w}": np.exp(-squares / np.median(squares) / w) for w in (0.5, 1, 2)}
    return gaussians | {"laplacian": np.exp(-blocks / np.median(blocks))}


def features(rows: int, folder: Path, classes: int = 2) -> list[str]:
    X, labels = noisy(rows, classes)
    pd.DataFrame(X).add_prefix("x").assign(label=labels).to_csv(folder / "data.csv", index=False)
    return ["data.csv"]


def matrix(rows: int, folder: Path) -> list[str]:
    X, labels = noisy(rows)
    np.savetxt(folder / "data.csv", four_matrices(X)["gaussian 1"], delimiter=",")
    return ["data.csv", *_labels(labels, folder)]


def strings(rows: int, folder: Path) -> list[str]:
    dataset = markov(np.random.default_rng(0), rows, length=200)
    table = pd.DataFrame({"sequence": dataset.rows, "label": dataset.distribution.y})
    table.to_csv(folder / "data.csv", index=False)
    return ["data.csv"]


def series(rows: int, folder: Path) -> list[str]:
    """Noisy waves of two frequencies, each at a random phase."""
    rng, labels = np.random.default_rng(0), np.arange(rows) % 2
    angles = np.outer(5 + labels / 2, np.linspace(0, 2 * np.pi, 150)) + rng.uniform(0, 7, (rows, 1))
    np.save(folder / "data.npy", np.sin(angles) + rng.normal(size=angles.shape))
    return ["data.npy", "--kind", "series", *_labels(labels, folder)]


def numbers(rows: int, folder: Path) -> list[str]:
    X, labels = noisy(rows)
    np.save(folder / "data.npy", X)
    np.save(folder / "numbers.npy", labels + np.sin(X[:, 0]))
    return ["data.npy", "--labels", "numbers.npy"]


def _labels(labels: Indices, folder: Path) -> list[str]:
    np.savetxt(folder / "labels.txt", labels, fmt="class%d")
    return ["--labels", "labels.txt"]


MATRICES: dict[str, Callable[[], tuple[Matrix, Indices]]] = {
    "digits, two classes": partial(digits, 2),
    "noisy, two classes": partial(noisy, 600),
    "digits, ten classes": partial(digits, 10),
    "noisy, ten classes": partial(noisy, 600, 10),
}
FILES: dict[str, Callable[[int, Path], list[str]]] = {
    "30 features": features,
    "30 features, ten classes": partial(features, classes=10),
    "30 features, and a number": numbers,
    "a matrix": matrix,
    "DNA strings": strings,
    "series": series,
}
