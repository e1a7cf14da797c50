"""What makes a matrix a similarity or a kernel. Nothing here rescales one."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from simgood.core.arguments import finite_array, real_array
from simgood.core.errors import InputError
from simgood.core.types import EPS, Indices, Matrix, Vector
from simgood.numerics.cholesky import is_positive_definite
from simgood.numerics.products import BLOCK, accurate_product, combine_rows

ENTRY_ROUND_OFF = 4 * EPS  # what computing an entry in float64 may have cost, for its scale
RANK_CUT_OFF = 16 * EPS  # a pivot below this share of its own K(x, x) ends the factor
NOT_A_KERNEL = "K is not a kernel: {}; similarity_goodness and best_margin take it as it is"


def similarity_matrix(S: ArrayLike, n: int, name: str = "S") -> Matrix:
    """S as an n × n float64 matrix with entries in [-1, 1], up to round-off."""
    matrix = real_array(S, name)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(
            f"{name} must be a square matrix that compares the rows with each other, but its "
            f"shape is {matrix.shape}; if these are features, compute a similarity from them"
        )
    if len(matrix) != n:
        raise InputError(f"sizes differ: y has {n} labels, but {name} has shape {matrix.shape}")
    largest = max(matrix.max(), -matrix.min())
    if not np.isfinite(largest):
        finite_array(matrix, name)  # names the cells
    if largest > 1 + np.sqrt(_precision(S)):
        raise InputError(
            f"{name} must lie in the range [-1, 1], but an entry has size {largest:.9g}; "
            "rescale it, for example by dividing by that number"
        )
    return matrix


@dataclass(frozen=True, eq=False)
class Kernel:
    """A Gram matrix, positive semi-definite to the round-off of float64.

    It is the symmetric part of the caller's matrix, plus `shift` times the identity. The shift is 0
    unless coarser rounding, such as float32's, has left the caller's matrix slightly indefinite.
    """

    matrix: Matrix
    shift: float = 0.0

    @classmethod
    def vouched_for(cls, K: ArrayLike, n: int) -> Self:
        """Only the size and the range of K are checked."""
        matrix = similarity_matrix(K, n, "K")
        return cls(matrix.T if matrix.flags.f_contiguous else np.ascontiguousarray(matrix))

    @classmethod
    def of(cls, K: ArrayLike, n: int) -> Self:
        """Check that K is a kernel, up to errors in its entries of √precision of their scale."""
        matrix = cls.vouched_for(K, n).matrix
        scale = float(np.abs(matrix.diagonal()).max())
        allowed_error = np.sqrt(_precision(K)) * scale
        off = asymmetry(matrix)
        if off > max(allowed_error, EPS):
            raise InputError(NOT_A_KERNEL.format(f"it is not symmetric (off by {off:.3g})"))

        round_off = 8 * EPS * max(float(matrix.trace()), 0)  # that of the factorisation itself
        if off > round_off:
            matrix = (matrix + matrix.T) / 2
        if is_positive_definite(matrix, round_off) or not matrix.any():
            return cls(matrix)

        # Independent errors in the entries move an eigenvalue by about √n times as much.
        largest_shift = np.sqrt(n) * allowed_error
        if not is_positive_definite(matrix, largest_shift):
            cause = "it is indefinite, with a negative eigenvalue beyond round-off"
            raise InputError(NOT_A_KERNEL.format(cause))
        shift = _least_shift(matrix, round_off, largest_shift)
        shifted = matrix.copy()
        shifted.flat[:: n + 1] += shift
        return cls(shifted, shift)

    def evaluate(self, c: Vector, beside: float = 0.0) -> tuple[Vector, float]:
        """⟨β, φ_i⟩ for every row, and ‖β‖² = cᵀKc, where β = Σ c_i φ_i.

        A small ‖β‖² can be lost to cancellation. If the loss could reach 1e-8 of it, or of a term
        that it stands `beside`, the product is taken again with more digits.
        """
        scores = combine_rows(c, self.matrix)
        cancellation = EPS * np.abs(c).sum() ** 2
        if cancellation > 1e-8 * max(float(c @ scores), beside):
            scores = accurate_product(c, self.matrix, self.matrix.diagonal().max())
        return scores, max(float(c @ scores), 0.0)

    def noise(self, c: Vector) -> float:
        """How much of cᵀKc the rounding of K's entries to float64 can account for."""
        return ENTRY_ROUND_OFF * float(c**2 @ self.matrix.diagonal())

    @property
    def factor(self) -> Matrix:
        """Φ with ΦΦᵀ ≈ K. General solvers propose answers from it, and no bound rests on it."""
        return self._cholesky[0]

    def coefficients(self, beta: Vector) -> Vector:
        """A c with Σ c_i φ_i = β, supported on the pivot rows."""
        from scipy.linalg import solve_triangular

        Phi, pivots = self._cholesky
        c = np.zeros(len(Phi))
        if len(pivots):
            c[pivots] = solve_triangular(Phi[pivots], beta, lower=True, trans="T")
        return c

    @cached_property
    def _cholesky(self) -> tuple[Matrix, Indices]:
        """Cholesky with pivoting, on rows of unit length so that a short one is not cut off."""
        from scipy.linalg.lapack import dpstrf

        diagonal = self.matrix.diagonal()
        lengths = np.sqrt(np.where(diagonal > 0, diagonal, 1))
        cosines = self.matrix / np.outer(lengths, lengths)
        L, order, rank, _ = dpstrf(cosines.T, tol=RANK_CUT_OFF, lower=True, overwrite_a=True)
        return lengths[:, None] * np.tril(L[:, :rank])[np.argsort(order)], order[:rank] - 1


def asymmetry(K: Matrix) -> float:
    """max |K_ij − K_ji|"""
    blocks = [slice(start, start + BLOCK) for start in range(0, len(K), BLOCK)]
    tiles = combinations_with_replacement(blocks, 2)
    return float(max(np.abs(K[a, b] - K[b, a].T).max() for a, b in tiles))


def _least_shift(K: Matrix, low: float, high: float) -> float:
    """Within a factor 2, the least shift from `low` on that makes K definite. `high` does."""
    while high > 2 * low:
        middle = float(np.sqrt(low) * np.sqrt(high))
        if is_positive_definite(K, middle):
            high = middle
        else:
            low = middle
    return high


def _precision(matrix: ArrayLike) -> float:
    """The round-off of the type that the caller's matrix came in."""
    single = np.asarray(matrix).dtype in (np.float16, np.float32)
    return float(np.finfo(np.float32).eps) if single else EPS
