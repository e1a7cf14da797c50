"""Checks on the numbers and options that a caller passes."""

from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simgood.core.errors import InputError
from simgood.core.types import Vector


def real_array(values: ArrayLike, name: str) -> NDArray[np.float64]:
    """`values` as float64, copied only if it is something else."""
    if hasattr(values, "toarray"):
        raise InputError(f"{name} is sparse; pass {name}.toarray()")
    if np.ma.is_masked(values):  # type: ignore[no-untyped-call, unused-ignore]
        raise InputError(f"{name} has masked entries; fill them or drop their rows")
    try:
        if np.iscomplexobj(array := np.asarray(values)):
            raise TypeError("some are complex")
        return array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be an array of real numbers: {error}") from None


def finite_array(values: ArrayLike, name: str) -> NDArray[np.float64]:
    """The same, with no NaN and no infinity."""
    array = real_array(values, name)
    # The extremes carry any NaN or infinity, and finding them takes no memory.
    if array.size and not (np.isfinite(array.min()) and np.isfinite(array.max())):
        cells = np.argwhere(~np.isfinite(np.atleast_1d(array)))[:3].tolist()
        raise InputError(
            f"{name} has NaN or infinite entries, first at {', '.join(map(str, cells))}; "
            "replace or drop them"
        )
    return array


def positive_grid(values: ArrayLike, name: str) -> Vector:
    """One or more numbers above zero, as a vector of our own."""
    grid = np.atleast_1d(finite_array(values, name)).copy()
    if grid.ndim != 1 or grid.size == 0:
        raise InputError(f"{name} must be a number or a flat, non-empty list of numbers")
    if grid.min() <= 0:
        raise InputError(f"{name} must be positive, but {grid.min():g} is among them")
    return grid


def fraction(value: float, name: str, *, zero_allowed: bool) -> float:
    """One number below 1 and above, or at, zero."""
    number = finite_array(value, name)
    if number.ndim or not 0 <= number < 1 or (number == 0 and not zero_allowed):
        interval = "[0, 1)" if zero_allowed else "(0, 1)"
        raise InputError(f"{name} must be one number in {interval}, not {value!r}")
    return float(number)


def check_choice(value: object, choices: Any, name: str) -> None:
    """`value` must be a member of the Literal type `choices`."""
    if not isinstance(value, str) or value not in get_args(choices):
        listed = ", ".join(map(repr, get_args(choices)))
        raise InputError(f"{name} must be one of {listed}, not {value!r}")
