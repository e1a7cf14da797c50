"""The definitions of the similarity margin. Each is one matrix A and one set of weights w.

balanced     (1)    y E[w(X′) Y′ S(x, X′) / p(Y′)]     0 ≤ w ≤ 1
unweighted   (19)   y E[w(X′) Y′ S(x, X′)]             0 ≤ w ≤ 1
signed       (28)   y E[w(X′) S(x, X′)]               −1 ≤ w ≤ 1
reasonable          y E[w(X′) Y′ S(x, X′)] / τ         0 ≤ w ≤ 1,  E[w(X′)] = τ

The first three are the paper's. The last is the revision by Balcan, Blum and Srebro (COLT 2008), in
which w(x) is the probability that x is a "reasonable" point.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from simgood.core.arguments import real_array
from simgood.core.distribution import Distribution
from simgood.core.errors import InputError
from simgood.core.types import AnyDefinition, Definition, Matrix, Vector
from simgood.numerics.products import BLOCK
from simgood.solvers.programs import BoxProgram, ReasonableProgram

SMALLEST_TAU = 1e-100  # A is divided by τ, and its squares must not overflow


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


def factors_of(references: Distribution, definition: AnyDefinition, tau: float | None) -> Vector:
    if definition == "reasonable":
        assert tau is not None
        return MARGINS["unweighted"].factors(references) / tau
    return MARGINS[definition].factors(references)


def in_box(w: Vector, definition: Definition) -> bool:
    return bool(MARGINS[definition].lowest_weight - 1e-12 <= w.min() and w.max() <= 1 + 1e-12)


def margins_of(S: Matrix, data: Distribution, definition: Definition, weights: Vector) -> Vector:
    """The margin of every row under one weight a row."""
    return data.y * (S @ (MARGINS[definition].factors(data) * weights))


def margin_program(
    S: Matrix,
    data: Distribution,
    definition: AnyDefinition,
    references: Distribution | None = None,
    tau: float | None = None,
) -> BoxProgram:
    """Margins = Aw, with one weight an object: w sees x, and never the label.

    The columns of S are the `references`, which are the rows themselves unless given.
    """
    references = references or data
    factors, n = factors_of(references, definition, tau), len(references.y)
    if references.objects.max() == n - 1:
        A = np.multiply(S, factors, order="C")
    else:
        from scipy.sparse import csr_array

        merge = csr_array((factors, (np.arange(n), references.objects)))
        A = np.empty((len(S), merge.shape[1]))
        for start in range(0, len(S), BLOCK):
            A[start : start + BLOCK] = S[start : start + BLOCK] @ merge
    A *= data.y[:, None]
    if definition == "reasonable":
        assert tau is not None
        return ReasonableProgram(A, data.p, 0.0, references.total(references.p), tau)
    return BoxProgram(A, data.p, MARGINS[definition].lowest_weight)


def checked_tau(tau: float | None, definitions: Collection[str]) -> float | None:
    """The mass τ goes with the definition "reasonable", and with no other."""
    if "reasonable" not in definitions:
        if tau is not None:
            others = " or ".join(map(repr, definitions))
            raise InputError(f"tau is only for the definition 'reasonable', and not for {others}")
        return None
    if tau is None:
        raise InputError(
            "the definition 'reasonable' needs tau, the mass of the reasonable points, in (0, 1]"
        )
    number = real_array(tau, "tau")
    if isinstance(tau, bool | str) or number.ndim or not 0 < number <= 1:
        raise InputError(f"tau must be one number in (0, 1], not {tau!r}")
    if number < SMALLEST_TAU:
        raise InputError(f"tau is {tau!r}, but the smallest that can be solved is {SMALLEST_TAU:g}")
    return float(number)


def row_weights(w: Vector, data: Distribution) -> Vector:
    """Spread one weight an object over the rows. A row of zero mass gets 0."""
    return np.where(data.p > 0, w[data.objects], 0.0)
