"""The three definitions of the similarity margin. Each is one matrix A and one box for w.

balanced     (1)    y E[w(X′) Y′ S(x, X′) / p(Y′)]     0 ≤ w ≤ 1
unweighted   (19)   y E[w(X′) Y′ S(x, X′)]             0 ≤ w ≤ 1
signed       (28)   y E[w(X′) S(x, X′)]               −1 ≤ w ≤ 1
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.products import BLOCK
from simgood.core.types import Definition, Matrix, Vector
from simgood.solvers.programs import BoxProgram


@dataclass(frozen=True)
class Margin:
    """`factors` multiply w_j S(x, x_j) in the expectation, and lowest_weight ≤ w ≤ 1."""

    factors: Callable[[Distribution], Vector]
    lowest_weight: float


MARGINS: dict[Definition, Margin] = {
    "balanced": Margin(lambda data: data.y * data.p / data.prior, lowest_weight=0.0),
    "unweighted": Margin(lambda data: data.y * data.p, lowest_weight=0.0),
    "signed": Margin(lambda data: data.p, lowest_weight=-1.0),
}


def margins_of(S: Matrix, data: Distribution, definition: Definition, weights: Vector) -> Vector:
    """The margin of every row under one weight a row."""
    return data.y * (S @ (MARGINS[definition].factors(data) * weights))


def margin_program(
    S: Matrix, data: Distribution, definition: Definition, references: Distribution | None = None
) -> BoxProgram:
    """Margins = Aw, with one weight an object: w sees x, and never the label.

    The columns of S are the `references`, which are the rows themselves unless given.
    """
    references = references or data
    factors, n = MARGINS[definition].factors(references), len(references.y)
    if references.objects.max() == n - 1:
        A = np.multiply(S, factors, order="C")
    else:
        from scipy.sparse import csr_array

        merge = csr_array((factors, (np.arange(n), references.objects)))
        A = np.empty((len(S), merge.shape[1]))
        for start in range(0, len(S), BLOCK):
            A[start : start + BLOCK] = S[start : start + BLOCK] @ merge
    A *= data.y[:, None]
    return BoxProgram(A, data.p, MARGINS[definition].lowest_weight)


def row_weights(w: Vector, data: Distribution) -> Vector:
    """Spread one weight an object over the rows. A row of zero mass gets 0."""
    return np.where(data.p > 0, w[data.objects], 0.0)
