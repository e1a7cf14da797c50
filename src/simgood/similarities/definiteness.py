"""Whether a matrix is a kernel, and what can be done to it on request: centring and repair."""

from typing import Literal

import numpy as np

from simgood.core.errors import InputError
from simgood.core.types import Matrix
from simgood.numerics.cholesky import is_positive_definite
from simgood.numerics.matrices import Kernel

Repair = Literal["clip", "flip"]
NEAREST_KERNEL = (
    "Rounding keeps {name} from being exactly a kernel, so its results as a kernel are those of "
    "the nearest one."
)


def eigenvalue_slack(n: int, error: float) -> float:
    """Independent errors of that size move an eigenvalue by about 1.2 √n times as much."""
    return float(4 * np.sqrt(n) * error)


def as_kernel(S: Matrix, error: float) -> Matrix | None:
    """S if it is a kernel; the nearest kernel if only rounding by `error` keeps it from being
    one; and otherwise None."""
    try:
        kernel = Kernel.of(S, len(S))
        if not kernel.shift:
            return S if np.shares_memory(S, kernel.matrix) else kernel.matrix
    except InputError:
        nearly_symmetric = np.abs(S - S.T).max() <= 2.5 * error
        slack = eigenvalue_slack(len(S), error)
        if not (nearly_symmetric and is_positive_definite((S + S.T) / 2, slack)):
            return None
    values, vectors = np.linalg.eigh((S + S.T) / 2)
    K = vectors * values.clip(0) @ vectors.T
    return np.asarray(K / max(K.max(), 1))


def check_kernel(name: str, S: Matrix, error: float) -> Matrix:
    """`as_kernel`, for a similarity that is said to be a kernel."""
    if (K := as_kernel(S, error)) is not None:
        return K
    fault = "its matrix has a negative eigenvalue"
    if (asymmetry := np.abs(S - S.T).max()) > 1e-6 * np.abs(S).max():
        fault = f"it differs from its transpose by up to {asymmetry:.3g}"
    raise InputError(
        f"{name} is no kernel on this data, because {fault}; without kernel: true it is measured "
        "as a plain similarity"
    )


class Adjustment:
    """Centring and repair, fitted on the block among the references.

    Both are affine maps of a row of similarities, and so extend to any new row.
    """

    def __init__(self, among: Matrix, center: bool, repair: Repair | None) -> None:
        self.means = among.mean(axis=0) if center else None
        self.projection: Matrix | None = None
        if repair:
            centred = self._mapped(among)
            values, vectors = np.linalg.eigh((centred + centred.T) / 2)
            signs = np.where(values >= 0, 1.0, 0.0 if repair == "clip" else -1.0)
            self.projection = vectors * signs @ vectors.T
        largest = float(np.abs(self._mapped(among)).max())
        varies = largest > 1e-12 * np.abs(among).max()
        self.scale = largest if center and varies else max(largest, 1.0)

    def __call__(self, S: Matrix) -> Matrix:
        return np.clip(self._mapped(S) / self.scale, -1, 1)

    def _mapped(self, S: Matrix) -> Matrix:
        if self.means is not None:
            S = S - self.means
            S -= S.mean(axis=1, keepdims=True)
        return S if self.projection is None else S @ self.projection
