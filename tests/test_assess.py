"""`simgood assess`: honest rankings, and output that is safe to open."""

import os

import numpy as np
import pandas as pd
import pytest
from reading import read_sample
from running import copy_checkout, planned, run, snakemake
from scipy.spatial.distance import cdist
from scipy.stats import zscore

import simgood
from simgood.assessment import protocol
from simgood.assessment.folder import write_folder
from simgood.assessment.options import Measuring
from simgood.cli import main
from simgood.similarities.series import TimeWarping
from simgood.similarities.strings import Alignment, Edit
from simgood.study.datasets import generators

MOONS = generators.moons(np.random.default_rng(0), 60)
X, Y = MOONS.rows, MOONS.distribution.y
K = np.exp(-2 * cdist(X, X, "sqeuclidean"))


def assess(*arguments, **options):
    return simgood.assess(*arguments, jobs=1, **options)


def useless(n):
    noise = np.random.default_rng(0).uniform(-1, 1, (n, n))
    return {"identity": np.eye(n), "constant": np.ones((n, n)), "random": (noise + noise.T) / 2}


@pytest.mark.parametrize("name", ["sonar.csv", "haberman.csv"])
def test_useless_matrices_rank_last_and_do_not_beat_chance(name, shared):
    table = pd.read_csv(shared / "data" / name, header=None)
    Z = zscore(table.iloc[:, :-1].to_numpy(float))
    squares = cdist(Z, Z, "sqeuclidean")
    real = {"gaussian": np.exp(-squares / np.median(squares)), "linear": Z @ Z.T}
    result = assess(real | useless(len(Z)), table.iloc[:, -1])
    summary = result.summary.set_index("similarity")
    assert summary.index[0] in real
    assert not summary["beats_chance"][list(useless(1))].any()
    assert summary["beats_chance"].iloc[0] or name == "haberman.csv"
    identity = result.goodness.query("similarity == 'identity' and view == 'similarity'")
    assert identity.groupby("split")["value"].min().tolist() == pytest.approx([1, 0], abs=1e-6)
    assert ("--definition signed" in " ".join(result.verdict)) == (name == "haberman.csv")


@pytest.mark.parametrize(
    ("name", "test", "similarity"),
    [("promoters.data", None, "alignment"), ("GunPoint_TRAIN.txt", "GunPoint_TEST.txt", None)],
)
def test_sequences_and_series_beat_chance(name, test, similarity, shared):
    summary = assess(
        shared / "data" / name, test=test and shared / "data" / test, similarity=similarity
    ).summary
    assert summary["beats_chance"].all()
    assert summary["balanced_error"][0] < 0.15


def test_the_order_of_rows_with_ids_changes_nothing():
    order, ids = np.random.default_rng(1).permutation(60), np.array([f"r{i}" for i in range(60)])
    for data, shuffled, options in [
        (X, X[order], {"similarity": "fisher", "repeats": 1}),
        (K, K[np.ix_(order, order)], {}),
    ]:
        first = assess(data, Y, ids=ids, **options)
        second = assess(shuffled, Y[order], ids=ids[order], **options)
        pd.testing.assert_frame_equal(first.summary, second.summary, check_exact=True)
        pd.testing.assert_frame_equal(first.goodness, second.goodness, check_exact=True)
        assert (
            first.weights["weight"].to_numpy()[order].tolist() == second.weights["weight"].tolist()
        )


def test_in_sample_rows_are_for_the_matrix_and_masses_as_given():
    p = np.where(Y > 0, 3.0, 1.0) * (np.arange(60) > 3)
    result = assess(K, Y, row_weights=p, margins=[0.01, 0.2])
    rows = result.goodness.query("split == 'in_sample'")
    assert set(rows["basis"]) == {"certified"}
    for view, function in [
        ("kernel", simgood.kernel_goodness),
        ("similarity", simgood.similarity_goodness),
    ]:
        expected = function(K, Y, [0.2, 0.01], p=p).value
        assert rows[rows["view"] == view]["value"].tolist() == pytest.approx(expected, abs=2e-6)
    assert (rows["guarantee"].dropna() > rows.dropna(subset="guarantee")["value"]).tolist() == [
        True
    ] * 2
    assert result.weights["weight"][:4].tolist() == [0] * 4
    assert result.weights["weight"].max() > 0


def test_held_out_labels_reach_neither_the_weights_nor_the_choices():
    train = pd.DataFrame(X[:40]).assign(label=Y[:40])
    first, flipped = (
        assess(train, test=pd.DataFrame(X[40:]).assign(label=sign * Y[40:]), similarity="gaussian")
        for sign in (1, -1)
    )
    assert first.summary["balanced_error"][0] == pytest.approx(
        1 - flipped.summary["balanced_error"][0]
    )
    assert first.summary["balanced_error"][0] < 0.3
    assert first.weights["weight"].tolist() == flipped.weights["weight"].tolist()


def test_copies_and_groups_stay_in_one_fold():
    rows, groups = np.r_[0:60, 0:20], np.arange(80) // 2
    sample = read_sample(X[rows], Y[rows], groups=groups, to_compare=True)
    folds = protocol.plan(sample, sample.views, Measuring()).folds.values()
    assert len(folds) == 15
    for train, test in (
        split for fold in folds for split in [(fold.train, fold.test), *fold.inner]
    ):
        for grouping in (rows, groups):
            assert not set(grouping[sample.origin[train]]) & set(grouping[sample.origin[test]])


def test_small_classes_get_fewer_folds_or_a_refusal():
    result = assess(K[:9, :9], [0] * 6 + [1] * 3)
    assert "3 folds, as a class has only 3" in " ".join(result.notes)
    assert "too few rows to tell" in " ".join(result.verdict)
    with pytest.raises(ValueError, match="class is too small"):
        assess(K[:9, :9], [0] * 8 + [1])


def test_kernels_up_to_round_off_and_matrices_that_are_none():
    smooth = np.exp(-cdist(X, X, "sqeuclidean") / 4)
    matrices = {
        "single": smooth.astype(np.float32),
        "printed": smooth.round(4),
        "scores": (900 * smooth).round(3),
        "indefinite": K - 0.3 * np.eye(60),
        "asymmetric": K * np.linspace(0.5, 1, 60),
    }
    result = assess(matrices, Y, margins=[0.1])
    diagnosis = result.diagnosis.set_index("similarity")
    kernels = set(result.goodness.query("view == 'kernel'")["similarity"])
    assert kernels == set(diagnosis.query("kernel").index) == {"single", "printed", "scores"}
    assert diagnosis["negative_eigenvalues"]["indefinite"] == np.sum(np.linalg.eigvalsh(K) < 0.3)
    assert "no kernel margin exists" in " ".join(result.verdict)
    assert "scores reaches 900" in " ".join(result.notes)
    assert assess(matrices["indefinite"], Y, repair="clip", margins=[0.1]).diagnosis["kernel"][0]


def test_centring_removes_an_offset():
    summary = assess({"plain": K, "offset": 0.1 * K + 0.9}, Y, center=True).summary
    assert summary["balanced_error"][0] == pytest.approx(summary["balanced_error"][1])
    assert summary["tied_with_best"].all()


def test_large_tables_go_to_landmark_mode(monkeypatch):
    monkeypatch.setattr(protocol, "DENSE_ROWS", 50)
    monkeypatch.setattr(protocol, "LANDMARKS", 20)
    result = assess(X, Y, similarity="gaussian")
    assert "Landmark mode" in " ".join(result.notes)
    assert set(result.goodness["basis"]) == {"estimate"}
    assert 0 < np.count_nonzero(result.weights["weight"]) <= 20
    assert result.summary["beats_chance"][0]


def test_library_scores_on_known_cases():
    assert Edit().scores(["kitten"], ["sitting"]) == pytest.approx(3 / 7)
    shifted = np.array([[0.0, 1, 0, 0]]), np.array([[0.0, 0, 1, 0]])
    assert [TimeWarping(band=band).scores(*shifted)[0, 0] for band in (0, 0.25)] == pytest.approx(
        [2**0.5, 0]
    )
    words = np.array(["TTACGTT", "GGGACGGGG"])
    assert Alignment().fitted(words, None)(words, words)[0] == pytest.approx(
        [1, 15 / np.sqrt(35 * 45)]
    )


def test_the_command_from_the_wheel_with_a_function_and_hostile_names(installed, tmp_path):
    names = ["=1+1", "<b>x</b>", "$a^$", *(f"row{i}" for i in range(57))]
    labels = np.where(Y > 0, "=SUM(A1)", "<i>no</i>")
    pd.DataFrame(X).assign(id=names, label=labels).to_csv(tmp_path / "$a^$ <b>.csv", index=False)
    (tmp_path / "mine.py").write_text("def near(a, b):\n    return 1 / (1 + sum((a - b) ** 2))\n")
    options = ["--similarity", "mine:near", "--similarity", "linear", "--out", "out", "--jobs", "2"]
    printed = run([installed, "assess", "$a^$ <b>.csv", *options], tmp_path)
    assert "the pick is mine:near" in printed
    assert pd.read_csv(tmp_path / "out/weights.csv")["id"][:3].tolist() == [
        "'=1+1",
        "<b>x</b>",
        "$a^$",
    ]
    assert set(pd.read_csv(tmp_path / "out/summary.csv")["positive"]) == {"'=SUM(A1)"}
    page = (tmp_path / "out/report.html").read_text()
    assert "&lt;i&gt;no&lt;/i&gt;" in page
    assert "<i>no" not in page
    assess({"$a^$": K}, Y).save(tmp_path / "figure")  # as mathematics, this name would not parse


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--label-column", "z"], "no column 'z'"),
        (["--similarity", "dtw"], "choose from linear"),
        (["--similarity", "nowhere:f"], "cannot load nowhere:f"),
        (["--similarity", "math:sqrt"], "math:sqrt failed"),
        (["--margins", "0"], "margins must be positive"),
        (["--jobs", "0"], "jobs must be"),
        (["--labels", "absent.csv"], "does not exist"),
        (["--out", "data.csv"], "not a writable folder"),
    ],
)
def test_bad_input_exits_with_2_and_keeps_earlier_output(
    options, message, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(X).assign(label=Y).to_csv("data.csv", index=False)
    (tmp_path / "out").mkdir()
    write_folder(tmp_path / "out", {"summary.csv": "earlier"})
    assert main(["assess", "data.csv", "--out", "out", *options]) == 2
    assert message in capsys.readouterr().err
    assert [path.read_text() for path in (tmp_path / "out").glob("[!.]*")] == ["earlier"]


def test_files_join_the_workflow_and_a_change_reruns_its_own(tmp_path):
    copy_checkout(tmp_path)
    pd.DataFrame(X).assign(label=Y).to_csv(tmp_path / "my data.csv", index=False)
    np.savetxt(tmp_path / "K.txt", K, "%.6f")
    np.savetxt(tmp_path / "y.txt", Y)
    (tmp_path / "config/config.yaml").write_text("""
studies: [bounds]
problems:
  - {name: table, data: {file: my data.csv}, similarities: [{name: distance}]}
  - {name: matrix, data: {file: K.txt, kind: similarity, labels: y.txt, kernel: true}}
grids: {margins: [0.1], kernel_margins: [0.3]}
""")
    snakemake(tmp_path, "-c2", target := "results/tables/goodness_curves.csv")
    curves = pd.read_csv(tmp_path / target).set_index(["problem", "curve"])["value"]
    assert curves["matrix", "kernel"] == pytest.approx(
        simgood.kernel_goodness(K, Y, 0.3).value[0], abs=1e-4
    )
    assert curves["table"].index.tolist() == ["best_weights"]
    assert "the nearest one" in (tmp_path / "results/logs/datasets/matrix.log").read_text()
    np.savetxt(tmp_path / "y.txt", Y[::-1])
    os.utime(tmp_path / "y.txt", (0, 0))  # as mv and cp -p can leave it
    jobs = planned(snakemake(tmp_path, "-n", target))
    assert (jobs["dataset"], jobs["best_weights"]) == (1, 1)
