"""The paper's open question: is the distance that a kernel induces a better similarity?"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from simgood.core.types import Record
from simgood.learning.evaluation import evaluate
from simgood.learning.folds import Fold, splits
from simgood.learning.learners import BestWeights
from simgood.learning.settings import given
from simgood.solvers.programs import hinge_loss
from simgood.solvers.solve import Solve
from simgood.studies.case import Case
from simgood.studies.frames import PAIR
from simgood.studies.trials.splits import Draw
from simgood.studies.trials.variants import FORMS, Variant

ALLOWANCE = 0.2  # every form gets this much hinge loss above the kernel's least
MOST_LOSS = 0.95
BRACKET = ("value", "lower", "upper", "basis")


def trials(
    case: Case, draws: list[Draw], solve: Solve, rng: np.random.Generator
) -> Iterator[Record]:
    """Best margins at one loss, and held-out errors on the same splits."""
    data, classifiers = case.distribution, case.records("duals", role="classifier")
    if not classifiers:
        return
    least = min(hinge_loss(r["margins"], data.p, r["gamma"]) for r in classifiers)
    epsilon = min(least + ALLOWANCE, MOST_LOSS)
    for name in ("kernel", "distance", "stretched_kernel", "stretched_distance"):
        yield Variant(case, name).best_margin("induced_distance", epsilon, solve)

    for draw in draws:
        inner = splits(draw.train, data.y, data.objects, 3, rng)[:1]
        fold = Fold(draw.train, draw.test, references=draw.train, inner=inner)
        for name in ("kernel", "distance"):
            setting = given(replace(draw.block, S=FORMS[name](draw.block.S)))
            error = evaluate(data, [setting], BestWeights(), fold).error
            yield {"table": "held_out", "variant": name, "seed": draw.seed, "error": error}


def table(cases: list[Case], rng: np.random.Generator) -> pd.DataFrame:
    """The `stretched_` columns are for the same form scaled to fill [-1, 1].

    The `difference` columns are its held-out error less the inner product's, split by split.
    `constant_loss` is the hinge loss of always voting for the larger class.
    """
    rows = [row for case in cases for row in _rows(case)]
    return pd.DataFrame(rows) if rows else pd.DataFrame(columns=PAIR)


def _rows(case: Case) -> Iterator[Record]:
    solved = case.records("measurements", table="trial_margins", experiment="induced_distance")
    margins = {record["variant"]: record for record in solved}
    if not margins:
        return
    for form, variant in [("inner_product", "kernel"), ("distance", "distance")]:
        errors = _errors(case, variant)
        difference = errors - _errors(case, "kernel")
        yield {
            "problem": case.problem,
            "similarity": case.similarity,
            "form": form,
            "hinge_loss": margins[variant]["allowed_loss"],
            **{key: margins[variant][key] for key in BRACKET},
            "held_out_error": errors.mean(),
            "held_out_low": errors.min(),
            "held_out_high": errors.max(),
            **{f"stretched_{key}": margins[f"stretched_{variant}"][key] for key in BRACKET},
            "difference": difference.mean(),
            "difference_low": difference.min(),
            "difference_high": difference.max(),
            "constant_loss": 2 * (1 - margins[variant]["pi"]),
        }


def _errors(case: Case, variant: str) -> "pd.Series[float]":
    records = case.records("trials", table="held_out", variant=variant)
    return pd.Series({record["seed"]: record["error"] for record in records}, dtype=float)
