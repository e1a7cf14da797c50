"""Intervals, comparisons and verdicts; and scores that depend on nothing but their candidate."""

import numpy as np
import pandas as pd
import pytest
from reading import read_sample
from scipy import sparse, stats
from scipy.spatial.distance import cdist
from sklearn.metrics import roc_auc_score

import simgood
from simgood.assessment.candidates import candidates_of
from simgood.assessment.options import Measuring
from simgood.assessment.protocol import plan
from simgood.core.target import ClassTarget
from simgood.learning import intervals
from simgood.learning.class_intervals import ClassScoring

RNG = np.random.default_rng(0)
Y = np.tile([1, 0, 0, 0, 0], 16)
X = RNG.normal(size=(80, 3)) + np.outer(Y, [4, 0, 0])
NOISE = RNG.normal(size=(80, 3))
G = np.exp(-cdist(X, X, "sqeuclidean") / 8)


def assess(*arguments, **options):
    return simgood.assess(*arguments, **{"jobs": 1, "margins": [0.1], "repeats": 1} | options)


def scoring(sizes, groups=None, cross_validated=False):
    codes = np.arange(len(sizes)).repeat(sizes)
    groups = np.arange(len(codes)) if groups is None else groups
    target = ClassTarget.of_classes(list(map(str, sizes)), codes, np.ones(len(codes)))
    return ClassScoring.of(target, np.arange(len(codes)), groups, cross_validated)


def test_the_interval_of_two_classes_is_agresti_and_caffos():
    errors = np.r_[np.arange(1000) < 100, np.arange(500) < 150].astype(float)
    p, n = np.array([101 / 1002, 151 / 502]), np.array([1002, 502])
    half = 1.96 * np.sqrt(np.sum(p * (1 - p) / n)) / 2
    expected = (p.mean() - half, p.mean() + half)
    assert scoring([1000, 500]).interval(errors) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("sizes", "rates"),
    [
        ([190, 10], [0.1, 0.1]),
        ([190, 10], [0.02, 0.4]),
        ([5] * 40, [0.2] * 40),
        ([30, 30], [0, 0.03]),
    ],
)
def test_intervals_cover_and_tests_keep_their_level(sizes, rates):
    rng, rows = np.random.default_rng(1), scoring(sizes)
    draws = 1.0 * (rng.random((600, sum(sizes))) < np.repeat(rates, sizes))
    low, high = np.transpose([rows.interval(errors) for errors in draws])
    assert np.mean((low <= np.mean(rates)) & (np.mean(rates) <= high)) >= 0.93
    alarms = [rows.difference(a, b).p_value < 0.05 for a, b in zip(draws, draws[::-1], strict=True)]
    assert np.mean(alarms) <= 0.07


def test_folds_groups_and_rivals_each_widen_an_interval():
    errors = np.tile(np.arange(50) < 10, 2).astype(float)
    alone = scoring([50, 50]).interval(errors)[1]
    assert scoring([50, 50], cross_validated=True).interval(errors)[1] > alone + 0.005
    assert scoring([50, 50], np.arange(100) // 10).interval(errors)[1] > alone + 0.1
    assert scoring([50, 50]).interval(errors, 4)[1] > alone + 0.02
    assert scoring([50, 50], np.arange(100) // 10).interval(0 * errors)[1] > 0.2


@pytest.mark.parametrize("rate", [0.03, 0.15, 0.3, 0.5])
@pytest.mark.parametrize("groups", [4, 10])
def test_intervals_cover_when_a_few_groups_err_as_wholes(groups, rate):
    rows = scoring([5 * groups] * 2, np.arange(groups).repeat(10))
    draws = (np.random.default_rng(3).random((400, groups)) < rate).repeat(10, axis=1)
    low, high = np.transpose([rows.interval(1.0 * errors) for errors in draws])
    assert np.mean((low <= rate) & (rate <= high)) >= 0.93


def test_ten_groups_without_a_mistake_beat_chance():
    rows = scoring([50, 50], np.arange(10).repeat(10), cross_validated=True)
    assert rows.interval(np.zeros(100), candidates=5) == pytest.approx((0, 1 - 0.005**0.1))


def test_a_difference_is_a_paired_t_test():
    worse, better = 1.0 * (np.random.default_rng(2).random((2, 4000)) < [[0.21], [0.2]])
    found, expected = (
        scoring([2000, 2000]).difference(worse, better),
        stats.ttest_rel(worse, better),
    )
    assert 0.001 < expected.pvalue < 0.9
    assert found.p_value == pytest.approx(expected.pvalue, rel=0.02)
    assert (found.low, found.high) == pytest.approx(tuple(expected.confidence_interval()), abs=1e-4)


@pytest.mark.parametrize("freedom", [1, 2.5, 7, 300])
@pytest.mark.parametrize(("t", "m"), [(0.5, 3), (2.3, 2), (3, 12), (4, 60)])
def test_the_allowance_for_all_pairs_is_tukeys(t, m, freedom):
    found, tukey = (
        intervals.paired_test(t, 1, freedom, m, 0.01),
        stats.studentized_range(m, freedom),
    )
    assert found.p_value == pytest.approx(tukey.sf(np.sqrt(2) * t), rel=1e-3)
    assert tukey.sf(np.sqrt(2) * (found.high - t)) == pytest.approx(0.05, rel=1e-3)


@pytest.fixture(scope="module")
def three():
    with_copies = np.r_[NOISE[:70], NOISE[:10]]
    return assess({"noise": with_copies, "signal": X, "twin": X[:, ::-1]}, Y, similarity="distance")


def test_a_decision_is_given_with_its_evidence(three):
    pairs = three.comparisons.set_index(["better", "worse"])
    errors = three.summary.set_index("similarity")["balanced_error"]
    clear, tie = pairs.loc["signal: distance", "noise: distance"], pairs.iloc[0]
    assert clear["difference"] == pytest.approx(
        errors["noise: distance"] - errors["signal: distance"]
    )
    assert clear["low"] > 0
    assert tie["low"] < 0 < tie["high"]
    assert tie["rows_needed"] > len(Y)
    assert three.summary["tied_with_best"].tolist() == [True, True, False]
    verdict = " ".join(three.verdict)
    assert (
        f"signal: distance beats noise: distance by {100 * clear['difference']:.1f} points"
        in verdict
    )
    assert "cannot tell signal: distance from twin: distance" in verdict
    assert f"about {tie['rows_needed']:,.0f} rows" in verdict


def test_the_rows_give_the_errors_and_the_auc(three):
    for best in three.summary.itertuples():
        rows = three.rows[three.rows["similarity"] == best.similarity]
        assert rows["label"].tolist() == list(map(str, Y))
        assert ((rows["margin"] < 0) == (rows["predicted"] != rows["label"])).all()
        assert rows.groupby("label")["error"].mean().mean() == pytest.approx(best.balanced_error)
        of_1 = rows["probability"].where(rows["predicted"] == "1", 1 - rows["probability"])
        assert roc_auc_score(Y, of_1.round(12)) == pytest.approx(best.auc)


def test_a_score_does_not_depend_on_the_other_candidates(three):
    alone = assess({"signal": X}, Y, similarity="distance").rows
    beside = three.rows[three.rows["similarity"] == "signal: distance"]
    assert alone["margin"].tolist() == beside["margin"].tolist()


@pytest.mark.parametrize("learner", ["auto", "svm", "ridge"])
def test_neither_the_scale_nor_an_odd_diagonal_misleads_a_kernel_learner(learner):
    scales = {"G": G, "tiny": 1e-13 * G, "huge": 1e13 * G}
    diagonals = {
        "dominant": 0.01 * G + 0.99 * np.eye(80),
        "uneven": G + np.diag(np.linspace(50, 300, 80)),
        "empty": G - np.eye(80),
    }
    found = assess(scales | diagonals, Y, kind="similarity", learner=learner).summary
    errors = found.set_index("similarity")["balanced_error"]
    assert np.ptp(errors[list(scales)]) == 0
    assert errors.max() < 0.05


def test_a_votes_score_depends_neither_on_the_diagonal_nor_on_the_scale():
    matrices = {
        "G": G,
        "diagonal": 0.01 * G + 0.99 * np.eye(80),
        "tiny": 1e-13 * G,
        "huge": 1e13 * G,
    }
    summary = assess(matrices, Y, learner="vote").summary
    assert summary["balanced_error"][0] < 0.15
    assert np.ptp(summary["balanced_error"]) == 0
    assert np.ptp(summary["auc"]) < 1e-3


def test_no_better_than_chance_is_said_only_when_it_is_shown():
    sites = np.arange(80) // 40
    unsure = assess(X, Y, similarity="linear", groups=sites).verdict[0]
    assert "cannot tell" in unsure
    assert "only 2 groups" in unsure
    constant = assess(np.ones((300, 300)), np.arange(300) % 2, kind="similarity")
    assert "is no better than chance" in constant.verdict[0]
    assert "cannot tell" in assess(np.eye(20), np.arange(20) % 2).verdict[0]


def test_folds_and_repeats():
    def folds(sample, **options):
        return plan(sample, sample.views, Measuring(**options)).folds

    assert max(folds(read_sample(X, Y, to_compare=True), folds=20, repeats=2)) == (1, 19)
    table = pd.DataFrame(X).assign(label=Y, part=np.arange(80) // 30)
    sample = read_sample(table, folds="part", to_compare=True)
    assert sample.views[0].values.shape == (80, 3)
    tests = [sample.origin[fold.test].tolist() for fold in folds(sample).values()]
    assert tests == [list(range(30)), list(range(30, 60)), list(range(60, 80))]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "folds must be"),
        ({"folds": 81}, "more than the 80 rows"),
        ({"folds": "part"}, "no column 'part'"),
        ({"folds": Y}, "fewer than two classes"),
        ({"folds": np.arange(80) % 2, "repeats": 2}, "leave out --repeats"),
        ({"folds": 3, "test": X}, "--test replaces the folds"),
        ({"combine": True}, "at least two candidates"),
    ],
)
def test_options_that_cannot_be_met(options, message):
    with pytest.raises(ValueError, match=message):
        assess(X, Y, similarity="linear", **options)


COUNTS = RNG.poisson(5, (80, 6))


@pytest.mark.parametrize(
    ("rows", "asked", "standardized", "extra"),
    [
        (X, None, True, set()),
        (X, False, False, set()),
        (X / np.linalg.norm(X, axis=1, keepdims=True), None, False, set()),
        (COUNTS > 5, None, False, {"tanimoto"}),
        (COUNTS > 5, True, True, {"tanimoto"}),
        (COUNTS, None, True, {"braycurtis"}),
        (COUNTS / COUNTS.sum(axis=1, keepdims=True), None, True, {"braycurtis"}),
        (sparse.csr_array(np.maximum(NOISE, 0)), None, False, set()),
    ],
)
def test_the_usual_candidates_suit_the_features(rows, asked, standardized, extra):
    sample = read_sample(rows, Y)
    candidates, notes = candidates_of(sample, sample.views, Measuring(standardize=asked))
    assert candidates.keys() == {"linear", "gaussian", "distance", "fisher", "cosine"} | extra
    assert candidates["linear"].similarities[0].standardize == standardized
    assert any("was standardised" in note for note in notes) == standardized


def test_a_combination_uses_what_each_input_knows():
    """The label is a sum of two things, of which each input has one."""
    rng = np.random.default_rng(0)
    parts = {name: rng.normal(size=(240, 2)) for name in ("left", "right", "noise")}
    y = parts["left"][:, 0] + parts["right"][:, 0] > 0
    train, test = (
        {name: rows[part] for name, rows in parts.items()}
        for part in np.split(np.arange(240), [90])
    )
    result = assess(train, y, test=test, similarity="linear", combine=True, repeats=None)
    assert "the pick is combination" in result.answer[0]
    assert "the sole winner" in result.answer[2]
    adds = result.members.set_index("member")
    assert (adds["low"] > 0).to_dict() == {"left": True, "right": True, "noise": False}
    wrong = result.model.predict(test) != y[90:]
    assert wrong.mean() == pytest.approx(result.summary["error"][0])
