"""How far data sits from the worst case: the best margin at the loss that Theorem 2 allows.

The ratio to the guarantee depends on where on its curve the kernel is taken. At a large loss any
matrix comes close to the worst case. At a needlessly small γ any matrix is far from it. So besides
the config's grid, each good kernel is taken at one small total loss, and the theorem gets its
`best_split` of that loss into ε₀ + ε₁. The two controls are taken in the same way.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from simgood.core.types import Record
from simgood.solvers.solve import Solve
from simgood.studies.case import Case
from simgood.studies.frames import PAIR, measured
from simgood.studies.premise import TOTAL_LOSS, best_split
from simgood.studies.trials.splits import Draw
from simgood.studies.trials.variants import Variant, shuffled_labels
from simgood.studies.witnesses import stored_classifier
from simgood.theory import formulas

GOOD = 0.05  # a kernel is good if its hinge loss falls to this on the config's grid
MOST_LOSS = 0.95  # as the allowed loss nears 1, the best margin grows without bound
COLUMNS = [
    *PAIR,
    *("kernel_margin", "epsilon0", "epsilon1", "value", "lower", "upper", "basis"),
    *("guaranteed", "ratio", "sharp_ratio", "worst_ratio", "best_split"),
    *("identity_ratio", "shuffled_ratio", "good_loss"),
]


def table(cases: list[Case], rng: np.random.Generator) -> pd.DataFrame:
    """`worst_ratio` is the least that any kernel can have with these class masses.

    A `best_split` row also has the ratios of the controls, whose brackets are in trial_margins.csv.
    `shuffled_ratio` is empty where the theorem guarantees nothing for shuffled labels.
    """
    rows = measured(cases, "trial_margins")
    if "best_split" not in rows:
        return pd.DataFrame(columns=COLUMNS)
    rows = rows[rows["experiment"] == "headroom"].astype({"best_split": bool})
    gamma, epsilon1 = rows["kernel_margin"], rows["epsilon1"]
    guaranteed = np.vectorize(formulas.theorem2)(gamma, epsilon1)
    sharp = np.vectorize(formulas.sharp_hinge)(gamma, epsilon1, rows["pi"])
    rows = rows.assign(
        guaranteed=guaranteed,
        ratio=rows["lower"] / guaranteed,
        sharp_ratio=rows["lower"] / sharp,
        worst_ratio=sharp / guaranteed,
        good_loss=GOOD,
    )
    frame, keys = rows[rows["variant"] == "kernel"], [*PAIR, "best_split"]
    for control in ("identity", "shuffled"):
        own = rows.loc[rows["variant"] == control, [*keys, "ratio"]]
        frame = frame.merge(own.rename(columns={"ratio": f"{control}_ratio"}), "left", on=keys)
    return frame[COLUMNS]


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
