"""The ranking, which rests on held-out rows alone."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

import pandas as pd

from simgood.assessment.candidates import Entrant
from simgood.assessment.protocol import FoldKey, Protocol
from simgood.assessment.workers import Workers
from simgood.core.types import Record, Vector
from simgood.learning.candidate import Setting
from simgood.learning.evaluation import evaluate
from simgood.learning.folds import Fold
from simgood.learning.learners import RELATIVE_MARGINS, BestWeights


@dataclass(frozen=True, eq=False)
class FoldResult:
    """The part of an evaluation that is worth sending back from another process."""

    setting: int
    relative_margin: float
    mistakes: Vector


@dataclass(frozen=True, eq=False)
class Scored:
    """A candidate, the setting and margin that the folds chose most often, and each row's error."""

    entrant: Entrant
    setting: Setting
    relative_margin: float
    errors: Vector

    @property
    def name(self) -> str:
        return self.entrant.name


def score(entrants: list[Entrant], protocol: Protocol, workers: Workers) -> list[Scored]:
    """Every candidate on the same folds, best first."""
    learner = BestWeights(protocol.definition)
    calls = {
        (entrant.name, key): partial(_score_fold, entrant, learner, fold)
        for entrant in entrants
        for key, fold in protocol.folds.items()
    }
    results = dict(workers.run("held-out errors", calls))
    scored = [
        _gather(entrant, {key: results[entrant.name, key] for key in protocol.folds}, protocol)
        for entrant in entrants
    ]
    return sorted(scored, key=lambda entry: (_balanced_error(entry, protocol), entry.name))


def summary(ranked: list[Scored], protocol: Protocol, positive: str) -> pd.DataFrame:
    """Intervals allow for the number of candidates, and ties for the number of their pairs."""
    scoring, count, p = protocol.scoring, len(ranked), protocol.plain_masses
    positive_mass = p[protocol.y[protocol.scored] > 0].sum()
    rows: list[Record] = []
    for place, entry in enumerate(ranked, 1):
        low, high = scoring.interval(entry.errors, count)
        behind, _ = scoring.mean_interval(entry.errors - ranked[0].errors, count * (count - 1) // 2)
        rows.append(
            {
                "similarity": entry.name,
                "rank": place,
                "positive": positive,
                "balanced_error": _balanced_error(entry, protocol),
                "balanced_error_low": low,
                "balanced_error_high": high,
                "error": round(float(p @ entry.errors), 12),
                "majority_error": min(positive_mass, 1 - positive_mass),
                "beats_chance": high < 0.5,
                "tied_with_best": behind <= 0,
            }
        )
    return pd.DataFrame(rows)


def _score_fold(entrant: Entrant, learner: BestWeights, fold: Fold) -> FoldResult:
    found = evaluate(entrant.sample, entrant.candidate, learner, fold)
    if found.tuning is None:
        return FoldResult(0, RELATIVE_MARGINS[0], found.mistakes)
    return FoldResult(found.tuning.setting, RELATIVE_MARGINS[found.tuning.place], found.mistakes)


def _gather(entrant: Entrant, results: dict[FoldKey, FoldResult], protocol: Protocol) -> Scored:
    usual = Counter(result.setting for result in results.values()).most_common(1)[0][0]
    margins = sorted(r.relative_margin for r in results.values() if r.setting == usual)
    errors = protocol.row_means({key: result.mistakes for key, result in results.items()})
    return Scored(entrant, entrant.candidate.settings[usual], margins[len(margins) // 2], errors)


def _balanced_error(entry: Scored, protocol: Protocol) -> float:
    return round(float(protocol.scoring.masses @ entry.errors), 12)
