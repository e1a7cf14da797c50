"""A similarity as a search engine: a held-out row is the query, and the references are ranked.

A reference is relevant if it has the query's class. With R the relevant ones,

    precision at 1    = the share of R among the references that tie for first place,
    average precision = mean over r in R of  #{r′ in R : s(r′) ≥ s(r)} / #{x : s(x) ≥ s(r)}.

The second is scikit-learn's `average_precision_score`. Neither gains from the order of ties.
"""

import numpy as np

from simgood.core.types import Indices, Matrix, Vector

MEASURES = ("precision_at_1", "mean_average_precision")
BITS = 40  # scores that agree in so many are ties, and differ only by round-off


def precisions(S: Matrix, queries: Indices, references: Indices) -> Matrix:
    """Both MEASURES for each row of S, from the classes of its rows and of its references.

    They are NaN for a query with nothing to find. The layers of a combination are added up.
    """
    found = np.full((len(S), len(MEASURES)), np.nan)
    for row, code in enumerate(queries):
        scores = _rounded(S[row].reshape(-1, len(references)).sum(axis=0))
        every, relevant = np.sort(scores), np.sort(scores[references == code])
        if len(relevant):
            at_1 = np.sum(relevant == every[-1]) / np.sum(every == every[-1])
            found[row] = at_1, np.mean(_at_least(relevant, relevant) / _at_least(every, relevant))
    return found


def _at_least(ordered: Vector, thresholds: Vector) -> Indices:
    return len(ordered) - np.searchsorted(ordered, thresholds)


def _rounded(scores: Vector) -> Vector:
    fractions, exponents = np.frexp(scores)
    return np.asarray(np.ldexp(np.rint(fractions * 2.0**BITS), exponents - BITS))
