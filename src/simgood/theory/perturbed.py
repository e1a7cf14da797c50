"""Brackets for a matrix K that rounding has left slightly indefinite, and so is no kernel.

K + δI is one, and it is what gets solved. Its brackets are widened here until they hold for every
kernel K′ within δ of K in the spectral norm, the nearest kernel among them.

Each such K′ is below K + δI. So a lower bound for K + δI holds for K′ too, and β = Σ c_i φ_i is no
longer under K′. Only the scores need care: K′c = Kc + e, where all we know is ‖e‖ ≤ δ‖c‖.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from simgood.core.types import Loss, Vector
from simgood.solvers.programs import Bracket, KernelProgram, hinge_loss
from simgood.theory.violations import violation_rate

if TYPE_CHECKING:
    from simgood.solvers.svm_path import Path


def widened_path(program: KernelProgram, Cs: Vector, found: list[Bracket]) -> list[Bracket]:
    """The upper end becomes the most that the primal (3) can be at each α."""
    widened = []
    for C, bracket in zip(Cs, found, strict=True):
        c = program.y * bracket.witness
        primal = program.kernel.evaluate(c)[1] / 2 + C * _sure_loss(program, c, 1.0, "hinge")
        primal = float(np.fmin(primal, C))  # that of β = 0, which cannot overflow
        widened.append(replace(bracket, upper=primal, scale=primal))
    return widened


def widened_curve(
    program: KernelProgram, margins: Vector, loss: Loss, found: list[Bracket], tol: float
) -> list[Bracket]:
    """The upper end becomes the least loss that some witness is sure of."""
    from simgood.solvers.svm_path import Path  # it loads numba

    path = Path(program.kernel.matrix, program.y, program.p, tick=lambda: None)
    widened = []
    for gamma, bracket in zip(margins, found, strict=True):
        best = replace(bracket, upper=_sure_loss(program, bracket.witness, gamma, loss))
        if best.gap > tol:
            for c in _short_witnesses(program, path, gamma):
                upper = _sure_loss(program, c, gamma, loss)
                if upper < best.upper:
                    best = replace(best, upper=upper, witness=c, solver="newton")
        widened.append(replace(best, upper=max(best.upper, best.lower)))
    return widened


def _short_witnesses(program: KernelProgram, path: "Path", gamma: float) -> Iterator[Vector]:
    """At a small margin the solved witness leans on δI, with large coefficients, and is sure of
    nothing. The SVM path offers shorter ones, for as long as their sure loss falls."""
    yield np.zeros(len(program.y))
    last = np.inf
    for C in np.geomspace(1, 1e10, 21):
        c = program.in_ball(gamma * program.y * path.at(C, 1e-4).alpha)
        yield c
        sure = _sure_loss(program, c, gamma, "hinge")
        if sure >= last:
            return
        last = sure


def _sure_loss(program: KernelProgram, c: Vector, gamma: float, loss: Loss) -> float:
    """The loss of c is at most this under every K′."""
    delta, p = program.kernel.shift, program.p
    margins = program.margins(c) - delta * program.y * c  # under K itself
    error = delta * float(np.linalg.norm(c))
    if loss == "violation":
        return violation_rate(margins - error, p, gamma)
    return hinge_loss(margins, p, gamma) + error * float(np.linalg.norm(p)) / gamma
