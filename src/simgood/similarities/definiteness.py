"""Whether a matrix is a kernel, and what can be done to it on request: centring and repair."""

from typing import Literal

import numpy as np

from simgood.core.cholesky import is_positive_definite
from simgood.core.errors import InputError
from simgood.core.matrices import Kernel
from simgood.core.types import EPS, Matrix

Repair = Literal["clip", "flip"]
NEAREST_KERNEL = (
    "Rounding keeps {name} from being exactly a kernel, so its results as a kernel are those of "
    "the nearest one."
)


def entry_error(S: Matrix) -> float:
    """How far rounding may have moved an entry, judged by the digits that the entries have.

    Fewer than three digits are taken to be exact, as ratings and counts are.
    """
    entries = S.flat[:: max(S.size // 20_001, 1) | 1]
    entries, scale = entries[entries != 0], max(S.max(), -S.min())
    if not len(entries):
        return 0.0
    leading = 10.0 ** np.ceil(np.log10(np.abs(entries)).clip(-300))
    top = 10.0 ** np.ceil(np.log10(scale))
    single = float(np.finfo(np.float32).eps) if np.all(entries == entries.astype(np.float32)) else 0
    for digits in range(1, 13):
        for unit in (top, leading):  # so many decimals, or so many significant digits
            scaled = entries / unit * 10.0**digits
            if np.all(np.abs(scaled - np.rint(scaled)) <= max(10.0**digits * 8 * EPS, 1e-9)):
                return float(top * 10.0**-digits / 2 if digits > 2 else scale * EPS)
    return float(scale * max(4 * single, 1000 * EPS))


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
        self.scale = largest if center and largest > 1e-12 else max(largest, 1.0)

    def __call__(self, S: Matrix) -> Matrix:
        return np.clip(self._mapped(S) / self.scale, -1, 1)

    def _mapped(self, S: Matrix) -> Matrix:
        if self.means is not None:
            S = S - self.means
            S -= S.mean(axis=1, keepdims=True)
        return S if self.projection is None else S @ self.projection
