"""Checks of the features themselves, whatever file they came from."""

import re
from itertools import groupby

import numpy as np

from simgood.core.errors import WARNING
from simgood.core.types import Indices, Matrix, Vector
from simgood.readers.cells import some
from simgood.readers.source import Source

NEARLY_PERFECT = 0.08  # of the changes by chance, which is about 2% of the rows wrong
MOST_LEAKS = 3
ENTRY_OF_A_VECTOR = re.compile(r", entry \d+$")
ENTRIES, FEWEST_ROWS = 2_000_000, 500  # that are looked at


def about_leaks(source: Source, rows: Indices, codes: Indices) -> list[str]:
    """A column gives the label away if the label hardly ever changes once the rows are sorted by
    it. If many columns do, the classes are simply far apart."""
    if source.kind != "features" or not source.features:
        return []
    most = max(ENTRIES // len(source.features), FEWEST_ROWS)
    taken = np.random.default_rng(0).permutation(len(rows))[:most]  # which also breaks ties
    X, codes = source.values[rows[taken]], codes[taken]
    shares = np.unique(codes, return_counts=True)[1] / len(codes)
    columns = _columns(X, list(source.features))
    information = -len(codes) * float(shares @ np.log(shares))
    if information / 2 < np.log(100 * len(columns)):  # then one might do it by luck
        return []

    by_chance = len(codes) * (1 - float(shares @ shares))
    leaks = []
    for name, (values, categories) in columns.items():
        needed = max(len(shares), categories) - 1
        changes = np.count_nonzero(np.diff(codes[np.argsort(values, kind="stable")]))
        if needed < by_chance / 3 and changes - needed <= NEARLY_PERFECT * (by_chance - needed):
            leaks.append(name)
    leaks = [name for name in leaks if not ENTRY_OF_A_VECTOR.search(name)]
    if not leaks or len(leaks) > min(len(columns) / 2, MOST_LEAKS):
        return []
    return [
        f"{WARNING}{source.name}: one column alone nearly gives the label away: {some(leaks)}. "
        "If it was made from the label, or is not known in time, the errors are too low; leave it "
        "out with --drop."
    ]


def _columns(X: Matrix, names: list[str]) -> dict[str, tuple[Vector, int]]:
    """Each with its number of categories, if it was one-hot encoded."""
    columns = {}
    for name, group in groupby(range(len(names)), names.__getitem__):
        first, *others = group
        if others:
            codes = X[:, [first, *others]].argmax(axis=1)
            columns[name] = codes, len(np.unique(codes))
        else:
            columns[name] = X[:, first], 0
    return columns


def about_packed_bits(source: Source) -> list[str]:
    """Packed bits fill the range of a byte, as pixels do, but say nothing of their neighbours."""
    X = source.values
    if source.kind != "features" or not source.features or X.shape[1] % 8 or len(X) < 20:
        return []
    X = X[:500, :64]
    are_bytes = np.ptp(X) <= 255 and np.all(np.rint(X) == X)
    if not are_bytes or np.quantile(X.std(axis=0), 0.25) < 45:
        return []
    Z = (X - X.mean(axis=0)) / np.maximum(X.std(axis=0), 1)
    if np.median(np.mean(Z[:, 1:] * Z[:, :-1], axis=0)) > 0.3:
        return []
    return [
        f"{WARNING}{source.name} looks like bits that were packed into bytes, which were read as "
        "quantities. If they are, save numpy.unpackbits(X.astype('uint8'), axis=1) instead."
    ]
