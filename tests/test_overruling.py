"""What was read is shown, a guess that loses data is a warning, and an option overrules it."""

import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from reading import as_saved, lines, read_sample, said

import simgood
from simgood.assessment.candidates import candidates_of
from simgood.assessment.options import Measuring
from simgood.cli import main
from simgood.pipeline.assessment_entry import AssessmentEntry
from simgood.pipeline.candidate_jobs import candidate_jobs
from simgood.pipeline.config_file import read_config

RNG = np.random.default_rng(0)
Y = np.arange(60) % 2
X = (RNG.normal(size=(60, 8)) + Y[:, None] / 2).round(3)
IDS = [f"s{i:02}" for i in range(60)]
TABLE = pd.DataFrame(X).add_prefix("f").assign(label=Y)
LABELS = pd.DataFrame({"id": IDS, "label": Y})
D = np.abs(X[:, None] - X).sum(axis=2).round(3)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(contents, name="data.csv", **how):
    if isinstance(contents, pd.DataFrame):
        contents = contents.to_csv(index=False, **how)
    with open(name, "wb") as file:  # noqa: PTH123
        file.write(contents.encode() if isinstance(contents, str) else contents)
    return name


def read(data, **options):
    return read_sample(data, to_compare=True, **options)


def warned(sample):
    return " ".join(note for note in sample.notes if note.startswith("Warning"))


def values(sample):
    return sample.views[0].values[np.argsort(sample.origin)]


# Columns


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"columns": ["f1", "F3"]}, [1, 3]),
        ({"columns": ["f[0-2]", "label"]}, [0, 1, 2]),
        ({"columns": "f*", "drop": [1, -2]}, [1, 2, 3, 4, 5, 6]),
        ({"drop": "f7", "label_column": 9}, [0, 1, 2, 3, 4, 5, 6]),
        ({"drop": pd.Index(["f0", "f1"])}, [2, 3, 4, 5, 6, 7]),
    ],
)
def test_columns_are_chosen_by_name_position_or_pattern(options, kept):
    for data in (TABLE, saved(TABLE)):
        np.testing.assert_array_equal(values(read(data, **options)), X[:, kept])


@pytest.mark.parametrize("option", ["columns", "drop", "categorical"])
def test_a_name_that_matches_nothing_is_refused(option):
    with pytest.raises(ValueError, match=f"--{option} 'g1' matches no column.*'f0'"):
        read(TABLE, **{option: ["f1", "g1"]})
    with pytest.raises(ValueError, match="is one array"):
        read(X, labels=Y, **{option: 1})


def test_a_dropped_id_still_joins_the_labels_and_a_chosen_one_is_a_feature():
    table = pd.DataFrame({"id": IDS, "store_id": Y + np.arange(60) % 7, "x": X[:, 0]})
    sample = read(table, labels=LABELS[::-1], drop="id", columns=["store_id", "x"])
    np.testing.assert_array_equal(values(sample), table.iloc[:, 1:])
    np.testing.assert_array_equal(sample.target.codes, Y)


def test_an_id_that_repeats_is_not_dropped_in_silence():
    table = TABLE.assign(StoreID=np.arange(60) % 5)
    assert "--categorical StoreID" in warned(read(table))
    assert values(read(table, categorical="StoreID")).shape == (60, 13)
    assert not warned(read(table, groups="StoreID"))


def test_a_column_of_stray_words_is_refused_with_the_option_that_helps():
    table = TABLE.assign(ticket=["A 7" if i == 3 else str(i * i) for i in range(60)])
    with pytest.raises(ValueError, match=r"line 5.*--drop ticket"):
        read(saved(table))
    np.testing.assert_array_equal(values(read("data.csv", drop="ticket")), X)


def test_numbers_as_categories_count_equal_cells():
    alleles = RNG.integers(1, 300, (60, 5))
    table = pd.DataFrame(alleles).add_prefix("locus").assign(id=IDS)
    one_hot = values(read(saved(table), labels=LABELS, categorical="*"))
    np.testing.assert_array_equal(one_hot @ one_hot.T, (alleles[:, None] == alleles).sum(axis=2))


def test_categories_keep_their_case_if_they_are_declared():
    table = TABLE.assign(gene=["AA", "Aa", "aa"] * 20)
    assert "merged: 'AA', 'Aa', 'aa'" in warned(read(table))
    sample = read(table, test=table, categorical="gene")
    np.testing.assert_array_equal(values(sample)[:, 8:], np.tile(np.eye(3), (40, 1)))
    assert not warned(sample)


@pytest.mark.parametrize(
    ("data", "labels", "message"),
    [
        (TABLE.assign(label=["AA", "Aa"] * 30), None, "--exact-labels"),
        (pd.DataFrame(X, IDS), LABELS.assign(id=["S00", *IDS[1:]]), "but has 'S00'"),
        (
            pd.concat([TABLE[:1].map(lambda _: "cm"), TABLE], ignore_index=True),
            None,
            "second header",
        ),
    ],
)
def test_a_refusal_names_the_true_cause(data, labels, message):
    with pytest.raises(ValueError, match=message):
        read(data, labels=labels, skip_unlabelled=True)


def test_the_model_remembers_the_options(capsys):
    table = TABLE.assign(zone=np.arange(60) % 3, junk="é", label=np.where(Y, "да", "нет"))
    saved(table.assign(junk="ж").to_csv(index=False, sep="~").encode("cp1251"))
    options = "--delimiter ~ --encoding cp1251 --drop junk --categorical zone --similarity linear"
    assert main(f"assess data.csv {options} --no-curves --jobs 1 --out out".split()) == 0
    opening = capsys.readouterr().out.partition("balanced error  ")[0]
    assert "11 features" in opening
    assert "Left out: 'junk'" in " ".join(opening.split())
    model = simgood.load("out")
    expected = model.predict(table.drop(columns=["junk", "label"])).tolist()
    assert model.predict("data.csv").tolist() == expected
    assert set(expected) == {"да", "нет"}

    saved(table, "new.csv")
    assert (
        main(
            [
                "predict",
                "out",
                "new.csv",
                "--delimiter",
                ",",
                "--encoding",
                "utf-8",
                "--out",
                "p.csv",
            ]
        )
        == 0
    )
    assert pd.read_csv("p.csv")["predicted"].tolist() == expected


def test_a_job_of_the_workflow_gets_only_the_names_of_its_own_inputs():
    files = [saved(TABLE, "a.csv"), saved(TABLE.rename(columns={"f1": "g1"}), "b.csv")]
    entry = AssessmentEntry.of({"files": files, "drop": ["f0", "g1"], "similarity": ["linear"]})
    assert [job.settings["drop"] for job in candidate_jobs(entry)] == [["f0"], ["f0", "g1"]]
    assert "--drop f0 g1" in entry.command("out")


@pytest.mark.parametrize(
    "line", ["positive: 010", "{positive: 2.10, exact_labels: true}", "drop: [a, 1:30]"]
)
def test_a_config_refuses_a_name_that_yaml_would_respell(line, tmp_path):
    with pytest.raises(ValueError, match=r"would be read as the number.*quotes"):
        read_config(tmp_path / saved(f"assessments:\n  - {line}\n", "config.yaml"))
    assert read_config(tmp_path / saved('positive: "010"\ndrop: [-1, 2]\nfolds: 05', "config.yaml"))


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


# The label


def test_a_guess_among_rivals_is_a_warning():
    table = TABLE.drop(columns="label").assign(kind=np.arange(60) % 3, z=X[:, 0] ** 2, sex=Y)
    assert "'sex' was guessed to be the label, and not 'kind'" in warned(read(table))
    assert not warned(read(table, label_column="kind"))


def test_a_numeric_target_is_not_passed_over_in_silence():
    table = TABLE.rename(columns={"label": "sex"}).assign(target=X.sum(axis=1))
    assert "'target' is named like a label" in warned(read(table))
    assert "'target' is empty" in warned(read(table.assign(target=None)))


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["hid", "hId", "x"], "'hId' with 'hid'"),
        (["2.1", "2.10", "3"], "'2.1' with '2.10'"),
        (["EU", "NA", "SA"], "If 'NA' is a class"),
    ],
)
def test_exact_labels_keep_every_spelling(names, message):
    saved(TABLE.assign(label=names * 20))
    assert message in warned(read("data.csv"))
    exact = read("data.csv", exact_labels=True)
    assert sorted(exact.target.classes) == sorted(names)
    assert not warned(exact)
    assert read("data.csv", exact_labels=True, positive=names[1]).target.codes.sum() == 20


def test_test_labels_that_training_lacks_are_listed():
    with pytest.raises(ValueError, match=r"'a\.', 'b\.' are not among the training labels, 'a'"):
        read(TABLE.assign(label=["a", "b"] * 30), test=TABLE.assign(label=["a.", "b."] * 30))


def test_unlabelled_rows_are_left_out_only_on_request():
    words = ["" if i in (3, 58, 59) else "ab"[y] for i, y in enumerate(Y)]
    by_id = TABLE.drop(columns="label").assign(id=IDS), LABELS.drop([3, 58, 59])
    for data, labels in [by_id, (X, saved("\n".join(words) + "\n", "labels.txt"))]:
        with pytest.raises(ValueError, match="--skip-unlabelled"):
            read(data, labels=labels)
        sample = read(data, labels=labels, skip_unlabelled=True)
        assert sorted(sample.origin) == [i for i, word in enumerate(words) if word]
        np.testing.assert_array_equal(sample.target.codes, Y[sample.origin])


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (pd.DataFrame({"id1": IDS, "id2": np.roll(IDS, 1), "label": Y}), "labels for pairs"),
        (pd.DataFrame({"u": IDS * 2, "v": IDS[::-1] * 2, "same": [*Y, *Y]}), "labels for pairs"),
        (pd.concat([LABELS, LABELS[:2].assign(label=5)]), "several labels"),
        (LABELS.assign(label=["a", "b", "a|b"] * 20), "several labels"),
        (LABELS.assign(label=[["a", "b"], ["c", "d"]] * 30), "several labels"),
    ],
)
def test_labels_of_another_task_are_refused_by_name(labels, message):
    with pytest.raises(ValueError, match=message):
        read(pd.DataFrame(X, IDS), labels=saved(labels, "labels.csv"))


def test_numbers_that_only_look_like_ids_are_no_pairs():
    numbers = np.arange(1, 61)
    labels = pd.DataFrame({"id": numbers, "age": 20 + numbers % 30, "label": Y})
    data = TABLE.drop(columns="label").assign(id=numbers[::-1])
    assert len(read(data, labels=labels).target) == 60


def test_a_long_table_is_refused_as_one():
    long = pd.DataFrame(X, pd.Index(IDS, name="sample")).add_prefix("g").stack().reset_index()
    with pytest.raises(ValueError, match=r"repeats the IDs.*make it wide"):
        read(saved(long), labels=LABELS)


# Text


@pytest.mark.parametrize(
    ("form", "between", "delimiter"),
    [
        ("tensor([{}], device='cuda:0')", ", ", ","),
        ("array([{}], dtype=float32)", ", ", ","),
        ("({})", ", ", ","),
        ("{{{}}}", ",", ","),
        ("{}", ", ", ","),
        ("{}", " ", ","),
        ("{}", ";", ","),
        ("{}", "|", ","),
        ("{}", ",", "\t"),
        ("{}", " ", "\t"),
    ],
)
def test_vectors_are_read_however_they_were_printed(form, between, delimiter):
    cells = [form.format(between.join(map(str, row))) for row in X]
    sample = read(saved(LABELS.assign(embedding=cells), sep=delimiter))
    np.testing.assert_array_equal(values(sample), X)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([f"{50 + i / 10}kg" for i in range(60)], "looks like measurements"),
        ([RNG.bytes(8).hex() for _ in Y], "hexadecimal"),
        ([f"<{'/'.join(map(str, row))}>" for row in X], "looks like vectors"),
        (["C" * (9 + i) + "(=O)N" for i in range(60)], "--kind sequences --columns it"),
    ],
)
def test_text_that_may_be_the_data_is_not_dropped_in_silence(cells, message):
    assert message in warned(read(TABLE.assign(it=cells)))
    assert not warned(read(TABLE.assign(it=cells), drop="it"))
    assert read(TABLE.assign(it=cells), kind="sequences", columns="it").views[0].kind == "sequences"


@pytest.mark.parametrize("delimiter", ["\t", ",", " "])
@pytest.mark.parametrize("closing", [20, None])
def test_a_stray_quote_loses_no_row(delimiter, closing):
    names = [f'"{n}' if i == 5 else f'{n}"' if i == closing else n for i, n in enumerate(IDS)]
    rows = [[name, *row, y] for name, row, y in zip(names, X, Y, strict=True)]
    sample = read(saved(lines([["id", *TABLE], *rows], delimiter)))
    np.testing.assert_array_equal(values(sample), X)
    assert "line 7: a quotation mark" in warned(sample)


def test_cells_of_several_lines_and_of_any_length_are_read():
    names = [f"{n}, so\nand, so,\non" for n in IDS[1:]] + ["long " * 40_000]
    sample = read(saved(TABLE.assign(name=names)))
    np.testing.assert_array_equal(values(sample), X)
    assert not warned(sample)


def test_bytes_are_never_replaced_and_a_guess_at_them_is_a_warning():
    def korean(*classes):
        return saved(TABLE.assign(label=classes * 30).to_csv(index=False).encode("cp949"))

    assert "--encoding" in warned(read(korean("솔", "하")))
    with pytest.raises(ValueError, match=r"not valid text.*--encoding"):
        read(korean("갂", "뛃"))
    assert read("data.csv", encoding="cp949").target.classes == ["갂", "뛃"]


@pytest.mark.parametrize("options", [{"delimiter": "ab"}, {"encoding": "hex"}, {"columns": []}])
def test_a_wrong_option_is_refused(options):
    with pytest.raises(ValueError, match=f"--{next(iter(options))}"):
        read(TABLE, **options)


def test_a_delimiter_for_the_data_does_not_spoil_the_labels():
    data = saved(TABLE.drop(columns="label").assign(id=IDS), sep="^")
    sample = read(data, labels=saved(LABELS, "labels.csv"), delimiter="^")
    np.testing.assert_array_equal(values(sample), X)


# Matrices and arrays


def test_a_matrix_that_lost_its_last_row_gets_a_warning():
    whole = pd.DataFrame(D, IDS, IDS)
    cut = read(saved(whole[:-1].to_csv()), labels=LABELS, kind="distance")
    assert "cut short: it has a column but no row for 's59'" in warned(cut)
    assert not warned(read("data.csv", labels=LABELS, kind="distance", drop="s59"))
    assert not warned(read(saved(whole.assign(label=Y).to_csv()), kind="distance"))


@pytest.mark.parametrize(
    "text",
    [
        "60 60\n" + lines([name, *row] for name, row in zip(IDS, D, strict=True)),
        pd.DataFrame(D, range(1, 61), [f"{i:04}" for i in range(1, 61)]).to_csv(index_label="id"),
    ],
)
def test_a_matrix_is_read_despite_its_odd_first_line(text):
    np.testing.assert_array_equal(as_saved(read(saved(text), labels=Y, kind="distance"))[0], D)


def test_rival_pairs_get_a_warning_and_individuals_go_before_families():
    i, j = np.triu_indices(60, 1)
    columns = {"FID1": 59 - i, "ID1": i, "FID2": 59 - j, "ID2": j, "d": D[i, j]}
    options = {"labels": LABELS.assign(id=range(60)), "kind": "distance", "score_column": "d"}
    np.testing.assert_array_equal(as_saved(read(pd.DataFrame(columns), **options))[0], D)
    renamed = pd.DataFrame(columns).set_axis([*"pqrs", "d"], axis=1)
    assert "--drop" in warned(read(renamed, **options))
    np.testing.assert_array_equal(as_saved(read(renamed, drop=["p", "r"], **options))[0], D)


def test_an_axis_of_length_one_is_dropped():
    np.save("rows.npy", X[:, None])
    np.testing.assert_array_equal(values(read("rows.npy", labels=Y)), X)


def test_rare_formats_are_refused_with_the_way_out():
    np.savez("each.npz", **dict(zip(IDS, X[:, :6], strict=True)))  # 6 could be a triangle
    with zipfile.ZipFile("rows.pt", "w") as archive:
        archive.writestr("rows/data.pkl", b"")
    saved(json.dumps({"id": None, "format": "Biological Observation Matrix 1.0.0"}), "t.biom")
    for name, advice in {
        "each.npz": "stack",
        "rows.pt": "numpy.save",
        "t.biom": "--to-tsv",
    }.items():
        with pytest.raises(ValueError, match=advice):
            read(name, labels=Y)


def test_a_huge_number_is_named_with_its_place():
    with pytest.raises(ValueError, match=r"line 4: '8e.162' in the numeric column 'big'"):
        read(saved(TABLE.assign(big=np.where(np.arange(60) == 2, 8e162, 1.5))))


def test_what_was_understood_comes_first():
    sample = read(saved(TABLE.assign(id=IDS, nothing=None, label=[*Y[:-1], None])))
    assert sample.notes[:3] == sample.understood
    assert said(sample).startswith("The label is 'label', in data.csv. 59 rows:")
    assert "Another 1 were left out" in sample.understood[1]
    assert sample.understood[2].endswith("2 more. Left out: 'nothing'. The IDs are in 'id'.")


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
