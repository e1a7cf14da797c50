"""Which labels are one class, which are missing, and which classes are too rare to keep."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import compress

import numpy as np

from simgood.core.errors import WARNING, InputError
from simgood.core.types import Indices, Mask
from simgood.readers.cells import is_missing, number, some, word
from simgood.readers.notes import Noted

REST = "the rest"
FEWEST_ROWS = 3  # for each of more than two classes


@dataclass(frozen=True)
class Classes(Noted):
    codes: Indices  # each row's place among the names, or −1 if it has no class
    names: list[str]  # in sort order; but of two, the second is the positive one


def classes_of(labels: list[str], positive: str | None, most: int) -> Classes:
    """There may be `most` classes, or any number if one is set against the rest."""
    counts = Counter(labels)
    keys = _class_keys(counts)
    rarest_first = sorted(keys, key=lambda label: (counts[label], label))
    shown = dict(sorted({keys[label]: label for label in rarest_first}.items()))
    places = {key: code for code, key in enumerate(shown)}
    code_of = {label: places[key] for label, key in keys.items()}
    codes = np.array([code_of.get(label, -1) for label in labels])
    classes = Classes(codes, list(shown.values()))
    if len(shown) < 2:
        raise InputError(f"the labels have only one class: {_listing(classes)}; two are needed")
    if positive is not None:
        classes = _against_the_rest(classes, positive)
    elif len(shown) > most:
        raise InputError(
            f"the labels have {len(shown)} classes, and the limit is {most:,}: "
            f"{_listing(classes)}; choose one to set against the rest with --positive"
        )
    notes = []
    if len(keys) > len(shown):
        notes.append("Labels that differ only in case, or spell the same number, are one class.")
    if unlabelled := np.sum(codes < 0):
        notes.append(f"Rows with no label, {unlabelled} in all, were left out.")
    return classes.noting(*notes)


def _against_the_rest(classes: Classes, positive: str) -> Classes:
    keys = list(map(_class_key, classes.names))
    if _class_key(positive) not in keys:
        raise InputError(f"--positive {positive!r} is not among the classes: {_listing(classes)}")
    chosen = keys.index(_class_key(positive))
    rest = REST
    if len(keys) == 2:
        rest = classes.names[1 - chosen]
    codes = np.where(classes.codes < 0, -1, classes.codes == chosen)
    return Classes(codes, [rest, classes.names[chosen]])


def _listing(classes: Classes) -> str:
    first = enumerate(classes.names[:20])
    return ", ".join(f"{name} ({np.sum(classes.codes == code)})" for code, name in first) or "none"


def _class_keys(labels: Collection[str]) -> dict[str, tuple[bool, float, str]]:
    """Of those that are not missing. NA names a class, if there are not two without it."""
    keys = {label: _class_key(label) for label in labels if not is_missing(label)}
    if len(set(keys.values())) < 2:
        return {label: _class_key(label) for label in labels if label not in ("", "?")}
    return keys


def without_rare(classes: Classes, is_training: Mask, groups: Indices | None) -> Classes:
    """Of more than two classes, those that can be learnt while a part of them is held out."""
    if len(classes.names) == 2:
        return classes
    members = [is_training & (classes.codes == code) for code in range(len(classes.names))]
    is_kept = np.array([rows.sum() >= FEWEST_ROWS for rows in members])
    why = f"fewer than {FEWEST_ROWS} training rows"
    if groups is not None:
        why += ", or one group"
        is_kept &= [len(np.unique(groups[rows])) > 1 for rows in members]
    if is_kept.all():
        return classes
    rare = [name for name, kept in zip(classes.names, is_kept, strict=True) if not kept]
    codes = np.r_[np.where(is_kept, np.cumsum(is_kept) - 1, -1), -1][classes.codes]
    lost = np.sum(codes < 0) - np.sum(classes.codes < 0)
    if is_kept.sum() < 2 or lost > np.sum(codes >= 0):
        raise InputError(
            f"{len(rare)} of the {len(is_kept)} classes have {why}: {some(rare)}; merge them, or "
            "if these are not the labels, name those with --label-column"
        )
    note = (
        f"{WARNING}classes that have {why} were left out, with their {lost} rows, and are never "
        f"predicted: {some(rare)}."
    )
    return Classes(codes, list(compress(classes.names, is_kept)), notes=(*classes.notes, note))


def _class_key(label: str) -> tuple[bool, float, str]:
    """1, +1 and 1.0 are one class, and so are Yes and yes."""
    for mark in ".,":
        if (value := number(label, mark)) is not None and not np.isnan(value):
            return False, value, ""
    return True, 0.0, word(label)
