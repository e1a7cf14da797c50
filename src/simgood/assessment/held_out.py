"""What the folds say of one candidate. The ranking rests on this alone."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from simgood.assessment.protocol import FoldKey, Protocol
from simgood.core.target import ClassTarget, Target, votes, with_classes
from simgood.core.types import Indices, Matrix, Vector
from simgood.learning import search
from simgood.learning.calibration import UNCALIBRATED, probabilities, temperature_for
from simgood.learning.evaluation import evaluate, refit
from simgood.learning.folds import Fold
from simgood.learning.learners import Learner
from simgood.learning.model import scores_of
from simgood.learning.selection import Choice, Trials, held_out_blocks
from simgood.learning.settings import Fittable
from simgood.similarities.base import evenly_spaced

MOST_QUERIES = 5000  # in one fold


@dataclass(frozen=True, eq=False)
class FoldResult:
    """The scores of a fold's held-out rows, and the choice that its training rows made."""

    scores: Matrix
    precisions: Matrix  # of those rows as queries, under that setting; NaN for any that is none
    choice: Choice
    trials: Trials
    is_vote: bool

    @classmethod
    def of(
        cls, settings: Sequence[Fittable], learners: Sequence[Learner], target: Target, fold: Fold
    ) -> Self:
        is_vote = learners[0].name == "vote"
        if not target.varies_among(fold.references):
            scores, nothing = target.no_scores(fold.test), Trials(fold.train[:0], {})
            return cls(scores, _no_precisions(fold.test), Choice(place=0), nothing, is_vote)
        if is_vote:
            return cls._of_the_vote(settings, learners[0], with_classes(target), fold)
        trials = Trials.of(target, settings, learners, fold)
        choice = trials.best(target)
        setting = settings[choice.setting]
        model = refit(target, setting, learners[choice.learner], choice.place, fold)
        scored, searched = [], []
        for rows, S in held_out_blocks(setting, model, fold):
            scored.append(scores_of(model.rule, S))
            searched.append(_precisions(S, rows, target, fold))
        return cls(np.vstack(scored), np.vstack(searched), choice, trials, is_vote=False)

    @classmethod
    def _of_the_vote(
        cls, settings: Sequence[Fittable], vote: Learner, target: ClassTarget, fold: Fold
    ) -> Self:
        """It is tuned as the paper would have it, by hinge loss."""
        found = evaluate(target, settings, vote, fold)
        assert found.tuning
        choice = Choice(found.tuning.setting, 0, found.tuning.place)
        trials = Trials(fold.tested_inside, {choice: found.tuning.scores})
        S = found.tuning.block.part(fold.test, fold.references)
        return cls(found.scores, _precisions(S, fold.test, target, fold), choice, trials, True)


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The arrays have a row for each scored row, which is its mean over the repeats."""

    errors: Vector  # the target's losses
    scores: Matrix
    groups: Indices
    choice: Choice  # for the model that is kept
    of_classes: "OfClasses | None"

    @classmethod
    def of(cls, results: Mapping[FoldKey, FoldResult], protocol: Protocol) -> Self:
        target, scored, folds = protocol.target, protocol.scored, list(results.values())
        scores = _by_repeat({key: each.scores for key, each in results.items()}, protocol)
        if folds[0].is_vote:
            choice = _usual(folds)
            tried = [(r.trials, r.choice) for r in folds if r.choice.setting == choice.setting]
        else:
            pooled = Trials.pooled([each.trials for each in folds])
            choice = pooled.best(target)
            tried = [(pooled, choice)]
        of_classes = None
        if isinstance(target, ClassTarget):
            of_classes = OfClasses.of(results, scores, _temperature(tried, target), protocol)
        errors = np.mean([target.losses(each, scored) for each in scores], axis=0)
        return cls(errors, np.mean(scores, axis=0), protocol.groups[scored], choice, of_classes)


@dataclass(frozen=True, eq=False)
class OfClasses:
    """What else the folds say, where the labels are classes."""

    probabilities: Matrix  # of each scored row, under the temperature of its own fold
    confusion: Matrix  # the share of each class that is taken for each class
    auc: float
    precisions: Vector  # the measures of search
    temperature: float  # for the model that is kept

    @classmethod
    def of(
        cls,
        results: Mapping[FoldKey, FoldResult],
        scores: list[Matrix],
        temperature: float,
        protocol: Protocol,
    ) -> Self:
        """`scores` are those of each repeat."""
        target, scored = protocol.classes, protocol.scored
        codes, masses = target.codes[scored], target.masses(scored)
        chances = {
            key: probabilities(each.scores, _temperature([(each.trials, each.choice)], target))
            for key, each in results.items()
        }
        sure = _by_repeat(chances, protocol)
        if next(iter(results.values())).is_vote:
            comparable = [each.round(7) for each in scores]
        else:  # the folds may choose different learners, whose scores have different scales
            comparable = [each.round(12) for each in sure]
        shares = (codes == np.arange(target.count)[:, None]) * masses * target.classes_among(scored)
        return cls(
            probabilities=np.mean(sure, axis=0),
            confusion=shares @ np.mean([votes(each) for each in scores], axis=0),
            auc=float(np.mean([_auc(each, codes, masses) for each in comparable])),
            precisions=_mean_precisions(results, protocol),
            temperature=temperature,
        )


def _no_precisions(rows: Indices) -> Matrix:
    return np.full((len(rows), len(search.MEASURES)), np.nan)


def _precisions(S: Matrix, rows: Indices, target: Target, fold: Fold) -> Matrix:
    """S has the similarities of these held-out rows to the fold's references."""
    found = _no_precisions(rows)
    if isinstance(target, ClassTarget):
        is_query = np.isin(rows, evenly_spaced(fold.test, MOST_QUERIES))
        queries, references = target.codes[rows[is_query]], target.codes[fold.references]
        found[is_query] = search.precisions(S[is_query], queries, references)
    return found


def _mean_precisions(results: Mapping[FoldKey, FoldResult], protocol: Protocol) -> Vector:
    """Over the queries of all the folds. As is usual, a large class counts for more."""
    found = np.vstack([each.precisions for each in results.values()])
    p = np.concatenate([protocol.target.p[protocol.folds[key].test] for key in results])
    is_query = ~np.isnan(found[:, 0])
    if not is_query.any():
        return np.array(found[0])
    return np.asarray(np.average(found[is_query], axis=0, weights=p[is_query]).round(12))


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


def _temperature(tried: list[tuple[Trials, Choice]], target: ClassTarget) -> float:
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
