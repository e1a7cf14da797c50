"""An SVM with a bias, by the solvers of the SVM without one.

The rows are centred on their mean, and get one more feature, the constant B:

    Q_ij = ⟨φ_i − μ, φ_j − μ⟩ + B²,    f(x) = Σ c_j (⟨φ(x) − μ, φ_j − μ⟩ + B²).

The bias b then costs b²/2B², which is next to nothing, as B is several times the radius of the
rows. Centring also removes any constant that was added to a row or a column of K.
"""

from collections.abc import Callable

import numpy as np

from simgood.core.types import Indices, Matrix, Vector
from simgood.numerics.compiled import add, dot
from simgood.numerics.compiler import compiled
from simgood.solvers.active_set import Factor, finish, join
from simgood.solvers.ascent import ascend
from simgood.solvers.shortlist import Shortlist, read_only
from simgood.solvers.svm_path import Path

BIAS = 10.0  # B², over the mean square radius of the rows
SHIFT = 1e-5  # added to the diagonal, which covers the rounding of a user's matrix
TOL = 1e-3  # how far a row may be on the wrong side of the margin; LIBSVM's default
FEW_ROWS = 500  # up to this, Python's share of a `Path` would be most of its time


def svms_with_bias(
    K: Matrix,
    scale: float,
    rows: Indices,
    y: Vector,
    weights: Vector,
    Cs: Vector,
    tick: Callable[[], object],
) -> tuple[Matrix, Vector]:
    """min ½‖β‖² + C Σ weight_i [1 − y_i f(x_i)]₊, under the kernel K/scale on these rows.

    For each of the rising Cs, it gives the coefficients of f on K itself, and the intercept.
    """
    total = float(weights.sum())
    p = weights / total
    Q, offsets = _centred(read_only(K), scale, rows, p)
    if len(rows) <= FEW_ROWS:
        c = _small_path(read_only(Q), y, weights, Cs, TOL)
    else:
        path = Path(Q, y, p, tick)
        c = np.array([y * path.at(C * total, TOL).alpha for C in Cs])
    return (c - c.sum(axis=1, keepdims=True) * p) / scale, c @ offsets


@compiled
def _centred(K: Matrix, scale: float, rows: Indices, p: Vector) -> tuple[Matrix, Vector]:
    """Q, and for each row j what its c_j adds to the intercept: B² − ⟨μ, φ_j − μ⟩."""
    m, inverse = len(rows), 1 / scale
    Q, offsets, square_radius = np.empty((m, m)), np.zeros(m), 0.0
    for i in range(m):
        source, line = K[rows[i]], Q[i]
        for j in range(m):
            line[j] = source[np.uintp(rows[j])] * inverse
        mean = dot(p, line)
        for j in range(m):
            line[j] -= mean
        add(offsets, -p[i], line)
    for i in range(m):
        square_radius += p[i] * (Q[i, i] + offsets[i])
    for i in range(m):
        offsets[i] += BIAS * max(square_radius, 0.0)
    for i in range(m):
        add(Q[i], 1.0, offsets)
        Q[i, i] += SHIFT
    return Q, offsets


@compiled
def _small_path(Q: Matrix, y: Vector, weights: Vector, Cs: Vector, tol: float) -> Matrix:
    """c at each C. Every row is on the shortlist, and those at their cap stay there as C rises."""
    m = len(y)
    c, g, low, high, diagonal = np.zeros(m), y.copy(), np.zeros(m), np.zeros(m), np.empty(m)
    for i in range(m):
        diagonal[i] = max(Q[i, i], SHIFT)
    s = Shortlist(c, g, low, high, diagonal, Q, np.arange(m), Q, np.empty((0, 0)), np.arange(m + 1))
    factor, spare = Factor(np.empty((m, m)), np.zeros(m + 1, np.intp), 1e-10), np.empty(m)
    found = np.empty((len(Cs), m))
    for place in range(len(Cs)):
        for i in range(m):
            bound = Cs[place] * weights[i] * y[i]
            if abs(c[i]) == high[i] - low[i]:
                add(g, c[i] - bound, Q[i])
                c[i] = bound
            low[i], high[i] = min(bound, 0.0), max(bound, 0.0)
        if not ascend(s, tol, 3 * m):
            factor.free[-1] = 0
            for i in range(m):
                if low[i] < c[i] < high[i]:
                    join(s, factor, i, spare)
            finish(s, factor, tol, 20 * m)
        for i in range(m):
            found[place, i] = c[i]
    return found
