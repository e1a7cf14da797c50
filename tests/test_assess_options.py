"""The options of `assess`, each against a value that is known without it."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from scipy.spatial.distance import cdist, pdist, squareform

import simgood
from simgood.cli import main

RNG = np.random.default_rng(0)
Y = np.tile([1, -1, -1], 10)
X = (RNG.normal(size=(30, 2)) + np.outer(Y, [1, 0])).round(3)
D = cdist(X, X)
K = np.exp(-(D**2) / 4)
IDS = [f"row{i}" for i in range(30)]
TRAIN, TEST = slice(0, 21), slice(21, 30)
MARGINS = [0.3, 0.05]


def assess(*arguments, **options):
    return simgood.assess(*arguments, margins=MARGINS, jobs=1, **options)


def assess_split(M, **options):
    """One split costs a tenth of fifteen folds."""
    return assess(M[TRAIN, TRAIN], Y, test=M[TEST, TRAIN], **options)


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Run `simgood assess` in an empty folder, and read its summary, goodness and weights."""
    monkeypatch.chdir(tmp_path)

    def run(words):
        common = ["--out", "out", "--jobs", "1", "--margins", *map(str, MARGINS)]
        assert main(["assess", *words.split(), *common]) == 0
        return [pd.read_csv(f"out/{name}.csv") for name in ("summary", "goodness", "weights")]

    return run


def in_sample(goodness):
    return goodness.query("view == 'similarity' and split == 'in_sample'")["value"].tolist()


def least_losses(S, y, **options):
    return pytest.approx(simgood.similarity_goodness(S, y, MARGINS, **options).value, abs=2e-6)


def linear(features):
    """Standardised, and shrunk into the unit ball."""
    Z = (features - features.mean(axis=0)) / features.std(axis=0)
    return Z @ Z.T / (Z**2).sum(axis=1).max()


@pytest.mark.parametrize(
    ("conversion", "convert"),
    [
        ("laplacian", lambda d: np.exp(-d)),
        ("gaussian", lambda d: np.exp(-(d**2))),
        ("inverse", lambda d: 1 / (1 + d)),
    ],
)
def test_distances_are_converted_in_units_of_their_training_median(conversion, convert):
    result = assess_split(1000 * D, kind="distance", similarity=conversion)
    d = D[TRAIN, TRAIN] / np.median(pdist(X[TRAIN]))
    widths = [least_losses(convert(d / width), Y[TRAIN]) for width in (0.3, 1)]
    assert in_sample(result.goodness) in widths


@pytest.mark.parametrize("name", ["square.csv", "condensed.npy", "phylip.dist"])
def test_a_distance_file_gives_the_goodness_of_its_negative(name, tmp_path):
    d, y, ids = D[:9, :9], Y[:9], IDS[:9]
    square = pd.DataFrame(d, ids, ids)
    square.to_csv(tmp_path / "square.csv")
    np.save(tmp_path / "condensed.npy", squareform(d))
    (tmp_path / "phylip.dist").write_text("9\n" + square.to_csv(sep=" ", header=False))
    labels = y if name == "condensed.npy" else pd.Series(y, ids).iloc[::-1]
    kind = None if name == "phylip.dist" else "distance"
    result = assess(tmp_path / name, labels, kind=kind, similarity="negative")
    assert in_sample(result.goodness) == least_losses(-d / d.max(), y)


def test_several_feature_files_are_joined_by_id_and_ranked_apart(tmp_path):
    features = {"noise": np.random.default_rng(1).normal(size=(30, 3)), "signal": X}
    noise = pd.DataFrame(features["noise"]).assign(id=IDS, label=Y)
    signal = pd.DataFrame(X).assign(id=IDS)
    files = {"train": [], "test": []}
    for part, rows in [("train", TRAIN), ("test", TEST)]:
        (tmp_path / part).mkdir()
        for name, table in [("noise", noise[rows]), ("signal", signal[rows][::-1])]:
            table.to_csv(path := tmp_path / part / f"{name}.csv", index=False)
            files[part].append(path)
    result = assess(files["train"], test=files["test"], similarity="linear")
    assert result.summary["similarity"].tolist() == ["signal: linear", "noise: linear"]
    for name, values in features.items():
        own = result.goodness[result.goodness["similarity"] == f"{name}: linear"]
        assert in_sample(own) == least_losses(linear(values[TRAIN]), Y[TRAIN])


@pytest.mark.parametrize("definition", ["balanced", "unweighted", "signed"])
def test_the_curves_follow_the_definition(definition):
    goodness = assess_split(K, definition=definition).goodness
    assert set(goodness["definition"]) == {definition}
    for other in ("balanced", "unweighted", "signed"):
        expected = least_losses(K[TRAIN, TRAIN], Y[TRAIN], definition=other)
        assert (in_sample(goodness) == expected) == (other == definition)


def test_only_signed_weights_learn_from_a_similarity_that_points_the_wrong_way():
    backwards = -np.outer(Y, Y) * (1 + K) / 2
    signed = assess_split(backwards, definition="signed", learner="vote")
    balanced = assess_split(backwards, definition="balanced", learner="vote")
    assert signed.summary["balanced_error"][0] == 0
    assert balanced.summary["balanced_error"][0] == 0.5  # its best weights are all 0


def test_landmarks_are_the_only_references():
    compared = []

    def near(A, B):
        compared.append((A, B))
        return np.exp(-cdist(A, B, "sqeuclidean") / 4)

    result = assess(X, Y, similarity=near, landmarks=8)
    (references,) = [B for A, B in compared if len(A) == len(X)]
    drawn = cdist(references, X).argmin(axis=1)
    assert sorted(Y[drawn]) == [-1] * 4 + [1] * 4
    assert set() < set(np.flatnonzero(result.weights["weight"])) <= set(drawn)
    assert set(result.goodness["basis"]) == {"estimate"}

    votes = np.outer(Y, Y[drawn]) * K[:, drawn] / 4  # the mean over each class's landmarks
    cost, bounds = [0] * 8 + [1 / 30] * 30, [(0, 1)] * 8 + [(0, None)] * 30
    expected = [
        linprog(cost, -np.c_[votes / margin, np.eye(30)], -np.ones(30), bounds=bounds).fun
        for margin in MARGINS
    ]
    assert in_sample(result.goodness) == pytest.approx(expected, abs=2e-6)


def test_as_many_landmarks_as_rows_give_the_exact_curve():
    result = assess_split(K, landmarks=21)
    assert in_sample(result.goodness) == least_losses(K[TRAIN, TRAIN], Y[TRAIN])


def two_clusters():
    """Training rows, and test rows of which the first two lie in the other class's cluster."""
    side = Y * np.where(np.isin(np.arange(30), [21, 22]), -1, 1)
    table = pd.DataFrame({"x": 10 * side + X[:, 1], "label": Y})
    return table[TRAIN], table[TEST]


def test_a_test_file_is_scored_and_not_fitted(command):
    train, test = two_clusters()
    train.to_csv("train.csv", index=False)
    test.to_csv("test.csv", index=False)
    summary, goodness, weights = command("train.csv --test test.csv --similarity linear")
    assert weights["held_out_error"].fillna(-1).tolist() == [-1] * 21 + [1, 1] + [0] * 7
    assert summary["balanced_error"][0] == pytest.approx((1 / 3 + 1 / 6) / 2)
    assert summary["error"][0] == pytest.approx(2 / 9)
    assert in_sample(goodness) == least_losses(linear(train[["x"]].to_numpy()), Y[TRAIN])
    assert not weights["weight"][TEST].any()


def test_groups_remove_a_leak(command):
    """The matrix knows only which rows share a patient, and a patient has one label."""
    patient = np.arange(40) // 4
    S = (np.equal.outer(patient, patient) + np.eye(40)) / 2
    assert assess(S, patient % 2).summary["balanced_error"][0] < 0.05

    np.save("S.npy", S)
    pd.DataFrame({"label": patient % 2, "patient": patient}).to_csv("labels.csv", index=False)
    summary, _, weights = command("S.npy --labels labels.csv --groups patient")
    assert weights["held_out_error"].tolist() == [0.5] * 40  # every margin is 0
    assert not summary["beats_chance"][0]


def test_row_weights_are_repeated_rows(command):
    counts = np.arange(30) % 4
    np.save("train.npy", K[TRAIN, TRAIN])
    np.save("test.npy", K[TEST, TRAIN])
    pd.DataFrame({"label": Y, "count": counts}).to_csv("labels.csv", index=False)
    summary, goodness, _ = command(
        "train.npy --test test.npy --labels labels.csv --row-weights count"
    )

    rows = np.repeat(np.arange(30), counts)
    train, test = rows[rows < 21], rows[rows >= 21]
    assert in_sample(goodness) == least_losses(K[np.ix_(train, train)], Y[train])
    repeated = assess(K[np.ix_(train, train)], Y[rows], test=K[np.ix_(test, train)])
    assert goodness["value"].tolist() == pytest.approx(repeated.goodness["value"], abs=1e-4)
    assert summary["majority_error"][0] == pytest.approx(np.mean(Y[test] > 0))


def test_row_weights_weigh_the_errors_and_are_no_feature():
    train, test = two_clusters()
    test = test.assign(mass=[4, 2, 1, 1, 1, 1, 1, 1, 1])  # 6 in the positive class, 7 in the other
    result = assess(
        train.assign(mass=Y[TRAIN] + 2), test=test, row_weights="mass", similarity="linear"
    )
    assert result.summary["balanced_error"][0] == pytest.approx((4 / 6 + 2 / 7) / 2)
    assert result.summary["error"][0] == pytest.approx(6 / 13)
    S = linear(train[["x"]].to_numpy())
    assert in_sample(result.goodness) == least_losses(S, Y[TRAIN], p=Y[TRAIN] + 2)


@pytest.mark.parametrize("kind", ["table", ["table"], [["features"]], {"data": ["features"]}])
def test_each_inputs_kind_is_checked(kind):
    with pytest.raises(ValueError, match="kind must be one of 'features'"):
        simgood.assess(np.eye(6), [0, 1] * 3, kind=kind)
