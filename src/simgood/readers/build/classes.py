"""From the cells of the label, the weight and the group to numbers."""

from collections import Counter
from dataclasses import dataclass
from itertools import compress

import numpy as np

from simgood.core.errors import WARNING, InputError
from simgood.core.types import Indices, Mask, Vector
from simgood.readers.cells import MISSING, number, parse_numbers, some, word

REST = "the rest"
FEWEST_ROWS, MOST_CLASSES = 3, 1000  # the first is for each of more than two classes


@dataclass(frozen=True)
class Classes:
    codes: Indices  # each row's place among the names, or −1 if it has no class
    names: list[str]  # in sort order; but of two, the second is the positive one
    notes: tuple[str, ...]


def classes_of(labels: list[str], positive: str | None, only_two: bool) -> Classes:
    """1, +1 and 1.0 are one class, and so are Yes and yes."""
    counts = Counter(labels)
    keys = {label: _class_key(label) for label in counts}
    present = {label for label in keys if label.lower() not in MISSING}
    if len({keys[label] for label in present}) < 2:  # then NA is the name of a class
        present = set(keys) - {"", "?"}
    rarest_first = sorted(present, key=lambda label: (counts[label], label))
    shown = dict(sorted({keys[label]: label for label in rarest_first}.items()))
    sizes = Counter(keys[label] for label in labels if label in present)
    listing = ", ".join(f"{shown[key]} ({sizes[key]})" for key in list(shown)[:20])
    if len(shown) < 2:
        raise InputError(f"the labels have only one class: {listing or 'none'}; two are needed")
    if positive is None and len(shown) > (2 if only_two else MOST_CLASSES):
        raise InputError(
            f"the labels have {len(shown)} classes, and the limit is "
            f"{2 if only_two else MOST_CLASSES:,}: {listing}; "
            "choose one to set against the rest with --positive"
        )
    names, places = list(shown.values()), {key: code for code, key in enumerate(shown)}
    if positive is not None:
        if (chosen := _class_key(positive)) not in shown:
            raise InputError(f"--positive {positive!r} is not among the classes: {listing}")
        names.remove(shown[chosen])
        names = [names[0] if len(names) == 1 else REST, shown[chosen]]
        places = {key: int(key == chosen) for key in shown}
    notes = []
    if len(present) > len(shown):
        notes.append("Labels that differ only in case, or spell the same number, are one class.")
    code_of = {label: places[keys[label]] for label in present}
    codes = np.array([code_of.get(label, -1) for label in labels])
    if unlabelled := np.sum(codes < 0):
        notes.append(f"Rows with no label, {unlabelled} in all, were left out.")
    return Classes(codes, names, tuple(notes))


def without_rare(classes: Classes, is_training: Mask, groups: Indices | None) -> Classes:
    """Of more than two classes, those that can be learnt while a part of them is held out."""
    if len(classes.names) == 2:
        return classes
    members = [is_training & (classes.codes == code) for code in range(len(classes.names))]
    is_kept = np.array([rows.sum() >= FEWEST_ROWS for rows in members])
    if groups is not None:
        is_kept &= [len(np.unique(groups[rows])) > 1 for rows in members]
    if is_kept.all():
        return classes
    rare = [name for name, kept in zip(classes.names, is_kept, strict=True) if not kept]
    codes = np.r_[np.where(is_kept, np.cumsum(is_kept) - 1, -1), -1][classes.codes]
    lost = np.sum(codes < 0) - np.sum(classes.codes < 0)
    why = f"fewer than {FEWEST_ROWS} training rows" + ("" if groups is None else ", or one group")
    if is_kept.sum() < 2 or lost > np.sum(codes >= 0):
        raise InputError(
            f"{len(rare)} of the {len(is_kept)} classes have {why}: {some(rare)}; merge them, or "
            "if these are not the labels, name those with --label-column"
        )
    note = (
        f"{WARNING}classes that have {why} were left out, with their {lost} rows, and are never "
        f"predicted: {some(rare)}."
    )
    return Classes(codes, list(compress(classes.names, is_kept)), (*classes.notes, note))


def masses(cells: list[str], ids: list[str]) -> Vector:
    p = parse_numbers(cells, ".")[0]
    if len(wrong := np.flatnonzero(~(np.isfinite(p) & (p >= 0)))):
        raise InputError(
            f"row {ids[wrong[0]]} has the weight {cells[wrong[0]]!r}; give a number of at least 0"
        )
    return p


def part_codes(cells: list[str], ids: list[str], what: str) -> Indices:
    """Of the groups or of the folds."""
    if absent := [name for name, cell in zip(ids, cells, strict=True) if cell.lower() in MISSING]:
        raise InputError(f"row {absent[0]} has no {what}; give every row one")
    return np.unique(cells, return_inverse=True)[1]


def _class_key(label: str) -> tuple[bool, float, str]:
    for mark in ".,":
        if (value := number(label, mark)) is not None and not np.isnan(value):
            return False, value, ""
    return True, 0.0, word(label)
