"""The one point of a kernel's hinge curve from which the results on Section 6 start."""

from dataclasses import dataclass

import numpy as np

from simgood.core.types import Vector
from simgood.solvers.programs import Bracket, KernelProgram, hinge_loss
from simgood.solvers.solve import Solve
from simgood.study.case import Case
from simgood.theory import formulas

ALLOWANCE = 0.05  # of hinge loss, above the kernel's least on the grid
TOTAL_LOSS = 0.25  # ε₀ + ε₁, where a guarantee is compared with data
GAMMAS = np.geomspace(3e-4, 2, 5000)  # below these, float64 cannot resolve a margin of order γ²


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


def grid_losses(case: Case) -> dict[float, float]:
    """The kernel's hinge loss ε₀ at each margin γ of the grid."""
    return {
        r["gamma"]: hinge_loss(r["margins"], case.distribution.p, r["gamma"])
        for r in case.records("duals", role="classifier")
    }


def premise_of(case: Case) -> Premise:
    """The largest γ of the grid at which the kernel loses nearly its least, with the largest ε₁.

    A needlessly small γ would make any guarantee look weak, and easy to meet.
    """
    losses = grid_losses(case)
    least = min(losses.values())
    gamma = max(gamma for gamma, loss in losses.items() if loss <= least + ALLOWANCE)
    epsilon1 = max(record["epsilon1"] for record in case.records("duals", role="sharp_hinge"))
    classifier = case.records("duals", role="classifier", gamma=gamma)[0]
    return Premise(gamma, losses[gamma], epsilon1, classifier["margins"])


def total_loss(case: Case) -> float:
    """TOTAL_LOSS, or more for a kernel whose own loss would leave too little of that."""
    least = min(grid_losses(case).values())
    return TOTAL_LOSS + max(least - ALLOWANCE, 0)


def best_split(program: KernelProgram, loss: float, solve: Solve) -> tuple[float, Bracket] | None:
    """The γ that maximises 2(loss − ε₀(γ))γ², to within ½%, by cutting planes.

    Each u bounds the whole curve ε₀ from below, and so the guarantee from above. The next solve is
    where that bound is highest, until a solve comes close to it.
    """
    least_loss = np.zeros(len(GAMMAS))
    u = program.p
    for _ in range(40):
        least_loss = np.maximum(least_loss, u.sum() - program.length(u) / GAMMAS)
        at_most = np.vectorize(formulas.theorem2)(GAMMAS, loss - least_loss)
        highest = int(at_most.argmax())
        if highest == 0 or at_most[highest] <= 0:
            break
        gamma = float(GAMMAS[highest])
        (found,) = solve.hinge_curve(program, [gamma])
        if formulas.theorem2(gamma, loss - found.upper) >= 0.995 * at_most[highest]:
            return gamma, found
        u = found.u
    return None
