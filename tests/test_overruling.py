"""What was read is shown, a guess that loses data is a warning, and an option overrules it."""

import numpy as np
import pandas as pd
import pytest
from small_table import IDS, LABELS, TABLE, X, Y, read, saved, values, warned

import simgood
from simgood.cli import main
from simgood.pipeline.assessment_entry import AssessmentEntry
from simgood.pipeline.candidate_jobs import candidate_jobs
from simgood.pipeline.config_file import read_config

RNG = np.random.default_rng(1)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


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
    assert "--categorical '*'" in read(saved(table), labels=LABELS).understood[2]
    sample = read(saved(table), labels=LABELS, categorical="*")
    assert "--categorical" not in sample.understood[2]
    one_hot = values(sample)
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


# The label


def test_a_guess_among_rivals_is_a_warning():
    table = TABLE.drop(columns="label").assign(kind=np.arange(60) % 3, z=X[:, 0] ** 2, sex=Y)
    assert "'sex' was guessed to be the label, and not 'kind'" in warned(read(table))
    assert not warned(read(table, label_column="kind"))


def test_a_numeric_target_is_not_passed_over_in_silence():
    table = TABLE.rename(columns={"label": "sex"}).assign(target=X.sum(axis=1))
    assert read(table).understood[0].startswith("The label is 'target'")
    assert "'target' is named like a label" in warned(read(table, target="classes"))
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
