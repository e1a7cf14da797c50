"""Similarities between vectors that need no model."""

from dataclasses import dataclass

import numpy as np

from simgood.core.options import Count, Positive
from simgood.core.types import Matrix
from simgood.similarities.base import Similarity, evenly_spaced

MEDIAN_ROWS = 1000  # the median distance is taken over at most this many rows
NARROW = 1e-4  # of the size of the rows; below this width, `squared_distances` is too coarse


class Scaling:
    """Optionally give each feature mean 0 and variance 1 on the training rows. A missing value
    always gets the training mean."""

    def __init__(self, rows: Matrix, standardize: bool) -> None:
        known = ~np.isnan(rows)
        self.mean = np.sum(rows, axis=0, where=known) / np.maximum(known.sum(axis=0), 1)
        rows = np.where(known, rows, self.mean)
        varies = np.ptp(rows, axis=0) > 1e-13 * np.abs(self.mean)
        self.centre = self.mean if standardize else 0.0
        self.spread = np.where(varies, rows.std(axis=0), np.inf) if standardize else 1.0

    def __call__(self, rows: Matrix) -> Matrix:
        return np.asarray((np.where(np.isnan(rows), self.mean, rows) - self.centre) / self.spread)


@dataclass
class OnScaledFeatures(Similarity):
    standardize: bool = False

    wants_standardized = True

    def fit(self, rows: Matrix, rng: np.random.Generator) -> None:
        self.scaling = Scaling(rows, self.standardize)

    @property
    def remarks(self) -> list[str]:
        if self.standardize:
            return ["Each feature was standardised."]
        return ["The features were taken as they are."]


class Linear(OnScaledFeatures):
    """⟨x, x′⟩, after shrinking the training rows into the unit ball if they are not in it."""

    name = "linear"
    kernel = True

    def fit(self, rows: Matrix, rng: np.random.Generator) -> None:
        super().fit(rows, rng)
        self.radius = max(float(np.linalg.norm(self.scaling(rows), axis=1).max()), 1.0)

    def features(self, rows: Matrix) -> Matrix:
        """φ(x). A new row that falls outside the ball is pulled back onto it."""
        X = self.scaling(rows)
        return np.asarray(X / np.maximum(np.linalg.norm(X, axis=1, keepdims=True), self.radius))

    def __call__(self, A: Matrix, B: Matrix) -> Matrix:
        return self.features(A) @ self.features(B).T

    @property
    def remarks(self) -> list[str]:
        if self.radius < 1 + 1e-9:
            return super().remarks
        shrunk = f"Every row was then divided by {self.radius:.9g}, to fit into the unit ball."
        return [*super().remarks, shrunk]


@dataclass
class Polynomial(Linear):
    """(1 + ⟨x, x′⟩) to the power `degree` on the unit ball, scaled so that K(x, x) = 1."""

    degree: Count = 3

    name = "polynomial"
    settings = ({"degree": 2}, {"degree": 3}, {"degree": 5})
    on_request = True

    def features(self, rows: Matrix) -> Matrix:
        return unit_rows(np.c_[np.ones(len(rows)), super().features(rows)])

    def __call__(self, A: Matrix, B: Matrix) -> Matrix:
        K = super().__call__(A, B)
        return np.power(K, self.degree, out=K)


@dataclass
class Gaussian(OnScaledFeatures):
    """exp(−‖x − x′‖²/`width`²). The width is in units of the median distance, unless it is
    `absolute`."""

    width: Positive = 1.0
    absolute: bool = False

    name = "gaussian"
    kernel = True
    settings = ({"width": 0.35}, {"width": 0.6}, {"width": 1.0})

    def fit(self, rows: Matrix, rng: np.random.Generator) -> None:
        super().fit(rows, rng)
        X = self.scaling(rows)
        self.centre, self.length = X.mean(axis=0), self.width
        if not self.absolute:
            distinct = evenly_spaced(np.unique(X, axis=0) - self.centre, MEDIAN_ROWS)
            squares = squared_distances(distinct, distinct)[np.triu_indices(len(distinct), 1)]
            if squares.any():
                self.length *= float(np.sqrt(np.median(squares)))
        self.is_narrow = self.length < NARROW * np.abs(X - self.centre).max()

    def __call__(self, A: Matrix, B: Matrix) -> Matrix:
        A, B = self.scaling(A) - self.centre, self.scaling(B) - self.centre
        K = _distances(A, B) ** 2 if self.is_narrow else squared_distances(A, B)
        K /= -(self.length**2)
        return np.exp(K, out=K)


class SquareRoot(Linear):
    """√⟨x, x′⟩ on the unit ball, with the sign of the inner product (Section 6)."""

    name = "square_root"
    kernel = False
    on_request = True

    def __call__(self, A: Matrix, B: Matrix) -> Matrix:
        K = super().__call__(A, B)
        return np.copysign(np.sqrt(np.abs(K)), K, out=K)


class Distance(Linear):
    """−‖x − x′‖/2 on the unit ball (Section 6). The half keeps it in range."""

    name = "distance"
    kernel = False

    def __call__(self, A: Matrix, B: Matrix) -> Matrix:
        distances = _distances(self.features(A), self.features(B))
        return np.multiply(distances, -0.5, out=distances)


def _distances(A: Matrix, B: Matrix) -> Matrix:
    from scipy.spatial.distance import cdist

    return np.asarray(cdist(A, B))


def squared_distances(A: Matrix, B: Matrix) -> Matrix:
    """‖a‖² + ‖b‖² − 2⟨a, b⟩, in place. Centre the rows first, or it cancels."""
    squares = (-2 * A) @ B.T
    squares += np.einsum("ij,ij->i", A, A)[:, None]
    squares += np.einsum("ij,ij->i", B, B)
    return np.maximum(squares, 0, out=squares)


def unit_rows(X: Matrix) -> Matrix:
    """Each row over its norm, so that K(x, x) = 1; a zero row stays zero."""
    norms = np.linalg.norm(X, axis=1, keepdims=True)
    return np.asarray(X / np.where(norms > 0, norms, 1))
