"""The proof for noisy labels under (19): the duals that it needs, and what they achieve."""

from collections.abc import Iterator

from simgood.core.distribution import Distribution
from simgood.core.types import Record, Vector
from simgood.study.case import Case
from simgood.theory import formulas, proofs
from simgood.theory.definitions import in_box, margins_of
from simgood.theory.violations import violation_rate

ROLE = "ambiguous_removed"
ETAS = (0.125, 0.25, 0.375)  # a label is kept if its probability is at least 1 − η


def duals_for_noise(
    margins: Vector, data: Distribution, gamma: float, epsilon1: float
) -> Iterator[Record]:
    """None where the labels are consistent, or where the proof would give up everything."""
    if data.consistent:
        return
    for eta in ETAS:
        svm = proofs.ambiguous_removed(margins, data, gamma, epsilon1, eta)
        if svm.epsilon0 + epsilon1 < 1:
            question = {"role": ROLE, "kernel_margin": gamma, "epsilon1": epsilon1, "eta": eta}
            yield question | vars(svm)


def noise_rows(case: Case, classifiers: dict[float, Vector]) -> Iterator[Record]:
    """`classifiers` has the margins of β₀ at each kernel margin."""
    data = case.distribution
    for dual in case.records("duals", role=ROLE):
        gamma, epsilon1, eta = dual["kernel_margin"], dual["epsilon1"], dual["eta"]
        svm = proofs.ambiguous_removed(classifiers[gamma], data, gamma, epsilon1, eta)
        epsilon0 = violation_rate(classifiers[gamma], data.p, gamma)
        w = proofs.corrected_weights(dual["alpha"], svm.C, svm.masses, data, eta)
        margin = formulas.ambiguous_removed(svm.gamma, epsilon1, eta)
        margins = margins_of(case.matrix, data, "unweighted", w)
        yield {
            "kernel_margin": gamma,
            "epsilon0": epsilon0,
            "epsilon1": epsilon1,
            "eta": eta,
            "removed": svm.epsilon0,
            "most_removed": formulas.removed_mass(epsilon0, eta),
            "margin": margin,
            "achieved": violation_rate(margins, data.p, margin),
            "feasible": in_box(w, "unweighted"),
        }
