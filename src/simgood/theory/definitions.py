"""The three definitions of the similarity margin. Each is one matrix A and one box for w.

balanced     (1)    y E[w(X′) Y′ S(x, X′) / p(Y′)]     0 ≤ w ≤ 1
unweighted   (19)   y E[w(X′) Y′ S(x, X′)]             0 ≤ w ≤ 1
signed       (28)   y E[w(X′) S(x, X′)]               −1 ≤ w ≤ 1
"""

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.products import BLOCK
from simgood.core.types import Definition, Matrix, Vector
from simgood.solvers.programs import BoxProgram


def reference_factors(data: Distribution, definition: Definition) -> Vector:
    """What multiplies w_j S(x, x_j) in the expectation."""
    if definition == "signed":
        return data.p
    return data.y * data.p / (data.prior if definition == "balanced" else 1)


def lowest_weight(definition: Definition) -> float:
    return -1.0 if definition == "signed" else 0.0


def margins_of(S: Matrix, data: Distribution, definition: Definition, weights: Vector) -> Vector:
    """The margin of every row under one weight a row."""
    return data.y * (S @ (reference_factors(data, definition) * weights))


def margin_program(
    S: Matrix, data: Distribution, definition: Definition, references: Distribution | None = None
) -> BoxProgram:
    """Margins = Aw, with one weight an object: w sees x, and never the label.

    The columns of S are the `references`, which are the rows themselves unless given.
    """
    references = references or data
    factors, n = reference_factors(references, definition), len(references.y)
    if references.objects.max() == n - 1:
        A = np.multiply(S, factors, order="C")
    else:
        from scipy.sparse import csr_array

        merge = csr_array((factors, (np.arange(n), references.objects)))
        A = np.empty((len(S), merge.shape[1]))
        for start in range(0, len(S), BLOCK):
            A[start : start + BLOCK] = S[start : start + BLOCK] @ merge
    A *= data.y[:, None]
    return BoxProgram(A, data.p, lowest_weight(definition))


def row_weights(w: Vector, data: Distribution) -> Vector:
    """Spread one weight an object over the rows. A row of zero mass gets 0."""
    return np.where(data.p > 0, w[data.objects], 0.0)
