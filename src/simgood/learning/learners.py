"""Learners. Each sees only a block of similarities, and has one parameter to tune."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from simgood.core.types import AnyDefinition, Matrix, Vector
from simgood.learning.landmark_space import LandmarkSpace
from simgood.learning.model import Nearest, OneAgainstRest, Rule, Separator, WeightedVote
from simgood.learning.settings import Block
from simgood.learning.tasks import Task, Training
from simgood.solvers.solve import Solve
from simgood.theory.definitions import factors_of, margin_program, row_weights
from simgood.theory.landmarks import draw_by_class

RELATIVE_MARGINS = np.geomspace(1, 1 / 500, 6)  # times the spread of the similarities
CS = np.geomspace(0.1, 1e4, 6)
NEIGHBOURS = np.array([1.0, 3, 5, 9, 15, 25])
SPREAD_ROWS = 1000
SOLVE = Solve(tol=1e-5)


class Learner:
    name: ClassVar[str]

    def grid(self, block: Block) -> Vector:
        """The values of its parameter, in the order in which they are fitted."""
        raise NotImplementedError

    def rules(self, training: Training, grid: Vector) -> list[Rule]:
        """One for each value."""
        raise NotImplementedError

    def choose(self, grid: Vector, errors: Vector, losses: Vector) -> int:
        """The place of the best value, from its held-out error. Hinge loss breaks ties."""
        return int(np.lexsort((losses, errors))[0])

    def needed_for(self, grid: Vector, place: int) -> Vector:
        """The part of the grid to fit, so that the last rule is the one at `place`."""
        return grid[place : place + 1]


class OfTwoClasses(Learner):
    """It learns more than two classes one against the rest."""

    hides_selves = False  # whether a training row's similarity to itself is kept from it

    def fit(self, task: Task, grid: Vector) -> list[Rule]:
        raise NotImplementedError

    def rules(self, training: Training, grid: Vector) -> list[Rule]:
        fits = {code: self.fit(task, grid) for code, task in training.tasks(self.hides_selves)}
        if training.target.count == 2:
            return fits[1]  # those of the positive class
        return [
            OneAgainstRest(list(fits), list(rules), training.target.count)
            for rules in zip(*fits.values(), strict=True)
        ]


@dataclass(frozen=True)
class BestWeights(OfTwoClasses):
    """The paper's classifier: the weights of least hinge loss at a margin (Definition 4)."""

    name = "vote"

    definition: AnyDefinition = "balanced"
    tau: float | None = None
    hides_selves: bool = False

    def grid(self, block: Block) -> Vector:
        return spread(block, self.hides_selves) * RELATIVE_MARGINS

    def weights(self, task: Task, margins: Vector) -> tuple[Matrix, Vector]:
        """The references' weights at each of the falling `margins`, and the margins used.

        Below the first margin with no loss the weights are not unique, so the grid stops there.
        """
        program = margin_program(task.S, task.rows, self.definition, task.columns, self.tau)
        found = SOLVE.hinge_curve(program, margins)
        lossless = np.array([bracket.upper <= SOLVE.tol / 10 for bracket in found])
        weights = np.array([row_weights(bracket.witness, task.columns) for bracket in found])
        return weights, np.maximum(margins, margins[lossless].max(initial=0))

    def fit(self, task: Task, grid: Vector) -> list[Rule]:
        factors = factors_of(task.columns, self.definition, self.tau)
        weights, margins = self.weights(task, grid)
        return [
            WeightedVote(w * factors, margin=float(margin), weights=w)
            for w, margin in zip(weights, margins, strict=True)
        ]

    def choose(self, grid: Vector, errors: Vector, losses: Vector) -> int:
        return int(losses.argmin())

    def needed_for(self, grid: Vector, place: int) -> Vector:
        return grid[: place + 1]


@dataclass(frozen=True, eq=False)
class WithPrice(OfTwoClasses):
    """Its parameter is C, the price of hinge loss.

    Very few rows give equal errors at many values, and the least hinge loss at an extreme one.
    With a `usual` value, ties go to the value nearest to it instead.
    """

    Cs: Vector = field(default_factory=lambda: CS)
    usual: float | None = None

    def grid(self, block: Block) -> Vector:
        return self.Cs

    def choose(self, grid: Vector, errors: Vector, losses: Vector) -> int:
        if self.usual is None:
            return super().choose(grid, errors, losses)
        return super().choose(grid, errors, np.abs(np.log(grid / self.usual)).round(9))


@dataclass(frozen=True, eq=False)
class Landmarks(WithPrice):
    """Balcan and Blum's learner, with `count` landmarks drawn among the references."""

    name = "landmarks"

    count: int = 500
    seed: int = 0

    def fit(self, task: Task, grid: Vector) -> list[Rule]:
        rng = np.random.default_rng(self.seed)
        drawn = draw_by_class(task.columns.y, task.weights[task.references], self.count, rng)
        space = LandmarkSpace(task.S[:, drawn], task.weights)
        rules: list[Rule] = []
        for separator in space.separators(task.rows.y, grid):
            coefficients = np.zeros(len(task.references))
            coefficients[drawn] = separator.coefficients
            rules.append(Separator(coefficients, separator.intercept, gap=separator.gap))
        return rules


class KernelSvm(WithPrice):
    """LIBSVM's, on the references. The study compares the paper's learner with it."""

    def fit(self, task: Task, grid: Vector) -> list[Rule]:
        """The kernel is scaled like the landmark space: to mean square length 1 about the mean."""
        K, weights = task.S[task.references], task.weights[task.references]
        scale = max(K.diagonal().mean() - K.mean(), 1e-3 * np.abs(K).max()) or 1
        found = (libsvm(K / scale, task.columns.y, C, weights) for C in grid)
        return [Separator(svm.coefficients / scale, svm.intercept) for svm in found]


def libsvm(K: Matrix, y: Vector, C: float, weights: Vector | None = None) -> Separator:
    from sklearn.svm import SVC

    svm = SVC(C=C, kernel="precomputed").fit(K, y, sample_weight=weights)
    coefficients = np.zeros(len(y))
    coefficients[svm.support_] = svm.dual_coef_[0]
    return Separator(coefficients, float(svm.intercept_[0]))


class Neighbours(Learner):
    name = "neighbours"

    def grid(self, block: Block) -> Vector:
        return NEIGHBOURS

    def rules(self, training: Training, grid: Vector) -> list[Rule]:
        places = np.searchsorted(training.rows, training.references)
        codes, weights = training.codes[places], training.weights[places]
        return [Nearest(int(k), codes, weights, training.target.count) for k in grid]


def spread(block: Block, without_diagonal: bool = False) -> float:
    """The natural unit of a margin. It follows the scale of S, and no offset moves it."""
    some = block.references[:SPREAD_ROWS]
    entries = block.part(some, some)
    if without_diagonal and len(some) > 1:
        entries = entries[~np.tile(np.eye(len(some), dtype=bool), block.layers)]
    deviation = float(entries.std())
    return deviation if deviation > 1e-12 * np.abs(entries).max() else 1.0
