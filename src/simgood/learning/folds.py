"""Splitting rows into folds that keep each group whole and each class spread."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simgood.core.types import Indices, Vector

Labels = Vector | Indices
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

    @property
    def tested_inside(self) -> Indices:
        """The rows that the inner splits hold out, one split after another."""
        return np.concatenate([self.train[:0], *(test for _, test in self.inner)])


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


def fewest_groups(y: Labels, groups: Indices) -> int:
    """The number of groups in the class that has fewest: no more folds can all hold that class."""
    sizes = [len(np.unique(groups[y == label])) for label in np.unique(y)]
    return min(sizes) if len(sizes) > 1 else 0


def splits(
    rows: Indices, y: Labels, groups: Indices, k: int, rng: np.random.Generator
) -> list[Split]:
    """Up to k folds of `rows`. If there are two classes, every fold is to hold both."""
    if len(np.unique(y[rows])) <= 2:
        k = min(k, fewest_groups(y[rows], groups[rows]))
    if k < 2:
        return []
    return splits_by(fold_numbers(y[rows], groups[rows], k, rng), rows, y)


def fold_numbers(y: Labels, groups: Indices, k: int, rng: np.random.Generator) -> Indices:
    """Each row's fold. Groups go, largest first, where their classes are scarcest."""
    codes = np.unique(groups, return_inverse=True)[1]
    shares = np.transpose([np.bincount(codes, y == label) for label in np.unique(y)[::-1]])
    order = np.lexsort((rng.random(len(shares)), -shares.sum(axis=1)))
    shares = shares / shares.sum(axis=0)
    held, fold_of = np.zeros((k, shares.shape[1])), np.empty(len(shares), np.intp)
    weights = shares + 1e-12  # so that ties go to the emptiest fold
    for group in order.tolist():
        crowding = (held * weights[group]).sum(axis=1)  # not @: each BLAS rounds ties its own way
        fold_of[group] = fold = crowding.argmin()
        held[fold] += shares[group]
    return fold_of[codes]


def splits_by(numbers: Indices, rows: Indices, y: Labels) -> list[Split]:
    """One for each fold that leaves at least two classes to train on."""
    found = [(rows[numbers != fold], rows[numbers == fold]) for fold in np.unique(numbers)]
    return [(train, test) for train, test in found if len(set(y[train])) > 1]
