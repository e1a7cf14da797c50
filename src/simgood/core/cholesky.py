"""Cholesky's factorisation, a panel of columns at a time.

One call to LAPACK on 10,000 rows keeps Ctrl-C waiting for many seconds. A panel takes a fraction
of one, and the panels together take half the memory of the matrix.
"""

import numpy as np

from simgood.core.types import Matrix

PANEL = 256  # columns


def cholesky_panels(K: Matrix, shift: float = 0.0) -> list[Matrix]:
    """The upper factor U with UᵀU = K + shift·I. Each panel is some rows, from the diagonal on.

    Raises LinAlgError if that matrix is not positive definite.
    """
    from scipy.linalg.blas import dgemm, dtrsm
    from scipy.linalg.lapack import dpotrf

    panels: list[Matrix] = []
    for start in range(0, len(K), PANEL):
        panel = np.array(K[start : start + PANEL, start:], order="F")
        height, width = panel.shape
        panel[range(height), range(height)] += shift
        for earlier in panels:
            above = earlier[:, -width:]
            dgemm(-1, above[:, :height], above, 1, panel, trans_a=True, overwrite_c=True)
        corner, failed = dpotrf(panel[:, :height], overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError("the matrix is not positive definite")
        if width > height:
            dtrsm(1, corner, panel[:, height:], trans_a=True, overwrite_b=True)
        panels.append(panel)
    return panels


def is_positive_definite(K: Matrix, shift: float) -> bool:
    """Whether K + shift·I is."""
    try:
        cholesky_panels(K, shift)
    except np.linalg.LinAlgError:
        return False
    return True
