"""A small distribution that is typed into the config, and taken exactly as it is given."""

from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.errors import InputError
from simgood.core.validation import fraction_read
from simgood.study.datasets.dataset import Dataset

NUMBERS = {"type": "array", "minItems": 1, "items": {"type": "number"}}
Points = Annotated[
    Any,
    {
        "type": "array",
        "minItems": 2,
        "items": NUMBERS | {"type": ["array", "number", "string"], "minLength": 1},
    },
]
Square = Annotated[Any, {"type": "array", "minItems": 2, "items": NUMBERS}]
Labels = Annotated[Any, {"type": "array", "items": {"type": ["number", "string", "boolean"]}}]
Masses = Annotated[Any, {"type": "array", "items": {"type": "number", "minimum": 0}}]


def from_points(
    points: Points,
    labels: Labels,
    masses: Masses = None,
    kind: Literal["features", "sequences", "series"] = "features",
) -> Dataset:
    """Points with their labels. Each is a list of numbers, or a string if `kind` is sequences."""
    _check_lengths(len(points), labels, masses)
    if kind == "sequences":
        if not all(isinstance(point, str) for point in points):
            raise InputError("with kind: sequences, each point must be a string")
        return Dataset.of(points, labels, masses)
    try:
        rows = [np.atleast_1d(np.array(fraction_read(point), np.float64)) for point in points]
    except ValueError:
        raise InputError("some points are strings; for those, add kind: sequences") from None
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]) or not np.isfinite(row).all():
            raise InputError(f"point {number} needs {len(rows[0])} finite numbers, like the first")
    return replace(Dataset.of(rows, labels, masses), kind=kind)


def from_matrix(
    matrix: Square,
    labels: Labels,
    masses: Masses = None,
    kind: Literal["similarity", "distance"] = "similarity",
    kernel: bool = False,
) -> Dataset:
    """A square matrix with the labels of its rows. Two rows are one object if they are equal, and
    their columns are too."""
    _check_lengths(len(matrix), labels, masses)
    for number, row in enumerate(matrix, 1):
        if len(row) != len(matrix):
            raise InputError(
                f"the matrix has {len(matrix)} rows, but row {number} has {len(row)} entries"
            )
    M = np.array(matrix, dtype=np.float64)
    if kind == "similarity" and np.abs(M).max() > 1:
        raise InputError(
            f"the matrix must lie in [-1, 1], but an entry has size {np.abs(M).max():.9g}; divide "
            "it by that, or if these are distances, add kind: distance"
        )
    if kind == "distance" and M.min() < 0:
        raise InputError(f"the matrix has the entry {M.min():.9g}, which no distance can be")
    objects = np.unique(np.hstack([M, M.T]), axis=0, return_inverse=True)[1].ravel()
    distribution = Distribution.of(labels, masses, objects)
    return Dataset.of_matrix("the matrix", M, distribution, kind, kernel, exact=True)


def _check_lengths(rows: int, labels: list[Any], masses: list[float] | None) -> None:
    for name, values in [("labels", labels), ("masses", masses)]:
        if values is not None and len(values) != rows:
            raise InputError(f"there are {len(values)} {name} for {rows} rows; give one for each")
