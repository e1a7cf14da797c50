"""Columns with a vector in each cell, as embeddings are kept."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from simgood.core.errors import InputError
from simgood.core.types import Matrix
from simgood.readers.cells import are_bare_vectors
from simgood.readers.decide.roles import SEQUENCE_NAMES
from simgood.readers.decide.rules import first_answer
from simgood.readers.table import Column

LIST_OF_NUMBERS = re.compile(r"\[[\s\[]*-?\.?\d[-+.,;\deEnaN\s]*\]+")
BIT_STRING = re.compile("[01]{32,}")
WRAPPED = re.compile(r"(?s)\A(?:[\w.]+\((?P<list>\[[^=]*\]).*\)|[({](?P<bare>[^()]*)[)}])\Z")
ENTRY = re.compile(r"[^\s,;|\[\]]+")


def text_column(table: str, name: str, cells: Any, mark: str) -> Column:
    if _first(cells).startswith("[np."):  # as NumPy 2 prints its numbers in a list
        cells = np.array([re.sub(r"np\.\w+\(|\)", "", cell) for cell in cells], object)
    matrix = first_answer(RULES, table, name, cells)
    if matrix is None:
        return Column(name, cells, mark)
    return Column(name, matrix, mark)


def strings_of_bits(table: str, name: str, cells: Any) -> Matrix | None:
    """Of one length, as RDKit prints a fingerprint, unless they are called sequences."""
    length = len(_first(cells))
    are_bits = all(BIT_STRING.fullmatch(c) and len(c) == length for c in filter(None, cells))
    if not length or not are_bits or name.lower() in SEQUENCE_NAMES:
        return None
    return stacked(table, name, [list(cell) or None for cell in cells])


def lists_of_numbers(table: str, name: str, cells: Any) -> Matrix | None:
    """Cells such as [0.1, 0.2, 0.3] are vectors. A few ranges such as [10, 20] are categories."""
    first = _first(cells)
    if not LIST_OF_NUMBERS.fullmatch(first):
        return None
    if len(ENTRY.findall(first)) <= 2 and len(set(cells)) <= len(cells) / 2:
        return None
    if "..." in first:
        raise InputError(
            f"{table}: the vectors in {name!r} were cut short with '...' when they were saved; "
            "save them again, as lists or as Parquet"
        )
    return stacked(table, name, [ENTRY.findall(cell) or None for cell in cells])


def wrapped_lists(table: str, name: str, cells: Any) -> Matrix | None:
    """As a tensor or an array is printed, or a tuple, or an array of PostgreSQL."""
    if not (first := WRAPPED.fullmatch(_first(cells))):
        return None
    if first["bare"] and not are_bare_vectors([first["bare"].strip()]):
        return None
    lists = [WRAPPED.sub(r"[\g<list>\g<bare>]", cell) for cell in cells]
    return lists_of_numbers(table, name, lists)


def bare_numbers(table: str, name: str, cells: Any) -> Matrix | None:
    """Cells such as 0.1 0.2 0.3, with no brackets."""
    if not are_bare_vectors([*islice(filter(None, cells), 20)]):
        return None
    return stacked(table, name, [ENTRY.findall(cell) or None for cell in cells])


RULES = (strings_of_bits, lists_of_numbers, wrapped_lists, bare_numbers)


def _first(cells: Iterable[str]) -> str:
    return next(filter(None, cells), "")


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
