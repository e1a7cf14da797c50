"""The paper's open question: is a kernel's distance a better similarity than the kernel?"""

from collections.abc import Iterator

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.types import Record
from simgood.learning.folds import Split, splits
from simgood.learning.held_out import RELATIVE_MARGINS, Block, choose_margin, held_out_margins
from simgood.learning.intervals import mistakes
from simgood.solvers.programs import hinge_loss
from simgood.solvers.solve import Solve
from simgood.studies.case import Case
from simgood.studies.trials.splits import Draw
from simgood.studies.trials.variants import FORMS, Variant

ALLOWANCE = 0.2  # every form gets this much hinge loss above the kernel's least


def records(
    case: Case, draws: list[Draw], solve: Solve, rng: np.random.Generator
) -> Iterator[Record]:
    """Best margins at one loss, and held-out errors on the same splits."""
    data = case.distribution
    classifiers = case.records("duals", role="classifier")
    least = min(hinge_loss(r["margins"], data.p, r["gamma"]) for r in classifiers)
    epsilon = min(least + ALLOWANCE, 0.95)
    for name in ("kernel", "distance", "stretched_kernel", "stretched_distance"):
        yield Variant(case, name).best_margin("induced_distance", epsilon, solve)

    for draw in draws:
        inner = splits(draw.train, data.y, data.objects, 3, rng)[:1]
        for name in ("kernel", "distance"):
            error = _held_out_error(name, draw, inner, data)
            yield {"table": "held_out", "variant": name, "seed": draw.seed, "error": error}


def _held_out_error(form: str, draw: Draw, inner: list[Split], data: Distribution) -> float:
    rows = draw.block.rows
    whole = Block(FORMS[form](draw.block.S), rows, rows)
    block = Block(whole.part(rows, draw.train), rows, draw.train)
    grid = block.spread(draw.train) * RELATIVE_MARGINS
    chosen, _ = choose_margin(block, data, inner, grid, "balanced")
    split = (draw.train, draw.test)
    margins, used = held_out_margins(block, data, split, grid[: chosen + 1], "balanced")
    return float(mistakes(margins[-1] / used[-1]) @ data.subset(draw.test, 0.5).p)
