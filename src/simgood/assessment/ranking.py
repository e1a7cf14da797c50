"""From the candidates' results to the tables of an assessment."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from simgood.assessment.measure import Result
from simgood.assessment.tables import Tables
from simgood.core.types import Record
from simgood.learning.folds import joined
from simgood.learning.intervals import ALPHA, Scoring
from simgood.readers.sample import Sample

COMPARISONS = ["better", "worse", "difference", "low", "high", "p_value", "rows_needed"]
GOODNESS = [
    *("similarity", "view", "definition", "loss", "split", "margin"),
    *("value", "lower", "upper", "basis", "guarantee", "label", "against", "setting"),
]


class Ranking:
    """The candidates, best first. At equal errors a combination goes last, and AUC decides."""

    def __init__(self, sample: Sample, results: Mapping[str, Result]) -> None:
        self.sample, self.target = sample, sample.target
        self.is_cross_validated = not sample.is_test.any()
        self.scored = np.flatnonzero(sample.is_test | self.is_cross_validated)
        masses = self.target.masses(self.scored)
        self.errors = {
            name: round(float(masses @ each.held_out.errors), 12) for name, each in results.items()
        }

        def standing(name: str) -> tuple[float, bool, float, str]:
            each = results[name]
            return self.errors[name], bool(each.members), -each.held_out.auc, name

        self.ranked = {name: results[name] for name in sorted(results, key=standing)}

    def scoring(self, *names: str) -> Scoring:
        groups = joined(*(self.ranked[name].held_out.groups for name in names))
        return Scoring.of(self.target, self.scored, groups, self.is_cross_validated)

    def tables(self) -> Tables:
        goodness, diagnosis, baselines, members, learners = [], [], [], [], []
        for name, each in self.ranked.items():
            named = {"similarity": name}
            goodness += [named | row for row in each.goodness]
            baselines += [named | row for row in each.baselines]
            learners += [named | row for row in each.learners]
            members += each.members
            if each.diagnosis:
                diagnosis.append(named | each.diagnosis)
        summary, comparisons = self.standings()
        counts = {"enough_landmarks": "Int64", "most_landmarks": "Int64"}
        return Tables(
            summary=summary,
            goodness=pd.DataFrame(goodness, columns=GOODNESS),
            weights=pd.concat(self._weights(), ignore_index=True),
            diagnosis=pd.DataFrame(diagnosis),
            baselines=pd.DataFrame(baselines).astype(counts) if baselines else None,
            comparisons=comparisons,
            classes=pd.DataFrame(self._classes()),
            confusion=pd.DataFrame(self._confusion()),
            rows=pd.concat(self._rows(), ignore_index=True),
            members=pd.DataFrame(members) if members else None,
            learners=pd.DataFrame(learners),
        )

    def standings(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The summary, and the comparisons."""
        comparisons = pd.DataFrame(self._comparisons(), columns=COMPARISONS)
        return pd.DataFrame(self._summary(comparisons)), comparisons

    def _comparisons(self) -> Iterator[Record]:
        for better, worse in combinations(self.ranked, 2):
            more, fewer = (self.ranked[name].held_out.errors for name in (worse, better))
            gap = self.scoring(better, worse).difference(more, fewer, len(self.ranked))
            needed = np.nan if gap.p_value < ALPHA else rounded_up(gap.growth * len(self.scored))
            value = round(self.errors[worse] - self.errors[better], 12)
            found = (better, worse, value, gap.low, gap.high, gap.p_value, needed)
            yield dict(zip(COMPARISONS, found, strict=True))

    def _summary(self, comparisons: pd.DataFrame) -> Iterator[Record]:
        classes, codes = self.target.classes, self.target.codes[self.scored]
        p = self.target.p[self.scored] / self.target.p[self.scored].sum()
        with_best = comparisons[comparisons["better"] == next(iter(self.ranked))]
        beaten = set(with_best.loc[with_best["p_value"] < ALPHA, "worse"])
        for place, (name, each) in enumerate(self.ranked.items(), 1):
            scoring = self.scoring(name)
            low, high = scoring.interval(each.held_out.errors, len(self.ranked))
            yield {
                "similarity": name,
                "rank": place,
                "positive": classes[1] if len(classes) == 2 else None,
                "balanced_error": self.errors[name],
                "balanced_error_low": low,
                "balanced_error_high": high,
                "error": round(float(p @ each.held_out.errors), 12),
                "majority_error": float(1 - np.bincount(codes, p).max()),
                "beats_chance": high < scoring.chance,
                "tied_with_best": name not in beaten,
                "setting": each.setting,
                "margin": each.margin,
                "auc": each.held_out.auc,
                "chance": scoring.chance,
                "input": each.input,
                "learner": each.learner,
            }

    def _classes(self) -> Iterator[Record]:
        classes, sizes = self.target.classes, np.bincount(self.target.codes[self.scored])
        for name, each in self.ranked.items():
            for code in np.flatnonzero(sizes):
                wrong = np.where(np.arange(len(classes)) == code, 0, each.held_out.confusion[code])
                yield {
                    "similarity": name,
                    "label": classes[code],
                    "rows": int(sizes[code]),
                    "error": round(float(wrong.sum()), 12),
                    "confused_with": classes[wrong.round(9).argmax()] if wrong.any() else None,
                }

    def _confusion(self) -> Iterator[Record]:
        classes = self.target.classes
        for name, each in self.ranked.items():
            for code, taken_for in np.argwhere(each.held_out.confusion):
                yield {
                    "similarity": name,
                    "label": classes[code],
                    "predicted": classes[taken_for],
                    "share": round(float(each.held_out.confusion[code, taken_for]), 12),
                }

    def _rows(self) -> Iterator[pd.DataFrame]:
        """The scored rows, in the order of the file."""
        sample, classes = self.sample, np.array(self.target.classes)
        codes, origin = self.target.codes[self.scored], sample.origin[self.scored]
        for name, each in self.ranked.items():
            scores = each.held_out.scores
            predicted = scores.argmax(axis=1)
            columns = {
                "id": np.array(sample.ids)[origin],
                "label": classes[codes],
                "similarity": name,
                "predicted": classes[predicted],
                "margin": self.target.margins(scores, self.scored),
                "error": each.held_out.errors,
                "probability": each.held_out.probabilities[np.arange(len(codes)), predicted],
            }
            yield pd.DataFrame(columns).iloc[np.argsort(origin)]

    def _weights(self) -> Iterator[pd.DataFrame]:
        """Every row of the file. One that was left out has the weight 0."""
        sample = self.sample
        for name, each in self.ranked.items():
            if each.weights is not None:
                weights, errors = np.zeros(len(sample.ids)), np.full(len(sample.ids), np.nan)
                weights[sample.origin] = each.weights
                errors[sample.origin[self.scored]] = each.held_out.errors
                columns = {"id": sample.ids, "label": sample.labels, "similarity": name}
                yield pd.DataFrame(columns | {"weight": weights, "held_out_error": errors})


def rounded_up(rows: float) -> int:
    """To two digits, which is more than such an estimate deserves."""
    unit = 10 ** max(int(np.log10(rows)) - 1, 1)
    return int(np.ceil(rows / unit) * unit)
