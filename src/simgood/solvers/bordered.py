"""Solving with principal submatrices of K + diag(ridge) that differ by a few rows.

One Cholesky factor, of the first set of rows, serves the later ones. A row that has joined borders
the system with its column of K, and one that has left with a constraint that holds it at zero:

    [ LLᵀ  B ] [ d ]   [ r ]
    [ Bᵀ   E ] [ z ] = [ s ],    so   (E − VᵀV) z = s − VᵀL⁻¹r   with   V = L⁻¹B.

Each such row costs k² once, where a new factor would cost k³/3.
"""

import numpy as np
from scipy.linalg.blas import dtrsm, dtrsv
from scipy.linalg.lapack import dpotrf

from simgood.core.cholesky import PANEL, cholesky_panels
from simgood.core.products import submatrix
from simgood.core.types import Indices, Mask, Matrix, Vector

WORTH_KEEPING = 150  # rows; a smaller factor is as quick to make again
ONE_CALL = 3000  # rows; a larger factor is made in panels, between which Ctrl-C is heard


class BorderedCholesky:
    def __init__(self, K: Matrix, ridge: Vector) -> None:
        self.K, self.ridge = K, ridge
        self.base: Mask = np.zeros(len(K), dtype=bool)
        self.L: Matrix = np.empty((0, 0))
        self.V: dict[int, Vector] = {}

    def solve(self, rows: Mask, r: Vector) -> Vector:
        """The d that is zero off `rows`, and has (K + diag(ridge)) d = r on them."""
        d = np.zeros(len(r))
        if not rows.any():
            return d
        if len(self.L) < WORTH_KEEPING or 4 * np.count_nonzero(rows != self.base) > len(self.L):
            self._factor(rows)
        g = dtrsv(self.L, (r * rows)[self.base], lower=True)
        if len(border := np.flatnonzero(rows != self.base)):
            V, joined = self._columns(border), rows[border]
            E = self._block(border) * np.outer(joined, joined)
            d[border] = z = np.linalg.solve(E - V @ V.T, r[border] * joined - V @ g)
            g -= z @ V
        d[self.base] = dtrsv(self.L, g, lower=True, trans=True)
        return d * rows

    def _factor(self, rows: Mask) -> None:
        H = np.ascontiguousarray(self._block(np.flatnonzero(rows)))
        if len(H) > ONE_CALL:
            for start, panel in zip(range(0, len(H), PANEL), cholesky_panels(H), strict=True):
                H[start : start + PANEL, start:] = panel
        elif dpotrf(H.T, lower=True, overwrite_a=True, clean=False)[1]:
            raise np.linalg.LinAlgError("the ridge is lost in round-off")
        self.base, self.L, self.V = rows, H.T, {}

    def _block(self, rows: Indices) -> Matrix:
        H = submatrix(self.K, rows, rows)
        H.flat[:: len(rows) + 1] += self.ridge[rows]
        return H

    def _columns(self, border: Indices) -> Matrix:
        """Vᵀ, computing only the columns that are new."""
        missing = np.array([row for row in border.tolist() if row not in self.V], np.intp)
        base = np.flatnonzero(self.base)
        for start in range(0, len(missing), PANEL):
            new = missing[start : start + PANEL]
            B = np.where(self.base[new, None], new[:, None] == base, submatrix(self.K, new, base))
            self.V.update(zip(new.tolist(), dtrsm(1, self.L, B.T, lower=True).T, strict=True))
        return np.array([self.V[row] for row in border.tolist()])
