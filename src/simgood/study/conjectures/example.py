"""A small distribution on which a claimed margin is tried."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.types import Definition, Indices, Mask, Matrix, Record, Vector
from simgood.similarities.transforms import Transform
from simgood.solvers.programs import BoxProgram
from simgood.solvers.solve import Solve
from simgood.theory.definitions import margin_program

SOLVE = Solve(tol=1e-8, hands_over=False)
ROOMS = (1e-2, 1e-5)


@dataclass(frozen=True)
class Question:
    """How small can the best margin at the hinge loss ε be, if the kernel has the margin γ?"""

    gamma: float
    epsilon: float
    definition: Definition
    transform: Transform | None  # None is the kernel itself

    @property
    def may_be_useless(self) -> bool:
        """Under (28) that would need every gain to be exactly 0, which rounding does not keep."""
        return bool(self.transform and not self.transform.slope and self.definition != "signed")

    @property
    def countless(self) -> float:
        """So many copies that one of them counts for nothing beside γ²."""
        return float(10 ** np.ceil(np.log10(1e5 / self.gamma**2) - 1e-9))


@dataclass(frozen=True, eq=False)
class Example:
    """Points X in the unit ball, with labels y and masses p, and multipliers 0 ≤ u ≤ p.

    Under a transform, point i stands for N_i copies. Each has a direction of its own, which brings
    its length to 1. Many copies make a cloud, in which a copy's similarity to itself is lost.
    """

    X: Matrix
    y: Vector
    p: Vector
    N: Vector
    u: Vector

    @classmethod
    def of_record(cls, record: Record) -> Self:
        return cls(*(np.array(record[key], dtype=np.float64) for key in "XypNu"))

    def record(self) -> Record:
        return {key: array.tolist() for key, array in vars(self).items()}

    @property
    def size(self) -> int:
        return int(self.N.sum())

    @property
    def positive_mass(self) -> float:
        return round(float(self.p[self.y > 0].sum()), 9)

    def inner_products(self) -> Matrix:
        return np.clip(self.X @ self.X.T, -1, 1)

    def similarity(self, f: Transform | None) -> Matrix:
        """S_ij is the mean similarity of a copy of point i to the copies of point j."""
        K = self.inner_products()
        if f is None:
            return K
        values = f(np.append(K, 1)[None, :])[0]
        return with_copies(values[:-1].reshape(K.shape), values[-1], self.N)

    def program(self, question: Question) -> BoxProgram:
        data = Distribution(self.y, self.p, np.arange(len(self.y)))
        return margin_program(self.similarity(question.transform), data, question.definition)

    def ceiling(self, question: Question) -> float:
        """h(Aᵀu)/(Σu − ε), which no margin can pass."""
        program = self.program(question)
        u = np.minimum(self.u, self.p)
        if u.sum() <= question.epsilon * (1 + 1e-9):
            return np.inf
        return program.support(u @ program.A) / float(u.sum() - question.epsilon)

    def solved(self, question: Question) -> Self:
        """With the best multipliers. Those of a slightly better similarity are tried too: if they
        show it to be useless, they do so with room to spare."""
        program = self.program(question)
        programs = [program]
        if question.may_be_useless:
            better = (program.A + room * program.column_sizes for room in ROOMS)
            programs = [*(replace(program, A=A) for A in better), program]
        duals = [*(SOLVE.best_margin(each, question.epsilon).u for each in programs), self.u]
        return min((replace(self, u=u) for u in duals), key=lambda each: each.ceiling(question))

    def turned(self) -> Self:
        """About the first axis, so that the longest points have the most zeros."""
        first, rest = self.X[:, :1], self.X[:, 1:]
        longest_first = np.argsort(-np.linalg.norm(rest, axis=1).round(6), kind="stable")
        Q, R = np.linalg.qr(rest[longest_first].T)
        if np.count_nonzero(rest) <= np.count_nonzero(R):
            return self
        return replace(self, X=np.c_[first, rest @ (Q * np.where(R.diagonal() < 0, -1, 1))])

    def has_margin(self, gamma: float) -> bool:
        """Whether it is a distribution in the ball that the first coordinate separates."""
        in_ball = (self.X**2).sum(axis=1).max() <= 1
        return bool(in_ball and self.p.min() > 0 and (self.y * self.X[:, 0]).min() >= gamma)

    def only(self, kept: Mask | Indices) -> Self:
        """Some of the points. Each class keeps its mass."""
        part = type(self)(self.X[kept], self.y[kept], self.p[kept], self.N[kept], self.u[kept])
        return part.with_positive_mass(self.positive_mass)

    def with_positive_mass(self, mass: float) -> Self:
        p = self.p.copy()
        for label, total in [(1, mass), (-1, 1 - mass)]:
            p[self.y == label] *= total / p[self.y == label].sum()
        return replace(self, p=p, u=np.minimum(self.u, p))


def with_copies(S: Matrix, at_one: float, N: Vector) -> Matrix:
    """One of the N_i copies of a point is the copy itself, with the similarity f(1)."""
    return S + np.diag((at_one - S.diagonal()) / N)
