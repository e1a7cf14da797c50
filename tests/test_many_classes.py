"""`assess` with more than two classes."""

import numpy as np
import pandas as pd
import pytest
from reading import read_sample
from scipy.spatial.distance import cdist
from sklearn.metrics import confusion_matrix, roc_auc_score

import simgood
from simgood.core.target import ClassTarget

RNG = np.random.default_rng(0)
NAMES = np.array(["ash", "elm", "fir", "oak"])
CODES = np.tile([0, 0, 1, 2, 3], 12)
X = (
    RNG.normal(size=(60, 2)) + np.array([[0, 0], [9, 0], [0, 9], [0.5, 9]])[CODES]
)  # fir is like oak
K = np.exp(-cdist(X, X, "sqeuclidean") / 20)
MARGINS = [0.2, 0.02]


def assess(*arguments, **options):
    return simgood.assess(*arguments, margins=MARGINS, jobs=1, **options)


@pytest.fixture(scope="module")
def result():
    return assess({"near": K, "constant": np.ones((60, 60))}, NAMES[CODES], repeats=1)


def test_one_ranking_by_the_mean_error_of_the_classes(result):
    summary = result.summary.set_index("similarity")
    assert summary["chance"].tolist() == [0.75, 0.75]
    assert summary["beats_chance"].to_dict() == {"near": True, "constant": False}
    assert summary["balanced_error"]["constant"] == pytest.approx(0.75)
    assert summary["majority_error"]["near"] == pytest.approx(0.6)
    rows = result.rows.query("similarity == 'near'")
    shares = confusion_matrix(rows["label"], rows["predicted"], normalize="true")
    assert summary["balanced_error"]["near"] == pytest.approx(1 - shares.diagonal().mean())
    confusion = result.confusion.query("similarity == 'near'")
    table = confusion.pivot_table("share", "label", "predicted", fill_value=0)
    assert table.to_numpy() == pytest.approx(shares)


def test_the_classes_that_cannot_be_told_apart_are_named(result):
    classes = result.classes.query("similarity == 'near'").set_index("label")
    assert classes["rows"].tolist() == [24, 12, 12, 12]
    assert classes["confused_with"].dropna().to_dict() == {"fir": "oak", "oak": "fir"}
    assert "most often as" in " ".join(result.verdict)
    (image,) = result.plot("confusion").axes[0].images
    assert image.get_array()[2, 3] == pytest.approx(100 * classes["error"]["fir"])


def test_goodness_is_certified_for_each_class_against_its_rival(result):
    curves = result.goodness.query("similarity == 'near' and split == 'in_sample'")
    assert set(curves["label"]) == set(NAMES)
    assert set(curves["basis"]) == {"certified"}
    functions = {"kernel": simgood.kernel_goodness, "similarity": simgood.similarity_goodness}
    for (view, label, rival), rows in curves.groupby(["view", "label", "against"]):
        pair = np.isin(NAMES[CODES], [label, rival])
        expected = functions[view](K[np.ix_(pair, pair)], CODES[pair], MARGINS).value
        assert rows["value"].tolist() == pytest.approx(expected, abs=2e-6)
    assert curves.query("label == 'fir'")["value"].min() > 0.5


def test_a_test_file_is_scored_by_the_model_that_is_kept():
    found = assess(X[:40], CODES, test=X[40:], similarity="gaussian", baselines=True)
    predicted = found.model.predict(X[40:])
    assert predicted.tolist() == found.rows["predicted"].astype(int).tolist()
    assert found.summary["error"][0] == pytest.approx(np.mean(predicted != CODES[40:]))
    assert (found.baselines["balanced_error"] < 0.4).all()
    scores, weights = (
        found.model.predict_proba(X[40:]),
        1 / np.bincount(CODES)[CODES[40:]],
    )
    areas = [roc_auc_score(CODES[40:] == c, scores[:, c], sample_weight=weights) for c in range(4)]
    assert found.summary["auc"][0] == pytest.approx(np.mean(areas))


def test_a_hundred_classes():
    codes = np.tile(np.arange(100), 4)
    rows = RNG.normal(size=(100, 24))[codes] + RNG.normal(size=(400, 24)) / 5
    found = simgood.assess(
        rows[:300],
        codes,
        test=rows[300:],
        similarity="cosine",
        landmarks=200,
        margins=[0.1],
        jobs=1,
    )
    assert found.summary["chance"][0] == 0.99
    assert found.summary["balanced_error"][0] < 0.1
    assert len(found.classes) == 100
    assert len(found.plot("confusion").axes[0].get_xticks()) <= 30


def test_rare_classes_are_left_out_with_a_warning():
    labels = NAMES[CODES].astype(object)
    labels[:3] = ["yew", "yew", "box"]
    sample = read_sample(X, labels, to_compare=True)
    assert (sample.target.classes, len(sample.target.codes)) == (list(NAMES), 57)
    assert "their 3 rows, and are never predicted: 'box', 'yew'" in sample.notes[-1]
    groups = np.where(CODES == 1, 0, np.arange(60))
    assert "elm" not in read_sample(X, NAMES[CODES], groups=groups, to_compare=True).target.classes
    with pytest.raises(ValueError, match=r"fewer than 3 training rows.*--label-column"):
        assess(pd.DataFrame(X), RNG.random(60), target="classes")


def test_a_tie_is_as_wrong_as_a_draw_among_the_tied():
    scores = np.array([[1.0, 1, 0], [1, 1, 1], [0, 1, 1], [2, 1, 1]])
    target = ClassTarget.of_classes(list("abc"), np.zeros(4, int), np.ones(4))
    assert target.losses(scores, np.arange(4)) == pytest.approx([1 / 2, 2 / 3, 1, 0])
