"""Which rows to give up, as a mixed-integer program for SciPy's `milp`. It only proposes.

A binary z_i gives up row i:  (Aw)_i + M_i z_i ≥ g,  where M_i is the most that it can fall short.
Rows without mass must be kept. A bracket here has the kept rows as its u, and bounds nothing.
"""

import time
from collections.abc import Iterator

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from simgood.core.types import Vector
from simgood.solvers.programs import MASS_SLACK, BoxProgram, Bracket, ReasonableProgram

MOST_NODES = 500  # unlike a time limit, this gives the same answer on any machine


def fewest_given_up(program: BoxProgram, gamma: float, deadline: float) -> Iterator[Bracket]:
    """min Σ p_i z_i  with  g = γ."""
    costs = np.r_[program.p / program.p.max(), 0]
    yield from _proposed(program, gamma, costs, least_g=1, budget=1, deadline=deadline)


def widest_kept(
    program: BoxProgram, epsilon: float, ceiling: float, deadline: float
) -> Iterator[Bracket]:
    """max g  with  Σ p_i z_i ≤ ε."""
    costs = np.r_[0 * program.p, -1]
    yield from _proposed(program, ceiling, costs, 0, epsilon + MASS_SLACK, deadline)


def _proposed(
    program: BoxProgram, unit: float, costs: Vector, least_g: float, budget: float, deadline: float
) -> Iterator[Bracket]:
    """The variables are w, z and g/`unit`, which is at most 1. `costs` are those of z and g."""
    (m, n), p = program.A.shape, program.p
    shortfalls = 1 + np.array([program.support(-row) for row in program.A]) / unit
    constraints = [
        LinearConstraint(np.c_[program.A / unit, np.diag(shortfalls), -np.ones(m)], lb=0),
        LinearConstraint(np.r_[np.zeros(n), p, 0] / p.max(), ub=budget / p.max()),
    ]
    if isinstance(program, ReasonableProgram):
        constraints.append(LinearConstraint(np.r_[program.q / program.tau, np.zeros(m + 1)], 1, 1))
    found = milp(
        np.r_[np.zeros(n), costs],
        integrality=np.r_[np.zeros(n), np.ones(m), 0],
        bounds=Bounds(
            np.r_[np.full(n, program.low), np.zeros(m), least_g], np.r_[np.ones(n), p > 0, 1]
        ),
        constraints=constraints,
        options={"node_limit": MOST_NODES, "time_limit": max(deadline - time.monotonic(), 0)},
    )
    if found.x is not None:
        is_kept = found.x[n:-1] < 0.5
        yield Bracket(0.0, np.inf, program.feasible(found.x[:n]), is_kept.astype(np.float64))
