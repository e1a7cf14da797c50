"""Solving with principal submatrices of K + diag(ridge) that differ by a few rows.

One Cholesky factor, of the first set of rows, serves the later ones. A row that has joined borders
the system with its column of K, and one that has left with a constraint that holds it at zero:

    [ LLᵀ  B ] [ d ]   [ r ]
    [ Bᵀ   E ] [ z ] = [ s ],    so   (E − VᵀV) z = s − VᵀL⁻¹r   with   V = L⁻¹B.

Each such row costs k² once, where a new factor would cost k³/3.
"""

import numpy as np
from scipy.linalg.blas import dtrsm, dtrsv

from simgood.core.types import Indices, Mask, Matrix, Vector
from simgood.numerics.cholesky import factor_in_place
from simgood.numerics.products import BLOCK, submatrix

WORTH_KEEPING = 120  # rows; a smaller factor is as quick to make again
MOST_BORDER = 0.25  # of the rows of the factor; a new one is cheaper than more


class BorderedCholesky:
    def __init__(self, K: Matrix, ridge: Vector) -> None:
        self.K, self.ridge = K, ridge
        self.forget()

    def forget(self) -> None:
        self.base: Mask = np.zeros(len(self.K), dtype=bool)
        self.L: Matrix = np.empty((0, 0))
        self.border: Indices = np.empty(0, np.intp)  # every row that has differed from the base
        self.Vt: Matrix = np.empty((0, 0))  # a row for each of those, and room for more
        self.schur: Matrix = np.empty((0, 0))  # E − VᵀV, likewise

    def solve(self, rows: Mask, r: Vector) -> Vector:
        """The d that is zero off `rows`, and has (K + diag(ridge)) d = r on them."""
        d = np.zeros(len(r))
        if not rows.any():
            return d
        differs = rows != self.base
        differs[self.border] = False
        new = differs.nonzero()[0]
        if len(self.border) + len(new) > len(self.Vt):
            self._factor(rows)
        else:
            for start in range(0, len(new), BLOCK):
                self._extend(new[start : start + BLOCK])

        r = r * rows
        g = dtrsv(self.L, r[self.base], lower=True)
        in_use = (rows[self.border] != self.base[self.border]).nonzero()[0]
        if len(in_use):
            Vt, z = self.Vt[: len(self.border)], np.zeros(len(self.border))
            sides = (r[self.border] - Vt @ g)[in_use]
            z[in_use] = np.linalg.solve(submatrix(self.schur, in_use, in_use), sides)
            d[self.border] = z
            g -= z @ Vt
        d[self.base] = dtrsv(self.L, g, lower=True, trans=True)
        return d * rows

    def _factor(self, rows: Mask) -> None:
        self.forget()
        places = rows.nonzero()[0]
        H, k = submatrix(self.K, places, places), len(places)
        H.flat[:: k + 1] += self.ridge[places]
        factor_in_place(H)
        room = int(MOST_BORDER * k) if k >= WORTH_KEEPING else 0
        self.base, self.L, self.border = rows, H.T, places[:0]
        self.Vt, self.schur = np.empty((room, k)), np.empty((room, room))

    def _extend(self, new: Indices) -> None:
        """Add these rows to V and to E − VᵀV."""
        base, border = self.base.nonzero()[0], np.concatenate([self.border, new])
        start, end, has_left = len(self.border), len(border), self.base[new]
        Bt, E = submatrix(self.K, new, base), submatrix(self.K, new, border)
        Bt[has_left] = new[has_left, None] == base
        E[:, start:].flat[:: len(new) + 1] += self.ridge[new]
        E[has_left], E[:, self.base[border]] = 0.0, 0.0
        self.Vt[start:end] = dtrsm(1, self.L, Bt.T, lower=True, overwrite_b=True).T
        E -= self.Vt[start:end] @ self.Vt[:end].T
        self.border, self.schur[start:end, :end], self.schur[:end, start:end] = border, E, E.T
