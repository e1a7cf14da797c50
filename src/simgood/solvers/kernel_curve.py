"""Certified points of the SVM path, and the kernel's hinge curve from them.

The SVM solution at C has the least hinge loss for its norm, so it is the point of the curve at
γ = 1/‖β_C‖. The norm rises with C, and a search along the path finds the C for a given γ.
"""

from collections.abc import Callable, Iterator

import numpy as np

from simgood.core.types import Vector
from simgood.solvers.programs import Bracket, KernelProgram, Point
from simgood.solvers.svm_path import LONGEST_STRIDE, Path

OVERSHOOT = 1.02  # a point just past the margin is worth more than one just short of it
LARGEST_C = 1e12  # beyond this, round-off in Qα is too large to certify anything


class KernelCurve:
    def __init__(self, program: KernelProgram, tick: Callable[[], object]) -> None:
        self.program = program
        self.path = Path(program.kernel.matrix, program.y, program.p, tick)

    def svm(self, C: float, tol: float) -> Iterator[Bracket]:
        for accuracy in (tol, tol / 100):
            alpha = self.path.at(C, accuracy).alpha
            yield self.program.svm(C, alpha)
            # With no row at its cap, a large C magnifies a round-off short of the margin.
            yield self.program.svm(C, alpha * (1 + tol / 100))

    def hinge(self, gamma: float, tol: float) -> Iterator[Bracket]:
        """The least hinge loss at γ. The path is piecewise linear in C, so two points on one
        piece give any other exactly."""
        for _ in range(80):
            points = sorted(self.path.points, key=lambda point: point.C)
            long = [point for point in points if _square(point) * gamma**2 >= 1]
            if long:
                origin = self.path.at(0.0, tol)
                short = max([origin, *points], key=lambda point: point.C * (point.C < long[0].C))
                C, alpha = _crossing(short, long[0], 1 / gamma)
                yield self.program.hinge(gamma, gamma * self.program.y * alpha, alpha / C)
                if short is origin or long[0].C < short.C * (1 + 1e-12):
                    return
                # The next C is the secant step from the two nearest points, or else a bisection.
                nearest = sorted(points, key=lambda point: abs(_square(point) * gamma**2 - 1))
                first, second = sorted(nearest[:2], key=lambda point: point.C)
                C = _secant(first, second, 1 / gamma)
                if not short.C * (1 + 1e-13) < C < long[0].C * (1 - 1e-13):
                    C = np.sqrt(short.C * long[0].C)
            else:
                # If the path has ended, the curve is flat here. α then grows along a direction
                # u with Qu = 0, which proves the loss at every smaller margin.
                before, last = points[-2:] if len(points) > 1 else points * 2
                u = (last.alpha - before.alpha) / ((last.C - before.C) or 1)
                c = gamma * self.program.y * last.alpha
                yield self.program.hinge(gamma, c, last.alpha / last.C)
                yield self.program.hinge(gamma, c, u)
                aim = OVERSHOOT * _secant(before, last, 1 / gamma)
                if last.C * LONGEST_STRIDE > LARGEST_C:
                    return
                C = min(max(aim, last.C * OVERSHOOT), last.C * LONGEST_STRIDE**2, LARGEST_C)
            self.path.at(C, tol / 10)


def _square(point: Point) -> float:
    """‖β‖²"""
    return float(point.alpha @ point.margins)


def _secant(first: Point, second: Point, norm: float) -> float:
    """The C at which ‖β‖ = norm, if log ‖β‖ is linear in log C. That is infinite if it is flat."""
    lower, higher = _square(first), _square(second)
    if not 0 < lower < higher:
        return np.inf
    t = np.log(norm**2 / higher) / np.log(higher / lower)
    with np.errstate(over="ignore"):
        return float(second.C * np.power(second.C / first.C, t))


def _crossing(short: Point, long: Point, norm: float) -> tuple[float, Vector]:
    """C and α where the line through two points of the path has ‖β‖ = norm."""
    d = long.alpha - short.alpha
    a, b = max(float(d @ (long.margins - short.margins)), 0), float(d @ short.margins)
    missing = norm**2 - _square(short)
    root = b + np.sqrt(max(b**2 + a * missing, 0))
    t = missing / root if root > 0 else 1
    return short.C + t * (long.C - short.C), short.alpha + t * d
