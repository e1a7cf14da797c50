"""Reasonable points, recomputed from the stored duals and weights."""

from collections.abc import Iterator
from math import sqrt

from simgood.core.types import Record
from simgood.solvers.programs import hinge_loss
from simgood.study.case import Case
from simgood.study.premise import grid_losses
from simgood.study.witnesses import confirmed_margin, kernel_program
from simgood.theory import formulas
from simgood.theory.definitions import in_box, margin_program, margins_of
from simgood.theory.proofs import weights_from_dual


def reasonable_rows(case: Case, tol: float) -> Iterator[Record]:
    """What the weights of each SVM dual achieve, and what the best weights do at each mass τ."""
    data = case.distribution
    if data.consistent:
        yield from (_of_dual(case, dual) for dual in case.records("duals", role="sharp_hinge"))
    for record in case.records("reasonable_weights"):
        program = margin_program(case.matrix, data, "reasonable", tau=record["tau"])
        found = confirmed_margin(program, record["epsilon"], record, case, "reasonable_weights")
        question = {"weights": "best", "tau": record["tau"], "promised": record["epsilon"]}
        yield question | found.columns("at_least", tol)


def _of_dual(case: Case, dual: Record) -> Record:
    """w = α/(Cp) has the mass τ = Σα/C, and the SVM's hinge loss at the margin 1/Σα."""
    data = case.distribution
    alpha, C = dual["alpha"], dual["C"]
    gamma, epsilon1 = dual["kernel_margin"], dual["epsilon1"]
    epsilon0 = grid_losses(case)[gamma]

    w = weights_from_dual(alpha, C, data.p, data, "unweighted")
    tau = float(data.p @ w)
    margin = formulas.reasonable_product(gamma, epsilon1) / tau
    margins = margins_of(case.matrix, data, "unweighted", w) / tau

    # A duality gap δ leaves β within √(2δ) of β*, which can add √(2δ)/γ to the bound on Σα.
    svm = kernel_program(case.matrix, data).svm(C, alpha)
    return {
        "weights": "proof",
        "kernel_margin": gamma,
        "epsilon0": epsilon0,
        "epsilon1": epsilon1,
        "tau": tau,
        "value": margin,
        "basis": "at_least",
        "guarantee": formulas.reasonable_margin(gamma, epsilon0, epsilon1),
        "uncertainty": sqrt(2 * (svm.upper - svm.lower)) / gamma / float(alpha.sum()),
        "promised": epsilon0 + epsilon1,
        "achieved": hinge_loss(margins, data.p, margin),
        "feasible": in_box(w, "unweighted"),
    }
