"""The convex programs, and the certificate of each.

A solver only proposes a witness and multipliers u. The methods here make both feasible and
recompute the value and the dual bound from them, so a bracket holds whatever the solver did.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simgood.core.types import EPS, Matrix, Record, Vector
from simgood.numerics.matrices import Kernel

MASS_SLACK = 1e-12  # a loss is within ε up to this
UNSEEN = 1e-9  # round-off in a loss below this is far inside any tolerance, and is left out
NO_MARGIN = 1e-12  # a best margin below this share of the size of A is zero, to round-off


@dataclass(frozen=True, eq=False)
class Bracket:
    """lower ≤ optimum ≤ upper. The witness attains one end, and u proves the other."""

    lower: float
    upper: float
    witness: Vector
    u: Vector
    scale: float = 1.0  # the gap is measured against this: 1 for a loss, else the optimum's size
    round_off: float = 0.0  # no gap below this can be told from zero
    solver: str = ""
    last_bits: float = 0.0  # this much of the width comes from the last bits of a kernel's entries

    @property
    def gap(self) -> float:
        """The width beyond round-off, in the units of `tol`."""
        excess = self.upper - self.lower - self.round_off
        return 0.0 if excess <= 0 else excess / self.scale

    @property
    def solvable_gap(self) -> float:
        """The part of the gap that more solving could close."""
        return self.gap - self.last_bits / (self.scale or 1)

    def columns(self, side: str, tol: float) -> Record:
        """For a table. The witness shows the optimum to be "at_most" or "at_least" a value."""
        value = self.upper if side == "at_most" else self.lower
        basis = "certified" if self.gap <= tol else side
        return {"value": value, "lower": self.lower, "upper": self.upper, "basis": basis}


@dataclass(frozen=True, eq=False)
class Point:
    """The α of the SVM dual (4) at some C, with the margins Qα."""

    C: float
    alpha: Vector
    margins: Vector


def hinge_loss(margins: Vector, p: Vector, gamma: float) -> float:
    """Σ p_i [1 − margin_i/γ]₊"""
    return float(p @ np.maximum(1 - margins / gamma, 0))


def is_solved(alpha: Vector, margins: Vector, cap: Vector, tol: float) -> bool:
    """For the SVM dual (4): the gap is small, and no row is on the wrong side of the margin."""
    short = np.maximum(1 - margins, 0) * (alpha < cap)
    over = np.maximum(margins - 1, 0) * (alpha > 0)
    worst, gap = max(short.max(), over.max()), (cap - alpha) @ short + alpha @ over
    objective = alpha.sum() - alpha @ margins / 2
    return bool(worst <= EPS * alpha.sum() or (worst <= tol and gap <= tol / 2 * objective))


def hinge_margin(margins: Vector, p: Vector, epsilon: float) -> float:
    """The largest γ at which these margins have hinge loss at most ε; 0 if there is none.

    The loss is within ε when γ (P_k − ε) ≤ Σ_{i ≤ k} p_i m_i for the k smallest margins, of mass
    P_k, and every k. Those with P_k > ε cap γ, and the others are checked at the cap.
    """
    order = np.argsort(margins)
    mass, moment = np.cumsum(p[order]), np.cumsum((p * margins)[order])
    capping = mass > epsilon
    gamma = float(np.min(moment[capping] / (mass[capping] - epsilon), initial=np.inf))
    if not 0 < gamma < np.inf:
        return 0.0
    return gamma if hinge_loss(margins, p, gamma) <= epsilon + MASS_SLACK else 0.0


@dataclass(frozen=True, eq=False)
class BoxProgram:
    """Margins Aw over the box low ≤ w ≤ 1, on rows of mass p. A may be rectangular."""

    A: Matrix
    p: Vector
    low: float

    @cached_property
    def column_sizes(self) -> Vector:
        """max_i |A_ij|"""
        return np.asarray(np.maximum(self.A.max(axis=0), -self.A.min(axis=0)))

    @cached_property
    def size(self) -> float:
        """No margin is larger than this, and round-off in Aw is relative to it."""
        return self.support(self.column_sizes)

    def margins(self, w: Vector) -> Vector:
        return self.A @ w

    def support(self, c: Vector) -> float:
        """h(c): the largest cᵀw over the box."""
        return float(np.maximum(c, self.low * c).sum())

    def feasible(self, w: Vector) -> Vector:
        return np.clip(w, self.low, 1)

    def hinge(self, gamma: float, w: Vector, u: Vector) -> Bracket:
        """min Σ p_i [1 − (Aw)_i/γ]₊  ≥  Σu − h(Aᵀu)/γ,  for any 0 ≤ u ≤ p."""
        w, u = self.feasible(w), np.clip(u, 0, self.p)
        margins, support = self.margins(w), self.support(u @ self.A)
        if EPS * self.size > UNSEEN * gamma:  # dividing by so small a γ magnifies round-off
            margins -= EPS * float(self.column_sizes @ np.abs(w))
            support += EPS * self.size * float(u.sum())
        value, bound = hinge_loss(margins, self.p, gamma), float(u.sum()) - support / gamma
        return Bracket(min(max(bound, 0.0), value), value, w, u)

    def best_margin(self, epsilon: float, w: Vector, u: Vector) -> Bracket:
        """max {γ : hinge loss at γ ≤ ε}  ≤  h(Aᵀu)/(Σu − ε),  for any 0 ≤ u ≤ p with Σu > ε."""
        w, u = self.feasible(w), np.clip(u, 0, self.p)
        if u.sum() <= epsilon:
            u = self.p
        value = hinge_margin(self.margins(w), self.p, epsilon)
        bound = max(self.support(u @ self.A) / float(u.sum() - epsilon), value)
        unit = self.size / (1 - epsilon)
        round_off = unit * (NO_MARGIN if bound <= NO_MARGIN * unit else 4 * EPS)
        return Bracket(value, bound, w, u, scale=bound, round_off=round_off)


@dataclass(frozen=True, eq=False)
class ReasonableProgram(BoxProgram):
    """The same over the part of the box 0 ≤ w ≤ 1 where Σ q_j w_j = τ. Column j has mass q_j.

    Only the set of weights differs, so both bounds hold with this set's h.
    """

    q: Vector
    tau: float

    @cached_property
    def largest_weights(self) -> Vector:
        """A column that weighs more than τ cannot have all of its weight."""
        return np.where(self.q > 0, self.tau / np.maximum(self.q, self.tau), 0.0)

    def support(self, c: Vector) -> float:
        """h(c): fill the mass τ with the columns that give the most for their mass."""
        has_mass = self.q > 0
        rates, q = c[has_mass] / self.q[has_mass], self.q[has_mass]
        order = np.argsort(-rates)
        before = np.r_[0, np.cumsum(q[order])[:-1]]
        return float(rates[order] @ np.clip(self.tau - before, 0, q[order]))

    def feasible(self, w: Vector) -> Vector:
        """Weights with too much mass are scaled down, and those with too little move towards 1."""
        w = np.where(self.q > 0, np.clip(w, 0, 1), 0.0)
        mass, unused = float(self.q @ w), float(self.q @ (1 - w))
        if mass >= self.tau:
            return w * (self.tau / mass)
        share = min((self.tau - mass) / unused, 1.0) if unused else 0.0
        return np.where(self.q > 0, w + share * (1 - w), 0.0)


@dataclass(frozen=True, eq=False)
class KernelProgram:
    """Margins y_i ⟨β, φ_i⟩ on rows of mass p. Below, Q_ij = y_i y_j K_ij."""

    kernel: Kernel
    y: Vector
    p: Vector

    @property
    def Z(self) -> Matrix:
        """The rows y_i φ_i, so that Q = ZZᵀ."""
        return self.y[:, None] * self.kernel.factor

    def margins(self, c: Vector) -> Vector:
        """The margins of β = Σ c_i φ_i."""
        return self.y * self.kernel.evaluate(c)[0]

    def in_ball(self, c: Vector) -> Vector:
        """c, shrunk if need be so that ‖β‖ ≤ 1, whichever way K's entries were rounded."""
        return c / self._norm_or_one(c, self.kernel.evaluate(c)[1])

    def _norm_or_one(self, c: Vector, square: float) -> float:
        return max(float(np.sqrt(square + self.kernel.noise(c))), 1)

    def length(self, u: Vector) -> float:
        """√(uᵀQu)"""
        return float(np.sqrt(self.kernel.evaluate(self.y * u)[1]))

    def svm(self, C: float, alpha: Vector) -> Bracket:
        """(4) at α  ≤  optimum  ≤  (3) at β = Σ α_i y_i φ_i,  for any 0 ≤ α ≤ Cp."""
        alpha = np.clip(alpha, 0, C * self.p)
        scores, square = self.kernel.evaluate(self.y * alpha, beside=float(alpha.sum()))
        dual = float(alpha.sum()) - square / 2
        primal = max(square / 2 + C * hinge_loss(self.y * scores, self.p, 1), dual)
        has_overflowed = not np.isfinite([dual, primal]).all()
        if has_overflowed:  # α = 0 never does
            alpha, dual, primal = np.zeros_like(alpha), 0.0, C * min(float(self.p.sum()), 1.0)
        return Bracket(dual, primal, alpha, alpha / C, scale=primal)

    def hinge(self, gamma: float, c: Vector, u: Vector) -> Bracket:
        """min Σ p_i [1 − y_i⟨β, φ_i⟩/γ]₊ over ‖β‖ ≤ 1  ≥  Σu − √(uᵀQu)/γ,  for any 0 ≤ u ≤ p."""
        scores, square = self.kernel.evaluate(c)
        norm = self._norm_or_one(c, square)
        c, u = c / norm, np.clip(u, 0, self.p)
        value = hinge_loss(self.y * scores / norm, self.p, gamma)
        length = self.length(u)
        lower = min(max(float(u.sum()) - length / gamma, 0.0), value)
        # The root turns an error of 1e-16 in K into 1e-8, which a small γ then magnifies.
        is_rounding = length**2 <= self.kernel.noise(u)
        last_bits = min(float(u.sum()), value) - lower if is_rounding else 0.0
        return Bracket(lower, value, c, u, last_bits=last_bits)

    def hard_margin(self, c: Vector, u: Vector) -> Bracket:
        """max over ‖β‖ ≤ 1 of the least margin of a row with mass  ≤  √(uᵀQu)/Σu,  for u ≥ 0."""
        c, u = self.in_ball(c), np.where(self.p > 0, np.maximum(u, 0), 0)
        if not u.any():
            u = self.p
        value = hinge_margin(self.margins(c), self.p, 0)
        bound = max(self.length(u) / float(u.sum()), value)
        return Bracket(value, bound, c, u, scale=bound, round_off=np.sqrt(EPS))
