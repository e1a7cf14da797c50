"""What the public functions return.

In every result `lower` and `upper` enclose the optimum, and `value`, which is one of them, is
what the witness achieves. `basis` is "certified" where they agree within `tol`, and otherwise
says on which side of `value` the optimum lies: "at_most" or "at_least". `solver` names the method
that found the witness. Arrays follow the caller's grid, and are read-only.

`perturbation` is 0 when K is a kernel as it stands. If rounding has left K slightly indefinite, it
is a distance in the spectral norm: the bracket holds for every kernel that close to K, and `value`
is what the witness achieves on the worst of them.
"""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import numpy as np

from simgood.core.types import Definition, Loss, Matrix, Vector

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class _Result:
    def __post_init__(self) -> None:
        for field in fields(self):
            if isinstance(array := getattr(self, field.name), np.ndarray):
                array.flags.writeable = False

    def _frame(self, **leading: Any) -> "pd.DataFrame":
        import pandas as pd

        shared = ("value", "lower", "upper", "basis", "solver")
        return pd.DataFrame(leading | {name: np.atleast_1d(getattr(self, name)) for name in shared})


@dataclass(frozen=True, eq=False)
class _Curve(_Result):
    value: Vector
    lower: Vector
    upper: Vector
    basis: tuple[str, ...]
    solver: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class SvmPath(_Curve):
    """The optimum of (4) at each C. `alpha` has one row a C and one column a row of K."""

    Cs: Vector
    alpha: Matrix
    perturbation: float = 0.0

    def to_frame(self) -> "pd.DataFrame":
        """One row a C."""
        return self._frame(C=self.Cs)


@dataclass(frozen=True, eq=False)
class KernelGoodness(_Curve):
    """The least loss at each margin. A row c of `coefficients` stands for β = Σ c_i φ_i."""

    margins: Vector
    loss: Loss
    coefficients: Matrix
    perturbation: float = 0.0

    def to_frame(self) -> "pd.DataFrame":
        """One row a margin."""
        return self._frame(loss=self.loss, margin=self.margins)


@dataclass(frozen=True, eq=False)
class SimilarityGoodness(_Curve):
    """The least loss at each margin. `weights` has one row a margin and one column a row of S."""

    margins: Vector
    definition: Definition
    loss: Loss
    weights: Matrix

    def to_frame(self) -> "pd.DataFrame":
        """One row a margin."""
        return self._frame(definition=self.definition, loss=self.loss, margin=self.margins)


@dataclass(frozen=True, eq=False)
class BestMargin(_Result):
    """The largest margin at a loss of at most `epsilon`, with one weight a row of S."""

    value: float
    lower: float
    upper: float
    basis: str
    solver: str
    epsilon: float
    definition: Definition
    loss: Loss
    weights: Vector

    def to_frame(self) -> "pd.DataFrame":
        """One row."""
        return self._frame(definition=self.definition, loss=self.loss, epsilon=self.epsilon)
