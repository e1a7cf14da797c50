"""Features, embeddings, sequences and labels as other tools write them."""

import bz2
import json

import numpy as np
import pandas as pd
import pytest
import scipy.io
from reading import as_saved, lines, read_sample, said
from samples import (
    BY_ID,
    FEATURES,
    HITS,
    IDS,
    LABELS,
    RNG,
    N,
    S,
    X,
    Y,
    assert_reads,
    named,
    warnings_in,
    with_names,
    written,
)
from scipy import sparse

from simgood import assess
from simgood.readers import limits, table
from simgood.similarities import vectors
from simgood.similarities.catalogue import find_similarity


def test_pandas_objects_are_joined_by_index():
    labels, order = pd.Series(LABELS), RNG.permutation(N)
    weights = pd.Series(np.arange(1.0, N + 1)).iloc[order]
    sample = read_sample(FEATURES, labels.iloc[order], row_weights=weights)
    assert_reads(sample, X)
    assert sample.target.p / sample.target.p.min() == pytest.approx(sample.origin + 1)
    assert_reads(read_sample(FEATURES.assign(id=range(1, N + 1)), labels.iloc[order]), X)
    assert as_saved(read_sample(FEATURES.iloc[order], labels))[1].tolist() == Y[order].tolist()
    both = read_sample({"a": FEATURES, "b": FEATURES.iloc[order]}, labels)
    assert np.array_equal(both.views[0].values, both.views[1].values)
    assert "by position" in warnings_in(read_sample(X, labels.iloc[order]))


def test_samples_as_columns(file):
    across = FEATURES.set_axis(IDS).T
    matlab = file(written(scipy.io.savemat, {"X": X.T, "Y": Y}), "t.mat")
    with_labels = file(FEATURES.set_axis(IDS).assign(label=Y).T.to_csv(), "l.csv")
    inputs = [(across, BY_ID), (across.reset_index(), BY_ID), (X.T, LABELS), (matlab, None)]
    for data, labels in [*inputs, (file(across.to_csv()), BY_ID), (with_labels, None)]:
        with pytest.raises(ValueError, match="--transpose"):
            read_sample(data, labels)
        assert_reads(read_sample(data, labels, transpose=True), X)


def test_test_labels_and_the_sizes_in_messages():
    for train, test, whole in [(X[:20], X[20:], X), (S[:20, :20], S[20:, :20], S[:, :20])]:
        values, y = as_saved(read_sample(train, LABELS[:20], test=test, test_labels=LABELS[20:]))
        assert (values.tolist(), y.tolist()) == (whole.tolist(), Y.tolist())
        with pytest.raises(ValueError, match=r"20 rows of data only.*10 rows.*--test-labels"):
            read_sample(train, LABELS[:20], test=test)
        with pytest.raises(ValueError, match="9 labels, but the test data of data has 10 rows"):
            read_sample(train, LABELS[:20], test=test, test_labels=LABELS[21:])
    own = FEATURES.assign(label=LABELS)
    assert_reads(read_sample(own[:20], test=FEATURES[20:], test_labels=LABELS[20:]), X)
    with pytest.raises(ValueError, match="--test-labels"):
        read_sample(own[:20], test=FEATURES[20:])


EMBEDDED = pd.DataFrame({"id": IDS, "vector": X.tolist(), "label": LABELS})
ARFF = "@relation r\n@attribute 'an id' string\n{}@attribute class {{gut,soil}}\n@data\n{}"
ROWS = [[name, *x, label] for name, x, label in zip(IDS, X, LABELS, strict=True)]
TABLES = {
    "Parquet": EMBEDDED.to_parquet(),
    "JSON Lines": EMBEDDED.to_json(orient="records", lines=True),
    "JSON": json.dumps(EMBEDDED.to_dict("records"), indent=1),
    "lists in CSV": EMBEDDED.to_csv(index=False),
    "lists in TSV": EMBEDDED.to_csv(index=False, sep="\t", header=False),
    "NumPy's print": EMBEDDED.assign(vector=list(X)).to_csv(),
    "ARFF integers": ARFF.format(
        lines(["@attribute", c, "integer [1,9]"] for c in "abcd"), lines(ROWS, ",")
    ),
    "ARFF tabs": ARFF.format(
        lines((["@ATTRIBUTE", c, "REAL"] for c in "abcd"), "\t"), lines(ROWS, "\t")
    ),
    "bzip2": bz2.compress(lines(ROWS).encode(), 1),
    "svmlight": "# a comment\n" * 40
    + lines([y, *(f"{j}:{v}" for j, v in enumerate(x))] for y, x in zip(Y, X, strict=True)),
}


@pytest.mark.parametrize("way", TABLES)
def test_embeddings_and_typed_tables(way, file):
    assert_reads(read_sample(file(TABLES[way])), X)


def test_more_tables_of_features(file):
    assert_reads(read_sample(EMBEDDED.assign(words=Y + X[:, 0])), np.c_[X, Y + X[:, 0]])
    assert_reads(read_sample(file(f"{N} 4\n" + lines(with_names(X))), BY_ID), X)
    scipy.io.savemat(path := file("", "old.mat"), {"X": X, "y": Y * 1.0}, format="4")
    assert_reads(read_sample(path), X)
    qiime = "#SampleID\tsite\n#a comment\n#q2:types\tcategorical\n" + lines(BY_ID.items(), "\t")
    assert_reads(read_sample(FEATURES.set_axis(IDS), file(qiime)), X)
    sample = read_sample(file("1\n" * 25 + "-1\n" * 25 + "1 3:1 9:2\n-1 3:4\n"))
    assert sample.views[0].values.sum() == 7


def test_typed_numbers_never_become_text(tmp_path, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "cells of text", 10)
    monkeypatch.setattr(table, "parse_numbers", None)
    frame = pd.DataFrame(X.astype(np.float32)).rename(columns=str).assign(label=Y)
    frame.to_parquet(tmp_path / "t.parquet")
    for data in (frame, tmp_path / "t.parquet"):
        assert_reads(read_sample(data), X.astype(np.float32))


def test_each_dropped_column_is_named_with_its_reason(tmp_path, file):
    frame = FEATURES.assign(label=LABELS, code=IDS, total="=A2+B2", note=[*IDS[1:], IDS[1]])
    frame.to_excel(tmp_path / "t.xlsx", index=False)
    assert_reads(sample := read_sample(tmp_path / "t.xlsx"), X)
    for fact in ("in each: code", "empty: total", "categories: note", "no stored value"):
        assert fact in said(sample)
    dates = lines([*row[:-1], f"2020-01-{i + 1:02}", row[-1]] for i, row in enumerate(ROWS))
    columns = (
        lines(["@attribute", c, "real"] for c in "abcd") + '@attribute day date "yyyy-MM-dd"\n'
    )
    assert_reads(sample := read_sample(file(ARFF.format(columns, dates.replace(" ", ",")))), X)
    assert "day" in said(sample)
    assert "repeat the label: sign" in said(read_sample(FEATURES.assign(sign=Y), LABELS))


@pytest.mark.parametrize(
    ("name", "header", "kind"),
    [
        ("Waves_TRAIN.tsv", False, "series"),
        ("Waves_TRAIN.csv", True, "features"),
        ("COVID_TESTS.csv", False, "features"),
    ],
)
def test_a_name_alone_makes_no_series(name, header, kind, file):
    text = FEATURES.assign(y=Y)[["y", *"abcd"]].to_csv(index=False, header=header)
    assert read_sample(file(text, name)).views[0].kind == kind


def test_fasta_loses_its_case_and_its_gaps(file):
    words = ["".join(RNG.choice(list("ACGT"), 20)) for _ in IDS]
    saved = [w[:5].lower() + "--" + w[5:] if y > 0 else w for w, y in zip(words, Y, strict=True)]
    text = lines((f">{i} {y}\n{w}",) for i, y, w in zip(IDS, LABELS, saved, strict=True))
    for data in (file(text, "x_TEST.fa"), pd.DataFrame({"dna": saved, "label": LABELS})):
        assert_reads(sample := read_sample(data), words)
        assert "gaps of an alignment, 30 in all" in said(sample)


@pytest.mark.parametrize("name", ["spectrum", "edit", "alignment", "fisher"])
def test_an_unknown_base_matches_nothing(name):
    rows = np.array(["ACACACAC" + "N" * 20, "GTGTGTGT" + "N" * 20, "ACGTTGCA" * 3])
    fitted = find_similarity("sequences", name).fitted(rows, RNG)
    if name == "fisher":
        assert fitted.features(rows[:1]) == pytest.approx(fitted.features(["ACACACAC"]))
    else:
        assert fitted.scores(rows[:1], rows[1:2]).item() == (1 if name == "edit" else 0)


def test_svmlight_test_rows(file):
    def saved(rows, base, M=X):
        return lines([Y[i], *(f"{j}:{v}" for j, v in enumerate(M[i], base))] for i in rows)

    train = file(saved(range(20), 1), "a")
    assert not warnings_in(read_sample(train, test=file(saved(range(20, N), 1))))
    assert "shifted by one" in warnings_in(read_sample(train, test=file(saved(range(20, N), 0))))
    M = np.c_[range(1, N + 1), S[:, :20]].astype(object)
    M[20:, 0] = "?"
    sample = read_sample(file(saved(range(20), 0, M), "a"), test=file(saved(range(20, N), 0, M)))
    assert np.array_equal(as_saved(sample)[0], S[:, :20])


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("name", ["linear", "polynomial", "gaussian", "square_root", "distance"])
def test_sparse_rows_give_the_dense_similarity(name, standardize, monkeypatch):
    monkeypatch.setattr(vectors, "DENSE_VALUES", 0)
    values, draws = np.random.default_rng(0).random((2, N, 50))
    rows = sparse.csr_array(3 * values * (draws < 0.2))
    similarity = find_similarity("features", name, {"standardize": standardize})
    found, expected = (similarity.fitted(R[:20], RNG)(R, R[:9]) for R in (rows, rows.toarray()))
    assert expected.std() > 0.01
    assert found == pytest.approx(expected, abs=1e-7)


def test_sparse_input_stays_sparse(tmp_path):
    words = np.r_[np.arange(N) * 300_000 + 7, (Y > 0) * 5]
    counts = sparse.csr_array((np.ones(2 * N), (np.tile(range(N), 2), words)), (N, 10_000_000))
    sparse.save_npz(tmp_path / "tfidf.npz", counts)
    assert read_sample(tmp_path / "tfidf.npz", LABELS).views[0].values.nnz == 2 * N
    seen = set()

    def on_sparse(A, B):
        seen.add(sparse.issparse(A))
        return (A @ B.T).toarray()

    def on_arrays(A, B):
        return np.exp(-np.abs(A[:, None] - B).sum(axis=2))

    narrow = counts[:, np.unique(words)]
    result = assess(narrow, LABELS, similarity=["cosine", on_sparse, on_arrays], jobs=1)
    assert result.summary["balanced_error"].tolist() == [0, 0, 0]
    assert True in seen
    assert [note.split()[0] for note in result.notes if "dense blocks" in note] == ["on_arrays"]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("id,a,b,label\n", "a header and no rows"),
        (",g1,g2,g3\n", "a header and no rows"),
        ("@problemName W\n@data\n1,2,3:a\n", r"\.ts file"),
        ("@relation r\n@attribute bag relational\n@end bag\n@data\n", "relational"),
        (" 2 12\na ACGTACGTACGT\nb ACGTACGTACGA\n", "PHYLIP alignment.*FASTA"),
        (written(scipy.io.savemat, {"d": {"X": X}}), "structs are not opened"),
        ('{"a": 1, "y": 0}\n{"a": 2,\n', "line 2.*JSON"),
        ("// made by a script\n" + TABLES["JSON Lines"], "line 1.*JSON"),
        (TABLES["JSON Lines"].replace(str(X[0, 1]), '"n/a"'), "row 1.*'vector' is not all numbers"),
        (named(S).to_csv() + lines([["Total", *S.sum(axis=0)]], ","), "'Total' both a row"),
        (named(S).where(S.min() < S, 1e308).to_csv(), "beyond"),
        (EMBEDDED.assign(vector=[*X[1:].tolist(), [0.5]]).to_parquet(), "row 30.*'vector' has 1"),
        (EMBEDDED.assign(vector=list(RNG.random((N, 1001)))).to_csv(), "'vector' were cut short"),
        ('a,y,note\n1,0,"so\n2,1\n3,0,ok\n', "line 2: a quotation mark"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_what_is_not_read_is_refused_by_name(contents, message, file):
    with pytest.raises(ValueError, match=message):
        read_sample(file(contents))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("label", ["€5", "é", "°C", "“q”"])
def test_one_odd_letter_in_any_encoding(label, encoding, file):
    text = FEATURES.assign(label=["a"] * (N - 1) + [label]).to_csv(index=False)
    assert read_sample(file(text.encode(encoding))).labels[-1] == label


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_a_table_that_starts_like_a_bitmap_is_text(encoding, file):
    text = "BMI,x,label\n" + "21,2.5,a\n22,3.5,b\n" * 100
    assert len(read_sample(file(text.encode(encoding))).labels) == 200


def test_a_table_past_a_limit_is_refused_before_it_is_parsed(file, monkeypatch):
    from simgood.readers.build import objects
    from simgood.readers.parse import delimited

    long = pd.DataFrame(RNG.random((500, 3)), columns=list("abc")).assign(label=[0, 1] * 250)
    pairs = file(lines(HITS), "pairs")
    monkeypatch.setitem(limits.LIMITS, "rows", 400)
    assert_reads(read_sample(pairs, BY_ID), S)
    monkeypatch.setitem(limits.LIMITS, "feature values", 2000)
    monkeypatch.setattr(objects, "_block", None)
    with pytest.raises(ValueError, match="3,000 feature values"):
        read_sample(long[:300].assign(a=list("abcdefgh") * 37 + list("abcd")))
    monkeypatch.setattr(delimited, "grid_of", None)
    monkeypatch.setattr("pyarrow.parquet.ParquetFile.read", None)
    for contents in (long.to_csv(index=False), long.to_parquet()):
        with pytest.raises(ValueError, match="500 rows, and the limit is 400"):
            read_sample(file(contents))
    with pytest.raises(ValueError, match="3,060 feature values"):
        read_sample(file(EMBEDDED.assign(vector=[[0.5] * 100] * N).to_parquet()))


def test_a_row_of_totals_leaves_nothing_behind(file):
    text = FEATURES.assign(site=list("xyz") * 10, label=LABELS).to_csv(index=False)
    clean, with_totals = (read_sample(file(text + more)) for more in ("", "1,2,3,4,,\n"))
    assert np.array_equal(clean.views[0].values, with_totals.views[0].values)


def test_doubtful_matches_by_position_or_index_are_warnings():
    assert "--ids" in warnings_in(read_sample({"a": S, "b": named(S)}, BY_ID))
    shuffled = pd.Series(LABELS, RNG.permutation(N))
    assert "reset_index" in warnings_in(read_sample(FEATURES, shuffled))


def test_a_sequence_without_a_label_is_left_out():
    assert len(read_sample(["ACGT", "AACC", "GGTT"], ["a", "", "b"]).target.codes) == 2


def test_a_test_file_with_one_more_column(file):
    with pytest.raises(ValueError, match=r"has 5 columns, but train has 4"):
        read_sample(
            file(lines(X), "train"), LABELS * 2, test=file(lines(np.c_[X, X[:, 0]]), "test")
        )


def test_annotations_beside_samples_as_columns(file):
    table = pd.DataFrame(X.T, [7157, 672, 1956, 4609], IDS).assign(taxonomy="k__Bacteria")
    sample = read_sample(file(table.to_csv(index_label="entrez")), BY_ID, transpose=True)
    assert_reads(sample, X)
    assert "'taxonomy'" in said(sample)


def test_columns_that_are_not_what_they_are_called(file):
    table = pd.DataFrame({"x": X[:, 0], "y": np.arange(N) % 5, "sequence": ["T1", "T2", "PD"] * 10})
    sample = read_sample(table.assign(species=LABELS), label_column="species")
    assert sample.views[0].values.shape == (N, 5)
    assert read_sample(table[["x", "y"]].assign(species=LABELS)).target.classes == ["gut", "soil"]
    printed = EMBEDDED.assign(vector=[list(row) for row in X], input_ids=[[101, 7, 102]] * N)
    assert_reads(read_sample(file(printed.to_csv())), X)
    german = "n;label\n" + lines(zip(["226", "2.894", "77"] * 10, LABELS, strict=True), ";")
    assert "thousands" in warnings_in(read_sample(file(german)))


@pytest.mark.parametrize("header", [[], ["intent"], ["label"]])
@pytest.mark.parametrize("names", [("card lost", "card stolen"), ("(A) very low", "grade 2")])
def test_labels_of_several_words(names, header, file):
    labels = [names[int(y > 0)] for y in Y]
    assert read_sample(X, file("\n".join(header + labels))).labels == labels


def test_fingerprints_as_bit_strings_or_as_true_and_false(file):
    bits = np.random.default_rng(0).random((len(Y), 40)) < 0.3
    strings = pd.DataFrame({"fp": ["".join(map(str, row)) for row in 1 * bits], "label": LABELS})
    flags = pd.DataFrame(bits).add_prefix("bit").assign(label=LABELS)
    for frame in (strings, flags):
        assert_reads(read_sample(frame), 1.0 * bits)
        assert_reads(read_sample(file(frame.to_csv(index=False))), 1.0 * bits)
    strings.loc[0, "fp"] = None
    assert "missing numbers, 40 in all" in said(read_sample(strings))


def test_an_input_without_ids_beside_files_in_two_orders(file):
    table = pd.DataFrame(X).add_prefix("x").assign(id=[f"m{row}" for row in range(len(Y))])
    labels = file(table[["id"]].assign(label=LABELS).to_csv(index=False), "labels.csv")
    alike = read_sample({"bare": X, "named": table}, labels)
    assert "bare has no IDs, so its rows were taken to be in the order of named" in said(alike)
    assert "different orders" not in said(alike)
    inputs = {"bare": X, "named": table[::-1]}
    assert "labels.csv have their rows in different orders" in said(read_sample(inputs, labels))
    settled = read_sample(inputs, labels, ids=labels)
    assert not warnings_in(settled)
    assert np.array_equal(settled.views[0].values, settled.views[1].values)


def test_texts_beside_the_labels_are_no_ids():
    texts = [f"please close my account number {row}" for row in range(len(Y))]
    assert not warnings_in(read_sample(X, pd.DataFrame({"text": texts, "intent": LABELS})))


@pytest.mark.parametrize("corner", ["#OTU ID", "Feature ID", "OTU_ID"])
@pytest.mark.parametrize("prefix", ["S", "10317.00"])
def test_a_biom_table_whose_taxa_are_numbers(corner, prefix, file):
    ids = [f"{prefix}{row:02}" for row in range(len(Y))]
    counts = np.random.default_rng(0).poisson(9, (len(Y), 6)).astype(float)
    taxa = pd.DataFrame(counts.T, pd.Index(549656 + 17 * np.arange(6), name=corner), ids)
    text = "# Constructed from biom file\n" + taxa.to_csv(sep="\t")
    labels = pd.DataFrame({"#SampleID": ids, "site": LABELS})[::-1]
    assert_reads(read_sample(file(text), labels, transpose=True), counts)


def test_a_table_of_labels_may_have_a_column_called_name():
    labels = pd.DataFrame({"name": IDS, "label": LABELS})
    assert_reads(read_sample(FEATURES.set_axis(IDS), labels), X)


def test_a_column_of_lists_is_not_transposed():
    with pytest.raises(ValueError, match="leave out --transpose"):
        read_sample(pd.DataFrame({"vector": X.tolist(), "a": Y}), LABELS, transpose=True)
