"""From the cells of the label, the weight and the group to numbers."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from simgood.core.errors import InputError
from simgood.core.types import Indices, Vector
from simgood.data.cells import MISSING, number, parse_numbers, word


@dataclass(frozen=True)
class Classes:
    y: Vector  # ±1, and 0 where the label is missing
    positive: str
    negative: str
    notes: tuple[str, ...]


def two_classes(labels: list[str], positive: str | None) -> Classes:
    """1, +1 and 1.0 are one class, and so are Yes and yes. The later in sort order is positive."""
    counts = Counter(labels)
    keys = {label: _class_key(label) for label in counts}
    present = {label for label in keys if label.lower() not in MISSING}
    if len({keys[label] for label in present}) < 2:  # then NA is the name of a class
        present = set(keys) - {"", "?"}
    rarest_first = sorted(present, key=lambda label: (counts[label], label))
    shown = {keys[label]: label for label in rarest_first}
    sizes = Counter(keys[label] for label in labels if label in present)
    listing = ", ".join(f"{shown[key]} ({sizes[key]})" for key in sorted(shown)[:20])
    if len(shown) < 2:
        raise InputError(f"the labels have only one class: {listing or 'none'}; two are needed")
    if positive is None and len(shown) > 2:
        raise InputError(
            f"the labels have {len(shown)} classes: {listing}; "
            "choose one to set against the rest with --positive"
        )
    chosen = max(shown) if positive is None else _class_key(positive)
    if chosen not in shown:
        raise InputError(f"--positive {positive!r} is not among the classes: {listing}")
    notes = []
    if len(present) > len(shown):
        notes.append("Labels that differ only in case, or spell the same number, are one class.")
    others = [label for key, label in shown.items() if key != chosen]
    signs = {label: 1.0 if keys[label] == chosen else -1.0 for label in present}
    y = np.array([signs.get(label, 0.0) for label in labels])
    return Classes(y, shown[chosen], others[0] if len(others) == 1 else "the rest", tuple(notes))


def masses(cells: list[str], ids: list[str]) -> Vector:
    p = parse_numbers(cells, ".")[0]
    if len(wrong := np.flatnonzero(~(np.isfinite(p) & (p >= 0)))):
        raise InputError(
            f"row {ids[wrong[0]]} has the weight {cells[wrong[0]]!r}; give a number of at least 0"
        )
    return p


def group_codes(cells: list[str], ids: list[str]) -> Indices:
    if absent := [name for name, cell in zip(ids, cells, strict=True) if cell.lower() in MISSING]:
        raise InputError(f"row {absent[0]} has no group; give every row one")
    return np.unique(cells, return_inverse=True)[1]


def _class_key(label: str) -> tuple[bool, float, str]:
    for mark in ".,":
        if (value := number(label, mark)) is not None and not np.isnan(value):
            return False, value, ""
    return True, 0.0, word(label)
