"""Features that are dropped once the labels, and the rows that stay, are known."""

from collections import Counter
from itertools import compress

import numpy as np

from simgood.core.types import Indices
from simgood.readers.decide.objects import not_used
from simgood.readers.source import Source


def without_answers(source: Source, rows: Indices, codes: Indices) -> Source:
    """Without any feature that is the label itself under another name."""
    X = source.values
    classes = np.unique(codes)
    is_dense = source.kind == "features" and isinstance(X, np.ndarray)
    if not is_dense or len(codes) < max(20, 3 * len(classes)):  # on fewer, that could be chance
        return source
    repeats = np.ptp(X[rows], axis=0) > 0
    for code in classes:
        repeats &= np.ptp(X[rows[codes == code]], axis=0) == 0
    if not repeats.any() or repeats.all():
        return source
    names = dict.fromkeys(compress(source.features, repeats))
    note = not_used(source.name, "they only repeat the label", names)
    return source.with_features(~repeats).noting(note)


def without_unused_categories(source: Source, kept: Indices) -> Source:
    """A row that is left out, such as one of totals, must not leave a column behind."""
    if len(kept) == source.values.shape[0] or source.kind != "features" or not source.features:
        return source
    counts = Counter(source.features)
    is_numeric = np.array([counts[name] == 1 for name in source.features])
    return source.with_features(is_numeric | source.values[kept].any(axis=0))
