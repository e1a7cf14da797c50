"""What the folds say of one candidate. The ranking rests on this alone."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from simgood.assessment.protocol import FoldKey, Protocol
from simgood.core.target import Target, votes
from simgood.core.types import Indices, Matrix, Record, Vector
from simgood.learning.calibration import UNCALIBRATED, probabilities, temperature_for
from simgood.learning.evaluation import evaluate
from simgood.learning.folds import Fold
from simgood.learning.learners import Learner
from simgood.learning.selection import Choice, Trials, scores_under
from simgood.learning.settings import Fittable


@dataclass(frozen=True, eq=False)
class FoldResult:
    """The scores of a fold's held-out rows, and the choice that its training rows made."""

    scores: Matrix
    choice: Choice
    trials: Trials
    temperature: float
    is_vote: bool

    @classmethod
    def of(
        cls, settings: Sequence[Fittable], learners: Sequence[Learner], target: Target, fold: Fold
    ) -> Self:
        """The vote is tuned as the paper would have it, by hinge loss."""
        is_vote = learners[0].name == "vote"
        if not target.varies_among(fold.references):
            nothing = Trials(fold.train[:0], {})
            return cls(target.no_scores(fold.test), Choice(place=0), nothing, UNCALIBRATED, is_vote)
        if is_vote:
            found = evaluate(target, settings, learners[0], fold)
            assert found.tuning
            scores, choice = found.scores, Choice(found.tuning.setting, 0, found.tuning.place)
            trials = Trials(fold.tested_inside, {choice: found.tuning.scores})
        else:
            trials = Trials.of(target, settings, learners, fold)
            choice = trials.best(target)
            scores = scores_under(choice, target, settings, learners, fold)
        return cls(scores, choice, trials, _temperature([(trials, choice)], target), is_vote)


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The arrays have a row for each scored row, which is its mean over the repeats."""

    errors: Vector
    scores: Matrix  # for each class
    probabilities: Matrix  # likewise, each under the temperature of its own fold
    groups: Indices
    confusion: Matrix  # the share of each class that is taken for each class
    auc: float
    choice: Choice  # for the model that is kept,
    temperature: float  # and for its probabilities

    @classmethod
    def of(cls, results: Mapping[FoldKey, FoldResult], protocol: Protocol) -> Self:
        target, scored, folds = protocol.target, protocol.scored, list(results.values())
        codes, masses = target.codes[scored], target.masses(scored)
        scores = _by_repeat({key: each.scores for key, each in results.items()}, protocol)
        chances = {key: probabilities(r.scores, r.temperature) for key, r in results.items()}
        sure = _by_repeat(chances, protocol)
        if folds[0].is_vote:
            choice, comparable = _usual(folds), [each.round(7) for each in scores]
            tried = [(r.trials, r.choice) for r in folds if r.choice.setting == choice.setting]
        else:  # the folds may choose different learners, whose scores have different scales
            pooled = Trials.pooled([each.trials for each in folds])
            choice, comparable = pooled.best(target), [each.round(12) for each in sure]
            tried = [(pooled, choice)]
        shares = (codes == np.arange(target.count)[:, None]) * masses * target.classes_among(scored)
        return cls(
            errors=np.mean([target.losses(each, scored) for each in scores], axis=0),
            scores=np.mean(scores, axis=0),
            probabilities=np.mean(sure, axis=0),
            groups=protocol.groups[scored],
            confusion=shares @ np.mean([votes(each) for each in scores], axis=0),
            auc=float(np.mean([_auc(each, codes, masses) for each in comparable])),
            choice=choice,
            temperature=_temperature(tried, target),
        )


def error_columns(errors: Vector, protocol: Protocol) -> Record:
    """For a table, from each scored row's error. The interval stands alone, at 95%."""
    scoring, p = protocol.scoring(protocol.scored), protocol.target.p[protocol.scored]
    low, high = scoring.interval(errors)
    return {
        "balanced_error": round(float(scoring.masses @ errors), 12),
        "balanced_error_low": low,
        "balanced_error_high": high,
        "error": round(float(p @ errors / p.sum()), 12),
    }


def _by_repeat(values: Mapping[FoldKey, Matrix], protocol: Protocol) -> list[Matrix]:
    return [
        protocol.row_means({key: each for key, each in values.items() if key.repeat == repeat})
        for repeat in sorted({key.repeat for key in values})
    ]


def _usual(folds: list[FoldResult]) -> Choice:
    """The setting that the folds chose most often, and their median margin for it."""
    setting = Counter(each.choice.setting for each in folds).most_common(1)[0][0]
    places = sorted(each.choice.place for each in folds if each.choice.setting == setting)
    return Choice(setting, 0, places[(len(places) - 1) // 2])


def _temperature(tried: list[tuple[Trials, Choice]], target: Target) -> float:
    """From inner folds alone, so that no scored row has a say in its own probability."""
    tried = [(trials, choice) for trials, choice in tried if trials.scores]
    if not tried:
        return UNCALIBRATED
    scores = np.vstack([trials.scores[choice] for trials, choice in tried])
    return temperature_for(scores, np.concatenate([trials.rows for trials, _ in tried]), target)


def _auc(scores: Matrix, codes: Indices, masses: Vector) -> float:
    """The chance that a row of a class outscores a row of the rest, in the mean over the classes.
    A tie counts half."""
    areas = []
    for code in np.unique(codes):
        ranks = np.unique(scores[:, code], return_inverse=True)[1]
        own, rest = (np.bincount(ranks, masses * side) for side in (codes == code, codes != code))
        areas.append(own @ (np.cumsum(rest) - rest / 2) / (own.sum() * rest.sum()))
    return round(float(np.mean(areas)), 12)
