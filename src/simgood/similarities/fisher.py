"""Fisher kernels (Jaakkola and Haussler), from generative models fitted without the labels.

    K(x, x′) = g(x)ᵀ I⁺ g(x′),   g(x) = ∇_θ log P(x | θ),   I = E[g gᵀ] under the model

Scores have heavy tails, so each kernel is then scaled to K(x, x) = 1.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from simgood.core.errors import InputError
from simgood.core.options import Count
from simgood.core.types import Indices, Matrix, Rows, Vector
from simgood.similarities.base import Similarity
from simgood.similarities.scaling import Scaling
from simgood.similarities.strings import unknown_letter
from simgood.similarities.vectors import OnScaledFeatures, unit_rows

INFORMATION_DRAWS = 20_000  # a mixture's information has no closed form, so it is sampled
MOST_PARAMETERS = 30_000  # the information matrix has the square of this many entries
ASSESSED_FEATURES = 500  # `assess` fits it in every fold, and so takes fewer


@dataclass(frozen=True, eq=False)
class Mixture:
    """Gaussians with diagonal covariances; θ = (logits, means, log standard deviations)."""

    logits: Vector
    means: Matrix
    log_spreads: Matrix

    @property
    def proportions(self) -> Vector:
        return np.asarray(np.exp(self.logits - np.logaddexp.reduce(self.logits)))

    def gradients(self, X: Matrix) -> Matrix:
        """With z = (x − μ_k)/σ_k and r_k = P(k | x):  r_k − π_k,  r_k z/σ_k  and  r_k (z² − 1)."""
        spreads = np.exp(self.log_spreads)
        z = (X[:, None, :] - self.means) / spreads
        joint = self.logits - (z**2 / 2 + self.log_spreads).sum(axis=2)
        r = np.exp(joint - np.logaddexp.reduce(joint, axis=1, keepdims=True))
        parts = (r - self.proportions, r[:, :, None] * z / spreads, r[:, :, None] * (z**2 - 1))
        return np.hstack([part.reshape(len(X), -1) for part in parts])

    def draw(self, count: int, rng: np.random.Generator) -> Matrix:
        k = rng.choice(len(self.logits), size=count, p=self.proportions)
        return np.asarray(rng.normal(self.means[k], np.exp(self.log_spreads[k])))


@dataclass
class MixtureFisher(OnScaledFeatures):
    """The Fisher kernel of a mixture of `components` diagonal Gaussians. Its information is
    estimated from 20,000 draws."""

    components: Count = 2

    name = "fisher"
    kernel = True

    def objection(self, rows: Matrix) -> str | None:
        if rows.shape[1] > ASSESSED_FEATURES:
            return f"fisher takes up to {ASSESSED_FEATURES} features"
        return None

    def fit(self, rows: Matrix, rng: np.random.Generator) -> None:
        from sklearn.mixture import GaussianMixture

        if (parameters := self.components * (2 * rows.shape[1] + 1)) > MOST_PARAMETERS:
            raise InputError(
                f"fisher's mixture would have {parameters:,} parameters, and the limit is "
                f"{MOST_PARAMETERS:,}; use fewer components or features"
            )
        self.scaling = Scaling(rows, self.standardize)
        X = self.scaling(rows)
        X = X[np.lexsort(X.T)]  # so that the order of the rows cannot move the local optimum
        components = min(self.components, len(np.unique(X, axis=0)))
        fit = GaussianMixture(
            components,
            covariance_type="diag",
            reg_covar=1e-2 * (X.var(axis=0).mean() or 1),  # keeps a flat feature's score finite
            max_iter=500,
            random_state=int(rng.integers(2**31)),
        ).fit(X)
        self.model = Mixture(np.log(fit.weights_), fit.means_, np.log(fit.covariances_) / 2)
        batches = (
            self.model.gradients(self.model.draw(INFORMATION_DRAWS // 20, rng)) for _ in range(20)
        )
        values, vectors = np.linalg.eigh(sum(g.T @ g for g in batches) / INFORMATION_DRAWS)
        rank = values > 1e-10 * values.max()  # adding a constant to the logits changes nothing
        self.whitening = vectors[:, rank] / np.sqrt(values[rank])

    def features(self, rows: Matrix) -> Matrix:
        """I^(−½) g(x)"""
        return np.asarray(self.model.gradients(self.scaling(rows)) @ self.whitening)

    def __call__(self, A: Matrix, B: Matrix) -> Matrix:
        return unit_rows(self.features(A)) @ unit_rows(self.features(B)).T


@dataclass
class MarkovFisher(Similarity):
    """The Fisher kernel of a first-order Markov chain, with its exact information.

    θ is the logits of each transition, and the last state stands for the start of a string.
    Letters that training never saw are skipped, and so is the N of DNA.
    """

    name = "fisher"
    takes = "sequences"
    kernel = True

    def fit(self, rows: Rows, rng: np.random.Generator) -> None:
        known = set("".join(rows)) - {unknown_letter(rows)}
        self.letters = {letter: code for code, letter in enumerate(sorted(known))}
        counts = sum(self._counts(text) for text in rows) + np.ones(1)  # Laplace smoothing
        self.transitions = counts / counts.sum(axis=1, keepdims=True)
        self.visits = self._expected_visits(np.array([len(text) for text in rows]))

    def gradients(self, rows: Rows) -> Matrix:
        """n_ab − n_a P(b | a), where n_ab counts the steps from a to b."""
        counts = np.array([self._counts(text) for text in rows])
        expected = counts.sum(axis=2, keepdims=True) * self.transitions
        return np.asarray((counts - expected).reshape(len(rows), -1))

    def features(self, rows: Rows) -> Matrix:
        """I^(−½) g(x).

        I has one block E[n_a] (diag P_a − P_a P_aᵀ) for each state. A state's gradients sum to
        zero, and on such vectors the block's inverse is diag 1/(E[n_a] P_a).
        """
        information = (self.visits[:, None] * self.transitions).ravel()
        return np.asarray(
            self.gradients(rows) / np.sqrt(np.where(information, information, np.inf))
        )

    def __call__(self, A: Rows, B: Rows) -> Matrix:
        return unit_rows(self.features(A)) @ unit_rows(self.features(B)).T

    def _counts(self, text: str) -> Matrix:
        size = len(self.letters)
        states = [size, *(self.letters[letter] for letter in text if letter in self.letters)]
        steps = np.array([a * size + b for a, b in pairwise(states)], dtype=np.intp)
        counts = np.bincount(steps, minlength=(size + 1) * size)
        return counts.reshape(size + 1, size).astype(np.float64)

    def _expected_visits(self, lengths: Indices) -> Vector:
        """E[n_a] under the model, for strings as long as the training rows."""
        state = np.zeros(len(self.transitions))
        state[-1] = 1
        visits = np.zeros_like(state)
        for still_running in 1 - np.cumsum(np.bincount(lengths))[:-1] / len(lengths):
            visits += still_running * state
            state = np.append(state @ self.transitions, 0)
        return visits
