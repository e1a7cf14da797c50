"""Similarities on raw values, such as embeddings, fingerprints and counts, dense or sparse.

They are never standardised, which would fill a sparse matrix and make counts negative.
"""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from simgood.core.errors import InputError
from simgood.core.types import Matrix, Rows, Vector
from simgood.similarities.base import FromDistances, Similarity
from simgood.similarities.nature import are_bits, are_counts
from simgood.similarities.scaling import Scaling


@dataclass
class OnRawValues(Similarity):
    on_request = True

    def fit(self, rows: Rows, rng: np.random.Generator) -> None:
        self.filled = Scaling(rows, standardize=False) if isinstance(rows, np.ndarray) else None
        super().fit(rows, rng)

    def values(self, rows: Rows) -> Rows:
        """A missing value in a dense matrix gets the training mean."""
        if not isinstance(rows, np.ndarray):
            return _canonical(rows)
        return self.filled(rows) if self.filled else rows

    def counts(self, rows: Rows) -> Rows:
        values = self.values(rows)
        if values.min() < 0:
            column = (values < 0).nonzero()[1].min() + 1
            raise InputError(
                f"{self.name} is for counts, and these features go down to {values.min():.6g}, "
                f"starting in column {column}; "
                "give the raw counts, or use cosine, tanimoto or manhattan"
            )
        return values


class Cosine(OnRawValues):
    """⟨x, x′⟩/(‖x‖ ‖x′‖). An all-zero row has 0 with every row, itself included."""

    name = "cosine"
    kernel = True
    on_request = False

    def __call__(self, A: Rows, B: Rows) -> Matrix:
        from sklearn.metrics.pairwise import cosine_similarity

        return np.asarray(cosine_similarity(self.values(A), self.values(B)))


class Tanimoto(OnRawValues):
    """⟨x, x′⟩/(‖x‖² + ‖x′‖² − ⟨x, x′⟩), for any real values. Two all-zero rows have 1."""

    name = "tanimoto"
    kernel = True

    def is_usual_for(self, rows: Rows) -> bool:
        """on bits, and on request"""
        return are_bits(rows)

    def __call__(self, A: Rows, B: Rows) -> Matrix:
        return _tanimoto(self.values(A), self.values(B))


class Jaccard(OnRawValues):
    """The share of either row's positive features that both have, or 1 if there are none.

    A negative value is refused.
    """

    name = "jaccard"
    kernel = True

    def fit(self, rows: Rows, rng: np.random.Generator) -> None:
        super().fit(rows, rng)
        self.usually_present = Scaling(np.sign(rows), standardize=False) if self.filled else None

    def presence(self, rows: Rows) -> Rows:
        """A missing value counts as the share of the training rows that have its feature."""
        counts = self.counts(rows)
        if self.usually_present and isinstance(rows, np.ndarray):
            return self.usually_present(np.sign(rows))
        return 1.0 * (counts > 0)

    def __call__(self, A: Rows, B: Rows) -> Matrix:
        return _tanimoto(self.presence(A), self.presence(B))


class BrayCurtis(OnRawValues):
    """1 − ‖x − x′‖₁/(‖x‖₁ + ‖x′‖₁). Two all-zero rows have 1, and a negative value is refused."""

    name = "braycurtis"
    kernel = True

    def is_usual_for(self, rows: Rows) -> bool:
        """on counts or shares, and on request"""
        return are_counts(rows) and not are_bits(rows)

    def __call__(self, A: Rows, B: Rows) -> Matrix:
        A, B = self.counts(A), self.counts(B)
        totals = np.add.outer(_row_sums(A), _row_sums(B))
        return _share(totals - _manhattan(A, B), totals)


@dataclass
class Manhattan(OnRawValues, FromDistances):
    """‖x − x′‖₁, through a conversion."""

    name = "manhattan"
    unit_rows = 1000

    def scores(self, A: Rows, B: Rows) -> Matrix:
        return _manhattan(self.values(A), self.values(B))


def _canonical(rows: Any) -> Rows:
    """As scikit-learn assumes a sparse matrix to be: each entry once, under the smallest type of
    index. The caller's stays as it is."""
    from scipy.sparse import csr_matrix

    given = rows.tocsr()
    canonical = csr_matrix((given.data, given.indices, given.indptr), given.shape, float, copy=True)
    canonical.sum_duplicates()
    return cast(Rows, canonical)


def _manhattan(A: Rows, B: Rows) -> Matrix:
    from sklearn.metrics.pairwise import manhattan_distances

    return np.asarray(manhattan_distances(A, B))


def _tanimoto(A: Rows, B: Rows) -> Matrix:
    from sklearn.utils.extmath import row_norms, safe_sparse_dot

    inner = safe_sparse_dot(A, B.T, dense_output=True)
    squares = np.add.outer(row_norms(A, squared=True), row_norms(B, squared=True))
    return _share(inner, squares - inner)


def _row_sums(X: Rows) -> Vector:
    return np.asarray(X.sum(axis=1)).ravel()


def _share(part: Matrix, whole: Matrix) -> Matrix:
    """part/whole, where 0/0 is 1: two all-zero rows are identical."""
    return np.divide(part, whole, out=np.ones(whole.shape), where=whole > 0)
