"""Any block of similarities as a kernel on the training rows, for the learners that need one.

A block that is a kernel once it is centred stays as it is. Any other, be it indefinite, asymmetric
or not even square, is centred and replaced by the root of its square:

    S = UΣVᵀ    becomes    K = UΣUᵀ = S·VUᵀ.

For a symmetric S, that counts each negative eigenvalue by its size. The same VUᵀ maps the
similarities of a new row, so the rule that is learnt is still linear in them.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from simgood.core.rows import dense
from simgood.core.types import Matrix, Vector
from simgood.numerics.cholesky import is_positive_definite
from simgood.numerics.matrices import asymmetry

ROUNDING = 5e-6  # of the spread; a kernel may be asymmetric or indefinite by this much
NO_SPREAD = 1e-12  # of the size of the entries
NO_DIRECTION = 1e-7  # of the largest singular value


@dataclass(frozen=True, eq=False)
class KernelSpace:
    """K is Σ factor × layer × projection, up to constants in its rows and columns.

    `scale` is the mean square distance of the rows from their centre. It is infinite if they are
    all alike, so that K/scale says nothing.
    """

    K: Matrix
    scale: float
    projections: list[Matrix | None]
    factors: list[float]

    @classmethod
    def of(cls, S: Matrix, layers: int, is_kernel: bool, is_square: bool, p: Vector) -> Self:
        """S `is_square` if its references are its rows. Each layer gets the same scale."""
        if layers > 1:
            each = [cls.of(part, 1, is_kernel, is_square, p) for part in np.hsplit(S, layers)]
            K = sum((one.K / one.scale for one in each), np.zeros((len(S), len(S))))
            projections = [one.projections[0] for one in each]
            return cls(K, _scale(K, p), projections, [1 / one.scale for one in each])
        if is_square and (is_kernel or _is_kernel_once_centred(S)):
            return cls(np.ascontiguousarray(S), _scale(S, p), [None], [1.0])
        projection = _root_of_the_square(_centred(S), is_square)
        K = S @ projection
        return cls(K, _scale(K, p), [projection], [1.0])

    def on_references(self, coefficients: Any) -> Any:
        """From coefficients on the rows of K, in a dense or a sparse matrix, to those on S."""
        layers = []
        for projection, factor in zip(self.projections, self.factors, strict=True):
            own = coefficients if projection is None else projection @ coefficients
            layers.append(factor * own)
        if len(layers) == 1:
            return layers[0]
        if all(map(sparse.issparse, layers)):
            return sparse.vstack(layers, format="csr")
        return np.vstack([dense(layer) for layer in layers])


def _centred(S: Matrix) -> Matrix:
    centred: Matrix = S - S.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    return centred


def _scale(K: Matrix, p: Vector) -> float:
    spread = float(p @ K.diagonal() - p @ K @ p)
    return spread if spread > NO_SPREAD * np.abs(K.diagonal()).max() else np.inf


def _is_kernel_once_centred(S: Matrix) -> bool:
    centred = _centred(S)
    allowed = ROUNDING * max(centred.diagonal().mean(), 0) + NO_SPREAD * np.abs(S[0]).max()
    return _is_symmetric(centred, allowed) and is_positive_definite(centred, allowed)


def _is_symmetric(S: Matrix, allowed: float) -> bool:
    return bool(asymmetry(S) <= allowed / np.sqrt(len(S)))


def _root_of_the_square(S: Matrix, is_square: bool) -> Matrix:
    """VUᵀ. Eigenvalues are several times quicker to find than singular values."""
    if is_square and _is_symmetric(S, NO_DIRECTION * np.abs(S).max()):
        values, V = np.linalg.eigh(S)
        signs = np.sign(values) * (np.abs(values) > NO_DIRECTION * np.abs(values).max())
        return np.asarray(V * signs @ V.T)
    U, values, Vt = np.linalg.svd(S, full_matrices=False)
    kept = values > NO_DIRECTION * values.max()
    return np.asarray(Vt[kept].T @ U[:, kept].T)
