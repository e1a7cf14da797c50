"""Brackets for a matrix K that rounding has left slightly indefinite, and so is no kernel.

K + δI is one, and it is what gets solved. Its brackets are widened here until they hold for every
kernel K′ within δ of K in the spectral norm, the nearest kernel among them.

Each such K′ is below K + δI. So a lower bound for K + δI holds for K′ too, and β = Σ c_i φ_i is no
longer under K′. Only the scores need care: K′c = Kc + e, where all we know is ‖e‖ ≤ δ‖c‖.
"""

from dataclasses import replace

import numpy as np

from simgood.core.types import Loss, Vector
from simgood.solvers.programs import Bracket, KernelProgram, hinge_loss
from simgood.solvers.solve import Solve
from simgood.theory.violations import violation_rate


def widened_path(program: KernelProgram, Cs: Vector, found: list[Bracket]) -> list[Bracket]:
    """The upper end becomes the most that the primal (3) can be at each α."""
    widened = []
    for C, bracket in zip(Cs, found, strict=True):
        c = program.y * bracket.witness
        primal = program.kernel.evaluate(c)[1] / 2 + C * _sure_loss(program, c, 1.0, "hinge")
        widened.append(replace(bracket, upper=primal, scale=primal))
    return widened


def widened_curve(
    program: KernelProgram, margins: Vector, loss: Loss, found: list[Bracket], solve: Solve
) -> list[Bracket]:
    """The upper end becomes the least loss that some witness is sure of.

    At a small margin the solved witness leans on δI, with large coefficients, and is sure of
    nothing. The SVM path offers shorter ones.
    """
    Cs = 10 ** np.arange(0, np.log10(len(program.y) / program.kernel.shift), 0.5)
    rough = replace(solve, tol=max(solve.tol, 1e-4))
    path = [] if _all_tight(program, margins, loss, found, solve) else rough.svm_path(program, Cs)
    widened = []
    for gamma, bracket in zip(margins, found, strict=True):
        shorter = [program.in_ball(gamma * program.y * point.witness) for point in path]
        witnesses = [bracket.witness, *shorter, 0 * bracket.witness]
        losses = [_sure_loss(program, c, gamma, loss) for c in witnesses]
        best = int(np.argmin(losses))
        upper = max(losses[best], bracket.lower)
        widened.append(replace(bracket, upper=upper, witness=witnesses[best]))
    return widened


def _all_tight(
    program: KernelProgram, margins: Vector, loss: Loss, found: list[Bracket], solve: Solve
) -> bool:
    return all(
        _sure_loss(program, bracket.witness, gamma, loss) - bracket.lower <= solve.tol
        for gamma, bracket in zip(margins, found, strict=True)
    )


def _sure_loss(program: KernelProgram, c: Vector, gamma: float, loss: Loss) -> float:
    """The loss of c is at most this under every K′."""
    delta, p = program.kernel.shift, program.p
    margins = program.margins(c) - delta * program.y * c  # under K itself
    error = delta * float(np.linalg.norm(c))
    if loss == "violation":
        return violation_rate(margins - error, p, gamma)
    return hinge_loss(margins, p, gamma) + error * float(np.linalg.norm(p)) / gamma
