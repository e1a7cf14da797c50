"""Similarities from a matrix of scores or distances that is already computed.

As in LIBSVM's precomputed format, a row starts with a serial number, which is its own column in
the matrix. So any selection of rows can still serve as references.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simgood.core.options import Options, Positive
from simgood.core.types import Matrix
from simgood.similarities.base import Similarity, Step
from simgood.similarities.conversions import Conversion, Rescaling

USUAL_WIDTHS: Sequence[Options] = ({"width": 0.3}, {"width": 1.0})


def with_serials(M: Matrix) -> Matrix:
    return np.column_stack([np.arange(len(M)), M])


@dataclass
class Precomputed(Similarity):
    def fit(self, rows: Matrix, rng: np.random.Generator) -> None:
        self.convert = self.bounding(self.scores(rows, rows))

    def __call__(self, A: Matrix, B: Matrix) -> Matrix:
        return self.convert(self.scores(A, B))

    def scores(self, A: Matrix, B: Matrix) -> Matrix:
        serials = B[:, 0].astype(np.intp)
        return A[:, 1 + serials]


class Given(Precomputed):
    """The matrix as it is, or divided by its largest entry if that is over 1."""

    name = "given"
    takes = "similarity"

    @property
    def remarks(self) -> list[str]:
        assert isinstance(self.convert, Rescaling)
        return self.convert.remarks


@dataclass
class Converted(Precomputed):
    """A matrix of distances, through the conversion that has the subclass's name."""

    width: Positive = 1.0

    takes = "distance"
    is_distance = True
    settings = USUAL_WIDTHS

    def bounding(self, among: Matrix) -> Step:
        return Conversion(among, self.name, self.width)

    @property
    def setting(self) -> str:
        return f"{self.name}, {super().setting}"


class LaplacianOfDistances(Converted):
    """exp(−d), with d in units of `width` times the median distance."""

    name = "laplacian"


class NegatedDistances(Converted):
    """−d over the largest distance. The `width` has no effect."""

    name = "negative"
    settings = ({},)

    @property
    def setting(self) -> str:
        return self.name


class GaussianOfDistances(Converted):
    """exp(−d²), with d in units of `width` times the median distance."""

    name = "gaussian"


class InverseOfDistances(Converted):
    """1/(1 + d), with d in units of `width` times the median distance."""

    name = "inverse"
    on_request = True
