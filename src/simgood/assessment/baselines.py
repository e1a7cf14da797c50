"""Each candidate under other learners, on the same folds and with the same tuning."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import get_args

import numpy as np

from simgood.assessment.candidates import Candidate
from simgood.assessment.protocol import FoldKey, Protocol
from simgood.assessment.workers import Workers
from simgood.core.seeds import random_stream
from simgood.core.types import Record, Vector
from simgood.learning.evaluation import Evaluation, evaluate
from simgood.learning.folds import Fold
from simgood.learning.learners import KernelSvm, Landmarks, Learner, Neighbours
from simgood.learning.settings import Setting, given
from simgood.similarities.definiteness import Adjustment, Repair
from simgood.theory.landmarks import draw_by_class

REFERENCES = 1000  # the most training rows that the SVM and the neighbours get
COUNTS = (4, 8, 16, 32, 64, 128, 256, 500)
NO_BETTER = 0.01  # more landmarks have stopped helping once they gain less than this


@dataclass(frozen=True, eq=False)
class FoldMistakes:
    """Of one fold's held-out rows."""

    by_method: dict[str, Vector]
    by_landmarks: dict[int, Vector]


def baseline_rows(candidate: Candidate, is_kernel: bool, workers: Workers) -> list[Record]:
    """One for each method. Each interval stands alone, at 95%."""
    protocol = candidate.protocol
    calls = {
        key: partial(_fold_mistakes, candidate, is_kernel, _with_own_references(fold, protocol))
        for key, fold in protocol.folds.items()
    }
    return _rows(dict(workers.run(f"baselines for {candidate.title}", calls)), protocol)


def _with_own_references(fold: Fold, protocol: Protocol) -> Fold:
    usable = np.intersect1d(protocol.columns, fold.train)
    rng = random_stream(protocol.options.seed, "baselines")
    target = protocol.target
    drawn = draw_by_class(target.strata[usable], target.p[usable], REFERENCES, rng)
    return replace(fold, references=usable[drawn])


def _methods(candidate: Candidate, is_kernel: bool) -> dict[str, tuple[Sequence[Setting], Learner]]:
    """An SVM needs a kernel, so any other similarity is repaired for it, in two ways."""
    settings = candidate.settings
    methods: dict[str, tuple[Sequence[Setting], Learner]] = {"landmarks": (settings, Landmarks())}
    if is_kernel:
        methods["svm"] = settings, KernelSvm()
    else:
        for repair in get_args(Repair):
            adjustment = partial(Adjustment, center=False, repair=repair)
            methods[f"svm_{repair}"] = [each.adjusted(adjustment) for each in settings], KernelSvm()
    methods["neighbours"] = settings, Neighbours()
    return methods


def _fold_mistakes(candidate: Candidate, is_kernel: bool, fold: Fold) -> FoldMistakes:
    found = {
        name: evaluate(candidate.protocol.target, settings, learner, fold)
        for name, (settings, learner) in _methods(candidate, is_kernel).items()
    }
    return FoldMistakes(
        {name: evaluation.mistakes for name, evaluation in found.items()},
        {count: _with_fewer(found["landmarks"], count, fold).mistakes for count in COUNTS},
    )


def _with_fewer(tuned: Evaluation, count: int, fold: Fold) -> Evaluation:
    """The landmark learner with `count` landmarks, at the setting and the C that it chose."""
    if tuned.tuning is None:
        return tuned
    learner = Landmarks(Cs=np.array([tuned.tuning.parameter]), count=count, seed=int(fold.test[0]))
    return evaluate(tuned.target, [given(tuned.tuning.block)], learner, replace(fold, inner=()))


def _rows(results: dict[FoldKey, FoldMistakes], protocol: Protocol) -> list[Record]:
    scoring = protocol.scoring(protocol.scored)
    p = protocol.target.p[protocol.scored]
    rows = []
    for method in next(iter(results.values())).by_method:
        errors = protocol.row_means({key: r.by_method[method] for key, r in results.items()})
        low, high = scoring.interval(errors)
        row = {
            "method": method,
            "balanced_error": float(scoring.masses @ errors),
            "balanced_error_low": low,
            "balanced_error_high": high,
            "error": float(p @ errors / p.sum()),
        }
        if method == "landmarks":
            row |= _landmark_counts(results, protocol)
        rows.append(row)
    return rows


def _landmark_counts(results: dict[FoldKey, FoldMistakes], protocol: Protocol) -> Record:
    balanced = {}
    for count in COUNTS:
        errors = protocol.row_means({key: r.by_landmarks[count] for key, r in results.items()})
        balanced[count] = float(protocol.target.masses(protocol.scored) @ errors)
    enough = next(n for n in COUNTS if balanced[n] <= min(balanced.values()) + NO_BETTER)
    available = max(
        len(np.intersect1d(protocol.columns, fold.train)) for fold in protocol.folds.values()
    )
    return {
        "enough_landmarks": min(enough, available),
        "most_landmarks": min(available, COUNTS[-1]),
    }
