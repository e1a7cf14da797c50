"""Each new row gets one prediction, and rows unlike the training rows get a warning."""

import gzip
import os
import threading
import warnings
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from release.second import program
from scipy import sparse
from scipy.spatial.distance import cdist

import simgood
from simgood.cli import main
from simgood.prediction import predictor
from simgood.readers.decide.likeness import about_likeness, profile_of
from simgood.readers.parse import files

RNG = np.random.default_rng(0)
Y = np.arange(100) % 2
X = (RNG.normal(size=(100, 4)) + Y[:, None] + [0, 10, 50, 0]).round(3)
TABLE = pd.DataFrame(X, columns=["a", "b", "Body mass", "d"]).assign(
    member=RNG.random(100) < 0.2 + 0.6 * Y, grade=RNG.choice(["1", "2", "other"], 100)
)
NEW = TABLE[60:].reset_index(drop=True)
D = cdist(X, X[:60])
DNA = ["".join(RNG.choice(list("ACGT"), 30)) + "TTAT" * y for y in Y]
SPECTRA = pd.DataFrame(X, columns=["400", "410", "420", "430"])
DATA = {
    "table": (TABLE, "features", "linear"),
    "sparse": (sparse.csr_array(X), "features", "linear"),
    "spectra": (SPECTRA, "features", "linear"),
    "similarity": (np.exp(-D / 4), "similarity", None),
    "distance": (D, "distance", None),
    "dna": (DNA, "sequences", "spectrum"),
}


@cache
def assessed(name):
    rows, kind, similarity = DATA[name]
    options = {"similarity": similarity, "curves": False, "repeats": 1, "jobs": 1}
    return simgood.assess(rows[:60], Y[:60], kind=kind, **options)


def predicted(new, name="table", model=None):
    """The table, and the warnings."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        frame = (model or assessed(name).model).predictions(new)
    return frame, " ".join(str(each.message) for each in caught)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(text, name="new.csv"):
    Path(name).write_text(text)
    return name


@pytest.mark.parametrize("name", DATA)
def test_rows_like_the_training_rows_get_no_warning(name):
    rows = DATA[name][0]
    for part in (rows[60:], rows[:60], rows[60:61], rows[61::2]):
        assert not predicted(part, name)[1]


@pytest.mark.parametrize(
    ("name", "new", "message"),
    [
        ("table", NEW.assign(a=NEW["a"] * 1000), "'a' is from"),
        ("table", NEW.assign(a=NEW["a"] / 1000), "'a' is from"),
        ("table", NEW[:1].assign(b=NEW["b"] * 1000), "'b' is from"),
        ("table", NEW[:1].assign(**{"Body mass": 0.05}), "'Body mass' is from"),
        ("table", NEW.assign(b=[-99, *NEW["b"][1:]]), "'b' was never negative.*-99, in '1'"),
        ("table", NEW.assign(b=NEW["b"] * 2.54), "'b' is from"),
        ("table", NEW.assign(b=NEW["b"] * 0.8), "'b' is from"),
        ("table", NEW.assign(d=np.nan), "'d' is empty"),
        ("table", NEW.assign(grade="other"), "a value of 'grade' has 100%"),
        ("table", NEW.assign(grade="I"), "40 of 40 rows.*'grade'.*'i'. Training had '1', '2'"),
        ("table", NEW.assign(a=[-9999, *NEW["a"][1:]]), "far from all the training rows.*'1'"),
        ("sparse", X[60:, [0, 2, 1, 3]], "column 2"),
        ("spectra", np.vstack([X[60:], X[60:].sum(axis=0)]), "far from all.*'41'"),
        ("similarity", 1 - np.exp(-D[60:] / 4), "other way round"),
        ("distance", 100 * D[60:], "the mean score"),
        ("distance", D[60:] / 100, "the mean score"),
        ("distance", np.exp(-D[60:61]), "the mean score"),
        ("distance", np.vstack([D[60:], np.zeros(60)]), "far from all.*'41'"),
        ("dna", [text.replace("T", "U") for text in DNA[60:]], "the letters 'U'"),
        ("dna", [text * 9 for text in DNA[60:]], "the length"),
    ],
)
def test_rows_unlike_them_get_a_warning_that_says_how(name, new, message):
    with pytest.warns(UserWarning, match=message):
        assessed(name).model.predict(new)


def test_a_stranger_to_a_family_of_sequences_gets_a_warning():
    letters = np.tile(RNG.choice(list("ACGT"), 200), (50, 1))
    letters[np.arange(50), RNG.integers(200, size=50)] = "A"
    letters[1::2, 50:53] = "G"
    family = ["".join(row) for row in letters]
    options = {"similarity": "spectrum", "curves": False, "repeats": 1, "jobs": 1}
    model = simgood.assess(family[:40], Y[:40], **options).model
    assert not predicted(family[40:], model=model)[1]
    other_strand = family[40].translate(str.maketrans("ACGT", "TGCA"))[::-1]
    assert "not related to them: '2'." in predicted([family[41], other_strand], model=model)[1]


def test_a_row_with_categories_but_no_number_is_not_empty():
    assert not predicted(NEW.mask(np.outer(np.arange(40) == 3, [1, 1, 1, 1, 0, 0]) > 0))[1]


def test_swapped_columns_of_like_size_and_a_narrowed_one_get_a_warning():
    old, new = np.split(RNG.normal([130, 150, 50], [18, 22, 9], size=(270, 3)), [150])
    profile, ids = profile_of(old, "features"), [""] * 120
    assert not about_likeness("new", new, "features", profile, "abc", ids)
    (swapped,) = about_likeness("new", new[:, [1, 0, 2]], "features", profile, "abc", ids)
    assert "'a' and 'b' look swapped" in swapped
    new[:, 2] = 40 + new[:, 2] / 10
    assert "'c' is from" in about_likeness("new", new, "features", profile, "abc", ids)[0]


def test_a_drift_in_two_of_many_columns_is_no_warning_but_other_units_are():
    old, new = np.split(RNG.normal(size=(100, 1000)), [60])
    profile, ids = profile_of(old, "features"), [""] * 40
    new[:, :2] += 4
    assert not about_likeness("new", new, "features", profile, (), ids)
    new[:, 0] *= 1000
    assert "column 1 is from" in about_likeness("new", new, "features", profile, (), ids)[0]


def test_new_scores_may_be_stacked_by_pandas_or_have_no_ids():
    ids = [f"s{i}" for i in range(100)]
    scores = pd.DataFrame(D, ids, ids[:60])
    options = {"kind": "distance", "curves": False, "repeats": 1, "jobs": 1}
    model = simgood.assess(scores[:60], Y[:60], **options).model
    scores[60:].stack().reset_index().to_csv("pairs.csv", index=False)
    assert model.predict("pairs.csv").tolist() == model.predict(scores[60:]).tolist()
    assert "matched by position" in " ".join(model.predictions(D[60:]).attrs["notes"])
    with pytest.raises(ValueError, match="make them its columns"):
        model.predict(scores[60:].T.round().astype(int))


def test_test_rows_are_compared_too():
    options = {"similarity": "linear", "curves": False, "jobs": 1}
    result = simgood.assess(X[:60], Y, test=X[60:] * [1, 1000, 1, 1], **options)
    assert "unlike the training rows: 'column 2'" in result.answer[0]


@pytest.mark.parametrize("draw", ["normal", "lognormal", "poisson"])
def test_false_alarms_are_rare(draw):
    rng, alarms = np.random.default_rng(1), 0
    for trial in range(100):
        old, new = np.split(getattr(rng, draw)(size=(60 + [1, 20, 300][trial % 3], 20)) + 0.0, [60])
        ids = [""] * len(new)
        alarms += bool(about_likeness("new", new, "features", profile_of(old, "features"), (), ids))
    assert alarms <= 1


def test_a_released_model_gets_the_check_that_its_references_allow():
    model, new = simgood.load(program.HERE / "assessed"), program.TRAIN
    assert not predicted(new, model=model)[1]
    column = new.select_dtypes("float").columns[0]
    assert repr(column) in predicted(new.assign(**{column: new[column] * 1000}), model=model)[1]


@pytest.mark.parametrize(
    "new",
    [
        NEW.assign(member=NEW["member"].astype(int)),
        NEW.assign(member=np.where(NEW["member"], "Yes", "No")),
        NEW.assign(grade=NEW["grade"].replace({"1": "1.0", "2": "2.0"})),
        NEW.rename(columns={"a": "A", "Body mass": "body_mass"}),
    ],
)
def test_other_spellings_are_matched(new):
    found, doubts = predicted(saved(new.to_csv(index=False)))
    pd.testing.assert_frame_equal(found, predicted(NEW)[0])
    assert not doubts


def test_an_empty_row_keeps_its_place():
    rows = NEW.to_csv(index=False).splitlines()
    found, doubts = predicted(saved("\n".join([*rows[:3], ",,,,,", *rows[3:], ",,,,,", ""])))
    assert found["id"].tolist() == [str(n) for n in range(1, 42)]
    np.testing.assert_allclose(found["margin"].drop(2), predicted(NEW)[0]["margin"])
    assert "no numbers" in doubts
    assert "blank line" in predicted(saved("\n".join([*rows[:3], "", *rows[3:]])))[1]


def test_a_numeric_header_is_no_row():
    body = SPECTRA[60:].to_csv(index=False, header=False)
    assert len(predicted(saved(f"400.0,410.0,420.0,430.0\n{body}"), "spectra")[0]) == 40
    with pytest.raises(ValueError, match="lacks the columns '400'"):
        predicted(saved(f"401,411,421,431\n{body}"), "spectra")


@pytest.mark.parametrize(
    "how", [{}, {"header": False}, {"sep": ";", "decimal": ","}, {"lineterminator": ",\r\n"}]
)
def test_blocks_change_nothing(how, monkeypatch):
    new = NEW.copy()
    new.loc[17, "a"] = np.nan
    if how.get("header", True):
        new = new.assign(note='a "b"\nc, d').set_index(pd.Index([f"n{i}" for i in range(40)]))
    text = new.to_csv(index=how.get("header", True), **how)
    Path("new.gz").write_bytes(gzip.compress(text.encode()))
    whole = predicted(saved(text))[0]
    assert len(whole) == 40
    monkeypatch.setattr(files, "BLOCK_BYTES", 300)
    monkeypatch.setattr(predictor, "BLOCK_ENTRIES", 400)
    for name in ("new.csv", "new.gz"):
        found = predicted(name)[0]
        pd.testing.assert_frame_equal(found, whole)
        assert "(block " in " ".join(found.attrs["notes"])


def test_a_fault_in_a_later_block_names_its_line(monkeypatch):
    monkeypatch.setattr(files, "BLOCK_BYTES", 300)
    with pytest.raises(ValueError, match="line 32: 'oops'"):
        predicted(saved(NEW.assign(a=[*X[:30, 0], "oops", *X[:9, 0]]).to_csv(index=False)))


def test_out_is_written_through_a_link_and_a_pipe():
    assessed("table").save("out")
    command = ["predict", "out", saved(NEW.to_csv(index=False)), "--out"]
    Path("link.csv").symlink_to("real.csv")
    assert main([*command, "link.csv"]) == 0
    assert Path("link.csv").is_symlink()

    os.mkfifo("pipe")
    received = []
    reader = threading.Thread(target=lambda: received.append(Path("pipe").read_text()), daemon=True)
    reader.start()
    assert main([*command, "pipe"]) == 0
    reader.join(10)
    assert received == [Path("real.csv").read_text()]
    assert Path("pipe").is_fifo()


@pytest.mark.parametrize("stop", [2, 3, 4, 12])
def test_a_folder_that_was_stopped_half_way_says_so(stop, monkeypatch):
    monkeypatch.setattr("simgood.assessment.report.page.assessment_page", lambda *_: "")
    assessed("dna").save("out")
    old = {path.name: path.read_bytes() for path in Path("out").glob("[a-z]*")}
    calls, rename = iter(range(1, 99)), Path.replace

    def stopping(path, target):
        if next(calls) == stop:
            raise KeyboardInterrupt
        return rename(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", stopping)
        with pytest.raises(KeyboardInterrupt):
            assessed("table").save("out")
    if stop == 2:  # before any of its own files was touched
        assert {path.name: path.read_bytes() for path in Path("out").glob("[a-zA-Z]*")} == old
    else:
        with pytest.raises(ValueError, match="half written"):
            simgood.load("out")
    assessed("table").save("out")
    assert simgood.load("out").similarity == "linear"
