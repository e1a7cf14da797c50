"""Checks of the features themselves, whatever file they came from."""

import re
from itertools import groupby

import numpy as np

from simgood.core.errors import WARNING
from simgood.core.target import NumberTarget, Target
from simgood.core.types import Indices, Matrix, Vector
from simgood.readers.cells import some
from simgood.readers.source import Source

NEARLY_PERFECT = 0.08  # of the changes by chance, which is about 2% of the rows wrong
IN_STEP, FEWEST_IN_STEP = 0.99, 10  # a correlation between ranks, and the rows that it needs
MOST_LEAKS = 3
ENTRY_OF_A_VECTOR = re.compile(r", entry \d+$")
ENTRIES, FEWEST_ROWS = 2_000_000, 500  # that are looked at


def about_leaks(source: Source, rows: Indices, target: Target) -> list[str]:
    """A column gives a class away if the class hardly ever changes once the rows are sorted by it,
    and a number if it sorts the rows alike. If many columns do, the task is simply easy."""
    if source.kind != "features" or not source.features:
        return []
    most = max(ENTRIES // len(source.features), FEWEST_ROWS)
    taken = np.random.default_rng(0).permutation(len(rows))[:most]  # which also breaks ties
    X, labels = source.values[rows[taken]], target.labels[taken]
    columns = _columns(X, list(source.features), source.encoding.layout.categories)
    leaks = []
    for name, (values, is_category) in columns.items():
        is_filled = ~np.isnan(values)
        parts = [np.full(len(values), True)]
        if 0.5 < is_filled.mean() < 1:  # a copy may have gaps
            parts.append(is_filled)
        if isinstance(target, NumberTarget):
            tells = not is_category and _is_in_step(values[parts[-1]], labels[parts[-1]])
        else:
            tells = any(_tells(values[p], labels[p], is_category, len(columns)) for p in parts)
        if tells:
            leaks.append(name)
    leaks = [name for name in leaks if not ENTRY_OF_A_VECTOR.search(name)]
    if not leaks or len(leaks) > min(len(columns) / 2, MOST_LEAKS):
        return []
    return [
        f"{WARNING}{source.name}: one column alone nearly gives the label away: {some(leaks)}. "
        "If it was made from the label, or is not known in time, the errors are too low; leave it "
        "out with --drop."
    ]


def _is_in_step(values: Vector, numbers: Vector) -> bool:
    ranks = [np.unique(each, return_inverse=True)[1] for each in (values, numbers)]
    if len(values) < FEWEST_IN_STEP or np.isnan(values).any() or not all(map(np.any, ranks)):
        return False
    return bool(abs(np.corrcoef(ranks[0], ranks[1])[0, 1]) > IN_STEP)


def _tells(values: Vector, codes: Indices, is_category: bool, columns: int) -> bool:
    shares = np.bincount(codes) / len(codes)
    shares = shares[shares > 0]
    information = -len(codes) * float(shares @ np.log(shares))
    if information / 2 < np.log(100 * columns):  # then one of them might do it by luck
        return False
    by_chance = len(codes) * (1 - float(shares @ shares))
    needed = len(shares) - 1
    if is_category:
        needed = max(needed, len(np.unique(values)) - 1)
    changes = np.count_nonzero(np.diff(codes[np.argsort(values, kind="stable")]))
    return bool(
        needed < by_chance / 3 and changes - needed <= NEARLY_PERFECT * (by_chance - needed)
    )


def _columns(
    X: Matrix, names: list[str], categories: dict[str, list[str]]
) -> dict[str, tuple[Vector, bool]]:
    """Each as one vector with NaN for its gaps, and whether it was one-hot encoded."""
    columns = {}
    for name, group in groupby(range(len(names)), names.__getitem__):
        places = list(group)
        if len(places) == 1:
            columns[name] = X[:, places[0]], False
            continue
        codes = X[:, places].argmax(axis=1).astype(np.float64)
        if categories.get(name, [name])[0] == "":
            codes[codes == 0] = np.nan
        columns[name] = codes, True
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
