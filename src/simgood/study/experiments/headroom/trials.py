"""How far data sits from the worst case: the best margin at the loss that Theorem 2 allows.

The ratio to the guarantee depends on where on its curve the kernel is taken. At a large loss any
matrix comes close to the worst case. At a needlessly small γ any matrix is far from it. So besides
the config's grid, each good kernel is taken at one small total loss, and the theorem gets its
`best_split` of that loss into ε₀ + ε₁. The two controls are taken in the same way.
"""

from collections.abc import Iterator

import numpy as np

from simgood.core.types import Record
from simgood.solvers.solve import Solve
from simgood.study.case import Case
from simgood.study.premise import TOTAL_LOSS, best_split
from simgood.study.trials.splits import Draw
from simgood.study.trials.variants import Variant, shuffled_labels
from simgood.study.witnesses import stored_classifier

GOOD = 0.05  # a kernel is good if its hinge loss falls to this on the config's grid
MOST_LOSS = 0.95  # as the allowed loss nears 1, the best margin grows without bound


def trials(
    case: Case, draws: list[Draw], solve: Solve, rng: np.random.Generator
) -> Iterator[Record]:
    premises = case.records("duals", role="theorem2")
    if not premises or not case.distribution.consistent:
        return
    yield from _on_the_grid(Variant(case, "kernel"), premises, solve)
    if min(premise["epsilon0"] for premise in premises) <= GOOD:
        labels = shuffled_labels(case.distribution, rng)
        yield from _at_best_split(Variant(case, "kernel"), solve)
        yield from _at_best_split(Variant(case, "identity"), solve)
        yield from _at_best_split(Variant(case, "shuffled", labels), solve)


def _on_the_grid(variant: Variant, premises: list[Record], solve: Solve) -> Iterator[Record]:
    """At each kernel margin of the config, with its largest ε₁."""
    epsilon1 = max(premise["epsilon1"] for premise in premises)
    for premise in premises:
        total = premise["epsilon0"] + epsilon1
        if premise["epsilon1"] == epsilon1 and total < MOST_LOSS:
            found = variant.best_margin("headroom", total, solve)
            yield found | {"gamma": premise["gamma"], "epsilon1": epsilon1, "best_split": False}


def _at_best_split(variant: Variant, solve: Solve) -> Iterator[Record]:
    """The classifier that the theorem starts from, and the best margin; nothing if it has none."""
    program = variant.as_kernel
    if point := best_split(program, TOTAL_LOSS, solve):
        gamma, found = point
        classifier = stored_classifier(found, program)
        yield {"role": "classifier", "gamma": gamma} | variant.stored | classifier
        best = variant.best_margin("headroom", TOTAL_LOSS, solve)
        yield best | {"gamma": gamma, "epsilon1": TOTAL_LOSS - found.upper, "best_split": True}
