"""How loose is the bound for noisy labels under (19)?  python -m benchmarks.noisy_search

The bound promises the margin ε₁γ²(1 − 2η)/(1 − η) at the error ε₀/η + ε₁. Differential evolution
moves a few objects, their masses and their rates of noise, to bring the best margin near to that.
It goes by the margin that each row could have alone, which caps the best one. What it finds is then
solved exactly. The table is printed as CSV.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
from scipy.optimize import differential_evolution

import simgood
from simgood.core.types import Matrix, Record, Vector
from simgood.theory.formulas import ambiguous_removed, removed_mass

GAMMA, LEAST_EPSILON1, MOST_ERROR = 0.1, 0.01, 0.25
ETAS, OBJECTS, SEEDS = (0.05, 0.1, 0.25, 0.4), (3, 4), range(4)
JUST_UNDER = 1 - 1e-6


@dataclass(frozen=True)
class Noisy:
    """Many distributions at once, along the first axis. The objects alternate between the sides of
    the classifier, and each has the other side's label at its rate of noise."""

    Z: Matrix  # each point times its side
    masses: Matrix
    noise: Matrix

    @classmethod
    def of(cls, genes: Matrix) -> "Noisy":
        first, second, third, masses, noise = genes.T.reshape(genes.shape[1], 5, -1).swapaxes(0, 1)
        first = GAMMA + (1 - GAMMA) * first**3  # cubes, to spread the search over the scales
        rest = np.stack([2 * second - 1, 2 * third - 1], axis=2) ** 3
        rest /= np.maximum(np.linalg.norm(rest, axis=2, keepdims=True), 1)
        Z = np.concatenate([first[:, :, None], rest * np.sqrt(1 - first**2)[:, :, None]], axis=2)
        masses = masses + 1e-6
        return cls(Z, masses / masses.sum(axis=1, keepdims=True), noise**3)

    @property
    def epsilon0(self) -> Vector:
        return np.asarray((self.masses * self.noise).sum(axis=1))

    def ceilings(self) -> tuple[Matrix, Matrix]:
        """Margins, each with the mass that must be lost at any larger one."""
        A = self.Z @ self.Z.swapaxes(1, 2) * (self.masses * (1 - 2 * self.noise))[:, None, :]
        own, other = np.maximum(A, 0).sum(axis=2), np.maximum(-A, 0).sum(axis=2)
        margins = np.hstack([own, other])
        keeps_own = (own[:, None] > margins[:, :, None]) * (1 - self.noise[:, None])
        keeps_other = (other[:, None] > margins[:, :, None]) * self.noise[:, None]
        return margins, 1 - (np.maximum(keeps_own, keeps_other) * self.masses[:, None]).sum(axis=2)


def ratios(genes: Matrix, eta: float, must_be_noisy: bool) -> tuple[Matrix, Matrix]:
    """Each ceiling over the promise, and its ε₁. If it must be noisy, then ε₁ ≤ ε₀/η."""
    found = Noisy.of(genes)
    margins, lost = found.ceilings()
    removed = removed_mass(1, eta) * found.epsilon0[:, None]
    epsilon1 = np.minimum(lost * JUST_UNDER, MOST_ERROR) - removed
    if must_be_noisy:
        epsilon1 = np.minimum(epsilon1, removed)
    promised = np.maximum(epsilon1, LEAST_EPSILON1) * ambiguous_removed(GAMMA, 1, eta)
    return np.where(epsilon1 >= LEAST_EPSILON1, margins / promised, 1e9 - epsilon1), epsilon1


def searched(eta: float, must_be_noisy: bool, objects: int, seed: int) -> Record:
    genes = differential_evolution(
        lambda genes: np.log(ratios(genes, eta, must_be_noisy)[0].min(axis=1) + 1e-300),
        [(0, 1)] * (5 * objects),
        seed=seed,
        maxiter=1500,
        popsize=8,
        tol=1e-6,
        polish=False,
        vectorized=True,
        updating="deferred",
    ).x[:, None]
    ratio, epsilon1s = ratios(genes, eta, must_be_noisy)
    found, epsilon1 = Noisy.of(genes), float(epsilon1s[0, ratio.argmin()])

    sides = (-1.0) ** np.arange(objects)
    X = np.tile(sides[:, None] * found.Z[0], (2, 1))
    masses, noise, epsilon0 = found.masses[0], found.noise[0], float(found.epsilon0[0])
    best = simgood.best_margin(
        np.clip(X @ X.T, -1, 1),
        np.r_[sides, -sides],
        removed_mass(epsilon0, eta) + epsilon1,
        p=np.r_[masses * (1 - noise), masses * noise],
        objects=np.tile(np.arange(objects), 2),
        definition="unweighted",
        loss="violation",
    )
    return {
        "eta": eta,
        "must_be_noisy": must_be_noisy,
        "ratio": best.upper / ambiguous_removed(GAMMA, epsilon1, eta),
        "basis": best.basis,
        "epsilon0": epsilon0,
        "epsilon1": epsilon1,
        "objects": objects,
    }


if __name__ == "__main__":
    table = pd.DataFrame([searched(*each) for each in product(ETAS, (False, True), OBJECTS, SEEDS)])
    least = table.loc[table.groupby(["must_be_noisy", "eta"])["ratio"].idxmin()]
    print(least.to_csv(index=False, float_format="%.5g"), end="")
