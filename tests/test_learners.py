"""The learners that rank and are kept: against other solvers, and on any kind of similarity."""

import subprocess
import sys

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.linear_model import Ridge as TheirRidge
from sklearn.svm import SVC

import simgood
from simgood.assessment import widening
from simgood.cli import main
from simgood.core import progress
from simgood.core.target import ClassTarget
from simgood.learning import kernel_learners, kernel_space
from simgood.learning.calibration import temperature_for
from simgood.learning.kernel_learners import Ridge, Svm
from simgood.learning.kernel_space import KernelSpace
from simgood.learning.model import scores_of
from simgood.learning.settings import Block
from simgood.learning.tasks import Training
from simgood.solvers import biased

RNG = np.random.default_rng(0)
CODES = RNG.choice(3, 400, p=[0.5, 0.3, 0.2])
X = RNG.normal(size=(400, 3)) + np.outer(CODES, [4, 0, 0]) + 5  # the middle class lies between
G = np.exp(-cdist(X, X, "sqeuclidean") / 10)
TRAIN, NEW = slice(90), slice(90, None)
LEARNERS = ["auto", "svm", "ridge", "neighbours", "landmarks", "vote"]


def assess(*arguments, **options):
    usual = {"jobs": 1, "repeats": None if "test" in options else 1, "curves": False}
    return simgood.assess(*arguments, **usual | options)


def training(K, codes):
    rows, names = np.arange(len(K)), list(map(str, np.unique(codes)))
    target = ClassTarget.of_classes(names, codes, np.ones(len(K)))
    return Training(Block(K, rows, rows), target, rows)


@pytest.mark.parametrize("few_rows", [0, biased.FEW_ROWS])
@pytest.mark.parametrize("K", [G, X @ X.T / 200], ids=["gaussian", "low rank"])
def test_the_svm_reaches_the_optimum_of_one_with_a_free_bias(K, few_rows, monkeypatch):
    monkeypatch.setattr(biased, "FEW_ROWS", few_rows)
    rows, Cs = np.arange(0, 160, 2), np.array([0.1, 3, 100])
    y, weights = np.where(X[rows, 1] + X[rows, 0] / 4 > 6 + np.sin(rows), 1.0, -1.0), 1 + rows % 3.0
    among = K[np.ix_(rows, rows)]
    found = biased.svms_with_bias(K, 1.0, rows, y, weights, Cs, tick=lambda: None)
    for C, c, intercept in zip(Cs, *found, strict=True):
        ours = c @ among @ c / 2 + C * weights @ np.maximum(1 - y * (among @ c + intercept), 0)
        d = cp.Variable(len(y))
        dual = y @ d - cp.quad_form(d, cp.psd_wrap(among)) / 2
        bounds = [cp.multiply(y, d) >= 0, cp.multiply(y, d) <= C * weights, cp.sum(d) == 0]
        best = cp.Problem(cp.Maximize(dual), bounds).solve(solver="CLARABEL")
        assert best * (1 - 1e-6) <= ours <= best * 1.01  # the bias costs a little


@pytest.mark.parametrize("dense_pairs", [0, 100])
def test_one_against_one_agrees_with_libsvm(dense_pairs, monkeypatch):
    monkeypatch.setattr(kernel_learners, "DENSE_PAIRS", dense_pairs)
    given = training(G[TRAIN, TRAIN], CODES[TRAIN])
    (rule,) = Svm().rules(given, np.array([2.0]))
    theirs = SVC(C=2 / given.kernel_space.scale, kernel="precomputed", class_weight="balanced")
    theirs.set_params(decision_function_shape="ovo").fit(G[TRAIN, TRAIN], CODES[TRAIN])
    a, b, c = theirs.decision_function(G[NEW, TRAIN]).T  # 0 against 1, 0 against 2, 1 against 2
    worst = np.c_[np.minimum(a, b), np.minimum(-a, c), np.minimum(-b, -c)]
    assert rule(G[NEW, TRAIN]) == pytest.approx(worst, abs=0.05)


@pytest.mark.parametrize("classes", [2, 3])
def test_ridge_agrees_with_scikit_learns(classes):
    codes = CODES[TRAIN] % classes
    given = training(X[TRAIN] @ X[TRAIN].T, codes)
    (rule,) = Ridge().rules(given, np.array([0.3]))
    theirs = TheirRidge(alpha=given.kernel_space.scale / 0.3)
    theirs.fit(X[TRAIN], 2 * np.eye(classes)[codes] - 1, sample_weight=given.weights)
    assert scores_of(rule, X[NEW] @ X[TRAIN].T) == pytest.approx(theirs.predict(X[NEW]))


@pytest.mark.parametrize("kind", ["kernel", "distance", "indefinite", "asymmetric", "tall"])
def test_any_block_becomes_the_root_of_its_square(kind):
    K, noise = G[:40, :40], np.random.default_rng(1).normal(0, 0.1, (40, 40))
    S = {
        "kernel": K,
        "distance": -cdist(X[:40], X[:40]),
        "indefinite": K + noise + noise.T,
        "asymmetric": K + noise,
        "tall": K[:, :9],
    }[kind]
    space = KernelSpace.of(S, 1, False, kind != "tall", np.full(40, 1 / 40))
    assert (space.projections[0] is None) == (kind in ("kernel", "distance"))
    root, centred = (M - M.mean(0) - M.mean(1, keepdims=True) + M.mean() for M in (space.K, S))
    assert root @ root == pytest.approx(centred @ centred.T, abs=1e-8)
    assert np.linalg.eigvalsh(root)[0] > -1e-8


def test_a_class_between_others_is_found_by_the_svm_and_lost_by_the_vote():
    found = assess(X[:150], CODES[:150], similarity="linear", curves=True, margins=[0.1])
    errors = found.learners.set_index("learner")["balanced_error"]
    assert errors["svm"] == found.summary["balanced_error"][0] < 0.1 < 0.15 < errors["vote"]
    by_vote = assess(X[:150], CODES[:150], similarity="linear", learner="vote").summary
    assert by_vote["balanced_error"][0] == errors["vote"]
    assert len(found.plot("learners").axes[0].lines) == 2


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("classes", [2, 3])
def test_every_learner_takes_any_matrix_and_is_saved(learner, classes, tmp_path):
    noise, codes = np.random.default_rng(1).normal(0, 0.1, G.shape), CODES.clip(0, classes - 1)
    both = {"asymmetric": G + noise, "indefinite": G + (noise + noise.T) / 2}
    given, new = ({name: S[rows, TRAIN] for name, S in both.items()} for rows in (TRAIN, NEW))
    options = {"kind": "similarity", "learner": learner, "combine": True}
    found = assess(given, codes[TRAIN], test=new, test_labels=codes[NEW], **options)
    assert found.summary["balanced_error"].max() < 0.15
    assert learner == "auto" or set(found.summary["learner"]) == {learner}
    found.save(tmp_path)
    model, scored = simgood.load(tmp_path), found.rows[: len(codes[NEW])]
    P = model.predict_proba(new)
    assert model.classes_[P.argmax(axis=1)].tolist() == scored["predicted"].astype(int).tolist()
    assert P.max(axis=1) == pytest.approx(scored["probability"].to_numpy())
    assert P.sum(axis=1) == pytest.approx(1)


def test_leaving_out_the_curves_changes_neither_the_ranking_nor_the_model(tmp_path):
    whole, quick = (
        assess(X[:60], CODES[:60], similarity=["gaussian", "linear"], curves=flag)
        for flag in (True, False)
    )
    assert quick.summary.drop(columns="margin").equals(whole.summary.drop(columns="margin"))
    assert quick.model.predictions(X[NEW]).equals(whole.model.predictions(X[NEW]))
    for table in ("goodness", "weights", "diagnosis", "learners"):
        assert list(getattr(quick, table)) == list(getattr(whole, table))
    assert quick.goodness.empty
    quick.save(tmp_path)
    with pytest.raises(ValueError, match="needs curves=True"):
        quick.plot("curves")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learner": "svc"}, "learner must be"),
        ({"curves": "no"}, "curves must be True or False"),
        ({"margins": [0.1]}, "--margins is for the curves"),
    ],
)
def test_wrong_options_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        assess(X, CODES, **options)


def test_the_test_labels_have_no_say_in_the_model():
    models = [
        assess(X[TRAIN], CODES[TRAIN], test=X[NEW], test_labels=labels, similarity="gaussian").model
        for labels in (CODES[NEW], CODES[NEW][::-1])
    ]
    assert models[0].predictions(X[NEW]).equals(models[1].predictions(X[NEW]))


@pytest.mark.parametrize(("similarity", "rows"), [("gaussian", 120), ("distance", 60)])
def test_a_large_sample_is_thinned_and_says_so(similarity, rows, monkeypatch):
    monkeypatch.setattr(widening, "FOLD_ROWS", 60)
    monkeypatch.setattr(widening, "KERNEL_ROWS", 120)
    found = assess(X, CODES, similarity=similarity)
    assert len(found.model._parts[0].references) == rows
    assert f"at most {rows} of the 400 rows" in " ".join(found.notes)
    assert np.mean(found.model.predict(X) != CODES) < 0.15


def test_few_rows_of_many_features_do_not_all_go_to_the_larger_class(monkeypatch):
    """Their kernel is nearly the identity. The control keeps its diagonal."""
    codes = 1 * (np.arange(400) % 5 == 0)
    rows = np.random.default_rng(0).normal(size=(400, 3000))
    rows[:, :50] += 1.5 * codes[:, None]

    def found_of_the_smaller_class():
        model = assess(rows[:75], codes[:75], similarity="linear").model
        return model.predict(rows[75:][codes[75:] == 1]).mean()

    mended = found_of_the_smaller_class()
    monkeypatch.setattr(kernel_space, "DOMINANT", np.inf)
    assert found_of_the_smaller_class() < 0.5 < mended


def test_a_kernel_of_more_rows_than_features_keeps_its_large_diagonal():
    """Mending it would gain nothing, and would cost an eigendecomposition."""
    rows = np.random.default_rng(0).normal(size=(600, 400))
    K = rows @ rows.T / 400
    assert kernel_space._has_odd_diagonal(K)
    space = KernelSpace.of(K, 1, is_kernel=False, is_square=True, p=np.full(600, 1 / 600))
    assert space.projections == [None]
    np.testing.assert_array_equal(space.K, K)


def test_pixels_are_also_tried_as_they_are():
    """Standardising makes as much of the faint border as of the picture."""
    rng, codes = np.random.default_rng(0), np.arange(80) % 2
    pixels = rng.uniform(0, 1, (80, 60)) * np.r_[np.ones(40), np.full(20, 0.01)]
    pixels[:, :40] += 0.15 * codes[:, None]
    chosen = [
        assess(pixels, codes, similarity="gaussian", standardize=said).summary["setting"][0]
        for said in (None, True)
    ]
    assert [setting.split(",")[0] for setting in chosen] == [
        "standardize false",
        "standardize true",
    ]


def test_a_trait_of_some_classes_is_kept_with_a_warning_and_a_copy_of_the_label_is_not():
    codes = np.arange(160) % 8
    traits = np.c_[codes % 2, codes // 2 % 2, codes // 4]
    found = assess(np.c_[X[:160, 1:], traits, 3 * codes], codes, similarity="linear")
    assert found.summary["balanced_error"][0] == 0
    assert "never vary within a class, and were used" in found.answer[0]
    assert found.model._parts[0].references.shape == (160, 5)


def test_the_temperature_of_known_probabilities_is_found():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(6000, 4))
    codes = (softmax(scores / 0.5, axis=1).cumsum(axis=1) < rng.random((6000, 1))).sum(axis=1)
    target = ClassTarget.of_classes(list("abcd"), codes, np.ones(6000))
    assert temperature_for(scores, np.arange(6000), target) == pytest.approx(0.5, rel=0.05)


@pytest.mark.parametrize("learner", ["svm", "ridge"])
def test_the_probabilities_are_those_of_equally_common_classes(learner):
    """Two unit Gaussians 2 apart have the log odds 2x about their midpoint."""
    rng, codes = np.random.default_rng(0), 1 * (np.arange(600) < 120)
    rows = rng.normal(2 * codes - 1)[:, None]
    model = assess(rows, codes, similarity="linear", learner=learner).model
    x = np.linspace(-2, 2, 9)
    assert model.predict_proba(x[:, None])[:, 1] == pytest.approx(
        1 / (1 + np.exp(-2 * x)), abs=0.08
    )


def test_a_model_of_the_first_format_says_that_it_has_no_probabilities(request):
    model = simgood.load(request.path.parent / "formats/model-1/cosine_on_features.npz")
    assert model.predictions(np.ones((2, 3)))["probability"].isna().all()
    with pytest.raises(ValueError, match="gave no probabilities"):
        model.predict_proba(np.ones((2, 3)))


@pytest.fixture
def words(tmp_path):
    table = pd.DataFrame(X[:60]).add_prefix("x").assign(species=np.array(list("abc"))[CODES[:60]])
    table.to_csv(tmp_path / "data.csv", index=False)
    tried = ["--similarity", "linear", "--similarity", "gaussian", "--repeats", "1", "--no-curves"]
    return ["assess", str(tmp_path / "data.csv"), *tried, "--jobs", "1", "--out", str(tmp_path)]


def test_the_terminal_opens_with_the_answer_and_a_pipe_gets_progress(words, capsys, monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_A_LINE", 0)
    assert main(words) == 0
    printed = capsys.readouterr()
    opening, read, table = printed.out.split("\n\n")[:3]
    assert opening.startswith("For telling 3 classes apart (the column species), the pick is")
    assert "so take whichever is cheapest" in opening
    assert opening.count(".\n") == 2
    assert read.startswith("What was read:\n- The label is 'species'")
    assert table.startswith("Rank")
    assert "held-out errors, 10 of 10 done" in printed.err


def test_a_closed_pipe_ends_the_command_quietly(words, tmp_path):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-m", "simgood", *words], **pipes) as process:
        process.stdout.close()
        complaints = [line for line in process.stderr if not line.startswith(b"After")]
    assert (process.returncode, complaints) == (0, [])
    assert (tmp_path / "report.html").exists()
