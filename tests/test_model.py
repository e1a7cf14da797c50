"""The model that an assessment keeps: it is the one that was scored, and reads new rows alike."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import saved_models
from reading import lines
from saved_models import CASES, OWN, D, X, Y
from scipy import sparse
from scipy.spatial.distance import cdist

import simgood
from simgood.cli import main
from simgood.prediction.model_file import model_bytes
from simgood.readers.inputs import by_file_name
from simgood.similarities.catalogue import SIMILARITIES

IDS = [f"r{18 - row}" for row in range(18)]  # a sample is sorted by ID, and so is reversed
TABLE = pd.DataFrame(X, columns=list("abc")).assign(site=list("xyz") * 6, id=IDS, label=Y)


def assess(*arguments, **options):
    return simgood.assess(*arguments, margins=[1], jobs=1, **options)


def assert_as_scored(model, new, result):
    found, rows = model.predictions(new), result.rows
    rows = rows[rows["similarity"] == model.similarity]
    if not len(model.classes):
        assert found["predicted"].tolist() == pytest.approx(rows["predicted"].tolist())
        return
    assert found["predicted"].astype(str).tolist() == rows["predicted"].tolist()
    is_right = rows["margin"] > 0
    assert is_right.any()
    assert found["margin"][is_right.to_numpy()].tolist() == pytest.approx(
        rows["margin"][is_right].tolist()
    )


@pytest.mark.parametrize("name", CASES)
def test_the_saved_model_is_the_one_that_was_scored(name, file):
    result = saved_models.assessed(name)
    path = file(model_bytes(result.model), "model.npz")
    for model in (result.model, simgood.load(path, OWN)):
        assert_as_scored(model, CASES[name][0][12:], result)
    with np.load(path, allow_pickle=False) as archive:
        assert all(archive[member] is not None for member in archive)


def test_after_folds_the_vote_is_refitted_on_all_the_rows():
    result = assess(np.exp(-D[:12]), Y[:12], repeats=1, learner="vote")
    weights, margin = result.weights["weight"].to_numpy(), result.summary["margin"][0]
    scores = np.exp(-D[12:]) @ (weights * (2 * Y[:12] - 1)) / 6 / margin
    found = result.model.predictions(np.exp(-D[12:]))
    assert found["margin"].tolist() == pytest.approx(np.abs(scores))
    assert found["predicted"].tolist() == (scores > 0).tolist()


@pytest.fixture(scope="module")
def on_table():
    return assess(TABLE[:12], test=TABLE[12:], similarity="linear")


def test_new_columns_go_by_name_or_else_by_position(on_table, file):
    new = TABLE[12:]
    for rows in (
        new.drop(columns="label").iloc[:, ::-1].assign(more=1),
        file(new.to_csv(sep=";", decimal=",", index=False)),
        file(new.to_csv(header=False, index=False), "bare"),
        file(new[["a", "b", "c", "site"]].to_csv(header=False, index=False), "features"),
    ):
        assert_as_scored(on_table.model, rows, on_table)
    one = on_table.model.predictions(file(new[:1].to_csv(index=False)))
    pd.testing.assert_frame_equal(one, on_table.model.predictions(new)[:1])
    assert one["id"].tolist() == ["r6"]


def test_an_unseen_category_matches_none(on_table):
    with pytest.warns(UserWarning, match="a category in 'site' that is new"):
        found = [on_table.model.predictions(TABLE.assign(site=site)) for site in ("u", "v", "x")]
    assert found[0]["margin"].tolist() == found[1]["margin"].tolist() != found[2]["margin"].tolist()


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (TABLE.rename(columns={"b": "B2"}), "lacks the columns 'b'"),
        (TABLE.assign(a="high"), "'high' in the numeric column 'a'"),
        (TABLE.T, "the other way round"),
        (X, "fitted on 4"),
        (X[0], "fitted on 4"),
        ({"other": TABLE}, "needs new rows like those of data"),
    ],
)
def test_other_columns_are_refused(rows, message, on_table):
    with pytest.raises(ValueError, match=message):
        on_table.model.predict(rows)


def test_arrays_may_come_as_sparse_rows_or_tables_but_no_wider():
    result = assess(X[:12], Y, test=X[12:], similarity="cosine")
    for rows in (sparse.csr_array(X[12:]), TABLE[12:].drop(columns="site"), X[12:].tolist()):
        assert_as_scored(result.model, rows, result)
    with pytest.raises(ValueError, match="has 4 features, but the model was fitted on 3"):
        result.model.predict(np.c_[X, Y])
    with pytest.warns(UserWarning, match="Check that the units agree"):
        result.model.predict(X / 100)
    assert result.model.predictions(X[12]).equals(result.model.predictions(X[12:13]))


def test_svmlight_rows_keep_their_indices(file):
    def text(rows):
        return lines(
            [y, *(f"{10 * j + 1}:{v}" for j, v in enumerate(x))]
            for y, x in zip(Y[rows], X[rows], strict=True)
        )

    result = assess(file(text(slice(12))), test=file(text(slice(12, 18)), "t"), similarity="cosine")
    with pytest.warns(UserWarning, match="training never saw.*5"):
        assert_as_scored(result.model, file(text(slice(12, 18)).replace("\n", " 5:9\n")), result)
    with pytest.raises(ValueError, match="svmlight"):
        result.model.predict(X)


def test_rows_of_scores_go_by_id_or_in_the_order_of_the_training_file(file):
    """One training row has no label, and the other input has the rows in another order."""
    scores, labels = pd.DataFrame(D, IDS, IDS[:12]), pd.Series(["", *map(str, Y[1:])], IDS)
    other = pd.DataFrame(np.eye(18, 12), IDS, IDS[:12])
    train, test = {"a": other.iloc[11::-1], "b": scores[:12]}, {"a": other[12:], "b": scores[12:]}
    result = assess(train, labels, test=test, kind=["similarity", "distance"])
    assert result.model.inputs == ["b"]
    new = scores[12:]
    for rows in (D[12:], new.iloc[:, ::-1], file(new.stack().to_csv()), test):
        assert_as_scored(result.model, rows, result)
    assert result.model.predict(D[12:13]).tolist() == ["0"]
    with pytest.raises(ValueError, match="a column for each of the 12 rows"):
        result.model.predict(D[12:, :11])


@pytest.mark.parametrize("ids", [IDS, [f"10317.{row:05}0" for row in range(18)]])
def test_a_matrix_over_old_and_new_rows_together(ids, file):
    whole = pd.DataFrame(cdist(X, X), ids, ids)
    old, labels = whole.iloc[:12, :12], pd.Series(Y, ids)
    result = assess(old, labels, test=whole.iloc[12:, :12], kind="distance")
    mixed = whole.iloc[np.r_[12:15, :12, 15:18], ::-1]
    triangle = lines([[18], *([name, *whole.iloc[i, :i]] for i, name in enumerate(ids))])
    zeros_below = whole * np.triu(np.ones((18, 18)))
    pairs = whole.stack().reset_index()
    forms = [file(mixed.to_csv()), file(triangle, "phylip"), file(pairs.to_csv(), "pairs")]
    for rows in (whole, whole[12:], zeros_below, *forms):
        assert_as_scored(result.model, rows, result)
        assert result.model.predictions(rows)["id"].tolist() == ids[12:]
    assert assess(old, labels, test=whole, kind="distance").rows.equals(result.rows)
    for rows, message in [
        (whole.drop(columns=ids[1]), f"no column for '{ids[1]}' of data"),
        (whole.iloc[:12, 12:], "make them its columns"),
        (9 - whole, "point the other way"),
    ]:
        with pytest.raises(ValueError, match=message):
            result.model.predict(rows)
    with pytest.warns(UserWarning, match="the same measure"):
        result.model.predict(whole**2)


def test_files_go_to_the_inputs_that_they_are_named_after():
    flat, nested = ["unifrac", "bray"], ["old/unifrac/dm.tsv", "old/bray/dm.tsv"]
    for names, files in [(flat, ["new_bray.tsv", "unifrac.2.tsv"]), (nested, ["new/bray/dm.tsv"])]:
        assert by_file_name(files, names)[names[1]] == files[0]
    assert by_file_name(["a.tsv", "bray.tsv"], flat) is None


def test_a_header_of_numbers_is_not_a_row_to_predict(file):
    wide = pd.DataFrame(np.c_[X > 0, X > 1, X > -1] * 1)
    model = assess(file(wide.to_csv(index=False)), Y, similarity="cosine", repeats=1).model
    with pytest.raises(ValueError, match="lacks the columns '4'"):
        model.predict(file(wide.rename(columns={4: 12}).to_csv(index=False), "new"))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("simgood.assessment.report.page.assessment_page", lambda *_: "")
    for name, rows in [("good", X), ("poor", np.cos(X * 99))]:
        np.save(f"{name}.npy", rows[:12])
        np.save(f"new_{name}.npy", rows[12:])
    np.savetxt("y.txt", Y[:12], "%d")
    return tmp_path


def command(words):
    return main(words.split())


def test_predict_runs_the_users_code_only_if_it_is_named_again(folder, capsys):
    Path("mine.py").write_text(
        "open('ran', 'w').close()\ndef near(a, b): return -abs(a - b).sum()\n"
    )
    options = "--labels y.txt --repeats 1 --jobs 1 --out out --similarity mine.py:near"
    assert command(f"assess poor.npy good.npy {options}") == 0
    Path("ran").unlink()
    Path("mine.py").write_text(Path("mine.py").read_text() + "def far(a, b): return a @ b\n")
    assert command("predict out new_good.npy --out p.csv") == 2
    assert "name that code again" in capsys.readouterr().err
    assert not Path("ran").exists()
    for words, message in [
        ("new_good.npy --similarity mine.py:far --out p.csv", "does not give the values"),
        ("new_poor.npy --similarity mine.py:near --out p.csv", "like those of good"),
        ("new_good.npy --similarity mine.py:near --out y.txt", "would be lost"),
    ]:
        assert command(f"predict out {words}") == 2
        assert message in capsys.readouterr().err
    for files in ("new_good.npy", "new_good.npy new_poor.npy"):
        assert command(f"predict out {files} --similarity mine.py:near --out p.csv") == 0
        predictions = pd.read_csv("p.csv")
        assert list(predictions) == ["id", "predicted", "margin", "probability"]
        assert predictions["predicted"].tolist() == Y[12:].tolist()


def test_functions_by_name_and_a_model_that_cannot_be_saved(folder):
    functions = {"near": lambda A, B: A @ B.T, "flat": lambda A, B: 0 * A @ B.T}
    result = assess(X[:12], Y, test=X[12:], similarity=functions)
    assert result.summary["similarity"].tolist() == ["near", "flat"]
    result.save("out")
    assert_as_scored(simgood.load("out", functions), X[12:], result)
    odd = {"name": lambda A, B, f: f(A @ B.T), "f": np.sqrt}
    with pytest.warns(UserWarning, match="No model was saved"):
        assess(X[:12], Y, test=X[12:], similarity=odd).save("out")
    with pytest.raises(ValueError, match="No model was saved"):
        simgood.load("out")


@pytest.mark.parametrize(
    "similarity",
    [s for s in SIMILARITIES if s.takes in ("features", "series", "sequences")],
    ids=lambda s: f"{s.name} on {s.takes}",
)
def test_the_estimator_pickles_and_takes_sparse_rows(similarity):
    rows = saved_models.ROWS[similarity.takes]
    model = simgood.LandmarkClassifier(similarity.name, random_state=0).fit(rows, Y)
    scores = model.decision_function(rows)
    assert pickle.loads(pickle.dumps(model)).decision_function(rows).tolist() == scores.tolist()
    if similarity.takes == "features":
        stored = sparse.csr_array(rows)
        assert model.fit(stored, Y).decision_function(stored) == pytest.approx(scores, abs=1e-2)


def test_class_weights_are_row_weights():
    y = np.arange(18) % 6 == 0

    def scores(sample_weight=None, **options):
        model = simgood.LandmarkClassifier(random_state=0, **options).fit(X, y, sample_weight)
        return model.decision_function(X)

    expected = scores(np.where(y, 3, 0.6))
    assert scores(class_weight="balanced") == pytest.approx(expected, abs=1e-3)
    assert scores(class_weight={True: 3, False: 0.6}) == pytest.approx(expected, abs=1e-3)
    assert np.abs(scores() - expected).max() > 0.1
