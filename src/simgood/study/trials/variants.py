"""What the learning study compares a kernel with: other forms of it, and two controls."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.types import Matrix, Record, Vector
from simgood.solvers.programs import BoxProgram, KernelProgram
from simgood.solvers.solve import Solve
from simgood.study.case import Case
from simgood.study.witnesses import kernel_program, stored_weights
from simgood.theory.definitions import margin_program


def induced(K: Matrix) -> Matrix:
    """1 − ‖φ(x) − φ(x′)‖. Like K, it is 1 at equal unit vectors and −1 at opposite ones."""
    squares = K.diagonal()[:, None] + K.diagonal() - 2 * K
    return np.asarray(1 - np.sqrt(np.maximum(squares, 0)))


def stretched(S: Matrix) -> Matrix:
    """Shifted and scaled to fill [-1, 1]. A margin grows with the scale, so this removes it."""
    span = float(np.ptp(S))
    return np.asarray(2 * (S - S.min()) / span - 1) if span else S


FORMS: dict[str, Callable[[Matrix], Matrix]] = {
    "kernel": np.asarray,
    "distance": induced,
    "stretched_kernel": stretched,
    "stretched_distance": lambda K: stretched(induced(K)),
    "shuffled": np.asarray,
}


@dataclass(frozen=True, eq=False)
class Variant:
    """One of FORMS, or "identity": the kernel under which an object is like itself alone."""

    case: Case
    name: str
    labels: Vector | None = None  # in place of the case's own

    @cached_property
    def data(self) -> Distribution:
        own = self.case.distribution
        return own if self.labels is None else replace(own, y=self.labels)

    @property
    def matrix(self) -> Matrix:
        if self.name == "identity":
            return np.asarray(self.data.objects[:, None] == self.data.objects, dtype=np.float64)
        return FORMS[self.name](self.case.matrix)

    @cached_property
    def as_similarity(self) -> BoxProgram:
        return margin_program(self.matrix, self.data, "balanced")

    @property
    def as_kernel(self) -> KernelProgram:
        return kernel_program(self.matrix, self.data)

    def best_margin(self, experiment: str, epsilon: float, solve: Solve) -> Record:
        """The best similarity margin at hinge loss ε, solved and ready to store."""
        found = solve.best_margin(self.as_similarity, epsilon)
        question = {"role": "best_margin", "experiment": experiment, "epsilon": epsilon}
        return question | self.stored | stored_weights(found, self.as_similarity, self.data)

    @property
    def stored(self) -> Record:
        """What it takes to build this variant again."""
        return {"variant": self.name, "labels": self.labels}


def shuffled_labels(data: Distribution, rng: np.random.Generator) -> Vector:
    """Consistent labels, dealt out afresh among the objects that have mass."""
    labels, with_mass = np.sign(data.total(data.y * data.p)), data.total(data.p) > 0
    labels[with_mass] = rng.permutation(labels[with_mass])
    return np.where(data.p > 0, labels[data.objects], data.y)
