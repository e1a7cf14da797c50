"""What a claim is, and what the checks share.

The claims on the measurements of every problem are in this package. Any other is in the folder of
the experiment whose table it reads.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from simgood.core.types import Mask

RELATIVE = 1e-6  # a solved margin matches a formula to this
SLACK = 3 * RELATIVE  # a bracket, and a loss that stands a hair under a mass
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
    reads: Sequence[str]
    where: str
    correction: str  # the true statement, if the checks show the printed one to be false
    origin: str


def claim(
    title: str,
    source: str,
    stated: str,
    reads: Sequence[str] = (),
    where: str = "",
    correction: str = "",
    origin: Literal["paper", "project"] = "paper",
) -> Callable[[Callable[..., Outcome]], Claim]:
    """Make a check the claim of its name. By default it reads its own experiment's table."""

    def made_from(check: Callable[..., Outcome]) -> Claim:
        experiment = check.__module__.split(".")[-2]
        tables = reads or [experiment]
        return Claim(
            check.__name__, title, source, stated, check, tables, where, correction, origin
        )

    return made_from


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


def keeps_promise(proofs: pd.DataFrame, promised: "pd.Series[float]") -> "pd.Series[bool]":
    """Whether a proof's weights are feasible, and lose no more than they were promised."""
    return proofs["feasible"].eq(True) & (proofs["achieved"] <= promised + LOSS_SLACK)


def share_used(proofs: pd.DataFrame, beyond: str = "epsilon0") -> float:
    """The most that a proof's weights use of the extra loss ε₁."""
    used = (proofs["achieved"] - proofs[beyond]) / proofs["epsilon1"]
    return float(max(used.max(), 0))
