"""Both learners get the same rows, the same inner folds and the same grid of C."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.types import Indices, Record
from simgood.learning.evaluation import evaluate
from simgood.learning.folds import Fold, splits
from simgood.learning.learners import KernelSvm, Landmarks, WithPrice
from simgood.learning.settings import given
from simgood.solvers.solve import Solve
from simgood.study.case import Case
from simgood.study.trials.splits import Draw
from simgood.theory.landmarks import draw_by_class

SIZES = (4, 10, 30, 100, 250, 500)
USUAL_C = 10.0  # among values that the inner folds cannot tell apart, the nearest to this is taken


def trials(
    case: Case, draws: list[Draw], solve: Solve, rng: np.random.Generator
) -> Iterator[Record]:
    learners: dict[str, WithPrice] = {"landmarks": Landmarks(usual=USUAL_C)}
    if case.records("duals"):
        learners["svm"] = KernelSvm(usual=USUAL_C)
    for draw in draws:
        for row in _curves(case.distribution, draw, learners, rng):
            yield {"table": "learning_curves", "seed": draw.seed} | row


def _curves(
    data: Distribution, draw: Draw, learners: dict[str, WithPrice], rng: np.random.Generator
) -> Iterator[Record]:
    """`shuffled_error` is a control: the same learner, trained on shuffled labels."""
    settings = [given(draw.block)]
    pool = data.subset(draw.train, positive_mass=0.5)
    sizes = [size for size in SIZES if size <= max(len(draw.train) * 1.02, SIZES[0])]
    prices = {}
    for size in sizes:
        train = draw.train[draw_by_class(pool.y, pool.p, size, rng)]
        fold = Fold(train, draw.test, train, inner=splits(train, data.y, data.objects, 2, rng))
        shuffled = _shuffled(data, train, rng)
        for name, learner in learners.items():
            found = evaluate(data, settings, learner, fold)
            assert found.tuning is not None  # the rows were drawn from both classes
            C = prices[name] = found.tuning.parameter
            row = _row("examples", size, name, found.error, C)
            if size == sizes[-1]:
                untuned = replace(learner, Cs=np.array([C])), replace(fold, inner=())
                row["shuffled_error"] = evaluate(shuffled, settings, *untuned).error
            yield row

    C = prices["landmarks"]  # as tuned on the most examples
    whole = Fold(draw.train, draw.test, references=draw.train)
    for size in sizes:
        learner = Landmarks(Cs=np.array([C]), count=size, seed=draw.seed)
        error = evaluate(data, settings, learner, whole).error
        yield _row("landmarks", size, "landmarks", error, C)


def _row(against: str, size: int, learner: str, error: float, C: float) -> Record:
    return {"against": against, "size": size, "learner": learner, "error": error, "C": C}


def _shuffled(data: Distribution, rows: Indices, rng: np.random.Generator) -> Distribution:
    """The labels of these rows, dealt out afresh among them with their masses."""
    order = np.arange(len(data.y))
    order[rows] = rng.permutation(rows)
    return replace(data, y=data.y[order], p=data.p[order])
