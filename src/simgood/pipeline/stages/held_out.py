"""Estimate the error on held-out rows, at each point of a sweep.

With one weight per row, a narrow kernel fits any labels. So the losses on the sample cannot say
which value of an option is best for learning, and this can.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from simgood.core.seeds import random_stream
from simgood.core.types import AnyDefinition, Record
from simgood.learning.evaluation import evaluate
from simgood.learning.folds import Fold, fewest_groups, splits
from simgood.learning.learners import BestWeights
from simgood.learning.settings import FittedEachTime
from simgood.pipeline import store
from simgood.similarities.catalogue import find_similarity
from simgood.study.case import Case

FOLDS, INNER_FOLDS, MOST_ROWS = 3, 2, 750
FEWEST_OBJECTS = 6  # in each class; a worked example has too few to hold any out


def run(
    dataset: Path,
    matrix: Path,
    definitions: list[AnyDefinition],
    tau: float | None,
    seed: int,
    out: Path,
) -> None:
    errors = partial(_errors, definitions=definitions, tau=tau, seed=seed)
    store.add_stage(out, "held_out", [dataset, matrix], errors)


def _errors(
    case: Case, definitions: list[AnyDefinition], tau: float | None, seed: int
) -> Iterator[Record]:
    """The stream depends on the problem alone, so that its cases are compared on the same folds."""
    data = case.distribution
    rng = random_stream(seed, "held_out", case.problem)
    objects = rng.permutation(data.objects.max() + 1)[:MOST_ROWS]
    rows = np.flatnonzero(np.isin(data.objects, objects) & (data.p > 0))
    if fewest_groups(data.y[rows], data.objects[rows]) < FEWEST_OBJECTS:
        return
    folds = [
        Fold(train, test, train, splits(train, data.y, data.objects, INNER_FOLDS, rng))
        for train, test in splits(rows, data.y, data.objects, FOLDS, rng)
    ]
    settings = [FittedEachTime(find_similarity(*case.description), case.dataset["rows"], rng)]
    masses = data.subset(np.concatenate([fold.test for fold in folds]), positive_mass=0.5).p
    for definition in definitions:
        found = [evaluate(data, settings, BestWeights(definition, tau), fold) for fold in folds]
        mistakes = np.concatenate([evaluation.mistakes for evaluation in found])
        yield {"definition": definition, "value": float(mistakes @ masses), "basis": "estimate"}
