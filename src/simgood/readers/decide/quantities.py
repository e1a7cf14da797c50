"""Whether the labels are a quantity, and if so, their numbers."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from simgood.core.errors import WARNING, InputError
from simgood.core.types import Mask, Vector
from simgood.readers.cells import parse_numbers, some
from simgood.readers.decide.classes import FEWEST_ROWS, MOST_CLASSES
from simgood.readers.limits import LARGEST
from simgood.readers.notes import Noted

FEW_VALUES = 10  # up to so many are classes, as grades or ratings are
MANY_FRACTIONS = 30
LOST = 0.25  # whole numbers are a quantity if classes would lose this share of the rows
STRAY = 0.2  # up to this share of words among numbers are mistakes, and no classes
FEWEST_NUMBERS = 10
SMALLEST_RANGE = 1e-140


@dataclass(frozen=True)
class Quantities(Noted):
    values: Vector  # NaN for a row that has none


def is_plainly_a_quantity(cells: list[str]) -> bool:
    """Classes have several rows each, and their codes count up from 0 or 1."""
    values, is_word = parse_numbers(cells, ".")
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    if is_word.mean() > STRAY or len(distinct) <= FEW_VALUES:
        return False
    if len(distinct) > MOST_CLASSES:
        return True
    if _are_codes(distinct):
        return False
    inner = counts[1:-1]  # a quantity may pile up at either end, as at 0
    is_rare = inner < FEWEST_ROWS
    if np.mod(distinct, 1).any() and len(distinct) > MANY_FRACTIONS and is_rare.any():
        return True
    return bool(inner[is_rare].sum() >= LOST * inner.sum())


def _are_codes(distinct: Vector) -> bool:
    return distinct[0] in (0, 1) and bool(np.all(np.diff(distinct) == 1))


def about_numbered_classes(cells: list[str]) -> list[str]:
    """For labels that were taken for classes, although the user did not say so."""
    values, is_word = parse_numbers(list(set(cells)), ".")
    distinct = np.unique(values[np.isfinite(values)])
    if is_word.any() or len(distinct) <= 2:
        return []
    note = (
        f"the labels are {len(distinct)} different numbers, and were taken for classes. If they "
        "are a quantity, pass --target numbers"
    )
    has_rare = min(Counter(cells).values()) < FEWEST_ROWS
    if len(distinct) > FEW_VALUES and (has_rare or not _are_codes(distinct)):
        return [f"{WARNING}{note}; if not, --target classes."]
    return [f"T{note[1:]}."]


def quantities_of(cells: list[str], ids: list[str], was_asked: bool) -> Quantities:
    values, is_word = parse_numbers(cells, ".")
    if len(wrong := np.flatnonzero(is_word | (np.abs(values) > LARGEST))):
        raise InputError(_no_number(cells, ids, wrong.tolist(), is_word))
    found = Quantities(values)
    if not was_asked:
        found = found.noting(
            "The labels are plainly a quantity, and were read as numbers. If they are classes, "
            "pass --target classes."
        )
    if missing := int(np.isnan(values).sum()):
        found = found.noting(f"Rows with no label, {missing} in all, were left out.")
    return found


def _no_number(cells: list[str], ids: list[str], wrong: list[int], is_word: Mask) -> str:
    first = f"row {ids[wrong[0]]} has the label {cells[wrong[0]][:60]!r}"
    if not is_word[wrong[0]]:
        return f"{first}, which is beyond ±{LARGEST:g}; rescale it, or leave the cell empty"
    others = ""
    if len(wrong) > 1:
        others = f", and nor are those of the rows {some([ids[row] for row in wrong[1:]])}"
    return (
        f"{first}, which is not a number{others}; correct such cells, or leave them empty. If the "
        "labels are classes, pass --target classes"
    )


def check_learnable(name: str, values: Vector) -> None:
    """These are the numbers of the training rows."""
    if len(values) < FEWEST_NUMBERS:
        raise InputError(
            f"{name} has {len(values)} rows with a number as their label, and {FEWEST_NUMBERS} are "
            "needed; add rows"
        )
    if not np.ptp(values):
        raise InputError(
            f"every label of {name} is {values[0]:g}, so there is nothing to predict; check that "
            "--label-column names the right column"
        )
    if np.ptp(values) < SMALLEST_RANGE:
        raise InputError(f"the labels of {name} differ by under {SMALLEST_RANGE:g}; rescale them")
