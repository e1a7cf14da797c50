"""Precision at 1 and mean average precision, against scikit-learn and closed forms."""

import numpy as np
import pytest
from sklearn.metrics import average_precision_score
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import KNeighborsClassifier

import simgood
from simgood.learning.search import precisions

RNG = np.random.default_rng(0)
CODES = np.repeat([0, 1, 2], [30, 20, 10])
X = RNG.normal(size=(60, 4)) + 1.5 * np.eye(4)[CODES]
FOLDS = np.arange(60) % 3


def assess(data, labels=CODES, **options):
    return simgood.assess(data, labels, **{"curves": False, "jobs": 1} | options)


@pytest.mark.parametrize("digits", [0, 1, 9])
def test_average_precision_is_scikit_learns_even_with_ties(digits):
    S = np.random.default_rng(digits).normal(size=(60, 60)).round(digits)
    theirs = [
        average_precision_score(code == CODES, row) for code, row in zip(CODES, S, strict=True)
    ]
    assert precisions(S, CODES, CODES)[:, 1] == pytest.approx(theirs)


def test_ties_and_round_off_give_a_query_only_its_share():
    S = np.array([[0.1 + 0.2, 0.3, 0.3, 0.0]] * 2)
    found = precisions(S, np.array([0, 7]), np.array([0, 1, 1, 0]))
    assert found[0] == pytest.approx([1 / 3, (1 / 3 + 2 / 4) / 2])
    assert np.isnan(found[1]).all()


@pytest.mark.parametrize("learner", ["auto", "vote"])
def test_held_out_rows_search_the_training_rows_of_their_fold(learner):
    hits, averages = [], []
    for test in (fold == FOLDS for fold in range(3)):
        nearest = KNeighborsClassifier(1, metric="cosine").fit(X[~test], CODES[~test])
        hits += list(nearest.predict(X[test]) == CODES[test])
        for code, row in zip(CODES[test], cosine_similarity(X[test], X[~test]), strict=True):
            averages.append(average_precision_score(CODES[~test] == code, row))
    best = assess(X, similarity="cosine", folds=FOLDS, learner=learner).summary.iloc[0]
    assert best["precision_at_1"] == pytest.approx(np.mean(hits))
    assert best["mean_average_precision"] == pytest.approx(np.mean(averages))


def test_the_identity_matrix_scores_the_share_of_the_class():
    best = assess(np.eye(60), kind="similarity", folds=np.arange(60) % 5).summary.iloc[0]
    chance = np.sum((np.bincount(CODES) / 60) ** 2)
    assert best[["precision_at_1", "mean_average_precision"]].tolist() == pytest.approx(
        [chance] * 2
    )


def test_another_order_is_pointed_out():
    """A learner can ignore features that are only noise, and a search cannot."""
    signs, rng = 2 * (np.arange(90) % 2) - 1, np.random.default_rng(1)
    buried = np.c_[signs + rng.normal(size=90) / 4, 6 * rng.normal(size=(90, 4))]
    blurred = signs[:, None] + 1.2 * rng.normal(size=(90, 2))
    options = {"similarity": "linear", "standardize": False, "repeats": 1}
    result = assess({"buried": buried, "blurred": blurred}, signs, **options)
    assert result.summary["input"].tolist() == ["buried", "blurred"]
    assert "differently from the error: blurred: linear has the best" in " ".join(result.verdict)
    result = assess({"clear": buried[:, :1] + blurred / 9, "blurred": blurred}, signs, **options)
    assert "Search orders the candidates as the error does" in " ".join(result.verdict)
