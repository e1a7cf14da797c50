"""What the folds say of one candidate. The ranking rests on this alone."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from simgood.assessment.protocol import FoldKey, Protocol
from simgood.core.target import votes
from simgood.core.types import Indices, Matrix, Vector
from simgood.learning.evaluation import evaluate
from simgood.learning.folds import Fold
from simgood.learning.settings import Fittable


@dataclass(frozen=True, eq=False)
class FoldResult:
    """The part of an evaluation that is worth sending back from another process."""

    scores: Matrix
    setting: int = 0
    place: int = 0  # of the margin, in the learner's grid


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The vectors have an entry for each scored row, which is its mean over the repeats."""

    errors: Vector
    scores: Matrix  # for each class
    groups: Indices
    confusion: Matrix  # the share of each class that is taken for each class
    auc: float
    setting: int  # the one that the folds chose most often,
    place: int  # and their median margin for it

    @classmethod
    def of(cls, results: Mapping[FoldKey, FoldResult], protocol: Protocol) -> Self:
        target, scored = protocol.target, protocol.scored
        repeats = []
        for repeat in sorted({key.repeat for key in results}):
            own = {key: result.scores for key, result in results.items() if key.repeat == repeat}
            repeats.append(protocol.row_means(own))
        usual = Counter(result.setting for result in results.values()).most_common(1)[0][0]
        places = sorted(result.place for result in results.values() if result.setting == usual)
        codes, masses = target.codes[scored], target.masses(scored)
        shares = (codes == np.arange(target.count)[:, None]) * masses * target.classes_among(scored)
        return cls(
            errors=np.mean([target.losses(scores, scored) for scores in repeats], axis=0),
            scores=np.mean(repeats, axis=0),
            groups=protocol.groups[scored],
            confusion=shares @ np.mean([votes(scores) for scores in repeats], axis=0),
            auc=float(np.mean([_auc(scores, codes, masses) for scores in repeats])),
            setting=usual,
            place=places[(len(places) - 1) // 2],
        )


def score_fold(settings: Sequence[Fittable], protocol: Protocol, fold: Fold) -> FoldResult:
    found = evaluate(protocol.target, settings, protocol.learner, fold)
    if found.tuning is None:
        return FoldResult(found.scores)
    return FoldResult(found.scores, found.tuning.setting, found.tuning.place)


def _auc(scores: Matrix, codes: Indices, masses: Vector) -> float:
    """The chance that a row of a class outscores a row of the rest, in the mean over the classes.
    A tie counts half."""
    areas = []
    for code in np.unique(codes):
        ranks = np.unique(scores[:, code].round(7), return_inverse=True)[1]
        own, rest = (np.bincount(ranks, masses * side) for side in (codes == code, codes != code))
        areas.append(own @ (np.cumsum(rest) - rest / 2) / (own.sum() * rest.sum()))
    return round(float(np.mean(areas)), 12)
