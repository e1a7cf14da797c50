"""Balcan and Blum's second stage: a linear separator on the similarities to the landmarks."""

from typing import Literal

import numpy as np

from simgood.core.progress import progress
from simgood.core.types import Indices, Matrix, Vector
from simgood.learning.model import Separator

Penalty = Literal["l2", "l1"]
TOL = 1e-6


class LandmarkSpace:
    """Training rows as their similarities to the landmarks, centred, with mean square length 1.

    So C means the same for any similarity. A last, constant feature gives the intercept.
    """

    def __init__(self, S: Matrix, weights: Vector) -> None:
        self.total, self.p = float(weights.sum()), weights / weights.sum()
        self.centre, self.X = self.p @ S, np.ones((len(S), S.shape[1] + 1))
        centred = np.subtract(S, self.centre, out=self.X[:, :-1])
        length = float(np.sqrt(self.p @ np.einsum("ij,ij->i", centred, centred)))
        self.scale = length if length > 1e-12 * np.abs(self.centre).max() else np.inf
        centred /= self.scale

    def separators(self, y: Vector, Cs: Vector, penalty: Penalty = "l2") -> list[Separator]:
        """At each of the rising Cs: min penalty + C Σ weight_i × hinge loss_i."""
        from simgood.solvers.separators import l1_separators, l2_separators

        solver = l2_separators if penalty == "l2" else l1_separators
        found = []
        with progress("separator", len(Cs)) as bar:
            for beta, gap in solver(self.X, y, self.p, Cs * self.total, TOL, bar.tick):
                coefficients = beta[:-1] / self.scale
                intercept = float(beta[-1] - coefficients @ self.centre)
                found.append(Separator(coefficients, intercept, gap=gap))
                bar.advance()
        return found

    def one_against_rest(
        self, codes: Indices, classes: int, C: float, penalty: Penalty
    ) -> Separator:
        """One column for each class. Two classes need only the separator of the second."""

        def against_rest(code: int) -> Separator:
            return self.separators(np.where(codes == code, 1.0, -1.0), np.array([C]), penalty)[0]

        targets = range(classes) if classes > 2 else [1]
        fits = [against_rest(code) for code in targets]
        return Separator(
            np.column_stack([fit.coefficients for fit in fits]),
            np.array([fit.intercept for fit in fits]),
            gap=max(0.0, *(fit.gap for fit in fits)),
        )
