"""Cholesky's factorisation UᵀU, a few rows of U at a time.

One call to LAPACK on 10,000 rows keeps Ctrl-C waiting for many seconds, and needs a whole copy of
the matrix. Here the upper triangle is cut into strips of columns, which take half the memory, and
which the cores can share.
"""

from functools import partial

import numpy as np

from simgood.core.types import Matrix
from simgood.numerics.threads import for_each

STRIP = 768  # columns
ONE_CALL = 2000  # rows; up to here, LAPACK takes a tenth of a second at most


def factor_in_place(H: Matrix) -> None:
    """Overwrite the upper triangle of H with U. Raises LinAlgError if H is not definite."""
    from scipy.linalg.lapack import dpotrf

    if len(H) > ONE_CALL:
        _factor(_strips(H))
    elif len(H):
        lower, failed = dpotrf(H.T, lower=True, overwrite_a=True, clean=False)
        if failed:
            raise np.linalg.LinAlgError("the matrix is not positive definite")
        if not H.flags.c_contiguous:  # LAPACK then worked on a copy
            H[:] = lower.T


def is_positive_definite(K: Matrix, shift: float) -> bool:
    """Whether K + shift·I is."""
    strips = [K.copy()] if len(K) <= ONE_CALL else [strip.copy() for strip in _strips(K)]
    for strip in strips:
        width = strip.shape[1]
        strip[-width:].flat[:: width + 1] += shift
    try:
        if len(strips) == 1:
            factor_in_place(strips[0])
        else:
            _factor(strips)
    except np.linalg.LinAlgError:
        return False
    return True


def _strips(K: Matrix) -> list[Matrix]:
    """Each reaches from the top row down to the diagonal."""
    return [K[: start + STRIP, start : start + STRIP] for start in range(0, len(K), STRIP)]


def _factor(strips: list[Matrix]) -> None:
    """U[rows, right] = corner⁻ᵀ (K[rows, right] − U[above, rows]ᵀ U[above, right])"""
    from scipy.linalg.lapack import dpotrf

    height = STRIP // 8 if len(strips) <= 4 else STRIP // 3  # triangular solves are slow when tall
    for number, strip in enumerate(strips):
        for first in range(0, strip.shape[1], height):
            top, last = number * STRIP + first, min(first + height, strip.shape[1])
            above, rows = strip[:top, first:last], slice(top, top + last - first)
            corner, failed = dpotrf((strip[rows, first:last] - above.T @ above).T, lower=True)
            if failed:
                raise np.linalg.LinAlgError("the matrix is not positive definite")
            strip[rows, first:last] = corner.T
            right = [part for part in (*strips[number + 1 :], strip[:, last:]) if part.size]
            for_each(partial(_eliminate, above, corner, rows), right, calls_blas=True)


def _eliminate(above: Matrix, corner: Matrix, rows: slice, strip: Matrix) -> None:
    from scipy.linalg.blas import dtrsm

    part = above.T @ strip[: rows.start]
    np.subtract(strip[rows], part, out=part)
    strip[rows] = dtrsm(1, corner, part.T, side=1, lower=True, trans_a=True, overwrite_b=True).T
