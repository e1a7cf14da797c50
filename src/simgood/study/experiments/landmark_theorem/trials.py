"""Section 2's landmark map, drawn many times: does the similarity's margin γ survive as γ/4?"""

from collections.abc import Iterator

import numpy as np

from simgood.core.types import Record
from simgood.solvers.solve import Solve
from simgood.study.case import Case
from simgood.study.trials.splits import Draw
from simgood.theory.landmarks import mapped_margins, promised_probability, random_counts
from simgood.theory.violations import violation_rate

DRAWS = 100
DELTA = 0.05
BUDGETS = np.array([64, 96, 128])  # landmarks per class, times γ², where the theorem promises much
MOST_VIOLATIONS = 0.4


def trials(
    case: Case, draws: list[Draw], solve: Solve, rng: np.random.Generator
) -> Iterator[Record]:
    """At the largest margin of the grid whose violations are within δ of the fewest.

    A margin that many rows needlessly violate would leave any map so much slack that it passed.
    """
    data = case.distribution
    curve = case.records("best_weights", role="curve", definition="balanced")
    rates = [violation_rate(r["margins"], data.p, r["margin"]) for r in curve]
    allowed = min(min(rates, default=0) + DELTA, MOST_VIOLATIONS)
    good = [record for record, rate in zip(curve, rates, strict=True) if rate <= allowed]
    if not good or not data.consistent:
        return
    best = max(good, key=lambda record: record["margin"])
    gamma = best["margin"]
    epsilon = violation_rate(best["margins"], data.p, gamma)
    promising = np.ceil(BUDGETS / gamma**2)
    doubling = 2 ** np.arange(np.log2(promising[0]) - 0.5)
    for d in np.unique(np.r_[doubling, promising]).astype(np.int64).tolist():
        margins = mapped_margins(
            case.matrix, data.y, best["weights"], random_counts(data, d, DRAWS, rng)
        )
        kept = [violation_rate(row, data.p, gamma / 4) <= epsilon + DELTA for row in margins]
        yield {
            "table": "landmark_theorem",
            "margin": gamma,
            "epsilon": epsilon,
            "delta": DELTA,
            "landmarks_per_class": d,
            "draws": DRAWS,
            "kept": np.mean(kept),
            "promised": promised_probability(gamma, d, DELTA),
        }
