"""The learners that use a similarity as a kernel, and so keep its margin."""

from itertools import combinations
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import cho_solve

from simgood.core.progress import progress
from simgood.core.target import NumberTarget
from simgood.core.types import Indices, Matrix, Vector
from simgood.learning.kernel_space import KernelSpace
from simgood.learning.learners import Learner
from simgood.learning.model import ByClass, OneAgainstOne, Regression, Rule, Separator
from simgood.learning.settings import Block
from simgood.learning.tasks import Training
from simgood.numerics.cholesky import factor_in_place
from simgood.numerics.shifted import solve_shifted

SVM_CS = np.geomspace(1 / 16, 1024, 8)
RIDGE_CS = np.geomspace(1 / 64, 512, 6)
REGRESSION_CS = np.geomspace(1e-3, 1e6, 28)  # about the signal's variance over the noise's
DENSE_PAIRS = 100


class Svm(Learner):
    """An SVM with a bias for each pair of classes. Against all the rest at once, a class that lies
    between others could not be cut out."""

    name = "svm"

    def grid(self, block: Block) -> Vector:
        return SVM_CS

    def needed_for(self, grid: Vector, place: int) -> Vector:
        return grid[: place + 1]  # each C starts from the one before

    def rules(self, training: Training, grid: Vector) -> list[Rule]:
        from simgood.solvers.biased import svms_with_bias

        space, codes, weights = training.kernel_space, training.codes, training.weights
        present = np.unique(codes).tolist()
        members = [np.flatnonzero(codes == code) for code in present]
        pairs = [np.concatenate(pair) for pair in combinations(members, 2)]
        fits = []
        with progress("SVM", len(pairs)) as bar:
            for rows in pairs:
                y = np.where(codes[rows] == codes[rows[0]], -1.0, 1.0)
                fit = svms_with_bias(space.K, space.scale, rows, y, weights[rows], grid, bar.tick)
                fits.append(fit)
                bar.advance()

        values, intercepts = np.hstack([c for c, _ in fits]), np.column_stack([b for _, b in fits])
        places = np.concatenate(pairs), np.repeat(np.arange(len(pairs)), list(map(len, pairs)))
        rules: list[Rule] = []
        for value, intercept in zip(values, intercepts, strict=True):
            coefficients = space.on_references(_matrix(value, places, (len(codes), len(pairs))))
            if training.target.count == 2:
                rules.append(Separator(coefficients[:, 0], float(intercept[0])))
            else:
                rules.append(OneAgainstOne(coefficients, intercept, present, training.target.count))
        return rules


def _matrix(values: Vector, places: tuple[Indices, Indices], shape: tuple[int, int]) -> Any:
    """A column for each pair of classes, which is zero on the rows of all other classes."""
    if shape[1] > DENSE_PAIRS:
        return sparse.csr_array((values, places), shape=shape)
    matrix = np.zeros(shape)
    matrix[places] = values
    return matrix


class Ridge(Learner):
    """Least squares on the labels Y = ±1 of each class, with a bias:

        min ‖β‖² + C Σ w_i (Y_i − f(x_i))²,   so   (W½ K W½ + I/C) z = W½ (Y − Ȳ),   c = W½ z,

    where K is centred. For a few values of C, a factorisation for each is quicker than one
    eigendecomposition for all.
    """

    name = "ridge"

    def grid(self, block: Block) -> Vector:
        return RIDGE_CS

    def rules(self, training: Training, grid: Vector) -> list[Rule]:
        space, count, weights = training.kernel_space, training.target.count, training.weights
        Y = np.where(training.codes[:, None] == np.arange(count), 1.0, -1.0)
        if count == 2:
            Y = Y[:, 1:]
        p = weights / len(weights)
        mean_Y, column_means = p @ Y, p @ space.K
        rules: list[Rule] = []
        for C in grid:
            c = _ridge_coefficients(space, weights, Y - mean_Y, C)
            coefficients, intercepts = space.on_references(c), mean_Y - column_means @ c
            if count == 2:
                rules.append(Separator(coefficients[:, 0], float(intercepts[0])))
            else:
                rules.append(ByClass(coefficients, intercepts))
        return rules


class RidgeOnNumbers(Learner):
    """The same least squares, with the numbers as Y. Their error shows a poor C far more than a
    count of mistakes does, so the grid is fine, and one reduction of K serves all of it."""

    name = "ridge"

    def grid(self, block: Block) -> Vector:
        return REGRESSION_CS

    def rules(self, training: Training, grid: Vector) -> list[Rule]:
        space, target, weights = training.kernel_space, training.target, training.weights
        assert isinstance(target, NumberTarget)
        p, values = weights / len(weights), target.values[training.rows]
        mean = p @ values
        y = values - mean
        if len(grid) == 1 or len(y) == 1:
            c = np.hstack([_ridge_coefficients(space, weights, y[:, None], C) for C in grid])
        else:
            z = solve_shifted(_system(space, weights), np.sqrt(weights) * y, 1 / grid)
            c = _coefficients(space, weights, z)
        coefficients, intercepts = space.on_references(c), mean - p @ space.K @ c
        return [
            Regression(own, float(b)) for own, b in zip(coefficients.T, intercepts, strict=True)
        ]


def _ridge_coefficients(space: KernelSpace, weights: Vector, Y: Matrix, C: float) -> Matrix:
    system = _system(space, weights)
    system.flat[:: len(system) + 1] += 1 / C
    try:
        factor_in_place(system)
    except np.linalg.LinAlgError:  # a heavy row has magnified the rounding of K past the ridge
        return _ridge_coefficients(space, weights, Y, C / 10)
    z = cho_solve((system.T, True), np.sqrt(weights)[:, None] * Y, check_finite=False)
    return _coefficients(space, weights, z)


def _system(space: KernelSpace, weights: Vector) -> Matrix:
    """W½ K W½, with K centred and scaled."""
    p, roots = weights / len(weights), np.sqrt(weights)[:, None]
    system = space.K - p @ space.K
    system -= (system @ p)[:, None]
    system *= roots / space.scale
    system *= roots.T
    return np.asarray(system)


def _coefficients(space: KernelSpace, weights: Vector, z: Matrix) -> Matrix:
    """c = W½ z, on the scale of K. Each column sums to 0, but for the round-off that is removed."""
    c = np.sqrt(weights)[:, None] * z / space.scale
    return np.asarray(c - np.outer(weights / len(weights), c.sum(axis=0)))
