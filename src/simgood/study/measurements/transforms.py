"""The guarantee for a transformed kernel, recomputed from the stored duals and weights."""

from collections.abc import Iterator
from math import sqrt
from typing import get_args

from simgood.core.distribution import Distribution
from simgood.core.types import Definition, Matrix, Record, Vector
from simgood.similarities.transforms import Transform
from simgood.study.case import Case
from simgood.study.premise import Premise, premise_of
from simgood.study.witnesses import confirmed_classifier, confirmed_margin, kernel_program
from simgood.theory import formulas, proofs
from simgood.theory.definitions import in_box, margin_program, margins_of


def transform_premise(case: Case) -> Premise:
    """From the classifier at the kernel's best γ if one is stored, and else from the grid."""
    stored = case.records("transformed", role="classifier")
    if not stored:
        return premise_of(case)
    (record,) = stored
    program = kernel_program(case.matrix, case.distribution)
    found = confirmed_classifier(program, record, case, "transformed")
    return Premise(record["gamma"], found.upper, record["epsilon1"], program.margins(found.witness))


def constructions(premise: Premise, f: Transform, p: Vector) -> dict[str, proofs.Construction]:
    """The feature space of f(K) contains √c₁ φ, so the margins carry over, times √c₁."""
    assert f.slope
    shrink = sqrt(f.slope)
    return {
        name: proofs.PROOFS[name](
            shrink * premise.margins, p, shrink * premise.gamma, premise.epsilon1
        )
        for name in ("sharp_hinge", "sharp_violation")
    }


def definition_for(data: Distribution) -> Definition:
    """That of the best weights. With noisy labels, the guarantee holds only under (28)."""
    return "balanced" if data.consistent else "signed"


def transform_rows(case: Case, tol: float) -> Iterator[Record]:
    """For each transform, what the proofs' weights achieve, and what the best weights do."""
    solved = case.records("transformed", role="sharp_hinge")
    if not solved:
        return
    premise = transform_premise(case)
    for f in (Transform(record["transform"]) for record in solved):
        S = f.of_kernel(case.matrix)
        about = {"transform": f.name, "slope": f.slope, "epsilon1": premise.epsilon1}
        about["kernel_margin"] = premise.gamma
        for row in [*_of_proofs(case, premise, f, S), *_of_optimum(case, premise, f, S, tol)]:
            yield about | row


def _of_proofs(case: Case, premise: Premise, f: Transform, S: Matrix) -> Iterator[Record]:
    assert f.slope
    data = case.distribution
    for proof, svm in constructions(premise, f, data.p).items():
        (dual,) = case.records("transformed", transform=f.name, role=proof)
        formula = formulas.transform_hinge if svm.loss == "hinge" else formulas.transform_violation
        gamma = svm.gamma / sqrt(f.slope)  # in violations, it may be a hair under the premise's
        for definition in get_args(Definition):
            if proofs.theorems_apply(data, definition):
                w = proofs.proof_weights(proof, dual["alpha"], svm.C, svm.masses, data, definition)
                pi = proofs.weight_ceiling(data, definition)
                guarantee = formula(gamma, premise.epsilon1, pi, f.slope)
                margins = margins_of(S, data, definition, w)
                yield {
                    "weights": "proof",
                    "definition": definition,
                    "loss": svm.loss,
                    "epsilon0": svm.epsilon0,
                    "guarantee": guarantee,
                    "promised": svm.epsilon0 + premise.epsilon1,
                    "achieved": proofs.loss_at(svm.loss, margins, data.p, guarantee),
                    "feasible": in_box(w, definition),
                }


def _of_optimum(
    case: Case, premise: Premise, f: Transform, S: Matrix, tol: float
) -> Iterator[Record]:
    assert f.slope
    data = case.distribution
    definition = definition_for(data)
    pi = proofs.weight_ceiling(data, definition)
    for record in case.records("transformed", transform=f.name, role="best"):
        program = margin_program(S, data, definition)
        found = confirmed_margin(program, premise.loss, record, case, "transformed")
        yield {
            "weights": "best",
            "definition": definition,
            "loss": "hinge",
            "epsilon0": premise.epsilon0,
            "guarantee": formulas.transform_hinge(premise.gamma, premise.epsilon1, pi, f.slope),
            "promised": premise.loss,
        } | found.columns("at_least", tol)
