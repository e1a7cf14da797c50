"""Columns with a vector in each cell, as embeddings are kept."""

import re
from typing import Any

import numpy as np

from simgood.core.errors import InputError
from simgood.core.types import Matrix
from simgood.readers.decide.roles import SEQUENCE_NAMES
from simgood.readers.table import Column

LIST_OF_NUMBERS = re.compile(r"\[[\s\[]*-?\.?\d[-+.,;\deEnaN\s]*\]+")
BIT_STRING = re.compile("[01]{32,}")  # a fingerprint, as RDKit prints it


def text_column(table: str, name: str, cells: Any, mark: str) -> Column:
    """Cells such as [0.1, 0.2, 0.3] are vectors. A few ranges such as [10, 20] are categories."""
    first = next(filter(None, cells), "")
    if first.startswith("[np."):  # as NumPy 2 prints its numbers in a list
        cells = np.array([re.sub(r"np\.\w+\(|\)", "", cell) for cell in cells], object)
        first = next(filter(None, cells))
    is_sequence = name.lower() in SEQUENCE_NAMES
    are_bits = all(BIT_STRING.fullmatch(c) and len(c) == len(first) for c in filter(None, cells))
    if first and are_bits and not is_sequence:
        return Column(name, stacked(table, name, [list(cell) or None for cell in cells]), mark)
    if not LIST_OF_NUMBERS.fullmatch(first):
        return Column(name, cells, mark)
    lists = [re.findall(r"[^\s,;\[\]]+", cell) or None for cell in cells]
    if len(lists[list(cells).index(first)] or ()) <= 2 and len(set(cells)) <= len(cells) / 2:
        return Column(name, cells, mark)
    if "..." in first:
        raise InputError(
            f"{table}: the vectors in {name!r} were cut short with '...' when they were saved; "
            "save them again, as lists or as Parquet"
        )
    matrix = stacked(table, name, lists)
    return Column(name, cells if matrix is None else matrix, mark)


def stacked(table: str, name: str, cells: list[Any]) -> Matrix | None:
    """One row per cell, with NaN for a cell that is None. Lists of words give None, and so do
    lists of whole numbers that differ in length, such as tokens."""
    vectors = {}
    for row, cell in enumerate(cells):
        try:
            if cell is not None:
                vectors[row] = np.asarray(cell, np.float64).ravel()
        except (ValueError, TypeError):
            if not any(vector.size for vector in vectors.values()) and not _has_fraction(cell):
                return None
            raise InputError(
                f"{table}, row {row + 1}: the vector in {name!r} is not all numbers; correct it"
            ) from None
    width = len(next(iter(vectors.values())))
    if odd := [row for row, vector in vectors.items() if len(vector) != width]:
        if all(np.all(vector == np.rint(vector)) for vector in vectors.values()):
            return None
        raise InputError(
            f"{table}, row {odd[0] + 1}: the vector in {name!r} has {len(vectors[odd[0]])} "
            f"entries, where the first has {width}; give them one length, with NaN for any gaps"
        )
    missing = np.full(width, np.nan)
    return np.array([vectors.get(row, missing) for row in range(len(cells))])


def _has_fraction(cell: Any) -> bool:
    return isinstance(cell, list) and any(isinstance(entry, float) for entry in cell)
