"""Random training and test rows for a case, with its similarity fitted on the training rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from simgood.core.types import Indices
from simgood.learning.folds import splits
from simgood.learning.settings import Block, FittedEachTime
from simgood.similarities.catalogue import find_similarity
from simgood.study.case import Case

SEEDS, MOST_ROWS = 5, 750


@dataclass(frozen=True, eq=False)
class Draw:
    seed: int
    block: Block  # among the training and the test rows
    train: Indices
    test: Indices


def draws_of(case: Case, rng: np.random.Generator) -> Iterator[Draw]:
    """Two thirds against one third, with the copies of an object on one side."""
    data = case.distribution
    setting = FittedEachTime(find_similarity(*case.description), case.dataset["rows"], rng)
    for seed in range(SEEDS):
        rows = np.sort(rng.permutation(np.flatnonzero(data.p))[:MOST_ROWS])
        for train, test in splits(rows, data.y, data.objects, 3, rng)[:1]:
            _, block = setting.fit(train, rows, rows)
            yield Draw(seed, block, train, test)
