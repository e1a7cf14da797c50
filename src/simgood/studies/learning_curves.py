"""Test error as examples and landmarks grow, with the sample sizes that the bounds ask for.

Both learners get the same rows, the same inner folds and the same grid of C.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from simgood.core.distribution import Distribution
from simgood.core.types import Indices, Record
from simgood.learning.evaluation import evaluate
from simgood.learning.folds import Fold, splits
from simgood.learning.learners import KernelSvm, Landmarks, WithPrice
from simgood.learning.settings import given
from simgood.solvers.solve import Solve
from simgood.studies.case import Case
from simgood.studies.frames import PAIR, measured, tried
from simgood.studies.trials.splits import Draw
from simgood.theory import formulas
from simgood.theory.landmarks import draw_by_class

SIZES = (4, 10, 30, 100, 250, 500)
USUAL_C = 10.0  # among values that the inner folds cannot tell apart, the nearest to this is taken
ACCURACY = 0.1
COLUMNS = [
    *PAIR,
    *("against", "size", "learner", "seed", "error"),
    *("bound_examples", "basis", "C", "shuffled_error"),
]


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
    candidate, pool = [given(draw.block)], data.subset(draw.train, positive_mass=0.5)
    sizes = [size for size in SIZES if size <= max(len(draw.train) * 1.02, SIZES[0])]
    prices = {}
    for size in sizes:
        train = draw.train[draw_by_class(pool.y, pool.p, size, rng)]
        fold = Fold(train, draw.test, train, inner=splits(train, data.y, data.objects, 2, rng))
        shuffled = _shuffled(data, train, rng)
        for name, learner in learners.items():
            found = evaluate(data, candidate, learner, fold)
            assert found.tuning is not None  # the rows were drawn from both classes
            C = prices[name] = found.tuning.parameter
            row = {
                "against": "examples",
                "size": size,
                "learner": name,
                "error": found.error,
                "C": C,
            }
            if size == sizes[-1]:
                untuned = replace(learner, Cs=np.array([C])), replace(fold, inner=())
                row["shuffled_error"] = evaluate(shuffled, candidate, *untuned).error
            yield row

    C = prices["landmarks"]  # as tuned on the most examples
    whole = Fold(draw.train, draw.test, references=draw.train)
    for size in sizes:
        learner = Landmarks(Cs=np.array([C]), count=size, seed=draw.seed)
        error = evaluate(data, candidate, learner, whole).error
        yield {"against": "landmarks", "size": size, "learner": "landmarks", "error": error, "C": C}


def _shuffled(data: Distribution, rows: Indices, rng: np.random.Generator) -> Distribution:
    """The labels of these rows, dealt out afresh among them with their masses."""
    order = np.arange(len(data.y))
    order[rows] = rng.permutation(rows)
    return replace(data, y=data.y[order], p=data.p[order])


def table(cases: list[Case], rng: np.random.Generator) -> pd.DataFrame:
    """One row per seed. `bound_examples` is a formula, up to constants."""
    parts = []
    for case in cases:
        if not case.records("trials", table="learning_curves"):
            continue
        curves = {
            "svm": measured([case], "kernel_losses"),
            "landmarks": measured([case], "similarity_losses"),
        }
        sizes = _implied({learner: curve for learner, curve in curves.items() if len(curve)})
        frame = tried([case], "learning_curves")
        parts.append(frame.assign(bound_examples=frame["learner"].map(sizes), basis="estimate"))
    return pd.concat(parts, ignore_index=True)[COLUMNS] if parts else tried([], "learning_curves")


def _implied(curves: dict[str, pd.DataFrame]) -> dict[str, float]:
    """Section 2's examples for that accuracy, at the largest margins of the grids that reach one
    loss: the least that both curves reach, plus the accuracy."""
    loss = max(curve["value"].min() for curve in curves.values()) + ACCURACY
    return {
        learner: formulas.hinge_sample_size(curve["margin"][curve["value"] <= loss].max(), ACCURACY)
        for learner, curve in curves.items()
    }
