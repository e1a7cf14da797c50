"""Standardising features on the training rows, for dense rows and for sparse ones."""

from typing import Any

import numpy as np

from simgood.core.rows import dense
from simgood.core.types import Matrix, Rows, Vector


class Scaling:
    """Optionally give each feature mean 0 and variance 1 on the training rows. A missing value
    always gets the training mean."""

    def __init__(self, rows: Matrix, standardize: bool) -> None:
        rows = dense(rows)
        known = ~np.isnan(rows)
        self.mean = np.sum(rows, axis=0, where=known) / np.maximum(known.sum(axis=0), 1)
        rows = np.where(known, rows, self.mean)
        varies = np.ptp(rows, axis=0) > 1e-13 * np.abs(self.mean)
        self.centre = self.mean if standardize else 0.0
        self.spread = np.where(varies, rows.std(axis=0), np.inf) if standardize else 1.0

    def __call__(self, rows: Matrix) -> Matrix:
        rows = dense(rows)
        scaled = np.where(np.isnan(rows), self.mean, rows)
        scaled -= self.centre
        scaled /= self.spread
        return scaled


class SparseScaling:
    """The same for rows that must stay sparse. With z = x/σ and c = μ/σ,

        ⟨z − c, z′ − c⟩ = ⟨z, z′⟩ − ⟨z, c⟩ − ⟨z′, c⟩ + ⟨c, c⟩,

    so the centred rows, which are dense, are never formed.
    """

    def __init__(self, rows: Rows, standardize: bool) -> None:
        from sklearn.utils.sparsefuncs import mean_variance_axis

        self.factors, self.centre = np.ones(rows.shape[1]), np.zeros(rows.shape[1])
        if standardize:
            mean, variance = mean_variance_axis(_csr(rows), axis=0)
            varies = np.sqrt(variance) > 1e-13 * np.abs(mean)
            self.factors = 1 / np.where(varies, np.sqrt(variance), np.inf)
            self.centre = mean * self.factors

    def inner(self, A: Rows, B: Rows) -> Matrix:
        Za, Zb, c = self._divided(A), self._divided(B), self.centre
        return np.asarray((Za @ Zb.T).toarray() - (Za @ c)[:, None] - Zb @ c + c @ c)

    def squares(self, rows: Rows) -> Vector:
        Z, c = self._divided(rows), self.centre
        return np.asarray(np.maximum(Z.power(2).sum(axis=1) - 2 * (Z @ c) + c @ c, 0))

    def _divided(self, rows: Rows) -> Any:
        Z = _csr(rows)
        Z.data *= self.factors[Z.indices]
        return Z


def _csr(rows: Rows) -> Any:
    from scipy.sparse import csr_array

    return csr_array(rows, dtype=np.float64, copy=True)
