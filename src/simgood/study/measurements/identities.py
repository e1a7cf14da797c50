"""The paper's side remarks, evaluated on stored weights.

Each row has a `residual`, which is zero when the remark is true of those weights.
"""

from collections.abc import Iterator

import numpy as np

from simgood.core.types import Definition, Record, Vector
from simgood.solvers.programs import hinge_loss
from simgood.study.case import Case
from simgood.theory.definitions import MARGINS, margins_of
from simgood.theory.violations import violation_rate


def identities(case: Case) -> Iterator[Record]:
    """The largest residual of each remark over the case's best weights, and its path's."""
    if case.sampled:
        return
    worst: dict[str, list[float]] = {}
    for record in case.records("best_weights") + case.records("proof_weights", role="path"):
        if record["definition"] == "reasonable":  # the remarks are on the paper's definitions
            continue
        if not record["weights"].any():  # every remark is true of zero weights
            continue
        for name, residual in _on_weights(case, record["definition"], record["weights"]):
            worst.setdefault(name, []).append(residual)
    for name, residual in _on_coins(case):
        worst.setdefault(name, []).append(residual)
    for name, residuals in worst.items():
        yield {"identity": name, "residual": np.max(residuals)}


def _on_weights(case: Case, definition: Definition, w: Vector) -> Iterator[tuple[str, float]]:
    S, data = case.matrix, case.distribution
    margins = margins_of(S, data, definition, w)

    # Section 4.2: a violation of γ/2 costs at least ½ in hinge loss at γ.
    gammas = (np.abs(margins).max() or 1) * np.geomspace(1e-3, 2, 12)
    excess = [
        violation_rate(margins, data.p, g / 2) - 2 * hinge_loss(margins, data.p, g) for g in gammas
    ]
    yield "violations_under_twice_hinge", np.max([0, *excess])

    if definition == "unweighted" and data.consistent:
        # Section 4.2: multiplying the class masses into the weights turns (19) into (1).
        balanced = margins_of(S, data, "balanced", w * data.prior)
        yield "unweighted_implies_balanced", np.abs(balanced - margins).max()

    if definition == "balanced":
        # (1): the mean of wK over the row's own class, and over the other.
        positive, negative = (S @ (w * data.p / data.prior * (data.y == y)) for y in (1, -1))
        own, other = np.where(data.y > 0, (positive, negative), (negative, positive))
        yield "first_form_without_label", np.abs(own - other - margins).max()
        yield "first_form_as_printed", np.abs(data.y * (own + other) - margins).max()

        # (28): w ← w E[Y/p(Y) | x] min p(Y) stays in the box, and scales margins by min p(Y).
        least = data.prior.min()
        signed = w * data.given_object(data.y / data.prior) * least
        mismatch = np.abs(margins_of(S, data, "signed", signed) - least * margins).max()
        yield "signed_from_balanced", np.max([mismatch, np.abs(signed).max() - 1])


def _on_coins(case: Case) -> Iterator[tuple[str, float]]:
    """Section 6: the most that an object with Pr(1 | x) = ½ can add to any margin."""
    data = case.distribution
    coins = (data.given_object(data.y) == 0) & (data.p > 0)
    if coins.any():
        classes = "equal" if np.ptp(data.prior) < 1e-12 else "unequal"
        names: dict[str, Definition] = {
            "coin_unweighted": "unweighted",
            f"coin_balanced_{classes}_classes": "balanced",
        }
        for name, definition in names.items():
            yield name, np.abs(case.matrix @ (coins * MARGINS[definition].factors(data))).max()
