import itertools

import numpy as np
import pytest
from scipy.sparse import csr_array, csr_matrix
from scipy.spatial.distance import cdist
from scipy.stats import norm
from scoring_matrices import ScoringMatrix
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from simgood import LandmarkClassifier, assess
from simgood.similarities.catalogue import find_similarity
from simgood.similarities.fisher import MarkovFisher, Mixture, MixtureFisher
from simgood.similarities.strings import Alignment
from simgood.study.datasets import generators

KERNELS = [
    *(("features", name) for name in ("linear", "polynomial", "gaussian", "fisher")),
    *(("sequences", name) for name in ("spectrum", "fisher")),
]


def rng(seed=0):
    return np.random.default_rng(seed)


def fit_similarity(kind, rows, stream, name, **options):
    return find_similarity(kind, name, options).fitted(rows, stream)


def sample(kind, seed=0):
    return (generators.mixture if kind == "features" else generators.markov)(rng(seed), 40).rows


@pytest.mark.parametrize(("kind", "name"), KERNELS)
def test_kernels_are_normalised_kernels_on_new_rows_too(kind, name):
    train, new = sample(kind), sample(kind, seed=1)
    similarity = fit_similarity(kind, train, rng(), name)
    rows = np.concatenate([train, 5 * new if kind == "features" else new])
    K = similarity(rows, rows)
    assert K.diagonal().max() <= 1 + 1e-12
    assert np.linalg.eigvalsh(K).min() > -1e-10
    assert K.std() > 0.01
    assert similarity(rows[50:], rows[:7]) == pytest.approx(K[50:, :7])


def test_vector_kernels_against_scikit_learn():
    X = sample("features")
    gaussian = fit_similarity("features", X, rng(), "gaussian", width=2, absolute=True)
    assert gaussian(X, X) == pytest.approx(rbf_kernel(X, gamma=1 / 4))
    K = polynomial_kernel(X, degree=2, gamma=1 / (X**2).sum(axis=1).max())
    expected = K / np.sqrt(np.outer(K.diagonal(), K.diagonal()))
    assert fit_similarity("features", X, rng(), "polynomial", degree=2)(X, X) == pytest.approx(
        expected
    )


def test_the_default_width_is_the_median_distance_and_units_do_not_matter():
    X = sample("features")
    K = fit_similarity("features", X, rng(), "gaussian", standardize=True)(X, X)
    assert np.median(np.log(K[np.triu_indices(40, 1)])) == pytest.approx(-1)
    X = np.c_[X * np.arange(1, 11) + 1e4, np.full(40, 0.1)]
    assert fit_similarity("features", X, rng(), "gaussian", standardize=True)(
        X, X
    ) == pytest.approx(K)


def test_spectrum_counts_substrings():
    rows = np.array(["ABAB", "BABC", "A"])  # AB×2 + BA, then BA + AB + BC, then nothing
    K = fit_similarity("sequences", rows, rng(), "spectrum", k=2)(rows, rows)
    assert pytest.approx(np.array([[1, 3 / 15**0.5, 0], [3 / 15**0.5, 1, 0], [0, 0, 0]])) == K


def finite_differences(log_likelihood, theta):
    steps = 1e-6 * np.eye(len(theta))
    return (
        np.transpose([log_likelihood(theta + h) - log_likelihood(theta - h) for h in steps]) / 2e-6
    )


def test_mixture_scores_against_finite_differences():
    X, theta = rng().normal(size=(5, 2)), rng(1).normal(size=15) / 2

    def log_likelihood(theta):
        weights = np.exp(theta[:3]) / np.exp(theta[:3]).sum()
        densities = norm.pdf(X[:, None], theta[3:9].reshape(3, 2), np.exp(theta[9:]).reshape(3, 2))
        return np.log(densities.prod(axis=2) @ weights)

    model = Mixture(theta[:3], theta[3:9].reshape(3, 2), theta[9:].reshape(3, 2))
    assert model.gradients(X) == pytest.approx(finite_differences(log_likelihood, theta), abs=1e-7)


def test_mixture_features_are_white_under_the_model():
    kernel = MixtureFisher().fitted(generators.moons(rng()).rows, rng())
    features = kernel.features(kernel.model.draw(200_000, rng(5)))
    assert features.T @ features / len(features) == pytest.approx(np.eye(9), abs=0.1)


def test_markov_scores_and_information_against_every_string():
    kernel = MarkovFisher().fitted(np.array(["abca", "aabc", "ccab", "abab"]), rng())
    strings = ["".join(letters) for letters in itertools.product("abc", repeat=4)]

    def log_likelihood(theta):
        P = np.exp(theta).reshape(4, 3)
        P /= P.sum(axis=1, keepdims=True)
        paths = np.array([["abc^".index(letter) for letter in "^" + text] for text in strings])
        return np.log(P[paths[:, :-1], paths[:, 1:]]).sum(axis=1)

    theta = np.log(kernel.transitions).ravel()
    g = kernel.gradients(strings)
    assert g == pytest.approx(finite_differences(log_likelihood, theta), abs=1e-7)
    information = g.T * np.exp(log_likelihood(theta)) @ g
    features = kernel.features(strings)
    assert features @ features.T == pytest.approx(g @ np.linalg.pinv(information, 1e-10) @ g.T)


RAW = ["cosine", "tanimoto", "jaccard", "braycurtis", "manhattan"]
COUNTS = rng().poisson(0.7, size=(30, 12)).astype(float)


def raw_matrix(name, rows):
    return fit_similarity("features", rows, rng(), name)(rows, rows)


@pytest.mark.parametrize("storage", [np.asarray, csr_array, csr_matrix])
@pytest.mark.parametrize("name", RAW)
def test_raw_similarities_against_scipy(name, storage):
    X = COUNTS
    manhattan = cdist(X, X, "cityblock")
    expected = {
        "cosine": 1 - cdist(X, X, "cosine"),
        "tanimoto": cdist(X, X, lambda a, b: a @ b / (a @ a + b @ b - a @ b)),
        "jaccard": 1 - cdist(X > 0, X > 0, "jaccard"),
        "braycurtis": 1 - cdist(X, X, "braycurtis"),
        "manhattan": np.exp(-manhattan / np.median(manhattan[np.triu_indices(30, 1)])),
    }
    S = raw_matrix(name, storage(X))
    assert type(S) is np.ndarray
    assert pytest.approx(expected[name]) == S
    assert np.linalg.eigvalsh(S).min() > -1e-10


@pytest.mark.parametrize("storage", [np.asarray, csr_array])
@pytest.mark.parametrize("name", RAW[:4])
def test_all_zero_rows_follow_the_stated_rule(name, storage):
    S = raw_matrix(name, storage([[0.0, 0], [0, 0], [1, 2]]))
    between_zeros = 0 if name == "cosine" else 1
    assert S[0].tolist() == [between_zeros, between_zeros, 0]


@pytest.mark.parametrize("storage", [np.asarray, csr_array])
@pytest.mark.parametrize("name", ["jaccard", "braycurtis"])
def test_a_negative_count_is_refused(name, storage):
    with pytest.raises(ValueError, match=f"{name} is for counts.*down to -2"):
        raw_matrix(name, storage([[1.0, 0], [3, -2]]))


@pytest.mark.parametrize("name", RAW)
def test_sparse_rows_give_what_dense_rows_give(name):
    y = COUNTS[:, :3].sum(axis=1) > COUNTS[:, 3:6].sum(axis=1)
    scores, errors = [], []
    for X in (COUNTS, csr_array(COUNTS)):
        scores.append(LandmarkClassifier(name, random_state=0).fit(X, y).decision_function(X))
        errors.append(assess(X, y, similarity=name, jobs=1).summary["balanced_error"].item())
    assert scores[1] == pytest.approx(scores[0], abs=1e-3)
    assert errors[1] == errors[0] < 0.5


@pytest.mark.parametrize("name", ["cosine", "tanimoto", "jaccard", "braycurtis", "manhattan"])
def test_term_counts_with_repeated_entries_and_long_indices(name):
    rng = np.random.default_rng(0)
    terms, starts = rng.integers(5, size=60), np.arange(0, 61, 6)
    counts = csr_array((np.ones(60), terms, starts), shape=(10, 5))
    dense, similarity = counts.toarray(), find_similarity("features", name)
    assert counts.indices.dtype == np.int64
    expected = similarity.fitted(dense, rng)(dense, dense)
    assert similarity.fitted(counts, rng)(counts, counts) == pytest.approx(expected)
    assert counts.nnz == 60


def test_jaccard_counts_a_missing_value_by_how_often_it_is_present():
    rows = np.array([[1, 0], [1, 0], [1, 0], [1, 400.0]])
    jaccard = find_similarity("features", "jaccard").fitted(rows, np.random.default_rng(0))
    found = jaccard(np.array([[1, np.nan]]), rows[-1:])
    assert found.item() == pytest.approx(1.25 / (1 + 0.25**2 + 2 - 1.25))


def test_dense_and_sparse_rows_give_one_model():
    rng = np.random.default_rng(0)
    X, y = rng.choice([0, 0, 0, -2, -1, 1, 2.0], size=(80, 4)), rng.integers(2, size=80)
    dense, sparse = (LandmarkClassifier("cosine", 10, 0).fit(rows, y) for rows in (X, csr_array(X)))
    assert np.array_equal(dense.landmarks_, sparse.landmarks_.toarray())
    assert sparse.decision_function(X) == pytest.approx(dense.decision_function(X))


@pytest.mark.parametrize("gap", [1, 4])
@pytest.mark.parametrize(("half", "opening"), [("WCHYFMNPDQEGRKILSTVA", 10), ("ACGTTGCAAGTC", 9)])
def test_a_gap_costs_what_the_manual_says(half, opening, gap):
    rows = np.array([2 * half, half + "G" * gap + half])
    table = ScoringMatrix.from_name("BLOSUM62")
    own = [sum(table[c, c] if opening == 10 else 5 for c in text) for text in rows.tolist()]
    S = Alignment().fitted(rows, np.random.default_rng(0))(rows, rows)
    assert S[0, 1] * np.sqrt(own[0] * own[1]) == pytest.approx(own[0] - opening - gap)
