"""From one example to a harder one, by SLSQP.

The best margin at the loss ε is the least of h(Aᵀu)/(Σu − ε) over 0 ≤ u ≤ p. So making it small is
one minimisation over the points, the masses and u together, with no inner solve:

    minimise    Σ q_j t_j / (Σu − ε)
    subject to  t_j ≥ 0,  t_j ≥ g_j = y_j Σ_i u_i y_i S_ij     (and t_j ≥ −g_j under (28))
                y_i X_i1 ≥ γ,  ‖X_i‖ ≤ 1,  0 ≤ u ≤ p,  and each class keeps its mass.

Here q_j is p_j/p(y_j) under (1), and otherwise p_j. The first coordinate pins the kernel's margin.
The similarity is useless if every g_j ≤ 0. That is looked for by minimising the largest g_j.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.optimize import minimize

from simgood.core.types import Matrix, Vector
from simgood.study.conjectures.example import Example, Question, with_copies

NO_MASS = 1e-9
INSIDE = 1 - 1e-12  # so that a point stays in the ball when it is written in fractions


@dataclass(frozen=True)
class Effort:
    rounds: int  # each is scaled by the result of the last
    steps: int
    tolerance: float


QUICK, THOROUGH = Effort(2, 60, 1e-6), Effort(3, 100, 1e-10)


def hardened(example: Example, question: Question, effort: Effort = QUICK) -> Example:
    """With a ceiling that is no higher."""
    ceiling = example.ceiling(question)
    for _ in range(effort.rounds):
        if ceiling == 0:
            break
        found = Descent(example, question, effort).least_margin(ceiling)
        before, after = ceiling, found.ceiling(question)
        if after < before:
            example, ceiling = found, after
        if not after < (1 - 1e-6) * before:
            break
    return example


def towards_useless(example: Example, question: Question) -> Example:
    """If it gets there, it goes on, so that the example stays useless when it is rounded."""
    return Descent(example, question, QUICK).least_gain()


class Descent:
    """The variables, each near 1 at the start: the points in units of their lengths, u/ε, the
    spare masses p − u, and the slacks t in the `unit` of the gains g. It serves one descent."""

    def __init__(self, start: Example, question: Question, effort: Effort) -> None:
        self.start, self.question, self.effort = start, question, effort
        self.n, self.d = n, d = start.X.shape
        self.points = slice(0, n * d)
        self.duals, self.spares = slice(n * d, n * d + n), slice(n * d + n, n * d + 2 * n)
        self.slacks = slice(n * d + 2 * n, None)
        self.signs = np.outer(start.y, start.y)
        self.classes = np.array([start.y > 0, start.y < 0], dtype=np.float64)
        self.lengths = start.y * np.linalg.norm(start.X, axis=1)
        self.unit = question.epsilon * question.gamma**2

    def least_margin(self, ceiling: float) -> Example:
        epsilon, duals, slacks = self.question.epsilon, self.duals, self.slacks
        share = np.full(self.n, self.unit / ceiling / epsilon)
        if self.question.definition == "balanced":
            share /= self.classes @ self.start.p @ self.classes

        def objective(z: Vector) -> tuple[float, Vector]:
            excess, q = z[duals].sum() - 1, share * self._masses(z)
            value, slope = q @ z[slacks] / excess, np.zeros(len(z))
            slope[self.spares] = share * z[slacks] / excess
            slope[duals] = epsilon * slope[self.spares] - value / excess
            slope[slacks] = q / excess
            return value, slope

        gains = self._gains(self._packed())[0]
        t = np.abs(gains) if self.question.definition == "signed" else np.maximum(gains, 0)
        least_dual = 1 + min(1 / epsilon - 1, 1) / 1000
        return self._solved(objective, t, np.eye(self.n), 0, least_dual)

    def least_gain(self) -> Example:
        self.unit = self.question.epsilon * self.question.gamma  # these gains reach further

        def objective(z: Vector) -> tuple[float, Vector]:
            return z[-1], np.eye(1, len(z), len(z) - 1)[0]

        t = self._gains(self._packed())[0].max(keepdims=True)
        least_dual = min(2, (1 + 1 / self.question.epsilon) / 2)
        return self._solved(objective, t, np.ones((self.n, 1)), None, least_dual)

    def _solved(
        self,
        objective: Callable[[Vector], tuple[float, Vector]],
        t: Vector,
        slack_of: Matrix,
        least_slack: float | None,
        least_dual: float,
    ) -> Example:
        """Point j has the slack `slack_of[j] @ t`. Σu/ε is at least `least_dual`."""
        z = np.r_[self._packed(), t]
        bounds: list[Any] = [(None, None)] * (self.n * self.d) + [(0, None)] * (2 * self.n)
        for i, length in enumerate(np.abs(self.lengths)):
            bounds[i * self.d] = (self.question.gamma / length, None)
        bounds += [(least_slack, None)] * len(t)

        @lru_cache(1)  # SLSQP asks for the values and for their derivatives in turn
        def inequalities(z: bytes) -> tuple[Vector, Matrix]:
            return self._inequalities(np.frombuffer(z), slack_of, least_dual)

        in_class = np.zeros((2, len(z)))
        in_class[:, self.duals] = self.question.epsilon * self.classes
        in_class[:, self.spares] = self.classes
        totals = self.classes @ self.start.p
        constraints = [
            {"type": "eq", "fun": lambda z: in_class @ z - totals, "jac": lambda z: in_class},
            {
                "type": "ineq",
                "fun": lambda z: inequalities(z.tobytes())[0],
                "jac": lambda z: inequalities(z.tobytes())[1],
            },
        ]
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            options = {"maxiter": self.effort.steps, "ftol": self.effort.tolerance}
            found = minimize(
                objective,
                z,
                method="SLSQP",
                jac=True,
                bounds=bounds,
                constraints=constraints,
                options=options,
            )
        return self._repaired(found.x)

    def _inequalities(
        self, z: Vector, slack_of: Matrix, least_dual: float
    ) -> tuple[Vector, Matrix]:
        """What must not be negative, and its derivatives."""
        n, X = self.n, self._points(z)
        gains, slopes = self._gains(z)
        values, rows = [], []
        for sign in (1, -1) if self.question.definition == "signed" else (1,):
            values.append(slack_of @ z[self.slacks] - sign * gains)
            rows.append(np.hstack([-sign * slopes, slack_of]))

        values.append(1 - (X**2).sum(axis=1))
        rows.append(np.zeros((n, len(z))))
        by_point = np.eye(n)[:, :, None] * (-2 * self.lengths[:, None] * X)
        rows[-1][:, self.points] = by_point.reshape(n, -1)

        values.append(z[self.duals].sum(keepdims=True) - least_dual)
        rows.append(np.zeros((1, len(z))))
        rows[-1][:, self.duals] = 1
        return np.concatenate(values), np.vstack(rows)

    def _gains(self, z: Vector) -> tuple[Vector, Matrix]:
        """g, and its derivatives by all the variables but the slacks."""
        n, X = self.n, self._points(z)
        S, by_K = self._similarity(X @ X.T)
        Q = self.signs * S * (self.question.epsilon / self.unit)
        C = self.signs * by_K * z[self.duals] * (self.question.epsilon / self.unit)  # ∂g_j/∂K_ji
        by_points = C[:, :, None] * X[:, None, :]
        by_points[range(n), range(n)] += C @ X
        by_points *= self.lengths[:, None]
        return Q @ z[self.duals], np.hstack([by_points.reshape(n, -1), Q, np.zeros((n, n))])

    def _similarity(self, K: Matrix) -> tuple[Matrix, Matrix]:
        """S, and each entry's derivative, which for a transform is a central difference."""
        f, N = self.question.transform, self.start.N
        if f is None:
            return K, np.ones_like(K)
        K, step = np.clip(np.nan_to_num(K), -1, 1), self.question.gamma**2 / 1000
        above, below = np.minimum(K + step, 1), np.maximum(K - step, -1)
        S, high, low, ones = f.unchecked(np.vstack([K, above, below, K**0])).reshape(4, *K.shape)
        by_K = (high - low) / (above - below) * (1 - np.diag(1 / N))
        return with_copies(S, ones[0, 0], N), by_K

    def _packed(self) -> Vector:
        X, u, p = self.start.X, self.start.u, self.start.p
        return np.concatenate(
            [(X / self.lengths[:, None]).ravel(), u / self.question.epsilon, p - u]
        )

    def _points(self, z: Vector) -> Matrix:
        return np.asarray(z[self.points].reshape(self.n, self.d) * self.lengths[:, None])

    def _masses(self, z: Vector) -> Vector:
        return self.question.epsilon * z[self.duals] + z[self.spares]

    def _repaired(self, z: Vector) -> Example:
        """Whatever the solver left, as a distribution on which the kernel has the margin γ."""
        z[self.duals], z[self.spares] = np.maximum(z[self.duals], 0), np.maximum(z[self.spares], 0)
        p, y = self._masses(z), self.start.y
        has_both_classes = (self.classes @ (p > NO_MASS)).all()
        if not np.isfinite(z).all() or not has_both_classes:
            return self.start
        X = in_ball(self._points(z), y, self.question.gamma)
        found = replace(self.start, X=X, p=p, u=self.question.epsilon * z[self.duals])
        return found.only(p > NO_MASS).with_positive_mass(self.start.positive_mass)


def in_ball(X: Matrix, y: Vector, gamma: float) -> Matrix:
    """The first coordinate is given the margin γ, and the others shrink to fit beside it."""
    first = np.clip(y * X[:, 0], gamma, 1)
    room = INSIDE * np.sqrt(np.maximum(INSIDE - first**2, 0))
    lengths = np.linalg.norm(X[:, 1:], axis=1)
    shrink = np.minimum(room / np.maximum(lengths, 1e-300), 1)
    return np.column_stack([y * first, X[:, 1:] * shrink[:, None]])
