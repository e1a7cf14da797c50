"""The one point of a kernel's hinge curve from which the results on Section 6 start."""

from dataclasses import dataclass

from simgood.core.types import Vector
from simgood.solvers.programs import hinge_loss
from simgood.studies.case import Case

ALLOWANCE = 0.05  # of hinge loss, above the kernel's least on the grid


@dataclass(frozen=True, eq=False)
class Premise:
    """A classifier with these `margins` shows that the kernel is (ε₀, γ)-good in hinge loss."""

    gamma: float
    epsilon0: float
    epsilon1: float
    margins: Vector

    @property
    def loss(self) -> float:
        return self.epsilon0 + self.epsilon1


def premise_of(case: Case) -> Premise:
    """The largest γ of the grid at which the kernel loses nearly its least, with the largest ε₁.

    A needlessly small γ would make any guarantee look weak, and easy to meet.
    """
    p, classifiers = case.distribution.p, case.records("duals", role="classifier")
    epsilon1 = max(record["epsilon1"] for record in case.records("duals", role="sharp_hinge"))
    premises = [
        Premise(r["gamma"], hinge_loss(r["margins"], p, r["gamma"]), epsilon1, r["margins"])
        for r in classifiers
    ]
    least = min(premise.epsilon0 for premise in premises)
    good = (premise for premise in premises if premise.epsilon0 <= least + ALLOWANCE)
    return max(good, key=lambda premise: premise.gamma)
