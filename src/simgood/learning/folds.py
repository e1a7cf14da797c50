"""Splitting rows into folds that keep each group whole and each class spread."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simgood.core.types import Indices, Vector

Split = tuple[Indices, Indices]  # training rows, held-out rows


@dataclass(frozen=True, eq=False)
class Fold:
    """Sorted rows of one sample. The `references` and the `inner` splits are training rows."""

    train: Indices
    test: Indices
    references: Indices
    inner: Sequence[Split] = ()

    @property
    def rows(self) -> Indices:
        return np.union1d(self.train, self.test)


def joined(*groupings: Indices) -> Indices:
    """The finest groups that no grouping cuts."""
    from scipy.sparse import coo_array, csgraph

    rows = np.arange(len(groupings[0]))
    firsts = []
    for grouping in groupings:
        _, first, codes = np.unique(grouping, return_index=True, return_inverse=True)
        firsts.append(first[codes])
    edges = (np.tile(rows, len(groupings)), np.concatenate(firsts))
    graph = coo_array((np.ones(len(edges[0])), edges), shape=(len(rows),) * 2)
    return np.asarray(csgraph.connected_components(graph, directed=False)[1], dtype=np.intp)


def fewest_groups(y: Vector, groups: Indices) -> int:
    """The number of groups in the class that has fewer: no more folds can all hold that class."""
    return min(len(np.unique(groups[y == label])) for label in (1, -1))


def splits(
    rows: Indices, y: Vector, groups: Indices, k: int, rng: np.random.Generator
) -> list[Split]:
    """Up to k folds of `rows`. Groups go, largest first, where their classes are scarcest."""
    k = min(k, fewest_groups(y[rows], groups[rows]))
    if k < 2:
        return []
    codes = np.unique(groups[rows], return_inverse=True)[1]
    shares = np.transpose([np.bincount(codes, y[rows] == label) for label in (1, -1)])
    order = np.lexsort((rng.random(len(shares)), -shares.sum(axis=1)))
    shares = shares / shares.sum(axis=0)
    held, fold_of = np.zeros((k, 2)), np.empty(len(shares), np.intp)
    for group in order:
        fold_of[group] = fold = np.argmin(held @ (shares[group] + 1e-12))
        held[fold] += shares[group]
    found = [(rows[fold_of[codes] != fold], rows[fold_of[codes] == fold]) for fold in range(k)]
    return [(train, test) for train, test in found if len(test) and len(set(y[train])) == 2]
