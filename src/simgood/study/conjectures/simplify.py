"""A counter-example made small and round, for as long as it still refutes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from simgood.core.types import Matrix, Vector
from simgood.study.conjectures.conjecture import Conjecture
from simgood.study.conjectures.descent import hardened, towards_useless
from simgood.study.conjectures.example import Example, Question
from simgood.study.conjectures.search import ratio_of

COUNTS = [*range(1, 10), *(step * 10**power for power in range(1, 13) for step in (1, 2, 5))]
MOST_DIGITS = 9
NEGLIGIBLE = 1e-3  # of γ²; a smaller coordinate is rounded to 0


def simplified(example: Example, conjecture: Conjecture, question: Question) -> Example:
    """Shrinking may use three quarters of the room below the claim, and rounding most of the rest.
    An example with no margin at all keeps none."""
    ratio = ratio_of(example, conjecture, question)
    small, round_ = (Goal(conjecture, question, 1 - (1 - ratio) / part) for part in (4, 20))
    if ratio == 0:
        small = round_ = Goal(conjecture, question, 0)
    for step in (_with_equal_classes, _with_fewer_points, _with_fewer_copies, _in_fewer_dimensions):
        example = step(example, small)
    example = _rounded(example, round_)
    in_order = example.only(np.lexsort([-example.p, -example.y]))
    return _with_round_dual(in_order, question)


@dataclass(frozen=True)
class Goal:
    conjecture: Conjecture
    question: Question
    bar: float  # the largest ratio that will do

    def is_met(self, example: Example) -> bool:
        return ratio_of(example, self.conjecture, self.question) <= self.bar

    def solved(self, example: Example) -> Example | None:
        """With its best multipliers, if it then meets the goal."""
        if not example.has_margin(self.question.gamma):
            return None
        example = example.solved(self.question)
        return example if self.is_met(example) else None

    def descended(self, example: Example) -> Example | None:
        """Moved downhill, if it then meets the goal."""
        example = example.solved(self.question)
        if self.bar == 0:
            return self.solved(towards_useless(example, self.question)) or self.solved(example)
        return self.solved(hardened(example, self.question))


# Smaller


def _with_equal_classes(example: Example, goal: Goal) -> Example:
    if example.positive_mass == 0.5:
        return example
    return goal.descended(example.with_positive_mass(0.5)) or example


def _with_fewer_points(example: Example, goal: Goal) -> Example:
    """The points that matter least to the bound are tried first."""
    for dropped in np.argsort(example.u, kind="stable"):
        kept = np.arange(len(example.y)) != dropped
        if len(set(example.y[kept])) == 2 and (fewer := goal.descended(example.only(kept))):
            return _with_fewer_points(fewer, goal)
    return example


def _with_fewer_copies(example: Example, goal: Goal) -> Example:
    """Single points where they will do. The clouds that remain get one size, by bisection."""
    for point in np.argsort(example.u, kind="stable"):
        if point < len(example.N) and example.N[point] > 1:  # a descent may drop points
            N = np.where(np.arange(len(example.N)) == point, 1, example.N)
            example = goal.descended(replace(example, N=N)) or example
    counts = [count for count in COUNTS[1:] if count < example.N.max()]
    while counts:
        middle = len(counts) // 2
        if fewer := goal.descended(replace(example, N=np.minimum(example.N, counts[middle]))):
            example, counts = fewer, counts[:middle]
        else:
            counts = counts[middle + 1 :]
    return example


def _in_fewer_dimensions(example: Example, goal: Goal) -> Example:
    first, rest = example.X[:, :1], example.X[:, 1:]
    axes = np.linalg.svd(rest, full_matrices=False)[2]
    for count in range(len(axes) + 1):
        if flatter := goal.descended(replace(example, X=np.c_[first, rest @ axes[:count].T])):
            return flatter
    return example


# Rounder


def _rounded(example: Example, goal: Goal) -> Example:
    """All the numbers to as few digits as will do, and then each one to fewer."""
    example = goal.solved(example.turned()) or example
    count = example.X.size + len(example.p)
    for digits in range(1, MOST_DIGITS + 1):
        if rounder := goal.solved(_to_digits(example, np.full(count, digits), goal.question)):
            break
    else:
        return example

    kept = np.full(count, digits)
    for fewer in range(digits - 1, -1, -1):
        for place in range(count):
            trial = np.where(np.arange(count) == place, fewer, kept)
            if found := goal.solved(_to_digits(example, trial, goal.question)):
                rounder, kept = found, trial
    return rounder


def _to_digits(example: Example, digits: Vector, question: Question) -> Example:
    """So many significant digits of each coordinate, and then of each mass. With none, a
    coordinate takes its least size, and a mass an equal share of its class."""
    X, y, gamma = example.X, example.y, question.gamma
    of_points, of_masses = digits[: X.size].reshape(X.shape), digits[X.size :]
    X = np.where(np.abs(X) < NEGLIGIBLE * gamma**2, 0, X)
    nearest, inwards = _significant(X, of_points, round), _significant(X, of_points, int)
    for each in (nearest, inwards):
        each[:, 0] = y * np.maximum(y * each[:, 0], gamma)
    X = np.where((nearest**2).sum(axis=1, keepdims=True) <= 1, nearest, inwards)

    p = _significant(example.p, of_masses, round)
    for members in (y > 0, y < 0):
        total = example.p[members].sum()
        p[members & (of_masses == 0)] = total / members.sum()
        p[np.argmax(example.p * members)] += total - p[members].sum()
    return replace(example, X=X[:, X.any(axis=0)], p=p, u=np.minimum(example.u, p))


def _significant(values: Matrix, digits: Matrix, whole: Callable[[float], int]) -> Matrix:
    found = np.zeros(values.shape)
    for place in zip(*np.nonzero(values * digits), strict=True):
        power = int(np.floor(np.log10(abs(values[place])))) + 1 - int(digits[place])
        found[place] = float(f"{whole(values[place] / 10.0**power)}e{power}")
    return found


def _with_round_dual(example: Example, question: Question) -> Example:
    ceiling = example.ceiling(question)
    for digits in range(MOST_DIGITS):
        shares = [Fraction(share).limit_denominator(10**digits) for share in example.u / example.p]
        rounder = replace(example, u=example.p * np.array(shares, dtype=np.float64))
        if rounder.ceiling(question) <= ceiling * (1 + 1e-5):
            return rounder
    return example
