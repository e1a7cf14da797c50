"""The SVM primal (3) with the corner of its hinge rounded off, and Newton's method on it.

Adding −Σ (α_i − centre_i)²/2σ_i to the dual (4) makes it strictly concave, whatever the rank of Q.
Given the margins m of any β, the best α is then

    α(m) = clip(centre + σ(1 − m), 0, Cp).

The rounded primal is piecewise quadratic, so Newton's method with a line search solves it in a few
steps. A step is one linear system on the free rows, and can move hundreds of rows between
the bounds.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from simgood.core.types import Indices, Mask, Matrix, Vector
from simgood.numerics.products import combine_rows

MOST_STEPS = 40
CHUNK = 8192
LENGTHS = np.r_[0, np.geomspace(1e-9, 1e-3, 8, endpoint=False), np.geomspace(1e-3, 0.95, 39)]


class FactoredGram:
    """K = XXᵀ, which is never formed."""

    def __init__(self, X: Matrix) -> None:
        self.X = X

    def times(self, c: Vector) -> Vector:
        return self.X @ combine_rows(c, self.X) if c.any() else np.zeros(len(c))

    def solve(self, ridge: Vector, free: Mask, r: Vector) -> Vector:
        """(XXᵀ + diag(ridge)) d = r on the free rows; through Woodbury's identity if many."""
        rows, d, width = np.flatnonzero(free), np.zeros(len(r)), self.X.shape[1]
        if len(rows) <= width:
            H = self.X[rows] @ self.X[rows].T + np.diag(ridge[rows])
            d[rows] = cho_solve(cho_factor(H), r[rows]) if len(rows) else 0
            return d
        chunks, H = np.array_split(rows, 1 + len(rows) // CHUNK), np.eye(width)
        for chunk in chunks:
            scaled = self.X[chunk] / np.sqrt(ridge[chunk, None])
            H += scaled.T @ scaled
        d[rows] = r[rows] / ridge[rows]
        beta = cho_solve(cho_factor(H), combine_rows(d, self.X))
        for chunk in chunks:
            d[chunk] -= self.X[chunk] @ beta / ridge[chunk]
        return d


@dataclass(frozen=True, eq=False)
class RoundedPrimal:
    K: FactoredGram
    y: Vector
    centre: Vector
    sigma: Vector
    cap: Vector  # Cp

    def among(self, rows: Indices) -> "RoundedPrimal":
        """With the α of every other row held where it is."""
        vectors = (v[rows] for v in (self.y, self.centre, self.sigma, self.cap))
        return RoundedPrimal(FactoredGram(self.K.X[rows]), *vectors)

    def minimise(
        self,
        a: Vector,
        m: Vector,
        keep_free_rows: bool,
        leniency: float,
        tick: Callable[[], object],
    ) -> tuple[Vector, Vector, bool]:
        """Over β = Σ a_i y_i φ_i, whose margins are m = Qa. Gives a, m and whether it converged.

        A narrower band would at first miss most of the rows that were free. `keep_free_rows`
        holds them free for one full step, which carries them into it. A full step counts as the
        last if no more than the share `leniency` of the free rows change sides.
        """
        K, y, centre, sigma, cap = self.K, self.y, self.centre, self.sigma, self.cap
        ridge = 1 / np.where(sigma > 0, sigma, np.inf)
        for step in range(MOST_STEPS):
            tick()
            forced = keep_free_rows and step == 0
            z = centre if forced else centre + sigma * (1 - m)
            above, below = z > 0, z < cap
            free = above & below
            target = np.where(free, a, cap * above)
            Qd = y * K.times(y * (target - a))
            residual = 1 - m - Qd + (centre - a) * ridge
            try:  # (Q + 1/σ) move = residual, on the free rows
                signed_move = K.solve(ridge, free, y * residual)
            except np.linalg.LinAlgError:
                break
            target += y * signed_move
            Qd += y * K.times(signed_move)

            landed = centre + sigma * (1 - m - Qd)
            crosses = ((landed > 0) != above) | ((landed < cap) != below)
            crossing = np.count_nonzero(crosses)
            t = 1.0 if forced or not crossing else self._length(a, target - a, z, Qd, crosses)
            a, m = target if t == 1 else a + t * (target - a), m + t * Qd
            are_few = crossing <= leniency * np.count_nonzero(free)
            if not crossing or (t == 1 and not forced and are_few):
                return a, m, True
        return a, m, False

    def _length(self, a: Vector, d: Vector, z: Vector, Qd: Vector, crosses: Mask) -> float:
        """Nearly the best t ≤ 1. The slope along d is (a + td − α(m + tQd))ᵀQd, and rises with t.

        It is linear in t but for the rows that cross a bound, so only those are tried at each t.
        """
        alpha, rate = np.minimum(np.maximum(z, 0), self.cap), self.sigma * Qd
        stays_free = (alpha == z) & ~crosses
        linear = (a - alpha) @ Qd + LENGTHS * ((d + rate * stays_free) @ Qd)
        z, rate, cap, alpha, Qd = (v[crosses] for v in (z, rate, self.cap, alpha, Qd))
        bent = np.minimum(np.maximum(z - LENGTHS[:, None] * rate, 0), cap) - alpha
        slopes = linear - bent @ Qd
        if slopes[-1] <= 0:
            return 1.0
        return float(np.interp(0, np.maximum.accumulate(slopes), LENGTHS))
