"""Labels that are numbers: how they are read, learnt, ranked, reported and kept."""

import numpy as np
import pandas as pd
import pytest
from reading import read_sample, said
from scipy import stats
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score, root_mean_squared_error
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

import simgood
from simgood.assessment.report.verdict import _ties
from simgood.cli import main
from simgood.core.target import NumberTarget
from simgood.learning.kernel_learners import RidgeOnNumbers
from simgood.learning.number_intervals import NumberScoring
from simgood.learning.settings import Block
from simgood.learning.tasks import Training
from simgood.numerics.shifted import solve_shifted

RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 3))
Y = (X[:, 0] - X[:, 1] + RNG.normal(size=60) / 3).round(3)


def assess(data=X, labels=Y, **options):
    usual = {"jobs": 1, "similarity": "linear"} | ({} if "test" in options else {"repeats": 1})
    return simgood.assess(data, labels, **usual | options)


def scoring(values, groups=None):
    rows = np.arange(len(values))
    target = NumberTarget.of(values, np.ones(len(rows)), np.zeros(len(rows), bool))
    return NumberScoring(target, rows, rows if groups is None else groups, cross_validated=False)


def is_read_as_numbers(labels, **options):
    rows = np.random.default_rng(0).normal(size=(len(labels), 2))
    return isinstance(read_sample(rows, labels, to_compare=True, **options).target, NumberTarget)


# The learner


@pytest.mark.parametrize("size", [2, 3, 70])
def test_shifted_systems(size):
    B = np.random.default_rng(size).normal(size=(size, size))
    A, b, shifts = B @ B.T, B[0], np.array([1e-3, 1, 50])
    expected = np.transpose([np.linalg.solve(A + shift * np.eye(size), b) for shift in shifts])
    assert solve_shifted(A.copy(), b, shifts) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("Cs", [[3.0], [0.01, 3.0, 1e4]])
def test_ridge_is_scikit_learns_with_weights(Cs):
    rows, p = np.arange(60), 1.0 + np.arange(60) % 4
    target = NumberTarget.of(Y + 100, p, np.zeros(60, bool))
    training = Training(Block(X @ X.T, rows, rows, is_kernel=True), target, rows)
    for C, rule in zip(Cs, RidgeOnNumbers().rules(training, np.array(Cs)), strict=True):
        theirs = Ridge(training.kernel_space.scale / C).fit(X, Y + 100, p / p.mean())
        assert rule(2 * X @ X.T)[:, 0] == pytest.approx(theirs.predict(2 * X), abs=1e-7)


def test_on_diabetes_it_is_as_good_as_a_tuned_svr():
    rows, y = load_diabetes(return_X_y=True)
    result = assess(rows[:300], y, test=rows[300:], similarity="gaussian")
    grid = {"svr__C": [10, 100, 1000], "svr__gamma": [0.01, 0.1]}
    svr = GridSearchCV(make_pipeline(StandardScaler(), SVR()), grid).fit(rows[:300], y[:300])
    best, predicted = result.summary.iloc[0], result.model.predict(rows[300:])
    assert best["rmse"] == pytest.approx(root_mean_squared_error(y[300:], predicted))
    assert best["r2"] == pytest.approx(r2_score(y[300:], predicted))
    assert best["chance"] == pytest.approx(np.sqrt(np.mean((y[300:] - y[:300].mean()) ** 2)))
    assert best["rmse"] < 1.02 * root_mean_squared_error(y[300:], svr.predict(rows[300:]))


@pytest.mark.parametrize(("factor", "offset"), [(1e-100, 0), (1e100, 0), (1, 1e9)])
def test_the_units_of_the_numbers_change_nothing(factor, offset):
    plain, other = (assess(labels=y).summary.iloc[0] for y in (Y, factor * Y + offset))
    for column in ("rmse", "rmse_low", "rmse_high", "chance"):
        assert other[column] / factor == pytest.approx(plain[column], rel=1e-5)
    assert other["beats_chance"]


def test_the_numbers_of_the_test_rows_have_no_say_in_the_model():
    found = [assess(X[:40], Y[:40], test=X[40:], test_labels=y) for y in (Y[40:], -9 * Y[:20])]
    assert found[0].rows["predicted"].equals(found[1].rows["predicted"])


@pytest.mark.parametrize("data", [np.eye(60), np.ones((60, 60))])
def test_a_matrix_that_says_nothing_predicts_the_mean(data):
    result = assess(data, similarity=None, kind="similarity")
    assert result.summary["r2"].item() == pytest.approx(0, abs=0.02)
    assert not result.summary["beats_chance"].item()
    assert "guessing the mean" in result.answer[-1]


def test_groups_stop_a_row_from_being_scored_on_its_relatives():
    groups = np.arange(60) // 5
    rows, y = X[groups] + X / 100, np.random.default_rng(1).normal(size=12)[groups]
    loose, strict = (
        assess(rows, y, target="numbers", similarity="gaussian", groups=each).summary.iloc[0]
        for each in (None, groups)
    )
    assert loose["r2"] > 0.9
    assert not strict["beats_chance"]


def test_a_combination_has_what_each_input_lacks():
    result = assess({"a": X[:, :1], "b": X[:, 1:]}, combine=True)
    assert result.summary["similarity"][0] == "combination"
    assert result.summary["tied_with_best"].sum() == 1
    assert (result.members["low"] > 0).all()
    assert result.members["error_without"].tolist() == pytest.approx([1, 1], abs=0.3)
    assert r2_score(Y, result.model.predict({"a": X[:, :1], "b": X[:, 1:]})) > 0.9


def test_with_landmarks():
    assert assess(landmarks=10).summary["r2"].item() > 0.9


# How sure it is


def test_a_comparison_is_a_paired_t_test():
    a, b = np.random.default_rng(2).chisquare(1, (2, 60))
    found, theirs = scoring(Y).difference(1.5 * a, b), stats.ttest_rel(1.5 * a, b)
    assert found.p_value == pytest.approx(theirs.pvalue)
    ends = np.array(theirs.confidence_interval()) / (np.mean(1.5 * a) ** 0.5 + b.mean() ** 0.5)
    assert [found.low, found.high] == pytest.approx(np.ptp(Y) * ends)


def test_copies_in_a_group_are_one_piece_of_evidence():
    losses = np.random.default_rng(3).chisquare(1, 60)
    grouped = scoring(Y.repeat(4), np.arange(60).repeat(4)).interval(losses.repeat(4))
    assert grouped == pytest.approx(scoring(Y).interval(losses))


@pytest.mark.parametrize(("freedom", "least"), [(1000, 0.95), (5, 0.94), (3, 0.86)])
def test_intervals_cover_the_true_error(freedom, least):
    """With three degrees of freedom a squared error has no variance, and no interval holds."""
    errors = np.random.default_rng(4).standard_t(freedom, (1000, 60))
    truth, rows = np.ptp(Y) * np.sqrt(freedom / (freedom - 2)), scoring(Y)
    low, high = np.transpose([rows.interval(each**2) for each in errors])
    assert least <= np.mean((low <= truth) & (truth <= high)) < 0.99


def test_a_few_huge_errors_are_pointed_out():
    assert "One row makes" in " ".join(assess(labels=np.r_[Y[:-1], 30]).verdict)
    assert "squared error, so" not in " ".join(assess().verdict)


# Reading


@pytest.mark.parametrize(
    "labels",
    [
        Y,
        load_diabetes().target.astype(int),
        np.r_[np.zeros(200), np.arange(60) * 7],
        np.random.default_rng(0).normal(size=3000).round(1),
        np.arange(1001),
    ],
)
def test_a_plain_quantity_is_read_as_numbers(labels):
    assert is_read_as_numbers(labels)


@pytest.mark.parametrize(
    ("labels", "is_warned"),
    [
        (np.arange(60) % 5 / 2, False),
        (np.arange(300) % 100, False),
        (np.arange(40).repeat([20] * 10 + [1] * 30), True),
        ((9606 + 13 * np.arange(40)).repeat([20] * 20 + [2] * 20), True),
        (np.arange(400) % 40 / 10 + 1.1, True),
    ],
)
def test_numbered_classes_stay_classes(labels, is_warned):
    sample = read_sample(np.c_[np.cos(np.arange(len(labels)))], labels, to_compare=True)
    (note,) = (note for note in sample.notes if "--target numbers" in note)
    assert note.startswith("Warning") == is_warned
    assert is_read_as_numbers(labels, target="numbers")


def test_an_option_for_classes_makes_them_classes():
    assert not is_read_as_numbers(load_diabetes().target, target="classes", positive=200)
    sample = read_sample(*load_diabetes(return_X_y=True), to_compare=True, positive=200)
    assert "Warning: the labels look like a quantity" in said(sample)


@pytest.mark.parametrize("header", ["", "log S\n"])
@pytest.mark.parametrize("quote", ["", '"'])
def test_a_column_with_decimal_commas(file, header, quote):
    cells = "".join(f"{quote}{y:.2f}{quote}\n" for y in Y).replace(".", ",")
    sample = read_sample(X, file(header + cells), to_compare=True)
    assert sample.target.values == pytest.approx(Y, abs=0.0051)


def test_the_column_called_target_is_the_label_and_a_copy_is_warned_of():
    table = pd.DataFrame({"sex": np.arange(60) % 2, "a": X[:, 0], "b": X[:, 1], "target": Y})
    assert read_sample(table, to_compare=True).target.values.tolist() == Y.tolist()
    assert "Warning" not in said(read_sample(table, to_compare=True))
    assert "gives the label away: 'exp'" in said(
        read_sample(table.assign(exp=np.exp(Y)), to_compare=True)
    )


def test_rows_without_a_number_are_left_out():
    sample = read_sample(X, ["NA", "", *Y[2:]], to_compare=True)
    assert sample.target.values.tolist() == Y[2:].tolist()
    assert "no label, 2 in all" in said(sample)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": np.full(60, 2.5), "target": "numbers"}, "every label of data is 2.5"),
        ({"labels": ["<0.1", *Y[1:]]}, "row 1 has the label '<0.1', which is not a number"),
        ({"labels": list("ab") * 30, "target": "numbers"}, "pass --target classes"),
        ({"labels": np.r_[Y[1:], np.inf]}, "row 60 has the label 'inf', which is beyond"),
        ({"labels": Y * 1e-200}, "rescale"),
        ({"data": X[:9], "labels": Y[:9], "target": "numbers"}, "10 are needed"),
        ({"labels": np.r_[np.zeros(59), 1], "target": "numbers"}, "two different numbers"),
        ({"data": pd.DataFrame(X), "labels": None, "target": "numbers"}, "--label-column"),
        ({"target": "numbers", "positive": 1}, "--positive is for classes"),
        ({"target": "numbers", "exact_labels": True}, "--exact-labels is for classes"),
        ({"learner": "svm"}, "--learner svm is for classes"),
        ({"baselines": True}, "--baselines is for classes"),
        ({"margins": [0.1]}, "--margins is for classes"),
        ({"definition": "signed"}, "--definition is for classes"),
        ({"target": "ranks"}, "target"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        assess(**options)


# The folder


def test_from_the_command_to_predictions(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(X, columns=list("abc")).assign(logS=Y).to_csv("a.csv", index=False)
    options = ["--label-column", "logS", "--similarity", "linear", "--repeats", "1", "--jobs", "1"]
    assert main(["assess", "a.csv", *options, "--out", "out"]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert printed.startswith("For predicting a number (the column logS), linear with ridge")
    assert "plainly a quantity" in printed
    assert "classes only" not in printed
    summary, rows = pd.read_csv("out/summary.csv"), pd.read_csv("out/rows.csv")
    assert summary["rmse"].item() == pytest.approx(root_mean_squared_error(Y, rows["predicted"]))
    page = (tmp_path / "out/report.html").read_text()
    assert page.count("<img") == 2
    assert "balanced" not in page

    for _ in range(2):  # the second replaces the first
        assert main(["predict", "out", "a.csv", "--out", "p.csv"]) == 0
    predictions, model = pd.read_csv("p.csv"), simgood.load("out")
    assert list(predictions) == ["id", "predicted"]
    assert predictions["predicted"].tolist() == pytest.approx(model.predict(X))
    assert r2_score(Y, predictions["predicted"]) > 0.9
    with pytest.raises(ValueError, match="predicts numbers"):
        model.predict_proba(X)
    with pytest.raises(ValueError, match="needs classes"):
        assess().plot("curves")


def test_a_tie_with_a_far_worse_candidate_is_no_advice_to_take_it():
    result = assess({"good": X, "poor": X + np.random.default_rng(1).normal(size=X.shape)})
    tied = result.summary.assign(tied_with_best=True)
    assert "cheapest" in _ties(tied.assign(rmse=[0.40, 0.45]))
    assert _ties(tied).endswith("but it is the safest choice.")


def test_row_names_with_gaps_are_no_feature():
    table = pd.DataFrame({"rownames": np.arange(60) ** 2, "a": X[:, 0], "target": Y})
    assert read_sample(table, to_compare=True).views[0].features == ["a"]


@pytest.mark.parametrize(("similarity", "is_advised"), [("linear", True), ("cosine", False)])
def test_standardising_is_advised_only_where_it_would_help(similarity, is_advised):
    (warning, *_) = assess(X * [1, 1, 1000], similarity=similarity, standardize=False).answer
    assert "swamps" in warning
    assert ("pass --standardize" in warning) == is_advised
