"""What other tools write: matrices in any shape and direction, embeddings, and sparse rows."""

import bz2
import gzip
import io
import json

import numpy as np
import pandas as pd
import pytest
import scipy.io
from reading import as_saved, lines, said
from scipy import sparse
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import pairwise_distances

from simgood import assess
from simgood.core.neighbours import kind_by_labels
from simgood.data import limits, table
from simgood.data.sample import read_sample
from simgood.similarities import vectors
from simgood.similarities.catalogue import find_similarity

N, RNG = 30, np.random.default_rng(1)
Y = RNG.permutation([1, -1] * (N // 2))
LABELS = np.where(Y > 0, "soil", "gut").tolist()
IDS = [f"g-{number}" for number in RNG.permutation(N)]
BY_ID = pd.Series(LABELS, IDS).sort_index()
X = (RNG.normal(size=(N, 4)) + 2 * Y[:, None]).round(3)
FEATURES = pd.DataFrame(X, columns=list("abcd"))
D = squareform(pdist(X)).round(4)
S = np.exp(-D / 5).round(4)
ALL = [(i, j) for i in range(N) for j in range(N)]
BELOW = [(i, j) for i, j in ALL if j < i]


def assert_reads(sample, expected, ids=IDS):
    """By ID, because a list of pairs has an order of its own."""
    values, y = as_saved(sample)
    order = [sample.ids.index(name) for name in ids] if ids[0] in sample.ids else np.arange(N)
    is_matrix = sample.views[0].kind in ("similarity", "distance")
    np.testing.assert_array_equal(values[order][:, order] if is_matrix else values[order], expected)
    assert y[order].tolist() == Y.tolist()


def warnings_in(sample):
    return " ".join(note for note in sample.notes if note.startswith("Warning"))


def written(write, contents):
    write(buffer := io.BytesIO(), contents)
    return buffer.getvalue()


def named(M):
    return pd.DataFrame(M, IDS, IDS)


def with_names(rows):
    return [[name, *row] for name, row in zip(IDS, rows, strict=True)]


WITHOUT_DIAGONAL = {
    "pairs": lambda M: lines((IDS[i], IDS[j], M[i, j]) for i, j in BELOW),
    "blanks": lambda M: named(M).where(np.tri(N, k=-1, dtype=bool)).to_csv(),
    "NA": lambda M: named(M).where(np.tri(N, k=-1, dtype=bool).T).to_csv(na_rep="NA"),
    "lower": lambda M: lines(with_names(M[i, :i] for i in range(N))),
    "upper": lambda M: lines(with_names(M[i, i + 1 :] for i in range(N)), "\t"),
    "titled": lambda M: "Scores of batch two\n" + lines(with_names(M[i, :i] for i in range(N))),
    "R's print": lambda M: lines(
        [["", *IDS[:-1]], *with_names(M[i, :i] for i in range(N))[1:]], ","
    ),
    "bare": lambda M: lines(M[i, :i] for i in range(1, N)),
    "condensed": lambda M: written(np.save, M[np.triu_indices(N, 1)]),
    "PHYLIP": lambda M: f"\t{N}\n" + lines(with_names(M[i, :i] for i in range(N)), "\t"),
}


@pytest.mark.parametrize("shape", WITHOUT_DIAGONAL)
@pytest.mark.parametrize(
    ("kind", "other"), [("distance", "similarity"), ("similarity", "distance")]
)
def test_the_labels_check_the_direction_in_every_shape(shape, kind, other, file):
    M = D if kind == "distance" else S
    path, labels = file(WITHOUT_DIAGONAL[shape](M)), BY_ID
    labels = LABELS if shape in ("bare", "condensed") else labels
    if kind == ("distance" if shape == "PHYLIP" else "similarity"):
        assert "the labels agree" in said(read_sample(path, labels))
    else:
        with pytest.raises(ValueError, match=f"looks like {kind[:7]}.*pass --kind {kind}"):
            read_sample(path, labels)
    assert_reads(right := read_sample(path, labels, kind=kind), M)
    assert not warnings_in(right)
    assert f"--kind {kind}" in warnings_in(read_sample(path, labels, kind=other))


def test_a_guess_that_nothing_supports_is_a_warning_in_the_verdict(file):
    shuffled = pd.Series(np.random.default_rng(0).permutation(LABELS), IDS)
    result = assess(file(WITHOUT_DIAGONAL["pairs"](D)), shuffled, jobs=1)
    assert "--kind distance" in result.verdict[0]


@pytest.mark.parametrize("kind", [None, "similarity"])
@pytest.mark.parametrize("error", [1e-16, 1e-7, 1e-3])
def test_a_diagonal_of_round_off_is_zero(error, kind):
    M = D + np.diag(error * RNG.uniform(-1, 1, N))
    with pytest.raises(ValueError, match=r"looks like distances.*--kind distance"):
        read_sample(M, RNG.permutation(LABELS), kind=kind)
    assert_reads(read_sample(M, LABELS, kind="distance"), M)


def test_an_affinity_without_loops_is_read_once_its_kind_is_named():
    with pytest.raises(ValueError, match=r"either kind.*--kind similarity"):
        read_sample(S - np.eye(N), LABELS)
    assert_reads(read_sample(S - np.eye(N), LABELS, kind="similarity"), S - np.eye(N))


def test_shuffled_labels_seldom_show_a_direction():
    rng = np.random.default_rng(0)
    rare = np.where(np.arange(N) < 5, 1, -1)
    found = [kind_by_labels(D, rng.permutation(y)) for y in (Y, rare) for _ in range(100)]
    assert sum(map(bool, found)) <= 2
    assert (kind_by_labels(D, Y), kind_by_labels(S, Y)) == ("distance", "similarity")


def test_a_distance_given_as_a_similarity_is_named_in_the_verdict():
    for sign, is_named in [(1, True), (-1, False)]:
        entry = {"name": lambda A, B, sign: sign * pairwise_distances(A, B), "sign": sign}
        result = assess(X, LABELS, similarity=entry, jobs=1)
        assert ("looks like a distance" in result.verdict[0]) == is_named
        assert "standardised" not in " ".join(result.notes)


HITS = [(IDS[i], IDS[j], S[i, j]) for i, j in ALL]
TWELVE = [(a, b, 90.5, 200 + len(a), 3, 0, 1, 200, 1, 200, "1e-9", s) for a, b, s in HITS]
PAIR_LISTS = {
    "BLAST": (lines(TWELVE, "\t"), -1),
    "BLAST with comments": (
        "".join(f"# Query: {row[0]}\n# Fields: a, b\n" + lines([row], "\t") for row in TWELVE),
        12,
    ),
    "weaker hits": (lines([(a, b, s / 2) for a, b, s in HITS[::3]] + HITS + HITS[:9]), None),
    "mash": (lines([(*hit, 0.001, "450/1000") for hit in HITS], "\t"), 3),
    "skani": (
        lines([("Ref", "Query", "ANI", "AF", "Name"), *((*h, 80.5, "c 1") for h in HITS)], "\t"),
        "ani",
    ),
    "PLINK": (
        "#FID1 IID1 FID2 IID2 NSNP KINSHIP\n"
        + lines((f"f{a}", a, f"f{b}", b, 99, s) for a, b, s in HITS),
        "KINSHIP",
    ),
    "R's melt": (pd.DataFrame(HITS, range(1, N * N + 1), ["Var1", "Var2", "value"]).to_csv(), None),
    "melt of a half": (lines((a, b, s if a <= b else "NA") for a, b, s in HITS), None),
    "stack": (named(S).stack().to_csv(), None),
    "stack, reset": (named(S).stack().reset_index().to_csv(index=False), None),
    "Parquet": (pd.DataFrame(HITS, columns=["p", "q", "s"]).to_parquet(), None),
}


@pytest.mark.parametrize("kind", [None, "similarity"])
@pytest.mark.parametrize("tool", PAIR_LISTS)
def test_lists_of_pairs(tool, kind, file):
    text, column = PAIR_LISTS[tool]
    if column:
        with pytest.raises(ValueError, match=r"list of pairs.*--score-column"):
            read_sample(file(text), BY_ID, kind=kind)
    assert_reads(sample := read_sample(file(text), BY_ID, kind=kind, score_column=column), S)
    assert ("the highest, was kept" in said(sample)) == (tool == "weaker hits")


def test_the_best_of_repeated_distances_is_the_lowest(file):
    hits = [(IDS[i], IDS[j], D[i, j] + more) for i, j in BELOW for more in (1, 0, 2)]
    assert_reads(read_sample(file(lines(hits)), BY_ID, kind="distance"), D)


def test_matches_between_teams_are_objects():
    home, away = np.transpose([(IDS[i], IDS[j]) for i, j in BELOW if i < 9])
    games = pd.DataFrame({"home": home, "away": away, "odds": RNG.random(36), "label": [0, 1] * 18})
    for data, labels in [(games, None), (games.drop(columns="label"), games["label"].tolist())]:
        assert read_sample(data, labels).views[0].kind == "features"


def test_test_rows_as_a_list_of_pairs(file):
    train = file(lines((IDS[i], IDS[j], S[i, j]) for i, j in ALL if max(i, j) < 20), "a")
    test = file(lines((IDS[i], IDS[j], S[i, j]) for i, j in ALL if j < 20 <= i), "b")
    assert np.array_equal(as_saved(read_sample(train, BY_ID, test=test))[0], S[:, :20])


def test_what_a_sparse_matrix_or_a_triangle_omits_is_absent(file):
    near = np.median(D) > D
    filled = np.where(near, D, D[near].max())
    graph = sparse.csr_array(np.tril(D * near))
    triangle = f"{N}\n" + lines(with_names(np.where(near, D, "NA")[i, :i] for i in range(N)), "\t")
    for data in (graph, file(written(scipy.io.mmwrite, graph)), file(triangle, "t")):
        with pytest.raises(ValueError, match="--missing-pairs"):
            read_sample(data, LABELS, kind="distance")
        assert_reads(read_sample(data, LABELS, kind="distance", missing_pairs="max"), filled)
    with pytest.raises(ValueError, match="--kind distance --missing-pairs max"):
        read_sample(graph, LABELS)
    with pytest.raises(ValueError, match="min, max or a number"):
        read_sample(graph, LABELS, kind="distance", missing_pairs="mean")
    assert_reads(read_sample(sparse.csr_array(S * near), LABELS), S * near)


SQUARES = {
    "MatrixMarket, dense": (written(scipy.io.mmwrite, S), LABELS),
    "MatrixMarket, gzip": (gzip.compress(written(scipy.io.mmwrite, sparse.coo_array(S))), LABELS),
    "PHYLIP, tabs": (f"{N}\n" + lines(with_names(S), "\t"), BY_ID),
    "labels last": (named(S).assign(site=LABELS).to_csv(), None),
    "numbers for labels, no header": (lines(np.c_[Y, S]), None),
    "R's respelled header": (
        named(S).rename(columns=lambda c: c.replace("-", ".")).iloc[:, ::-1].to_csv(),
        BY_ID,
    ),
    "mash's table": (named(S).to_csv(sep="\t", index_label="#query"), BY_ID),
}


@pytest.mark.parametrize("way", SQUARES)
def test_squares(way, file):
    contents, labels = SQUARES[way]
    kind = "similarity" if "PHYLIP" in way else None
    assert_reads(read_sample(file(contents), labels, kind=kind), S)


def test_clustal_and_names_with_spaces_or_digits(file):
    percent = (100 * S).round(2)
    rows = [[f"  {i + 1}:", IDS[i], *(f"{x:.2f}" for x in percent[i])] for i in range(N)]
    assert_reads(
        read_sample(file("#\n# Percent Identity Matrix\n\n" + lines(rows)), BY_ID), percent
    )
    names = [f"soil isolate {i} draft" for i in range(N)]
    for separator in ("\t", " "):
        text = f"{N}\n" + lines(([names[i], *D[i, :i]] for i in range(N)), separator)
        assert_reads(read_sample(file(text), pd.Series(LABELS, names)[::-1]), D, names)
    numbers = [str(700 + 3 * i) for i in range(N)]
    for rows in ([numbers, *S], [[name, *row] for name, row in zip(numbers, S, strict=True)]):
        assert_reads(read_sample(file(lines(rows)), pd.Series(LABELS, numbers)[::-1]), S, numbers)


def test_ids_in_a_file_apart(file):
    matrix, labels = file(lines(S)), file(BY_ID.rename_axis("id").to_csv(), "y.csv")
    assert "--ids" in warnings_in(read_sample(matrix, labels))
    families = [(f"f{i}", name) for i, name in enumerate(IDS)]
    for ids in (IDS, file(lines(families), "a"), file("id\n" + "\n".join(IDS), "b")):
        assert_reads(sample := read_sample(matrix, labels, ids=ids), S)
        assert not warnings_in(sample)
    with pytest.raises(ValueError, match=r"31 IDs, but data\.csv has 30 rows"):
        read_sample(matrix, labels, ids=[*IDS, "extra"])


def test_each_file_has_its_kind():
    for kind in (["similarity", "distance"], {"d": "distance"}):
        sample = read_sample({"s": named(S), "d": named(D).iloc[::-1, ::-1]}, BY_ID, kind=kind)
        assert [view.kind for view in sample.views] == ["similarity", "distance"]
        assert np.array_equal(as_saved(sample, 1)[0], D)
    with pytest.raises(ValueError, match="once for each"):
        read_sample({"s": S, "d": D}, LABELS, kind=["distance"] * 3)


def test_pandas_objects_are_joined_by_index():
    labels, order = pd.Series(LABELS), RNG.permutation(N)
    weights = pd.Series(np.arange(1.0, N + 1)).iloc[order]
    sample = read_sample(FEATURES, labels.iloc[order], row_weights=weights)
    assert_reads(sample, X)
    assert sample.p / sample.p.min() == pytest.approx(sample.origin + 1)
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


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("kind", ["distance", "similarity", "features"])
def test_copies_are_found_at_the_precision_of_the_input(kind, dtype):
    rng = np.random.default_rng(2)
    rows = np.tile(rng.normal(3, size=(N, 40)), (2, 1)).astype(dtype)
    rows[N:] *= 1 + np.finfo(dtype).eps * rng.integers(-1, 2, (N, 40))
    rows[0, 0] += 0.1  # near its twin, and yet no copy
    squares = np.sum(rows**2, axis=1)
    M = np.sqrt(np.abs(squares[:, None] + squares - 2 * rows @ rows.T))
    assert M[range(1, N), range(N + 1, 2 * N)].max() > 0
    data = {"distance": M, "similarity": np.exp(-M / 10), "features": rows}[kind]
    sample = read_sample(data, LABELS * 2, kind=kind)
    found = sample.views[0].objects[np.argsort(sample.origin)]
    assert found[1:N].tolist() == found[N + 1 :].tolist()
    assert len(set(found)) == N + 1


def test_an_outlier_makes_no_copies():
    far = squareform(pdist(np.r_[X, [[1e12] * 4]]))
    assert len(set(read_sample(far, [*LABELS, "gut"], kind="distance").views[0].objects)) == N + 1


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("name", ["linear", "polynomial", "gaussian", "square_root", "distance"])
def test_sparse_rows_give_the_dense_similarity(name, standardize, monkeypatch):
    monkeypatch.setattr(vectors, "DENSE_VALUES", 0)
    rows = 3 * sparse.random_array((N, 50), density=0.2, format="csr", rng=0)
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
        ('a,y,note\n1,0,"so\n2,1,ok\n3,0,ok\n', "line 2: a quotation mark"),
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


def test_a_table_past_a_limit_is_refused_before_it_is_parsed(file, monkeypatch):
    from simgood.data.build import objects
    from simgood.data.parse import delimited

    long = pd.DataFrame(RNG.random((500, 3)), columns=list("abc")).assign(label=[0, 1] * 250)
    pairs = file(lines(HITS), "pairs")
    monkeypatch.setitem(limits.LIMITS, "rows", 400)
    assert_reads(read_sample(pairs, BY_ID), S)
    monkeypatch.setitem(limits.LIMITS, "feature values", 2000)
    monkeypatch.setattr(objects, "_block", None)
    with pytest.raises(ValueError, match="3,000 feature values"):
        read_sample(long[:300].assign(a=list("abcdefgh") * 37 + list("abcd")))
    monkeypatch.setattr(delimited, "_grid", None)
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


def test_a_matrix_may_be_read_as_features(file):
    assert_reads(read_sample(file(named(S).to_csv()), BY_ID, kind="features"), S)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_copies_in_single_precision_survive_printing(metric, file):
    points = np.random.default_rng(0).normal(5, size=(60, 50)).astype(np.float32).repeat(3, axis=0)
    M, labels = pairwise_distances(points, metric=metric), np.repeat([0, 1] * 30, 3)
    for data in (M, file(pd.DataFrame(M).to_csv(index=False))):
        assert len(set(read_sample(data, labels, kind="distance").views[0].objects)) == 60


NUMBERS = [str(1000 + 7 * int(name[2:])) for name in IDS]


@pytest.mark.parametrize(
    "names",
    [NUMBERS, [f"{n}.1" for n in NUMBERS], [f"sp|P{n}|X_HUMAN" for n in NUMBERS]],
    ids=["numbers", "decimals", "UniProt"],
)
@pytest.mark.parametrize("separator", [",", "\t"])
def test_ids_of_any_look(names, separator, file):
    labels = file(
        lines([("key", "label"), *sorted(zip(names, LABELS, strict=True))], separator), "y"
    )
    square = pd.DataFrame(S, names, names).to_csv()
    table = FEATURES.assign(key=names).to_csv(index=False)
    assert_reads(read_sample(file(square), labels), S, names)
    assert_reads(read_sample(file(table), labels), X, names)
    if "." not in names[0]:
        assert "were ignored" in warnings_in(read_sample(S, labels))


def test_a_header_that_counts_from_one_names_the_rows(file):
    names = [str(row + 1) for row in range(N)]
    labels = pd.DataFrame({"id": names, "label": LABELS}).sort_values("id")
    assert_reads(read_sample(file(lines([names, *S], ",")), labels), S, names)


def test_doubtful_matches_by_position_or_index_are_warnings():
    assert "--ids" in warnings_in(read_sample({"a": S, "b": named(S)}, BY_ID))
    shuffled = pd.Series(LABELS, RNG.permutation(N))
    assert "reset_index" in warnings_in(read_sample(FEATURES, shuffled))


@pytest.mark.parametrize("title", [[], ["#IID"], ["strain"]])
def test_ids_apart_order_the_columns_of_test_rows(title, file):
    ids, test = file("\n".join(title + IDS[:20]), "ids"), named(S).iloc[20:, 19::-1]
    for rows in (test, test.stack()):
        sample = read_sample(S[:20, :20], BY_ID, ids=ids, test=rows)
        assert np.array_equal(as_saved(sample)[0], S[:, :20])


def test_each_list_has_its_score_column(file):
    files = [file(lines((a, b, 1 - s, s) for a, b, s in HITS), name) for name in "ab"]
    sample = read_sample(files, BY_ID, kind=["similarity", "distance"], score_column=[4, 3])
    assert as_saved(sample, 0)[0] + as_saved(sample, 1)[0] == pytest.approx(1)
    assert "one direction" not in said(sample)
    assert "1252" not in said(sample)


def test_a_sequence_without_a_label_is_left_out():
    assert len(read_sample(["ACGT", "AACC", "GGTT"], ["a", "", "b"]).codes) == 2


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
    assert read_sample(table[["x", "y"]].assign(species=LABELS)).classes == ["gut", "soil"]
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
