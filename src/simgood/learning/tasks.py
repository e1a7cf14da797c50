"""What a learner is given: a block of similarities, and classes of equal mass."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.target import ClassTarget, Target, with_classes
from simgood.core.types import Indices, Matrix, Vector
from simgood.learning.kernel_space import KernelSpace
from simgood.learning.settings import Block


@dataclass(frozen=True, eq=False)
class Task:
    """Training rows as their similarities S to the references, which are its rows `references`.

    The classes have equal mass, so that ignoring the smaller one does not pay.
    """

    S: Matrix
    references: Indices
    rows: Distribution
    columns: Distribution

    @property
    def weights(self) -> Vector:
        """The masses, scaled to average 1."""
        return len(self.S) * self.rows.p


@dataclass(frozen=True, eq=False)
class Training:
    """Some rows of a block. Its references are those of the block that are among them."""

    block: Block
    target: Target
    rows: Indices

    @cached_property
    def references(self) -> Indices:
        return np.intersect1d(self.block.references, self.rows)

    @property
    def codes(self) -> Indices:
        return with_classes(self.target).codes[self.rows]

    @cached_property
    def weights(self) -> Vector:
        """They average 1, and each class has the same total."""
        return len(self.rows) * self.target.masses(self.rows)

    @cached_property
    def kernel_space(self) -> KernelSpace:
        block, is_square = self.block, len(self.rows) == len(self.references)
        is_whole = len(self.rows) == len(block.rows)
        S = block.S if is_whole else block.part(self.rows, self.references)
        p = self.weights / len(self.rows)
        return KernelSpace.of(S, block.layers, block.is_kernel, is_square, p)

    def tasks(self, hides_selves: bool) -> Iterator[tuple[int, Task]]:
        """Each class that has references, against the rest."""
        block, rows, references = self.block, self.rows, self.references
        target = with_classes(self.target)
        S, columns = block.part(rows, references), np.tile(references, block.layers)
        if hides_selves:
            S = _without_selves(S, target, rows, columns)
        places = np.searchsorted(rows, columns)
        learnt = [1] if target.count == 2 else range(target.count)  # of two classes, one is enough
        for code in np.intersect1d(learnt, target.codes[references]).tolist():
            of_columns = _in_layers(target.against_rest(code, references), block.layers)
            yield code, Task(S, places, target.against_rest(code, rows), of_columns)


def _without_selves(S: Matrix, target: ClassTarget, rows: Indices, columns: Indices) -> Matrix:
    """S(x, x) becomes the mean of its column over the other objects of the row's class.

    A new row has no such entry. With it, a training row could reach any margin on its own vote.
    """
    is_self = target.selves[rows][:, None] == target.selves[columns]
    masses = (target.codes[rows] == np.arange(target.count)[:, None]) * target.p[rows]
    is_other = np.subtract(1.0, is_self)
    others, totals = masses @ is_other, masses @ np.multiply(is_other, S, out=is_other)
    i, j = np.divmod(np.flatnonzero(is_self), len(columns))
    has_others = others[target.codes[rows[i]], j] > 0
    i, j = i[has_others], j[has_others]
    S[i, j] = totals[target.codes[rows[i]], j] / others[target.codes[rows[i]], j]
    return S


def _in_layers(references: Distribution, layers: int) -> Distribution:
    """In a combination, a reference has a weight of its own under each similarity."""
    if layers == 1:
        return references
    offsets = (references.objects.max() + 1) * np.arange(layers)
    objects = np.add.outer(offsets, references.objects).ravel()
    return Distribution(
        np.tile(references.y, layers), np.tile(references.p, layers) / layers, objects
    )
