"""Matrices as other tools write them: in any shape, direction and precision."""

import gzip

import numpy as np
import pandas as pd
import pytest
import scipy.io
from reading import as_saved, lines, read_sample, said
from samples import (
    ALL,
    BELOW,
    BY_ID,
    FEATURES,
    HITS,
    IDS,
    LABELS,
    RNG,
    D,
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
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import pairwise_distances

from simgood import assess
from simgood.numerics.neighbours import kind_by_labels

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
