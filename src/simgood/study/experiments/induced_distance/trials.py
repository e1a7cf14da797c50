"""A kernel and its distance, solved at one loss and tested on the same splits."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from simgood.core.types import Record
from simgood.learning.evaluation import evaluate
from simgood.learning.folds import Fold, splits
from simgood.learning.learners import BestWeights
from simgood.learning.settings import given
from simgood.solvers.solve import Solve
from simgood.study.case import Case
from simgood.study.premise import grid_losses
from simgood.study.trials.splits import Draw
from simgood.study.trials.variants import FORMS, Variant

ALLOWANCE = 0.2  # every form gets this much hinge loss above the kernel's least
MOST_LOSS = 0.95


def trials(
    case: Case, draws: list[Draw], solve: Solve, rng: np.random.Generator
) -> Iterator[Record]:
    """Best margins at one loss, and held-out errors on the same splits."""
    losses = grid_losses(case).values()
    if not losses:
        return
    epsilon = min(min(losses) + ALLOWANCE, MOST_LOSS)
    for name in ("kernel", "distance", "stretched_kernel", "stretched_distance"):
        yield Variant(case, name).best_margin("induced_distance", epsilon, solve)

    data = case.distribution
    for draw in draws:
        inner = splits(draw.train, data.y, data.objects, 3, rng)[:1]
        fold = Fold(draw.train, draw.test, references=draw.train, inner=inner)
        for name in ("kernel", "distance"):
            setting = given(replace(draw.block, S=FORMS[name](draw.block.S)))
            error = evaluate(data, [setting], BestWeights(), fold).error
            yield {"table": "held_out", "variant": name, "seed": draw.seed, "error": error}
