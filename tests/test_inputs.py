"""Files as people bring them: each gives the clean file's result, or a refusal with its cause."""

import gzip
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
from reading import as_saved, lines, read_sample, said
from scipy.io import savemat
from scipy.spatial.distance import pdist, squareform

from simgood.readers import limits

RNG = np.random.default_rng(0)
X = RNG.normal(size=(12, 3)).round(3)
LABELS = ["ham", "spam", "spam"] * 4
IDS = [f"s{letter}" for letter in "abcdefghijkl"]
TABLE = pd.DataFrame(X, columns=["a", "b", "c"]).assign(kind=LABELS)
CLEAN = TABLE.to_csv(index=False)
D = squareform(pdist(X)).round(4)
S = np.exp(-D).round(4)
NAMED = pd.DataFrame(S, IDS, IDS)


def assert_reads(sample, values, labels=LABELS):
    found, y = as_saved(sample)
    np.testing.assert_array_equal(found, values)
    assert y.tolist() == [1 if label == "spam" else -1 for label in labels]


SAVED = {
    "semicolons and decimal commas": TABLE.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": TABLE.to_csv(index=False, decimal=","),
    "tabs": TABLE.to_csv(index=False, sep="\t"),
    "aligned with spaces": TABLE.to_string(index=False),
    "BOM and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.replace("kind", "espèce").encode("cp1252"),
    "blank rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "a title": "Results, second batch\n\n" + CLEAN,
    "a padded title and a footer": "Results,,,\n" + CLEAN + "Exported on Monday,,,\n",
    "comments": "# made by a script\n" + CLEAN,
    "padded cells": CLEAN.replace(",", " , "),
    "a trailing delimiter": CLEAN.replace("\n", ",\n"),
    "Excel's hint": "sep=;\n" + TABLE.to_csv(index=False, sep=";"),
    "a typeset minus": CLEAN.replace("-", "−"),
    "gzip": gzip.compress(CLEAN.encode()),
    "no header": TABLE.to_csv(index=False, header=False),
    "no header, label first": TABLE[["kind", "a", "b", "c"]].to_csv(index=False, header=False),
    "pandas' index": TABLE.to_csv(),
    "pandas' column numbers": TABLE.set_axis(range(4), axis=1).to_csv(index=False),
    "R's row names": TABLE.set_axis(IDS).to_csv(index_label=False),
    "an ID column": TABLE.assign(patient_id=RNG.permutation(900)[:12]).to_csv(index=False),
    "unnamed IDs": TABLE.assign(x=IDS)[["kind", "x", "a", "b", "c"]].to_csv(
        index=False, header=False
    ),
    "ARFF": "% c\n@relation r\n@attribute a real\n@attribute b real\n@attribute c real\n"
    "@attribute kind {ham,spam}\n@data\n" + TABLE.to_csv(index=False, header=False),
    "svmlight, unsorted and from zero": "".join(
        f"{label} 2:{c} 0:{a} 1:{b} # note\n" for (a, b, c), label in zip(X, LABELS, strict=True)
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_however_it_was_saved(way, file):
    assert_reads(read_sample(file(SAVED[way])), X)


def test_xlsx_parquet_and_python_objects(tmp_path):
    TABLE.to_excel(tmp_path / "t.xlsx", index=False, startrow=2, startcol=1)
    TABLE.to_parquet(tmp_path / "t.parquet")
    for data in (tmp_path / "t.xlsx", tmp_path / "t.parquet", TABLE):
        assert_reads(read_sample(data), X)
    assert_reads(read_sample(X, LABELS), X)
    assert_reads(read_sample(NAMED, pd.Series(LABELS, IDS)[::-1]), S)


def test_it_says_what_it_decided(file):
    notes = said(read_sample(file("Batch 2\n" + SAVED["an ID column"])))
    for fact in (
        "12 rows",
        "positive class is 'spam' (8)",
        "label is in 'kind'",
        "patient_id",
        "line 1",
    ):
        assert fact in notes


def test_an_unclear_label_is_asked_for(file):
    path = file(TABLE.assign(kind=[0, 1, 1] * 4, smoker=[0, 1] * 6).to_csv(index=False))
    with pytest.raises(ValueError, match=r"'kind', 'smoker'.*--label-column"):
        read_sample(path)
    for column in ("kind", "4", -2):
        assert_reads(read_sample(path, label_column=column), np.c_[X, [0, 1] * 6])


@pytest.mark.parametrize(
    ("low", "high"), [("0", "1"), ("-1.0", "+1"), ("2", "2.1"), ("9", "10"), ("EU", "NA")]
)
def test_any_two_labels_are_shown_as_written(low, high, file):
    sample = read_sample(
        file(CLEAN.replace("kind", "label").replace("spam", high).replace("ham", low))
    )
    assert (sample.target.classes[0], sample.target.classes[1]) == (low, high)
    assert_reads(sample, X)


def test_more_than_two_classes(file):
    path = file(TABLE.assign(kind=["ham", "spam", "eggs"] * 4).to_csv(index=False))
    with pytest.raises(ValueError, match=r"eggs \(4\), ham \(4\), spam \(4\).*--positive"):
        read_sample(path)
    assert_reads(read_sample(path, positive="spam"), X, ["ham", "spam", "eggs"] * 4)


def test_categories_and_missing_values(file):
    table = TABLE.assign(colour=["rosé", "blue", "?", "Rose\u0301"] * 3, a=["", *X[1:, 0]])
    sample = read_sample(file(table.to_csv(index=False)), label_column="kind")
    expected = np.c_[[np.nan, *X[1:, 0]], X[:, 1:], np.eye(3)[[2, 1, 0, 2] * 3]]
    assert_reads(sample, expected)
    assert "missing categories, 3 in all" in said(sample)
    assert "missing numbers, 1 in all" in said(sample)


def test_rows_of_zero_weight_are_deleted_and_keep_their_places(file):
    path = file(TABLE.assign(w=[2, 0] * 6).to_csv(index=False))
    sample = read_sample(path, row_weights="w")
    assert sorted(sample.origin) == [0, 2, 4, 6, 8, 10]
    assert len(sample.ids) == 12
    assert_reads(sample, X[::2], LABELS[::2])


def test_svmlight_files_share_one_base_and_width(file):
    sample = read_sample(file("1 1:1\n-1 2:2\n", "a"), test=file("1 0:3\n-1 5:4 1:5\n", "b"))
    assert as_saved(sample)[0].tolist() == [[0, 1, 0, 0], [0, 0, 2, 0], [3, 0, 0, 0], [0, 5, 0, 4]]


def test_libsvm_serial_numbers_are_ids(file):
    order = RNG.permutation(12)
    lines = [
        f"{LABELS[i]} 0:{i + 1} " + " ".join(f"{j + 1}:{S[i, j]}" for j in range(12)) for i in order
    ]
    sample = read_sample(file("\n".join(lines)))
    assert sample.ids == [str(i + 1) for i in order]
    assert_reads(sample, S[np.ix_(order, order)], [LABELS[i] for i in order])


MATRICES = {
    "pandas": NAMED.to_csv(),
    "R's write.table": NAMED.to_csv(sep=" ", index_label=False, quoting=2),
    "a named corner, with decimal commas": NAMED.to_csv(sep=";", decimal=",", index_label="id"),
    "columns in another order": NAMED[IDS[::-1]].to_csv(),
    "row names last": NAMED.assign(id=IDS).to_csv(index=False),
    "a header in capitals": NAMED.rename(columns=str.upper).to_csv(),
    "a header only": NAMED.to_csv(index=False),
    "row names only": NAMED.to_csv(header=False),
    "a title": "Scores\n" + NAMED.to_csv(),
    "an empty upper half": NAMED.where(np.tri(12, dtype=bool)).to_csv(),
    "an empty lower half": NAMED.where(np.tri(12, dtype=bool).T).to_csv(),
    "a named triangle": lines([IDS[i], *S[i, : i + 1]] for i in range(12)),
    "pairs": "from to score\n"
    + lines((IDS[i], IDS[j], S[i, j]) for i in range(12) for j in range(i, 12)),
}


@pytest.mark.parametrize("kind", [None, "similarity"])
@pytest.mark.parametrize("way", MATRICES)
def test_a_named_matrix_with_labels_in_another_order(way, kind, file):
    labels = pd.DataFrame({"sample": [*IDS, "extra"], "kind": [*LABELS, "eggs"]})[::-1]
    sample = read_sample(file(MATRICES[way]), file(labels.to_csv(index=False), "y.csv"), kind=kind)
    assert sample.ids == IDS
    assert_reads(sample, S)


def test_numeric_ids_are_not_data(file):
    for ids in (range(12), range(1, 13), [105, 7, 33, 90, 12, 61, 18, 4, 250, 77, 41, 2]):
        labels = file(pd.DataFrame({"id": ids, "label": LABELS})[::-1].to_csv(index=False), "y.csv")
        for corner in ("", "id"):
            assert_reads(
                read_sample(file(pd.DataFrame(S, ids, ids).to_csv(index_label=corner)), labels), S
            )


DISTANCES = {
    "bare": lines(D),
    "lower": lines(D[i, :i] for i in range(1, 12)),
    "lower with diagonal": lines(D[i, : i + 1] for i in range(12)),
    "upper": lines((D[i, i + 1 :] for i in range(11)), ","),
    "zeros above": lines(np.tril(D)),
    "condensed": lines(squareform(D)[:, None]),
    "PHYLIP": "  12\n" + lines([f"{IDS[i]:10}", *D[i]] for i in range(12)),
    "PHYLIP lower": "12\n" + lines([f"taxon {i:<4}", *D[i, :i]] for i in range(12)),
    "PHYLIP wrapped": "12\n"
    + lines([f"{IDS[i]:10}", *D[i, :7], "\n", *D[i, 7:]] for i in range(12)),
}


@pytest.mark.parametrize("way", DISTANCES)
def test_distances_are_completed(way, file):
    labels = file("\n".join(LABELS), "y.txt")
    assert_reads(read_sample(file(DISTANCES[way]), labels, kind="distance"), D)


def test_numpy_and_matlab_files(tmp_path):
    np.save(tmp_path / "s.npy", S)
    np.save(tmp_path / "y.npy", LABELS)
    np.save(tmp_path / "d.npy", squareform(D))
    np.savez(tmp_path / "all.npz", S=S, ids=IDS, y=LABELS)
    savemat(tmp_path / "all.mat", {"S": S, "C": np.array([[1], [2], [2]] * 4)})
    assert_reads(read_sample(tmp_path / "s.npy", tmp_path / "y.npy"), S)
    assert_reads(read_sample(tmp_path / "d.npy", LABELS, kind="distance"), D)
    assert_reads(read_sample(tmp_path / "all.mat"), S)
    assert_reads(sample := read_sample(tmp_path / "all.npz"), S)
    assert sample.ids == IDS


def test_several_matrices_are_aligned_by_id(file):
    paths = [file(NAMED.to_csv(), "a.csv"), file(NAMED.iloc[::-1, ::-1].to_csv(), "b.csv")]
    first, second = read_sample(paths, LABELS).views
    assert (first.name, second.name) == ("a", "b")
    assert np.array_equal(first.values, second.values)


def test_absent_pairs_need_a_rule(file):
    path = file(MATRICES["pairs"].replace(f"sa sc {S[0, 2]}\n", ""))
    with pytest.raises(ValueError, match=r"\(sa, sc\).*--missing-pairs"):
        read_sample(path, LABELS)
    sample = read_sample(path, pd.Series(LABELS, IDS), missing_pairs=0)
    assert as_saved(sample)[0][sample.ids.index("sc"), 0] == 0


def test_pandas_indexes_and_dictionary_keys_are_ids():
    ids, order = np.arange(100, 112), RNG.permutation(12)
    labels, weights = (
        pd.Series(values, ids).iloc[order] for values in (LABELS, np.arange(1.0, 13))
    )
    for given in (labels, labels.to_dict()):
        assert_reads(read_sample(pd.DataFrame(S, ids, ids), given), S)
        assert_reads(sample := read_sample(pd.DataFrame(X, ids), given, row_weights=weights), X)
        assert sample.target.p * 78 == pytest.approx(sample.origin + 1)
    assert_reads(read_sample(TABLE.set_axis(pd.MultiIndex.from_arrays([IDS, ids]))), X)


def test_pairs_take_labels_by_position_only_if_they_are_numbered(file):
    numbered = lines((i, j, D[i, j]) for i in range(12) for j in range(i))
    assert_reads(read_sample(file(numbered), LABELS, kind="distance"), D)
    with pytest.raises(ValueError, match="labels with IDs"):
        read_sample(file(MATRICES["pairs"]), LABELS)


def test_the_label_is_never_a_feature():
    assert_reads(read_sample(TABLE, TABLE["kind"]), X)
    twice = np.r_[X, X + 1]
    assert_reads(read_sample(np.c_[twice, [0, 1, 1] * 8], LABELS * 2), twice, LABELS * 2)


def test_test_rows_of_named_matrices(tmp_path):
    train, test, labels = NAMED.iloc[:8, :8], NAMED.iloc[8:, 7::-1], pd.Series(LABELS, IDS)
    train.to_parquet(tmp_path / "a.parquet")
    test.to_parquet(tmp_path / "b.parquet")
    halved = {"a": train, "b": train / 2}, {"b": test / 2, "a": test}
    for data, later in [(train, test), (tmp_path / "a.parquet", tmp_path / "b.parquet"), halved]:
        sample = read_sample(data, labels, test=later)
        assert sample.is_test.sum() == 4
        assert np.array_equal(sample.views[0].values, S[np.ix_(sample.origin, sample.origin[:8])])


def test_columns_that_only_look_special(file):
    salary = np.sort(RNG.choice(np.arange(20_000, 90_000), 24, replace=False))
    table = pd.DataFrame({"salary": salary, "seq": salary % 97 / 10, "label": LABELS * 2})
    hashed = table.assign(id=[f"#{i}" for i in range(24)]).set_index("id")
    for data in (table, file(hashed.to_csv())):
        assert_reads(read_sample(data), table.iloc[:, :2], LABELS * 2)
    assert_reads(
        read_sample(X[:, :1], file(pd.Series([0, 1, 1] * 4).to_csv(index=False))), X[:, :1]
    )
    assert len(read_sample({"a": TABLE, "b": TABLE[["a", "b"]]}).views) == 2
    with pytest.raises(ValueError, match="'sex', 'died'"):
        read_sample(pd.DataFrame({"sex": ["M", "F"] * 6, "a": X[:, 0], "died": [0, 1, 1] * 4}))


def test_a_test_file_with_another_decimal_mark(file):
    table = TABLE.replace("ham", "St. A")
    files = (
        file(table.to_csv(index=False, sep=";", decimal=",")),
        file(table.to_csv(index=False), "b"),
    )
    assert_reads(read_sample(files[0], test=files[1], positive="spam"), np.r_[X, X], LABELS * 2)


def test_sequences_and_series(file):
    words = ["".join(RNG.choice(list("ACGT"), 30)) for _ in IDS]
    fasta = "".join(
        f">{i} {y}\n{w[:20].lower()}\n{w[20:]}\n"
        for i, y, w in zip(IDS, LABELS, words, strict=True)
    )
    assert_reads(read_sample(file(fasta, "a.fa")), words)
    assert_reads(read_sample(file(lines(zip(LABELS, IDS, words, strict=True), ","))), words)
    series = read_sample(file("1 0 1 2 3\n2 0 3 NaN NaN\n1 1 NaN 3 4\n2 5 4 3 2\n", "a_TRAIN.tsv"))
    assert series.views[0].kind == "series"
    assert as_saved(series)[0].tolist() == [[0, 1, 2, 3], [0, 1, 2, 3], [1, 2, 3, 4], [5, 4, 3, 2]]


@pytest.mark.parametrize(
    ("contents", "options", "message"),
    [
        (CLEAN.replace("spam", "ham"), {}, r"only one class: ham \(12\)"),
        (CLEAN.replace(str(X[4, 1]), "1.2.3"), {}, r"data.csv, line 6: '1.2.3'.*'b'"),
        (CLEAN.replace(f"{X[4, 1]},", ""), {}, "line 6: 3 cells, where other lines have 4"),
        (CLEAN, {"label_column": "type"}, "no column 'type'; its columns are 'a'"),
        (CLEAN, {"groups": "site"}, "no column 'site'"),
        (CLEAN, {"positive": "eggs"}, "'eggs' is not among"),
        ('a,b,y\n"1,234",2,x\n"5,678",3,z\n', {}, "decimals or thousands"),
        ("1 1:1\n-1 2:1 2:3\n", {}, "line 2: index 2 is repeated"),
        (lines(S[:, 1:]), {"kind": "similarity"}, "12 rows and 11 columns.*--kind features"),
        (lines(X), {"kind": "distance"}, "12 rows and 3 columns.*--kind features"),
        (NAMED.iloc[:, 2:].to_csv(), {"labels": LABELS}, "12 rows and 10 columns"),
        (CLEAN, {"kind": "similarity"}, "--kind features"),
        (lines(D), {"labels": LABELS}, "--kind distance"),
        (lines(S), {"labels": LABELS, "kind": "distance"}, "--kind similarity"),
        (lines(S), {}, "no labels.*--labels"),
        (lines(S), {"labels": LABELS[1:]}, "11 labels.*12 rows"),
        (NAMED.replace(S[1, 4], np.inf).to_csv(), {}, r"infinite.*\(sb, se\), \(se, sb\)"),
        (NAMED.replace(S[1, 4], np.nan).to_csv(), {"kind": "similarity"}, r"NaN.*\(sb, se\)"),
        (NAMED.to_csv(), {"labels": pd.Series(LABELS, IDS).drop("sc")}, "lacks 1 of the IDs.*'sc'"),
        (NAMED.to_csv(), {"labels": pd.Series(LABELS, [i.upper() for i in IDS])}, "lacks 12.*'sa'"),
        (pickle.dumps(S), {}, "pickle"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:60], {}, "cannot be read"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), {}, "binary"),
        ("\n\n", {}, "empty"),
    ],
)
def test_a_refusal_names_its_cause(contents, options, message, file):
    with pytest.raises(ValueError, match=message):
        read_sample(file(contents), **options)


def test_pickled_and_huge_arrays_are_refused_from_their_headers(tmp_path, file, monkeypatch):
    np.save(tmp_path / "p.npy", np.array([{}, {}]))
    with pytest.raises(ValueError, match="pickled"):
        read_sample(tmp_path / "p.npy", LABELS)
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
    with zipfile.ZipFile(tmp_path / "h.npz", "w") as archive, archive.open("S.npy", "w") as member:
        np.lib.format.write_array_header_1_0(member, header)
    with pytest.raises(ValueError, match="1,000,000 rows of a matrix, and the limit is 20,000"):
        read_sample(tmp_path / "h.npz", LABELS)
    monkeypatch.setitem(limits.LIMITS, "bytes of text", 1000)
    with pytest.raises(ValueError, match="the limit is 1,000"):
        read_sample(file(gzip.compress(b"1,2\n" * 1000)))


@pytest.mark.parametrize(
    ("name", "kind", "shape", "positive"),
    [
        ("heart_scale", "features", (270, 13), "+1"),
        ("svmguide1", "features", (3089, 4), "1"),
        ("svmguide1.t", "features", (4000, 4), "1"),
        ("a1a", "features", (1605, 113), "1"),
        ("ionosphere.csv", "features", (351, 34), "g"),
        ("sonar.csv", "features", (208, 60), "R"),
        ("haberman.csv", "features", (306, 3), "2"),
        ("spambase.data", "features", (4601, 57), "1"),
        ("promoters.data", "sequences", (106,), "-"),
        ("house-votes-84.data", "features", (435, 48), "republican"),
        ("vote.arff", "features", (435, 48), "republican"),
        ("GunPoint_TEST.txt", "series", (150, 150), "2.0000000e+00"),
        ("AuraSonar.mat", "similarity", (100, 100), "2"),
    ],
)
def test_public_files(name, kind, shape, positive, shared):
    sample = read_sample(shared / "data" / name)
    assert (sample.views[0].kind, sample.views[0].values.shape, sample.target.classes[1]) == (
        kind,
        shape,
        positive,
    )


def test_public_distances(shared):
    data = shared / "data"
    options = {"kind": "distance", "label_column": "Subject"}
    sample = read_sample(
        data / "moving_pictures_dm.tsv", data / "moving_pictures_mf.tsv", **options
    )
    subjects = pd.read_csv(data / "moving_pictures_mf.tsv", sep="\t", index_col=0)["Subject"]
    assert sample.labels == subjects[sample.ids].tolist()
    sample = read_sample(data / "phylip_dm_valid_lt.dist", [0, 1] * 7)
    assert as_saved(sample)[0][sample.ids.index("Chimp"), sample.ids.index("Human")] == 0.2712
    with pytest.raises(ValueError, match="213 rows and 212 columns"):
        read_sample(data / "protein.csv")
