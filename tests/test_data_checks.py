"""Leaks and swamping columns get a warning, and clean files get none."""

import numpy as np
import pytest
from small_table import TABLE, X, Y, read, saved, values, warned

import simgood
from simgood.assessment.candidates import candidates_of
from simgood.assessment.options import Measuring

RNG = np.random.default_rng(1)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


# Checks of the data


@pytest.mark.parametrize(
    "copy", [np.where(Y, "yes", "no"), 7 - 2 * Y, np.where(Y, ["p", "q", "r"] * 20, "")]
)
def test_a_copy_of_the_label_is_dropped_unless_it_is_chosen(copy):
    sample = read(TABLE.assign(alive=copy))
    np.testing.assert_array_equal(values(sample), X)
    assert "repeat the label: alive" in warned(sample)
    chosen = read(TABLE.assign(alive=copy), columns=["f*", "alive"])
    assert values(chosen).shape[1] > 8
    assert "'alive'" in warned(chosen)


def test_a_true_or_false_column_is_a_copy_of_a_coded_label_and_a_fact_beside_names():
    flagged = TABLE.assign(member=Y == 1)
    assert "repeat the label: member" in warned(read(saved(flagged)))
    named = read(saved(flagged.assign(label=np.where(Y, "b", "a"))))
    assert values(named).shape[1] == 10
    assert "never vary within a class, and were used: 'member'" in warned(named)


def test_a_category_of_which_one_value_marks_a_class_is_no_leak():
    classes = np.arange(60) % 3
    rain = np.where(classes == 0, "", RNG.choice(["low", "high"], 60))
    assert not warned(read(TABLE.assign(label=classes, rain=rain)))


@pytest.mark.parametrize("others", [{}, {"constant": 1.5}])
def test_a_copy_that_is_the_only_feature_stays_with_a_warning(others):
    sample = read(TABLE[["label"]].assign(alive=np.where(Y, "yes", "no"), **others))
    assert "never vary within a class, and were used: 'alive'" in warned(sample)


@pytest.mark.parametrize(
    "leak",
    [
        Y + RNG.random(60) * 0.9,
        np.where(Y, 5, RNG.choice([0, 9], 60)) + RNG.random(60),
        np.where(np.arange(60) % 7 == 0, "", np.where(Y, "yes", "no")),
        np.where(np.arange(60) == 7, "no", np.where(Y, "yes", "no")),
    ],
)
def test_a_column_that_nearly_gives_the_label_away_gets_a_warning(leak):
    assert "gives the label away: 'leak'" in warned(read(TABLE.assign(leak=leak)))


@pytest.mark.parametrize(("rows", "columns"), [(12, 3), (30, 3000), (300, 50)])
def test_luck_is_no_leak(rows, columns):
    for seed in range(5):
        noise = np.random.default_rng(seed).normal(size=(rows, columns))
        assert not warned(read(noise, labels=np.arange(rows) % 6 == 0, kind="features"))


@pytest.mark.parametrize(
    ("options", "is_warned"),
    [
        ({}, True),
        ({"similarity": "cosine"}, True),
        ({"similarity": "gaussian", "standardize": False}, True),
        ({"similarity": "gaussian"}, False),
    ],
)
def test_a_column_that_swamps_an_embedding_gets_a_warning(options, is_warned):
    sample = read(TABLE.assign(created=1.7e9 + RNG.random(60) * 1e6))
    notes = " ".join(candidates_of(sample, sample.views, Measuring(**options))[1])
    assert ("Warning: data: nearly all of the spread is in 'created'" in notes) == is_warned


def test_an_age_beside_a_survey_is_only_a_note():
    survey = np.column_stack([RNG.integers(18, 90, 60), RNG.integers(1, 5, (60, 9))])
    sample = read(survey, labels=Y)
    notes = candidates_of(sample, sample.views, Measuring())[1]
    assert any(note.startswith("data: nearly all of the spread") for note in notes)


def test_packed_bits_get_a_warning_and_pixels_do_not():
    bits = RNG.random((60, 128)) < 0.5
    assert "unpackbits" in warned(read(np.packbits(bits, axis=1), labels=Y))
    pixels = RNG.integers(20, 236, (60, 1)) + RNG.integers(-20, 20, (60, 16))
    assert not warned(read(pixels, labels=Y))


# The shared files


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((name, {}) for name in ("AuraSonar.mat", "a1a", "haberman.csv", "heart_scale")),
        *((name, {}) for name in ("ionosphere.csv", "promoters.data", "sonar.csv", "vote.arff")),
        ("spambase.data", {}),
        ("house-votes-84.data", {"label_column": 1}),
        ("svmguide1", {"test": "svmguide1.t"}),
        ("GunPoint_TRAIN.txt", {"test": "GunPoint_TEST.txt"}),
    ],
)
def test_clean_public_files_get_no_warning(name, options, shared, monkeypatch):
    monkeypatch.chdir(shared / "data")
    sample = read(name, **options)
    assert not warned(sample)
    assert "Warning" not in " ".join(candidates_of(sample, sample.views, Measuring())[1])


@pytest.mark.filterwarnings("ignore::simgood.ToleranceWarning")
def test_two_solvers_never_contradict_each_other_on_the_last_bits(shared):
    given = np.load(shared / "failing-2/25-two-certificates.npz")
    ours, theirs = (
        simgood.kernel_goodness(given["K"], given["y"], [1e-5], p=given["p"], solver=solver)
        for solver in ("auto", "cvxpy")
    )
    assert max(ours.lower[0], theirs.lower[0]) <= min(ours.upper[0], theirs.upper[0])
