"""From scores to probabilities, by one temperature T:

    P(class c | x)  ∝  exp(score_c(x) / T).

So the most probable class is always the one that is predicted. T is fitted on held-out scores with
the classes at equal mass, and the probabilities therefore assume equally common classes.
"""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import softmax

from simgood.core.target import TIE, ClassTarget
from simgood.core.types import Indices, Matrix

UNCALIBRATED = 2.0  # if no row could be held out; a margin of 1 then means 73%, of two classes
RANGE = (1e-3, 1e3)  # of T, over the spread of the scores


def probabilities(scores: Matrix, temperature: float) -> Matrix:
    return np.asarray(softmax(scores / temperature, axis=1))


def temperature_for(scores: Matrix, rows: Indices, target: ClassTarget) -> float:
    """That of least cross-entropy. As in Platt's method, each label is doubted by 1/(n + 2), so
    that n rows without a mistake do not give certainty."""
    behind = scores.astype(np.float64) - scores.max(axis=1, keepdims=True)
    if not len(rows) or (spread := -behind.mean()) <= TIE:
        return UNCALIBRATED
    masses, doubt = target.masses(rows), 1 / (len(np.unique(rows)) + 2)
    own = behind[np.arange(len(rows)), target.codes[rows]]
    others = (behind.sum(axis=1) - own) / (target.count - 1)
    wanted = masses @ ((1 - doubt) * own + doubt * others)

    def cross_entropy(log_T: float) -> float:
        T = np.exp(log_T)
        return float(masses @ np.log(np.exp(behind / T).sum(axis=1)) - wanted / T)

    bounds = np.log(spread * np.array(RANGE))
    return float(np.exp(minimize_scalar(cross_entropy, bounds=bounds, method="bounded").x))
