"""Each candidate under other learners, on the same folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import get_args

import numpy as np

from simgood.assessment.candidates import Candidate
from simgood.assessment.held_out import FoldResult
from simgood.assessment.protocol import FoldKey, Protocol
from simgood.assessment.widening import widened
from simgood.assessment.workers import Workers
from simgood.core.seeds import random_stream
from simgood.core.types import Record, Vector
from simgood.learning.evaluation import Evaluation, evaluate
from simgood.learning.folds import Fold
from simgood.learning.kernel_learners import Svm
from simgood.learning.learners import Landmarks, Neighbours
from simgood.learning.settings import Setting, given
from simgood.similarities.definiteness import Adjustment, Repair
from simgood.theory.landmarks import draw_by_class

REFERENCES = 1000  # the most training rows that the landmarks and the neighbours come from
COUNTS = (4, 8, 16, 32, 64, 128, 256, 500)
NO_BETTER = 0.01  # more landmarks have stopped helping once they gain less than this


@dataclass(frozen=True, eq=False)
class FoldMistakes:
    """Of one fold's held-out rows."""

    by_method: dict[str, Vector]
    by_landmarks: dict[int, Vector]


def baseline_rows(candidate: Candidate, is_kernel: bool, workers: Workers) -> list[Record]:
    """One for each method."""
    protocol = candidate.protocol
    wide = widened(protocol, candidate.has_dear_scores, is_kernel=False)
    calls = {
        key: partial(_fold_mistakes, candidate, is_kernel, fold, wide.folds[key])
        for key, fold in protocol.folds.items()
    }
    return _rows(dict(workers.run(f"baselines for {candidate.title}", calls)), protocol)


def _with_own_references(fold: Fold, protocol: Protocol) -> Fold:
    usable = np.intersect1d(protocol.columns, fold.train)
    rng = random_stream(protocol.options.seed, "baselines")
    target = protocol.classes
    drawn = draw_by_class(target.strata[usable], target.p[usable], REFERENCES, rng)
    return replace(fold, references=usable[drawn])


def _for_svms(candidate: Candidate, is_kernel: bool) -> dict[str, Sequence[Setting]]:
    """A similarity that is no kernel is repaired, in two ways."""
    if is_kernel:
        return {"svm": candidate.settings}
    methods: dict[str, Sequence[Setting]] = {}
    for repair in get_args(Repair):
        adjustment = partial(Adjustment, center=False, repair=repair)
        methods[f"svm_{repair}"] = [each.adjusted(adjustment) for each in candidate.settings]
    return methods


def _fold_mistakes(candidate: Candidate, is_kernel: bool, fold: Fold, wide: Fold) -> FoldMistakes:
    target, settings = candidate.protocol.classes, candidate.settings[: candidate.voting]
    fold = _with_own_references(fold, candidate.protocol)
    landmarks = evaluate(target, settings, Landmarks(), fold)
    by_method = {"landmarks": landmarks.mistakes}
    for name, repaired in _for_svms(candidate, is_kernel).items():
        scores = FoldResult.of(repaired, [Svm()], target, wide).scores
        by_method[name] = target.losses(scores, fold.test)
    by_method["neighbours"] = evaluate(target, settings, Neighbours(), fold).mistakes
    return FoldMistakes(by_method, {n: _with_fewer(landmarks, n, fold).mistakes for n in COUNTS})


def _with_fewer(tuned: Evaluation, count: int, fold: Fold) -> Evaluation:
    """The landmark learner with `count` landmarks, at the setting and the C that it chose."""
    if tuned.tuning is None:
        return tuned
    learner = Landmarks(Cs=np.array([tuned.tuning.parameter]), count=count, seed=int(fold.test[0]))
    return evaluate(tuned.target, [given(tuned.tuning.block)], learner, replace(fold, inner=()))


def _rows(results: dict[FoldKey, FoldMistakes], protocol: Protocol) -> list[Record]:
    rows = []
    for method in next(iter(results.values())).by_method:
        errors = protocol.row_means({key: r.by_method[method] for key, r in results.items()})
        row = {"method": method} | protocol.scoring.columns(errors)
        if method == "landmarks":
            row |= _landmark_counts(results, protocol)
        rows.append(row)
    return rows


def _landmark_counts(results: dict[FoldKey, FoldMistakes], protocol: Protocol) -> Record:
    balanced = {}
    for count in COUNTS:
        errors = protocol.row_means({key: r.by_landmarks[count] for key, r in results.items()})
        balanced[count] = float(protocol.classes.masses(protocol.scored) @ errors)
    enough = next(n for n in COUNTS if balanced[n] <= min(balanced.values()) + NO_BETTER)
    available = max(
        len(np.intersect1d(protocol.columns, fold.train)) for fold in protocol.folds.values()
    )
    return {
        "enough_landmarks": min(enough, available),
        "most_landmarks": min(available, COUNTS[-1]),
    }
