"""Each candidate under other learners, on the same folds and with the same tuning."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from simgood.assessment.candidates import Entrant
from simgood.assessment.protocol import FoldKey, Protocol
from simgood.assessment.workers import Workers
from simgood.core.seeds import random_stream
from simgood.core.types import Record, Vector
from simgood.learning.candidate import Candidate
from simgood.learning.evaluation import Evaluation, evaluate
from simgood.learning.folds import Fold
from simgood.learning.learners import KernelSvm, Landmarks, Learner, Neighbours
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


def baseline_rows(entrant: Entrant, is_kernel: bool, workers: Workers) -> list[Record]:
    """One for each method. Each interval stands alone, at 95%."""
    protocol = entrant.protocol
    calls = {
        key: partial(_fold_mistakes, entrant, is_kernel, _with_own_references(fold, protocol))
        for key, fold in protocol.folds.items()
    }
    return _rows(dict(workers.run(f"baselines for {entrant.title}", calls)), protocol)


def _with_own_references(fold: Fold, protocol: Protocol) -> Fold:
    usable = np.intersect1d(protocol.columns, fold.train)
    rng = random_stream(protocol.method.seed, "baselines")
    drawn = draw_by_class(protocol.rows.codes[usable], protocol.rows.p[usable], REFERENCES, rng)
    return replace(fold, references=usable[drawn])


def _methods(entrant: Entrant, is_kernel: bool) -> dict[str, tuple[Candidate, Learner]]:
    """An SVM needs a kernel, so any other similarity is repaired for it, in two ways."""
    candidate = entrant.candidate
    methods: dict[str, tuple[Candidate, Learner]] = {"landmarks": (candidate, Landmarks())}
    if is_kernel:
        methods["svm"] = candidate, KernelSvm()
    else:
        methods["svm_clip"] = _repaired(entrant, "clip"), KernelSvm()
        methods["svm_flip"] = _repaired(entrant, "flip"), KernelSvm()
    methods["neighbours"] = candidate, Neighbours()
    return methods


def _repaired(entrant: Entrant, repair: Repair) -> Candidate:
    adjustment = partial(Adjustment, center=False, repair=repair)
    return Candidate(entrant.title, [setting.adjusted(adjustment) for setting in entrant.settings])


def _fold_mistakes(entrant: Entrant, is_kernel: bool, fold: Fold) -> FoldMistakes:
    found = {
        name: evaluate(entrant.protocol.rows, candidate, learner, fold)
        for name, (candidate, learner) in _methods(entrant, is_kernel).items()
    }
    fewer = {count: _with_fewer(entrant, found["landmarks"], count, fold) for count in COUNTS}
    return FoldMistakes(
        {name: evaluation.mistakes for name, evaluation in found.items()},
        {count: evaluation.mistakes for count, evaluation in fewer.items()},
    )


def _with_fewer(entrant: Entrant, tuned: Evaluation, count: int, fold: Fold) -> Evaluation:
    """The landmark learner with `count` landmarks, at the setting and the C that it chose."""
    if tuned.tuning is None:
        return tuned
    learner = Landmarks(Cs=np.array([tuned.tuning.parameter]), count=count, seed=int(fold.test[0]))
    candidate = Candidate.of_block(tuned.tuning.block)
    return evaluate(entrant.protocol.rows, candidate, learner, replace(fold, inner=()))


def _rows(results: dict[FoldKey, FoldMistakes], protocol: Protocol) -> list[Record]:
    rows, scoring, p = [], protocol.scoring(protocol.scored), protocol.rows.p[protocol.scored]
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
        balanced[count] = float(protocol.rows.balanced(protocol.scored) @ errors)
    enough = next(n for n in COUNTS if balanced[n] <= min(balanced.values()) + NO_BETTER)
    available = max(
        len(np.intersect1d(protocol.columns, fold.train)) for fold in protocol.folds.values()
    )
    return {
        "enough_landmarks": min(enough, available),
        "most_landmarks": min(available, COUNTS[-1]),
    }
