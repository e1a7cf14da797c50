"""The tables of an assessment, and the columns of its summary, that only classes have."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from simgood.assessment.held_out import OfClasses
from simgood.assessment.ranking import Ranking
from simgood.core.target import with_classes
from simgood.core.types import Record
from simgood.learning import search

SUMMARY = [
    *("similarity", "rank", "positive", "balanced_error", "balanced_error_low"),
    *("balanced_error_high", "error", "majority_error", "beats_chance", "tied_with_best"),
    *("setting", "margin", "auc", "chance", "input", "learner", *search.MEASURES),
]


class ClassTables:
    def __init__(self, ranking: Ranking) -> None:
        self.sample, self.ranked, self.scored = ranking.sample, ranking.ranked, ranking.scored
        self.target = with_classes(self.sample.target)

    def _measured(self, name: str) -> OfClasses:
        found = self.ranked[name].held_out.of_classes
        assert found
        return found

    def summary(self, standings: pd.DataFrame) -> pd.DataFrame:
        classes, p = self.target.classes, self.target.p[self.scored]
        summary = standings.assign(
            positive=classes[1] if len(classes) == 2 else None,
            majority_error=1 - np.bincount(self.target.codes[self.scored], p / p.sum()).max(),
            margin=[each.margin for each in self.ranked.values()],
            auc=[self._measured(name).auc for name in self.ranked],
        )
        precisions = [self._measured(name).precisions for name in self.ranked]
        return summary.join(pd.DataFrame(precisions, columns=search.MEASURES))[SUMMARY]

    def classes(self) -> Iterator[Record]:
        classes, sizes = self.target.classes, np.bincount(self.target.codes[self.scored])
        for name in self.ranked:
            confusion = self._measured(name).confusion
            for code in np.flatnonzero(sizes):
                wrong = np.where(np.arange(len(classes)) == code, 0, confusion[code])
                yield {
                    "similarity": name,
                    "label": classes[code],
                    "rows": int(sizes[code]),
                    "error": round(float(wrong.sum()), 12),
                    "confused_with": classes[wrong.round(9).argmax()] if wrong.any() else None,
                }

    def confusion(self) -> Iterator[Record]:
        classes = self.target.classes
        for name in self.ranked:
            confusion = self._measured(name).confusion
            for code, taken_for in np.argwhere(confusion):
                yield {
                    "similarity": name,
                    "label": classes[code],
                    "predicted": classes[taken_for],
                    "share": round(float(confusion[code, taken_for]), 12),
                }

    def rows(self) -> Iterator[pd.DataFrame]:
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
                "probability": self._measured(name).probabilities[np.arange(len(codes)), predicted],
            }
            yield pd.DataFrame(columns).iloc[np.argsort(origin)]

    def weights(self) -> Iterator[pd.DataFrame]:
        """Every row of the file. One that was left out has the weight 0."""
        sample = self.sample
        for name, each in self.ranked.items():
            if each.weights is not None:
                weights, errors = np.zeros(len(sample.ids)), np.full(len(sample.ids), np.nan)
                weights[sample.origin] = each.weights
                errors[sample.origin[self.scored]] = each.held_out.errors
                columns = {"id": sample.ids, "label": sample.labels, "similarity": name}
                yield pd.DataFrame(columns | {"weight": weights, "held_out_error": errors})
