"""What a claim is."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from simgood.core.types import Mask

RELATIVE = 1e-6  # a solved margin matches a formula to this
LOSS_SLACK = 1e-7  # a loss may pass its bound by this, which is what the duals are solved to
ROUND_OFF = 1e-12  # an identity between numbers of size 1 holds to this
LARGEST_MARGIN = 2  # under (1)


@dataclass(frozen=True)
class Outcome:
    """One truth value a check, what was seen in words, and the verdict if every check passed.

    Write each check so that it is true when all is well. Then a NaN fails it. Leave out any that
    could not fail, such as a loss of at most 1. Put mathematics between dollar signs.
    """

    passed: Mask
    measured: str
    verdict: str = "holds"

    @property
    def failures(self) -> int:
        return int(np.count_nonzero(~self.passed))


@dataclass(frozen=True)
class Claim:
    """`check` gets the tables that the claim `reads`; of the first, only the rows `where` says."""

    name: str
    title: str  # what it says, in a plain phrase
    source: str
    stated: str
    check: Callable[..., Outcome]
    reads: tuple[str, ...]
    where: str = ""
    correction: str = ""  # the true statement, if the checks show the printed one to be false


def checks(*groups: ArrayLike) -> Mask:
    return np.concatenate([np.atleast_1d(np.asarray(group, dtype=bool)) for group in groups])


def relative_error(solved: pd.DataFrame, formula: "pd.Series[float]") -> "pd.Series[float]":
    """How far the further end of each bracket is from the formula."""
    return (solved[["lower", "upper"]].div(formula, axis=0) - 1).abs().max(axis=1, skipna=False)


def has_no_margin(best: pd.DataFrame, loss: "pd.Series[float]") -> "pd.Series[bool]":
    """Whether a best margin is 0 up to round-off, which its bound divides by 1 − `loss`."""
    return best["upper"] <= ROUND_OFF * LARGEST_MARGIN / (1 - loss)


def holds_or_corrected(as_printed: ArrayLike) -> str:
    """For a claim whose checks test the corrected statement: was the correction needed?"""
    return "holds" if np.all(as_printed) else "corrected"


def nearest(frame: pd.DataFrame, **point: float) -> "pd.Series[float]":
    """The row closest to `point` on a log scale, to quote as an example."""
    distance = sum(np.abs(np.log(frame[key].to_numpy() / value)) for key, value in point.items())
    return frame.iloc[int(np.argmin(distance))]
