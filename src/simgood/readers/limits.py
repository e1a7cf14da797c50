"""How much simgood takes. Each limit is checked before the memory is."""

from collections.abc import Sequence
from itertools import combinations, groupby
from typing import Any

from simgood.core.errors import InputError
from simgood.readers.cells import has_fractions, is_number

LIMITS = {
    "bytes of text": 1_000_000_000,
    "cells of text": 50_000_000,
    "rows": 1_000_000,
    "features": 20_000_000,
    "feature values": 250_000_000,
    "rows of a matrix": 20_000,
    "steps in one sequence or series": 50_000,
}
LARGEST = 1e140  # sums of squares must not overflow
FIRST_ROWS = 25_000  # more than a matrix has, so that distinct IDs show


def check_limit(name: str, count: int, what: str) -> None:
    if count > LIMITS[what]:
        remedy = "use a smaller part"
        if "text" in what:
            remedy = "save it as .npy, or use fewer rows"
        raise InputError(
            f"{name} has {count:,} {what}, and the limit is {LIMITS[what]:,}; {remedy}"
        )


def flattened(shape: tuple[int, ...]) -> tuple[int, ...]:
    """Rows that were each saved as a matrix of one row, or of one column, have only one reading."""
    long_axes = [length for length in shape[1:] if length != 1]
    if len(shape) > 2 and len(long_axes) == 1:
        return shape[0], long_axes[0]
    return shape


def check_shape(name: str, shape: tuple[int, ...], entries: int | None = None) -> None:
    """For an array of which only the header has been read. A sparse one stores `entries`."""
    shape = flattened(shape)
    if len(shape) > 2:
        raise InputError(
            f"{name} has the shape {shape}; flatten it to one row per object, as "
            "X.reshape(len(X), -1) does"
        )
    if len(shape) == 1:  # perhaps a condensed matrix
        check_limit(name, int((2 * shape[0]) ** 0.5), "rows of a matrix")
    elif shape and shape[0] == shape[1] and entries is None:
        check_limit(name, shape[0], "rows of a matrix")
    elif shape:
        check_limit(name, shape[0], "rows")
        check_limit(name, shape[1], "features")
        if entries is None:
            entries = shape[0] * shape[1]
        check_limit(name, entries, "feature values")


def check_magnitude(name: str, values: Any) -> None:
    if values.dtype.kind == "f" and ((values > LARGEST).sum() or (values < -LARGEST).sum()):
        raise InputError(
            f"{name} has numbers beyond ±{LARGEST:g}; rescale them, or write NA for a missing one"
        )


def check_length(name: str, length: int, first_rows: Sequence[Sequence[object]]) -> None:
    """For a table past the limit on rows, which only a condensed matrix or a list of pairs may be.
    In a list of pairs, two of the first columns hold few names, in pairs that seldom repeat.
    Whole numbers pass for names only in a table of three columns, or if one column is in runs."""
    columns = [list(map(str, cells)) for cells in zip(*(r[:4] for r in first_rows), strict=False)]
    half = len(first_rows) / 2
    names = [c for c in columns if len(set(c)) <= LIMITS["rows of a matrix"]]
    names = [cells for cells in names if not has_fractions(cells)]

    def are_pairs(a: list[str], b: list[str]) -> bool:
        is_in_runs = min(len(list(groupby(a))), len(list(groupby(b)))) < half
        are_names = len(columns) == 3 or is_in_runs or not is_number(a[0])
        return are_names and len(set(zip(a, b, strict=True))) > half

    may_be_pairs = len(columns) > 2 and any(are_pairs(*two) for two in combinations(names, 2))
    if len(columns) > 1 and not may_be_pairs:
        check_limit(name, length, "rows")
