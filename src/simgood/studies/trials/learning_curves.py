"""Test error against the number of examples, and against the number of landmarks.

Both learners get the same rows, the same inner folds and the same grid of C.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.types import Indices, Record, Vector
from simgood.learning.baselines import CS, Learner, Task, kernel_svm, landmark_learner
from simgood.learning.folds import Split, splits
from simgood.learning.intervals import mistakes
from simgood.studies.case import Case
from simgood.studies.trials.splits import Draw
from simgood.theory.landmarks import draw_by_class

SIZES = (4, 10, 30, 100, 250, 500)
USUAL_C = 10.0  # among values that the inner folds cannot tell apart, the nearest to this is taken


def records(case: Case, draw: Draw, rng: np.random.Generator) -> Iterator[Record]:
    """`shuffled_error` is a control: the same learner, trained on shuffled labels."""
    data = case.distribution
    learners: dict[str, Learner] = {"landmarks": landmark_learner}
    if case.records("duals"):
        learners["svm"] = kernel_svm
    whole = _task(draw, data, (draw.train, draw.test))
    sizes = [size for size in SIZES if size <= max(len(draw.train) * 1.02, SIZES[0])]

    def row(against: str, size: int, learner: str, C: Vector, scores: Vector) -> Record:
        about = {"table": "learning_curves", "against": against, "size": size, "learner": learner}
        return about | {"seed": draw.seed, "error": _error(scores, draw.test, data), "C": C.item()}

    chosen = {}
    for size in sizes:
        train = draw.train[draw_by_class(whole.y, whole.weights, size, rng)]
        inner = splits(train, data.y, data.objects, 2, rng)
        task, order = _task(draw, data, (train, draw.test)), rng.permutation(len(train))
        for name, learner in learners.items():
            C = chosen[name] = _tuned(learner, draw, data, inner)
            record = row("examples", size, name, C, learner(task, C)[0])
            if size == sizes[-1]:
                shuffled = replace(task, y=task.y[order], weights=task.weights[order])
                record["shuffled_error"] = _error(learner(shuffled, C)[0], draw.test, data)
            yield record

    C = chosen["landmarks"]  # as tuned on the most examples
    for size in sizes:
        yield row("landmarks", size, "landmarks", C, landmark_learner(whole, C, size, draw.seed)[0])


def _tuned(learner: Learner, draw: Draw, data: Distribution, inner: list[Split]) -> Vector:
    """The C of least balanced error on the inner folds, as a grid of one."""
    errors = np.zeros(len(CS))
    for train, test in inner:
        scores = learner(_task(draw, data, (train, test)), CS)
        errors += mistakes(data.y[test] * scores) @ (data.p / data.prior)[test]
    best = np.lexsort((np.abs(np.log(CS / USUAL_C)).round(9), errors.round(9)))[0]
    return CS[best : best + 1]


def _task(draw: Draw, data: Distribution, split: Split) -> Task:
    train, test = split
    own = data.subset(train, positive_mass=0.5)
    blocks = draw.block.part(train, train), draw.block.part(test, train)
    return Task(*blocks, np.arange(len(train)), own.y, len(train) * own.p)


def _error(scores: Vector, test: Indices, data: Distribution) -> float:
    tested = data.subset(test, positive_mass=0.5)
    return float(mistakes(tested.y * scores) @ tested.p)
