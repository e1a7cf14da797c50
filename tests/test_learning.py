"""The landmark learner, its solvers, and the baselines."""

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from reading import read_sample, signs
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.gaussian_process.kernels import RBF
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import simgood
from simgood import LandmarkClassifier
from simgood.core.rows import dense
from simgood.learning.learners import libsvm
from simgood.learning.model import Nearest
from simgood.similarities.catalogue import similarities_for
from simgood.similarities.definiteness import Adjustment
from simgood.similarities.series import Euclidean, TimeWarping
from simgood.similarities.vectors import Gaussian
from simgood.solvers import separators
from simgood.solvers.separators import l1_separators, l2_separators
from simgood.study.datasets import generators
from simgood.theory import landmarks

MOONS = generators.moons(np.random.default_rng(0), 150)
X, Y = MOONS.rows, MOONS.distribution.y


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.filterwarnings("ignore:invalid value encountered in cast")
@pytest.mark.parametrize("options", [{}, {"penalty": "l1"}, {"similarity": "precomputed"}], ids=str)
def test_it_is_a_scikit_learn_estimator(options):
    results = check_estimator(LandmarkClassifier(**options))
    assert sum(result["status"] == "passed" for result in results) > 40


def test_in_pipelines_and_searches():
    pipeline = make_pipeline(StandardScaler(), LandmarkClassifier(n_landmarks=30, random_state=0))
    search = GridSearchCV(pipeline, {"landmarkclassifier__C": [1e-3, 10]}, cv=3).fit(
        *load_iris(return_X_y=True)
    )
    assert search.best_params_ == {"landmarkclassifier__C": 10}
    assert search.best_score_ > 0.9
    assert cross_val_score(LandmarkClassifier("precomputed", 40, 0), -cdist(X, X), Y).mean() > 0.9
    strings = generators.markov(np.random.default_rng(0), 120, contrast=1)
    model = LandmarkClassifier("spectrum", 40, 0)
    assert cross_val_score(model, strings.rows.tolist(), strings.distribution.y).mean() > 0.9


def test_only_similarities_to_the_landmarks_are_computed():
    computed = []

    def lopsided(A, B):
        computed.append(len(A) * len(B))
        return np.tanh(A[:, :1] - 2 * cdist(A, B))

    model = LandmarkClassifier(lopsided, 20, 0).fit(X, Y)
    assert sum(computed) == 150 * 20
    assert Y[model.landmark_indices_].sum() == 0
    assert model.score(X, Y) > 0.9


def test_l1_keeps_few_landmarks():
    model = LandmarkClassifier(n_landmarks=100, random_state=0, penalty="l1").fit(X, Y)
    assert 0 < len(model.landmark_indices_) < 20
    assert model.score(X, Y) > 0.93


def test_the_number_of_landmarks_from_the_margin():
    d = landmarks.landmarks_per_class(1.5, 0.2)
    assert (
        landmarks.promised_probability(1.5, d - 1, 0.2)
        < 0.8
        <= landmarks.promised_probability(1.5, d, 0.2)
    )
    assert len(LandmarkClassifier(margin=1.5, delta=0.2).fit(X, Y).landmark_indices_) == 2 * d == 46


def test_the_mapped_margin_is_half_the_similarity_margin_on_average():
    rng, data = np.random.default_rng(0), MOONS.with_positive_mass(0.2).distribution
    S, w = np.exp(-cdist(X, X)), rng.random(150)
    mapped = landmarks.mapped_margins(S, Y, w, landmarks.random_counts(data, 10**8, 1, rng))[0]
    assert 2 * mapped == pytest.approx(Y * (S @ (w * Y / 75)), abs=1e-4)


@pytest.mark.parametrize("options", [{"width": -1}, {"width": "a"}, {"conversion": "x"}, {"k": 2}])
def test_a_bad_option_of_the_similarity_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        LandmarkClassifier("euclidean", similarity_params=options).fit(X, Y)


def test_a_precomputed_matrix_of_the_wrong_shape():
    S = -cdist(X, X)
    with pytest.raises(ValueError, match=r"\(150, 9\).*\(150, 150\)"):
        LandmarkClassifier("precomputed").fit(S[:, :9], Y)
    with pytest.raises(ValueError, match=r"\(4, 9\).*\(4, 150\)"):
        LandmarkClassifier("precomputed").fit(S, Y).predict(S[:4, :9])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("norm", "few_rows"), [(1, 0), (2, 0), (2, 1000)])
def test_separators_against_cvxpy(norm, seed, few_rows, monkeypatch):
    monkeypatch.setattr(separators, "FEW_ROWS", few_rows)
    rng = np.random.default_rng(seed)
    features = np.exp(-cdist(X, X[: [6, 40, 150][seed]]))
    p, Cs, beta = rng.dirichlet(np.ones(150)), np.array([3.0, 3000]), cp.Variable(features.shape[1])
    solver = {1: l1_separators, 2: l2_separators}[norm]
    for C, (found, gap) in zip(Cs, solver(features, Y, p, Cs, 1e-6, int), strict=True):
        penalty = cp.norm1(beta) if norm == 1 else cp.sum_squares(beta) / 2
        objective = penalty + C * p @ cp.pos(1 - cp.multiply(Y, features @ beta))
        optimum = cp.Problem(cp.Minimize(objective)).solve(solver="CLARABEL")
        beta.value = found
        assert objective.value == pytest.approx(optimum, rel=2e-6)
        assert -1e-12 <= gap <= 1e-6


@pytest.mark.parametrize(("repair", "mend"), [("clip", lambda v: v.clip(0)), ("flip", np.abs)])
def test_a_repair_changes_the_spectrum_and_extends_to_new_rows(repair, mend):
    S = np.tanh(X @ X.T - 0.5) / 4
    values, vectors = np.linalg.eigh(S[:100, :100])
    repaired = Adjustment(S[:100, :100], False, repair)(S[np.r_[:100, 7], :100])
    assert repaired[:100] == pytest.approx(vectors * mend(values) @ vectors.T)
    assert repaired[100] == pytest.approx(repaired[7])


def test_baselines_beside_each_candidate(tmp_path):
    squares = cdist(X[:50], X[:50], "sqeuclidean")
    matrices = {"kernel": np.exp(-2 * squares), "indefinite": -np.sqrt(squares) / 4}
    result = simgood.assess(matrices, Y[:50], baselines=True, jobs=1)
    assert result.baselines.groupby("similarity")["method"].agg(set).to_dict() == {
        "kernel": {"landmarks", "svm", "neighbours"},
        "indefinite": {"landmarks", "svm_clip", "svm_flip", "neighbours"},
    }
    errors = result.baselines.set_index(["method", "similarity"])["balanced_error"]
    assert errors.drop("svm_clip", level=0).max() < 0.25
    result.save(tmp_path)
    assert (
        pd.read_csv(tmp_path / "baselines.csv")["enough_landmarks"].dropna().between(4, 41).tolist()
        == [True] * 2
    )
    assert "SVM, flipped" in (tmp_path / "report.html").read_text()


def published(shared, name, test=None):
    """The training and the test rows, in the order of the files."""
    sample = read_sample(shared / "data" / name, test=test and shared / "data" / test)
    order = np.argsort(sample.origin)
    values, y, is_test = (
        dense(sample.views[0].values[order]),
        signs(sample)[order],
        sample.is_test[order],
    )
    return values[~is_test], y[~is_test], values[is_test], y[is_test]


def test_libsvm_faq_on_heart_scale(shared):
    X, y, _, _ = published(shared, "heart_scale")
    K = Gaussian(width=13**0.5, absolute=True).fitted(X, None)(X, X)
    c = libsvm(K, y, C=1).coefficients
    assert np.count_nonzero(c) == 132
    assert c @ K @ c / 2 - np.abs(c).sum() == pytest.approx(-100.8773, abs=5e-5)


def test_libsvm_guide_on_svmguide1(shared):
    X, y, X_test, y_test = published(shared, "svmguide1", "svmguide1.t")
    X, X_test = map(MinMaxScaler((-1, 1)).fit(X).transform, (X, X_test))
    kernel = Gaussian(width=0.5**0.5, absolute=True).fitted(X, None)
    svm = libsvm(kernel(X, X), y, C=2)
    assert np.mean(np.sign(svm(kernel(X_test, X))) == y_test) == 0.96875


def test_nearest_neighbour_on_gunpoint(shared):
    X, y, X_test, y_test = published(shared, "GunPoint_TRAIN.txt", "GunPoint_TEST.txt")
    wrong = []
    for distance in (Euclidean(), TimeWarping(band=1)):
        votes = Nearest(1, 1 * (y > 0), np.ones(50), 2)(-distance.scores(X_test, X))
        wrong.append(np.sum(votes != y_test))
    assert wrong == [13, 14]


def test_a_kernel_of_scikit_learns_is_a_similarity():
    own = LandmarkClassifier(lambda A, B: np.exp(-cdist(A, B, "sqeuclidean") / 8), 30, 0).fit(X, Y)
    model = LandmarkClassifier(RBF(1.0), 30, 0).set_params(similarity__length_scale=2.0)
    assert clone(model).fit(X, Y).decision_function(X) == pytest.approx(own.decision_function(X))
    result = simgood.assess(X, Y, similarity=[RBF(2.0), RBF(1e-3)], curves=False, repeats=1, jobs=1)
    assert result.summary["beats_chance"].tolist() == [True, False]


@pytest.mark.parametrize("name", similarities_for("features"))
def test_a_missing_number_gets_the_training_mean(name):
    rows = np.abs(X)
    rows[::7, 0] = np.nan
    model = LandmarkClassifier(name, 20, 0).fit(rows, Y)
    filled = np.where(np.isnan(rows), np.nanmean(rows, axis=0), rows)
    assert model.decision_function(rows) == pytest.approx(model.decision_function(filled))
