"""Objects with their distribution."""

from dataclasses import dataclass, replace
from typing import Annotated, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from simgood.core.distribution import Distribution
from simgood.core.errors import InputError
from simgood.core.rows import is_sparse, row_ranks
from simgood.core.types import Matrix, Record, Rows
from simgood.numerics.precision import entry_error
from simgood.similarities.definiteness import NEAREST_KERNEL, as_kernel
from simgood.similarities.precomputed import with_serials

SIZE_LIMITS = {"minimum": 4, "maximum": 1_000_000}
Size = Annotated[int, SIZE_LIMITS]
Noise = Annotated[float, {"minimum": 0, "maximum": 0.499}]
Mass = Annotated[float | None, {"exclusiveMinimum": 0, "exclusiveMaximum": 1}]


@dataclass(frozen=True, eq=False)
class Dataset:
    rows: Rows
    distribution: Distribution
    margin: float | None = None  # known by construction, for the linear kernel before any noise
    kind: str = "features"
    ids: Rows | None = None  # of the rows of a file
    notes: tuple[str, ...] = ()  # what was decided in making it

    @classmethod
    def of(
        cls, rows: ArrayLike, y: ArrayLike, p: ArrayLike | None = None, margin: float | None = None
    ) -> Self:
        """Vectors or strings. Identical rows become one object."""
        array = cast(Rows, rows) if is_sparse(rows) else np.asarray(rows)
        objects = row_ranks(array)
        if np.shape(y)[:1] != array.shape[:1]:
            raise InputError(f"X has {array.shape[0]} rows, but y has the shape {np.shape(y)}")
        kind = "sequences" if array.ndim == 1 else "features"
        return cls(array, Distribution.of(y, p, objects), margin, kind)

    @classmethod
    def of_matrix(
        cls,
        name: str,
        M: Matrix,
        distribution: Distribution,
        kind: str,
        kernel: bool,
        exact: bool = False,
    ) -> Self:
        """Similarities or distances. A `kernel` must be one, up to the rounding of its entries,
        unless those are `exact`."""
        notes = []
        if kernel:
            scale = max(np.abs(M).max(), 1)
            scaled = M / scale
            rounding = 0.0 if exact else entry_error(M) / scale
            if (K := as_kernel(scaled, rounding)) is None:
                raise InputError(
                    f"{name} is asymmetric or indefinite, so it is no kernel; remove kernel: true"
                )
            if scale > 1:
                notes.append(f"{name} reaches {scale:.9g}, and was divided by that.")
            if K is not scaled:
                notes.append(NEAREST_KERNEL.format(name=name))
            M = K
        return cls(with_serials(M), distribution, kind=kind, notes=tuple(notes))

    def record(self, parameters: Record) -> Record:
        """As it is stored, with its place in a sweep."""
        record = {
            "parameters": parameters,
            "kind": self.kind,
            "margin": self.margin,
            "y": self.distribution.y,
            "p": self.distribution.p,
            "objects": self.distribution.objects,
            "rows": self.rows,
        }
        return record if self.ids is None else record | {"ids": self.ids}

    def varied(self, noise: Noise = 0.0, positive_mass: Mass = None) -> Self:
        """Reweighted, and then made noisy."""
        dataset = self if positive_mass is None else self.with_positive_mass(positive_mass)
        return dataset.with_noise(noise) if noise else dataset

    def with_noise(self, rate: float) -> Self:
        """Flip each label with probability `rate`, exactly: every object gets both labels."""
        old = self.distribution
        y, p = np.r_[old.y, -old.y], np.r_[(1 - rate) * old.p, rate * old.p]
        noisy = Distribution.of(y, p, np.tile(old.objects, 2))
        return replace(self, rows=self.rows[np.tile(np.arange(len(old.y)), 2)], distribution=noisy)

    def with_positive_mass(self, mass: float) -> Self:
        """Reweight the classes, keeping the distribution inside each."""
        reweighted = self.distribution.subset(np.arange(self.rows.shape[0]), mass)
        return replace(self, distribution=reweighted)
