"""Distances between time series of one length."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from simgood.core.errors import InputError
from simgood.core.types import Matrix, Rows
from simgood.similarities.base import FromDistances
from simgood.similarities.libraries import lacking


class Euclidean(FromDistances):
    """The Euclidean distance, through a conversion."""

    name = "euclidean"
    takes = "series"
    computed_once = True

    def scores(self, A: Matrix, B: Matrix) -> Matrix:
        from scipy.spatial.distance import cdist

        return np.asarray(cdist(A, B))


@dataclass
class TimeWarping(FromDistances):
    """The distance under dynamic time warping by at most a share `band` of the length, through a
    conversion."""

    band: Annotated[float, {"minimum": 0}] = 0.1

    name = "dtw"
    takes = "series"
    computed_once = True
    settings = tuple(
        setting | {"band": band} for band in (0.05, 0.2) for setting in FromDistances.settings
    )

    def objection(self, rows: Rows) -> str | None:
        return lacking(self.name, "dtaidistance")

    def scores(self, A: Matrix, B: Matrix) -> Matrix:
        """The root of the least sum of squares."""
        if objection := self.objection(A):
            raise InputError(objection)
        from dtaidistance.dtw import distance_matrix_fast

        window = 1 + int(np.ceil(min(self.band, 1) * A.shape[1]))
        block = ((0, len(A)), (len(A), len(A) + len(B)))
        both = np.ascontiguousarray(np.vstack([A, B]), dtype=np.float64)
        found = distance_matrix_fast(both, window=window, block=block, compact=True, parallel=False)
        return np.asarray(found).reshape(len(A), len(B))
