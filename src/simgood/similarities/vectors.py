"""Similarities between vectors that need no model."""

from dataclasses import dataclass

import numpy as np

from simgood.core.options import Count, Positive
from simgood.core.rows import is_sparse, row_ranks
from simgood.core.types import Matrix, Vector
from simgood.similarities.base import Similarity, evenly_spaced
from simgood.similarities.scaling import Scaling, SparseScaling

MEDIAN_ROWS = 1000  # the median distance is taken over at most this many rows
NARROW = 1e-4  # of the size of the rows; below this width, `squared_distances` is too coarse
DENSE_VALUES = 5_000_000  # sparse training rows up to this size are quicker as dense ones


@dataclass
class OnScaledFeatures(Similarity):
    standardize: bool = False

    wants_standardized = True

    def fit(self, rows: Matrix, rng: np.random.Generator) -> None:
        self.sparse: SparseScaling | None = None
        if is_sparse(rows) and rows.shape[0] * rows.shape[1] > DENSE_VALUES:
            self.sparse = SparseScaling(rows, self.standardize)
        else:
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
        if self.sparse:
            lengths = np.sqrt(self.sparse.squares(rows))
        else:
            lengths = np.linalg.norm(self.scaling(rows), axis=1)
        self.radius = max(float(lengths.max()), 1.0)

    def features(self, rows: Matrix) -> Matrix:
        """φ(x). A new row that falls outside the ball is pulled back onto it."""
        X = self.scaling(rows)
        return np.asarray(X / np.maximum(np.linalg.norm(X, axis=1, keepdims=True), self.radius))

    def __call__(self, A: Matrix, B: Matrix) -> Matrix:
        if self.sparse:
            return self.products(self.sparse, A, B)[0]
        return self.features(A) @ self.features(B).T

    def products(
        self, sparse: SparseScaling, A: Matrix, B: Matrix
    ) -> tuple[Matrix, Vector, Vector]:
        """⟨φ(a), φ(b)⟩, ‖φ(a)‖² and ‖φ(b)‖², for rows whose φ would be too large to form."""
        a, b = sparse.squares(A), sparse.squares(B)
        a_unit, b_unit = np.maximum(a, self.radius**2), np.maximum(b, self.radius**2)
        return sparse.inner(A, B) / np.sqrt(np.outer(a_unit, b_unit)), a / a_unit, b / b_unit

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
        return unit_rows(np.c_[np.ones(rows.shape[0]), super().features(rows)])

    def __call__(self, A: Matrix, B: Matrix) -> Matrix:
        if self.sparse:
            inner, a, b = self.products(self.sparse, A, B)
            K = (1 + inner) / np.sqrt(np.outer(1 + a, 1 + b))
        else:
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
    more_settings = ({"width": 2.0},)

    def fit(self, rows: Matrix, rng: np.random.Generator) -> None:
        super().fit(rows, rng)
        self.length, self.is_narrow = self.width, False
        if self.sparse:
            distinct = rows[np.unique(row_ranks(rows), return_index=True)[1]]
        else:
            X = self.scaling(rows)
            self.centre = X.mean(axis=0)
            distinct = rows[np.unique(X, axis=0, return_index=True)[1]]
        if not self.absolute:
            some = evenly_spaced(distinct, MEDIAN_ROWS)
            squares = self._squared_distances(some, some)[np.triu_indices(some.shape[0], 1)]
            if squares.any():
                self.length *= float(np.sqrt(np.median(squares)))
        if not self.sparse:
            self.is_narrow = self.length < NARROW * np.abs(X - self.centre).max()

    def _squared_distances(self, A: Matrix, B: Matrix) -> Matrix:
        if self.sparse:
            a, b = self.sparse.squares(A), self.sparse.squares(B)
            return _from_products(self.sparse.inner(A, B), a, b)
        A, B = self.scaling(A) - self.centre, self.scaling(B) - self.centre
        return _distances(A, B) ** 2 if self.is_narrow else squared_distances(A, B)

    def __call__(self, A: Matrix, B: Matrix) -> Matrix:
        K = self._squared_distances(A, B)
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
        if self.sparse:
            distances = np.sqrt(_from_products(*self.products(self.sparse, A, B)))
        else:
            distances = _distances(self.features(A), self.features(B))
        return np.multiply(distances, -0.5, out=distances)


def _distances(A: Matrix, B: Matrix) -> Matrix:
    from scipy.spatial.distance import cdist

    return np.asarray(cdist(A, B))


def _from_products(inner: Matrix, a: Vector, b: Vector) -> Matrix:
    """‖a − b‖² from the inner products and the squared lengths. What is round-off becomes 0."""
    sums = np.add.outer(a, b)
    squares = sums - 2 * inner
    return np.where(squares > 1e-12 * sums, squares, 0)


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
