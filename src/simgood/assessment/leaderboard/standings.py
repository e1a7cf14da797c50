"""Mean ranks across data sets, and which differences between them are real.

Each data set is one observation. Two candidates are compared on the data sets that both have, by
Wilcoxon's signed-rank test with Holm's allowance for all the pairs. So no third candidate has a
say in their p-value, as it would in Nemenyi's test. For the same reason

    mean rank of a = 1 + Σ_b (the share of their common data sets on which b is ahead of a),

where a tie counts half, and so does a pair that never meets. If no candidate is missing, that is
the plain mean of the ranks. Otherwise nobody gains from the absence of a strong rival.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
import pandas as pd
from scipy import stats

from simgood.core.types import Record, Vector
from simgood.learning.intervals import ALPHA

FEWEST_SHARED = 6  # on fewer data sets, even a clean sweep has p above ALPHA
PAIRS = ["better", "worse", "data_sets", "wins", "losses", "p_value", "p_holm", "is_real"]


@dataclass(frozen=True, eq=False)
class Standings:
    errors: pd.DataFrame  # a row for each data set, and a column for each candidate, best first
    ranks: pd.DataFrame
    pairs: pd.DataFrame

    @classmethod
    def of(cls, leaderboard: pd.DataFrame) -> Self:
        errors = _errors(leaderboard)
        mean_ranks = pd.Series({name: _mean_rank(name, errors) for name in errors.columns})
        errors = errors[mean_ranks.round(9).sort_values(kind="stable").index]
        ranks = {
            "mean_rank": mean_ranks[errors.columns],
            "data_sets": errors.count(),
            "firsts": errors.eq(errors.min(axis=1), axis=0).sum(),
        }
        return cls(errors, pd.DataFrame(ranks).reset_index(names="similarity"), _pairs(errors))

    @property
    def leader(self) -> str:
        """One that is on under half of the data sets may have had only the easy ones."""
        is_usual = self.ranks["data_sets"] >= min(len(self.errors) / 2, self.errors.count().max())
        return str(self.ranks.loc[is_usual, "similarity"].iloc[0])

    @property
    def level_with_leader(self) -> list[str]:
        ranks = self.ranks.set_index("similarity")["mean_rank"].round(9)
        return list(ranks.index[ranks == ranks[self.leader]].drop(self.leader))

    def beaten_by(self, name: str) -> list[str]:
        real = self.pairs[self.pairs["is_real"]]
        return real.loc[real["better"] == name, "worse"].tolist()

    @property
    def everywhere(self) -> pd.DataFrame:
        """The errors of the candidates that every data set has."""
        return self.errors.dropna(axis=1)

    @property
    def friedman(self) -> float | None:
        """The p-value that those are all alike. The test needs three, and some difference."""
        errors = self.everywhere
        if min(errors.shape) < 3 or (errors.nunique(axis=1) == 1).all():
            return None
        return float(stats.friedmanchisquare(*errors.to_numpy().T).pvalue)

    @property
    def data_sets_needed(self) -> int:
        """The fewest on which a clean sweep, with p = 2/2ⁿ, would count among all these pairs."""
        pairs = max(self.pairs["p_holm"].count() or len(self.pairs), 1)
        return int(np.log2(2 * pairs / ALPHA)) + 1


def _errors(leaderboard: pd.DataFrame) -> pd.DataFrame:
    """An RMSE is taken over that of guessing the mean, so that it has no unit either."""
    rows = leaderboard.set_index(["assessment", "similarity"])
    both = rows.reindex(columns=["balanced_error", "rmse", "chance"]).astype(float)
    error = both["balanced_error"].fillna(both["rmse"] / both["chance"]).round(10)
    data_sets, names = leaderboard["assessment"].unique(), sorted(set(leaderboard["similarity"]))
    return error.unstack().reindex(index=data_sets, columns=names)


def _gaps(first: str, second: str, errors: pd.DataFrame) -> Vector:
    """Positive where the first is ahead."""
    return (errors[second] - errors[first]).dropna().round(10).to_numpy()


def _mean_rank(name: str, errors: pd.DataFrame) -> float:
    rank = 1.0
    for rival in errors.columns.drop(name):
        gaps = _gaps(name, rival, errors)
        rank += (1 - np.sign(gaps).sum() / max(len(gaps), 1)) / 2
    return rank


def _pairs(errors: pd.DataFrame) -> pd.DataFrame:
    """A pair with too few data sets ever to count is left out of the allowance."""
    pairs = pd.DataFrame(
        [_pair(a, b, errors) for a, b in combinations(errors.columns, 2)], columns=PAIRS
    )
    tested = pairs.loc[pairs["data_sets"] >= FEWEST_SHARED, "p_value"].sort_values()
    holm = (tested * np.arange(len(tested), 0, -1)).astype(float).cummax().clip(upper=1)
    pairs["p_holm"] = holm
    return pairs.assign(is_real=pairs["p_holm"] < ALPHA)


def _pair(first: str, second: str, errors: pd.DataFrame) -> Record:
    """The better is the one that the test favours."""
    gaps = _gaps(first, second, errors)
    unequal = gaps[gaps != 0]
    if np.sign(unequal) @ stats.rankdata(np.abs(unequal)) < 0:
        first, second, gaps = second, first, -gaps
    p_value = 1.0
    if len(unequal) > 1:
        p_value = float(stats.wilcoxon(gaps).pvalue)
    counts = {"data_sets": len(gaps), "wins": np.sum(gaps > 0), "losses": np.sum(gaps < 0)}
    return {"better": first, "worse": second, **counts, "p_value": p_value}
