"""Kernels on which a transform f is useless: no weights beat doing nothing, at any margin.

Let v be an eigenvector of f(K) − f(0) with a negative eigenvalue. Take two orthogonal copies of the
points, with the labels and masses of (v, −v). Then every column of the definition's matrix A has
a negative mean margin, Aᵀp < 0, and so the hinge loss is at least 1. The findings have the proof.
"""

import numpy as np

from simgood.core.errors import InputError
from simgood.core.types import Matrix, Vector
from simgood.similarities.transforms import Transform

# The kernels that are searched: points evenly spaced on an arc, blended with orthogonal points.
SIZES = range(3, 9)
ARCS = np.linspace(0.3, 6.1, 59)  # in radians
BLENDS = np.geomspace(0.005, 0.6, 25)
CLEARLY = 0.01  # an eigenvalue must be this far below 0
NO_ENTRY = 1e-9


def useless_for(f: Transform) -> tuple[Matrix, Vector, float]:
    """Points of unit length, their labels times their masses, and a margin that separates them.

    Of the kernels that are searched, it is the one with the largest margin.
    """
    found = [(_margin(K, v), K, v) for size in SIZES for K, v in _negative_directions(f, size)]
    if not found:
        raise InputError(
            f"no counter-example was found for {f.name} on up to {2 * max(SIZES)} points. A "
            "constant plus a power series with non-negative coefficients has none of this kind"
        )
    margin, K, v = max(found, key=lambda each: each[0])
    return np.kron(np.eye(2), np.linalg.cholesky(K)), np.r_[v, -v], margin


def _negative_directions(f: Transform, size: int) -> list[tuple[Matrix, Vector]]:
    """Each K with its v, without the points where v is 0."""
    steps = np.subtract.outer(np.arange(size), np.arange(size)) / (size - 1)
    on_arcs = np.cos(ARCS[:, None, None] * steps)
    blended = [on_arcs + blend * (np.eye(size) - on_arcs) for blend in BLENDS]
    kernels = np.concatenate(blended)
    centred = f(kernels.reshape(-1, size)) - f(np.zeros((1, 1)))
    values, vectors = np.linalg.eigh(centred.reshape(kernels.shape))

    found = []
    is_negative = values[:, 0] < -CLEARLY
    for K, v in zip(kernels[is_negative], vectors[is_negative, :, 0], strict=True):
        kept = np.abs(v) > NO_ENTRY
        found.append((K[kept][:, kept], v[kept] * np.sign(v[kept][0])))
    return found


def _margin(K: Matrix, v: Vector) -> float:
    """On each copy, β = Σ (K⁻¹y)_i φ_i scores every point y. The two have ‖β‖² = 2yᵀK⁻¹y."""
    y = np.sign(v)
    return float(1 / np.sqrt(2 * y @ np.linalg.solve(K, y)))
