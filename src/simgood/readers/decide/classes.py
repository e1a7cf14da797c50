"""Which labels are one class, which are missing, and which classes are too rare to keep."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import compress

import numpy as np

from simgood.core.errors import WARNING, InputError
from simgood.core.types import Indices, Mask
from simgood.readers.cells import is_missing, number, some, word
from simgood.readers.notes import Noted

REST = "the rest"
MOST_CLASSES = 1000
FEWEST_ROWS = 3  # for each of more than two classes
Key = tuple[bool, float, str]  # which the labels of a class share, and by which classes are sorted


@dataclass(frozen=True)
class Classes(Noted):
    codes: Indices  # each row's place among the names, or −1 if it has no class
    names: list[str]  # in sort order; but of two, the second is the positive one


def classes_of(labels: list[str], positive: str | None, most: int, is_exact: bool) -> Classes:
    """There may be `most` classes, or any number if one is set against the rest."""
    counts = Counter(labels)
    if is_exact:
        key_of = _exact_key
        keys = {label: key_of(label) for label in counts if label}
    else:
        _check_single(counts)
        key_of = _class_key
        keys = _class_keys(counts)
    rarest_first = sorted(keys, key=lambda label: (counts[label], label))
    shown = dict(sorted({keys[label]: label for label in rarest_first}.items()))
    places = {key: code for code, key in enumerate(shown)}
    code_of = {label: places[key] for label, key in keys.items()}
    codes = np.array([code_of.get(label, -1) for label in labels])
    classes = Classes(codes, list(shown.values()))
    if len(shown) < 2 <= len(keys):
        raise InputError(
            f"the labels {some(sorted(keys))} differ only in spelling, and so make only one class; "
            "to keep them apart, pass --exact-labels"
        )
    if len(shown) < 2:
        raise InputError(f"the labels have only one class: {_listing(classes)}; two are needed")
    if positive is not None:
        classes = _against_the_rest(classes, positive, key_of)
    elif len(shown) > most:
        raise InputError(
            f"the labels have {len(shown)} classes, and the limit is {most:,}: "
            f"{_listing(classes)}; choose one to set against the rest with --positive"
        )
    merged = [
        f"{label!r} with {shown[key]!r}" for label, key in keys.items() if label != shown[key]
    ]
    if merged:
        classes = classes.noting(
            f"{WARNING}labels that differ only in case, or spell the same number, were merged: "
            f"{', '.join(sorted(merged)[:6])}. To keep them apart, pass --exact-labels."
        )
    return classes.noting(*_about_unlabelled(counts, keys.keys(), codes))


def _about_unlabelled(counts: Counter[str], known: Collection[str], codes: Indices) -> list[str]:
    """A word for a missing label, such as NA, may be a class if it is as common as one."""
    missing = {label: count for label, count in counts.items() if label not in known}
    if not missing:
        return []
    note = f"Rows with no label, {sum(missing.values())} in all, were left out."
    if not (words := sorted(missing.keys() - {""})):
        return [note]
    note += f" If {some(words)} is a class, pass --exact-labels."
    if max(missing[label] for label in words) >= max(np.bincount(codes[codes >= 0]).min() / 2, 3):
        return [f"{WARNING}r{note[1:]}"]
    return [note]


def _check_single(counts: Counter[str]) -> None:
    """A cell that lists several of the labels would pass for a class of its own."""
    parts = {label: re.findall(r"[^,;|\[\]'\"]+", label.removeprefix("list ")) for label in counts}
    listed = {label: {*map(str.strip, found)} - {""} for label, found in parts.items()}
    alone = {name for names in listed.values() if len(names) == 1 for name in names}
    for label, names in listed.items():
        is_list = label.startswith(("list [", "['", '["'))
        if len(names) > 1 and number(label, ",") is None and (is_list or names <= alone):
            raise InputError(
                f"a row has several labels, {label!r}, and simgood learns one for each row; keep "
                "one, or pass --exact-labels to make each combination a class"
            )


def _against_the_rest(classes: Classes, positive: str, key_of: Callable[[str], Key]) -> Classes:
    keys = list(map(key_of, classes.names))
    if key_of(positive) not in keys:
        raise InputError(f"--positive {positive!r} is not among the classes: {_listing(classes)}")
    chosen = keys.index(key_of(positive))
    rest = REST
    if len(keys) == 2:
        rest = classes.names[1 - chosen]
    codes = np.where(classes.codes < 0, -1, classes.codes == chosen)
    return Classes(codes, [rest, classes.names[chosen]])


def _listing(classes: Classes) -> str:
    first = enumerate(classes.names[:20])
    return ", ".join(f"{name} ({np.sum(classes.codes == code)})" for code, name in first) or "none"


def _class_keys(labels: Collection[str]) -> dict[str, Key]:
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
            "if these are not the labels, name those with --label-column. If they are a quantity, "
            "pass --target numbers"
        )
    note = (
        f"{WARNING}classes that have {why} were left out, with their {lost} rows, and are never "
        f"predicted: {some(rare)}."
    )
    return Classes(codes, list(compress(classes.names, is_kept)), notes=(*classes.notes, note))


def _exact_key(label: str) -> Key:
    is_word, value, _ = _class_key(label)
    return is_word, value, f"{word(label)} {label}"


def _class_key(label: str) -> Key:
    """1, +1 and 1.0 are one class, and so are Yes and yes."""
    for mark in ".,":
        if (value := number(label, mark)) is not None and not np.isnan(value):
            return False, value, ""
    return True, 0.0, word(label)
