"""Any block of similarities as a kernel on the training rows, for the learners that need one.

A block that is a kernel once it is centred stays as it is. Any other, be it indefinite, asymmetric
or not even square, is centred and replaced by the root of its square:

    S = UΣVᵀ    becomes    K = UΣUᵀ = S·VUᵀ.

For a symmetric S, that counts each negative eigenvalue by its size. The same VUᵀ maps the
similarities of a new row, so the rule that is learnt is still linear in them.

A new row has no similarity to itself, so a diagonal that is far out of line is replaced first.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import ArpackError, eigsh

from simgood.core.rows import dense
from simgood.core.types import Matrix, Vector
from simgood.numerics.cholesky import is_positive_definite
from simgood.numerics.matrices import asymmetry
from simgood.similarities.base import evenly_spaced

ROUNDING = 5e-6  # of the spread; a kernel may be asymmetric or indefinite by this much
NO_SPREAD = 1e-12  # of the size of the entries
DOMINANT = 5.0  # a row's lead over its mean: that of its own entry, over that of its nearest row
FEWEST_ROWS, SOME_ROWS = 10, 100  # by which that is judged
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
        if is_square and _has_odd_diagonal(S):
            plain, is_lower = _with_plain_diagonal(S)
            # A kernel of more rows than features needs all of its diagonal, and so keeps it.
            is_kernel = not is_lower and (is_kernel or _is_kernel_once_centred(S))
            if not is_kernel:
                S = plain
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


def _has_odd_diagonal(S: Matrix) -> bool:
    """It is left empty, or else it dwarfs the rest, as an alignment's score with itself does.

    A learner would then fit each row by its own entry, and give every new row the larger class.
    """
    if len(S) < FEWEST_ROWS:
        return False
    rows = evenly_spaced(np.arange(len(S)), SOME_ROWS)
    some, own = S[rows], S.diagonal()[rows]
    means = (some.sum(axis=1) - own) / (len(S) - 1)
    some[np.arange(len(rows)), rows] = -np.inf
    own_lead, nearest_lead = np.median(own - means), np.median(some.max(axis=1) - means)
    return bool(nearest_lead > 0 and not 0 < own_lead <= DOMINANT * nearest_lead)


def _with_plain_diagonal(S: Matrix) -> tuple[Matrix, bool]:
    """Each row is as similar to itself as to its nearest. A diagonal that was lowered then rises
    again by one constant, as far as a kernel needs. The flag says whether it ends up lower."""
    plain = S.copy()
    np.fill_diagonal(plain, -np.inf)
    nearest = plain.max(axis=1)
    np.fill_diagonal(plain, nearest)
    if (lowered := float(np.mean(S.diagonal() - nearest))) <= 0:
        return plain, False
    needed = -1.1 * _least_eigenvalue(plain)
    np.fill_diagonal(plain, nearest + np.clip(needed, 0, lowered))
    return plain, needed < lowered


def _least_eigenvalue(S: Matrix) -> float:
    """Roughly, of S once it is centred."""
    centred = _centred(S)
    if not (size := np.abs(centred.diagonal()).max()):
        return 0.0
    centred /= size
    centred.flat[:: len(S) + 1] += 1  # ARPACK's tolerance is relative, and the value may be 0
    try:
        start = np.cos(np.arange(len(S)))
        (value,), _ = eigsh(centred, 1, which="SA", v0=start, tol=0.01, maxiter=20)
    except ArpackError:  # as an asymmetric S may cause
        return 0.0
    return float((value - 1) * size)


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
