"""Features that are dropped once the labels, and the rows that stay, are known."""

from collections import Counter
from dataclasses import replace
from itertools import compress

import numpy as np

from simgood.core.errors import WARNING
from simgood.core.target import ClassTarget
from simgood.core.types import Indices
from simgood.readers.cells import is_number, some, word
from simgood.readers.decide.objects import not_used
from simgood.readers.source import Source

TRUTH = {"false", "true"}


def without_answers(source: Source, rows: Indices, target: ClassTarget) -> Source:
    """Without any feature that is the label itself under another name.

    These are kept, with a warning: one that only sets some classes apart, as the shape of a
    species' leaves does; a true-or-false fact beside named classes; and the only ones that vary.
    """
    X, codes = source.values, target.codes
    classes = np.unique(codes)
    is_dense = source.kind == "features" and isinstance(X, np.ndarray)
    if not is_dense or len(codes) < max(20, 3 * len(classes)):  # on fewer, that could be chance
        return source
    varies = np.ptp(X[rows], axis=0) != 0
    is_fixed = varies.copy()  # the class alone decides its value
    for code in classes:
        is_fixed &= np.ptp(X[rows[codes == code]], axis=0) == 0
    if not is_fixed.any():
        return source

    names, by_class = np.array(source.features), X[rows[np.unique(codes, return_index=True)[1]]]
    kept = {*source.asked_for, *_facts(source, target)}
    if np.array_equal(is_fixed, varies):
        kept.update(source.features)
    copies, traits = [], []
    for name in dict.fromkeys(compress(source.features, is_fixed)):
        values = by_class[:, is_fixed & (names == name)]  # a category has several columns
        is_a_copy = len(np.unique(values, axis=0)) == len(classes)
        if is_a_copy and name not in kept:
            copies.append(name)
        elif is_a_copy or is_fixed[varies & (names == name)].all():
            traits.append(name)
    if traits:
        source = source.noting(
            f"{WARNING}{source.name}: these never vary within a class, and were used: "
            f"{some(traits)}. If they were made from the label, the errors are too low; leave "
            "them out with --drop."
        )
    if not copies:
        return source
    note = not_used(source.name, "they only repeat the label", copies)
    if source.encoding.has_names:
        note += " Confirm that with --drop, or keep them with --columns."
    narrower = source.with_features(~np.isin(names, copies))
    return replace(narrower, copies=copies).noting(f"{WARNING}{note}")


def _facts(source: Source, target: ClassTarget) -> list[str]:
    """The true-or-false columns, unless the label is itself a code or an answer."""
    if any(is_number(name) or word(name) in (*TRUTH, "yes") for name in target.classes):
        return []
    categories = source.encoding.layout.categories
    return [name for name, values in categories.items() if set(values) == TRUTH]


def without_unused_categories(source: Source, kept: Indices) -> Source:
    """A row that is left out, such as one of totals, must not leave a column behind."""
    if len(kept) == source.values.shape[0] or source.kind != "features" or not source.features:
        return source
    counts = Counter(source.features)
    is_numeric = np.array([counts[name] == 1 for name in source.features])
    return source.with_features(is_numeric | source.values[kept].any(axis=0))
