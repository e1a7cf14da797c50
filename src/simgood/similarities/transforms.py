"""Functions f(K) of a kernel, such as the distance that it induces (Section 6).

They take a kernel with K(x, x) = 1. The distance d in its feature space then has d² = 2 − 2K, so
every function of the distance is a function of K.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import asin, exp
from typing import Any

import numpy as np

from simgood.core.errors import InputError
from simgood.core.options import Options
from simgood.core.types import EPS, Matrix, Vector
from simgood.core.user_code import UserCode, explained, is_user_code

RIGHT_ANGLE = asin(1)
SAME_POINT = 64 * EPS  # K this near to 1 is 1; a root would turn its round-off into 1e-8


def lifted(K: Matrix, row_squares: Vector, column_squares: Vector) -> Matrix:
    """The kernel after each φ(x) gets one more coordinate, √(1 − ‖φ(x)‖²), and so unit length.

    The squares are K(x, x) ≤ 1. A classifier that ignores the new coordinate keeps its margin.
    """
    rows, columns = (
        np.sqrt(np.maximum(1 - squares, 0)) for squares in (row_squares, column_squares)
    )
    unit: Matrix = np.outer(rows, columns)
    unit += K
    unit[unit > 1 - SAME_POINT] = 1
    np.maximum(unit, -1, out=unit)
    return unit


@dataclass(frozen=True)
class BuiltIn:
    """f(K, width). If f is a power series Σ c_k K^k with every c_k ≥ 0 and Σ c_k ≤ 1, then f(K) is
    a kernel, and `slope` gives c₁."""

    function: Callable[[Matrix, float], Matrix]
    slope: Callable[[float], float] | None


BUILT_IN = {
    "identity": BuiltIn(lambda K, width: K, slope=lambda width: 1.0),
    # 1 − d/√2
    "distance": BuiltIn(lambda K, width: 1 - np.sqrt(1 - K), slope=lambda width: 1 / 2),
    # 1 − θ/90°, where θ is the angle between the two points
    "angle": BuiltIn(
        lambda K, width: np.arcsin(K) / RIGHT_ANGLE, slope=lambda width: 1 / RIGHT_ANGLE
    ),
    # exp(−d²/width²)
    "gaussian": BuiltIn(
        lambda K, width: np.exp(2 * (K - 1) / width**2),
        slope=lambda width: 2 / width**2 * exp(-2 / width**2),
    ),
    "square_root": BuiltIn(lambda K, width: np.copysign(np.sqrt(np.abs(K)), K), slope=None),
}
GUARANTEED = [name for name, built_in in BUILT_IN.items() if built_in.slope]


@dataclass(frozen=True)
class Transform:
    """One of BUILT_IN, or the user's function of an array: itself, FILE.py:NAME or module:NAME."""

    choice: Any
    width: float = 1.0

    def __post_init__(self) -> None:
        if not (self.is_own or (isinstance(self.choice, str) and self.choice in BUILT_IN)):
            raise InputError(
                f"there is no transform {self.choice!r}; choose from {', '.join(BUILT_IN)}, or "
                "give your own as FILE.py:NAME"
            )

    @property
    def is_own(self) -> bool:
        return callable(self.choice) or is_user_code(self.choice)

    @property
    def name(self) -> str:
        return str(getattr(self.choice, "__name__", self.choice))

    @cached_property
    def user_code(self) -> UserCode | None:
        return UserCode(self.choice) if is_user_code(self.choice) else None

    @property
    def slope(self) -> float | None:
        """c₁, if the transform is known to have a guarantee."""
        slope = None if self.is_own else BUILT_IN[self.choice].slope
        return slope(self.width) if slope else None

    def unchecked(self, K: Matrix) -> Matrix:
        """For a search, which calls it often, and checks only what it finds."""
        if not self.is_own:
            return BUILT_IN[self.choice].function(K, self.width)
        with explained(f"the transform {self.name} failed"):
            return np.asarray(self._own_function(K.copy()), dtype=np.float64)

    @property
    def _own_function(self) -> Any:
        return self.user_code.target if self.user_code else self.choice

    def __call__(self, K: Matrix) -> Matrix:
        if not self.is_own:
            return self.unchecked(K)
        function = self._own_function
        with explained(f"the transform {self.name} failed"):
            if np.iscomplexobj(found := function(K.copy())):
                raise InputError("it gave complex numbers")
            S = np.array(found, dtype=np.float64)
            if S.shape != K.shape:
                raise InputError(f"given an array of shape {K.shape}, it gave one of {S.shape}")
            if not np.isfinite(S).all():
                wrong = ~np.isfinite(S)
                raise InputError(f"it gave {S[wrong][0]} for {K[wrong][0]:.6g}")
            if not np.allclose(function(K[:1].copy()), S[:1], rtol=1e-6, atol=1e-9):
                raise InputError("its value for one entry changes with the other entries")
        return S

    def of_kernel(self, K: Matrix) -> Matrix:
        """f of a whole kernel matrix, after the lift."""
        return self(lifted(K, K.diagonal(), K.diagonal()))


def transforms_in(entry: Options) -> list[Transform]:
    """Those that a config's entry names under `transform`, alone or as a sweep."""
    given = entry.get("transform", [])
    return [Transform(choice) for choice in (given if isinstance(given, list) else [given])]
