"""The candidates in their order, and how sure that is. Classes and numbers are ranked alike."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from simgood.assessment.measure import Result
from simgood.core.types import Record
from simgood.learning.folds import joined
from simgood.learning.intervals import ALPHA, Scoring
from simgood.learning.scoring import scoring_of
from simgood.readers.sample import Sample

COMPARISONS = ["better", "worse", "difference", "low", "high", "p_value", "rows_needed"]


class Ranking:
    """The candidates, best first. At equal errors a combination goes last, and AUC decides."""

    def __init__(self, sample: Sample, results: Mapping[str, Result]) -> None:
        self.sample, self.results = sample, results
        self.is_cross_validated = not sample.is_test.any()
        self.scored = np.flatnonzero(sample.is_test | self.is_cross_validated)
        self.errors = {
            name: self.scoring(name).error(each.held_out.errors) for name, each in results.items()
        }
        self.ranked = {name: results[name] for name in sorted(results, key=self._standing)}

    def _standing(self, name: str) -> tuple[float, bool, float, str]:
        each = self.results[name]
        auc = each.held_out.of_classes.auc if each.held_out.of_classes else 0
        return self.errors[name], bool(each.members), -auc, name

    def scoring(self, *names: str) -> Scoring:
        groups = joined(*(self.results[name].held_out.groups for name in names))
        return scoring_of(self.sample.target, self.scored, groups, self.is_cross_validated)

    def standings(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The columns of the summary that every target has, and the comparisons."""
        comparisons = pd.DataFrame(self._comparisons(), columns=COMPARISONS)
        return pd.DataFrame(self._summary(comparisons)), comparisons

    def _comparisons(self) -> Iterator[Record]:
        for better, worse in combinations(self.ranked, 2):
            more, fewer = (self.ranked[name].held_out.errors for name in (worse, better))
            gap = self.scoring(better, worse).difference(more, fewer, len(self.ranked))
            needed = np.nan if gap.p_value < ALPHA else rounded_up(gap.growth * len(self.scored))
            value = float(f"{self.errors[worse] - self.errors[better]:.12g}")
            found = (better, worse, value, gap.low, gap.high, gap.p_value, needed)
            yield dict(zip(COMPARISONS, found, strict=True))

    def _summary(self, comparisons: pd.DataFrame) -> Iterator[Record]:
        with_best = comparisons[comparisons["better"] == next(iter(self.ranked))]
        beaten = set(with_best.loc[with_best["p_value"] < ALPHA, "worse"])
        for place, (name, each) in enumerate(self.ranked.items(), 1):
            scoring, losses = self.scoring(name), each.held_out.errors
            yield {
                "similarity": name,
                "rank": place,
                **scoring.columns(losses, len(self.ranked)),
                "beats_chance": scoring.beats_chance(losses, len(self.ranked)),
                "tied_with_best": name not in beaten,
                "setting": each.setting,
                "chance": scoring.chance,
                "input": each.input,
                "learner": each.learner,
            }


def rounded_up(rows: float) -> int:
    """To two digits, which is more than such an estimate deserves."""
    unit = 10 ** max(int(np.log10(rows)) - 1, 1)
    return int(np.ceil(rows / unit) * unit)
