"""Odd text, matrices and arrays are read rightly, or refused with the way out."""

import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from reading import as_saved, lines, said
from small_table import IDS, LABELS, TABLE, D, X, Y, read, saved, values, warned

RNG = np.random.default_rng(1)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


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
    assert sample.understood[2].endswith("'f7'. Left out: 'nothing'. The IDs are in 'id'.")


def test_a_first_row_with_a_vector_is_no_header_even_if_its_label_is_spelt_apart():
    labels = ["GUT", *np.where(Y[1:], "soil", "gut")]
    rows = pd.DataFrame({"id": IDS, "vector": X.tolist(), "label": labels})
    np.testing.assert_array_equal(values(read(saved(rows, sep="\t", header=False))), X)


def test_a_pair_without_an_id_is_refused_with_its_line():
    pairs = pd.DataFrame(D, IDS, IDS).stack().rename_axis(["a", "b"]).reset_index(name="d")
    pairs.loc[3, "b"] = ""
    with pytest.raises(ValueError, match="line 5: this pair lacks an ID"):
        read(saved(pairs), labels=LABELS, kind="distance")


def test_bars_inside_ids_delimit_nothing():
    ids = [f"A/{name}|KF7|05/28|USA|H3N2" for name in IDS]
    labels = saved(LABELS.assign(id=ids)[::-1], "labels.csv")
    sample = read(saved(TABLE.drop(columns="label").assign(id=ids)), labels=labels)
    np.testing.assert_array_equal(values(sample), X)
    np.testing.assert_array_equal(sample.target.codes[np.argsort(sample.origin)], Y)


def test_one_message_names_every_column_with_stray_words():
    mixed = [*map(str, range(59)), "PC 17"]
    with pytest.raises(ValueError, match="--drop ticket 'life boat',"):
        read(saved(TABLE.assign(ticket=mixed, **{"life boat": mixed[::-1]})))


@pytest.mark.parametrize(
    ("top", "message"),
    [
        ("60,8,a,b\n", "line 1: 4 cells.*remove it if it is neither"),
        ("some,,notes,at,the,very,top,of,it\n,,,,a,b,c,d,e\nx,", "line 3.*(header|remark)"),
    ],
)
def test_remarks_above_a_table_are_named(top, message):
    rows = TABLE.to_csv(index=False, header=top.endswith(",")).removeprefix("f0,")
    with pytest.raises(ValueError, match=message):
        read(saved(top + rows))


def test_a_rival_sheet_gets_a_warning():
    with pd.ExcelWriter("book.xlsx") as book:
        TABLE[:30].to_excel(book, sheet_name="pilot", index=False)
        TABLE.to_excel(book, sheet_name="main", index=False)
    assert "'main', was read, and not 'pilot'. To use another" in warned(read("book.xlsx"))


def test_the_numbered_header_of_tables_put_side_by_side_is_no_row():
    joined = pd.concat([pd.DataFrame(X), pd.DataFrame(Y)], axis=1)
    np.testing.assert_array_equal(values(read(saved(joined), label_column=-1)), X)


def test_a_title_in_single_quotes_is_found_without_them():
    quoted = TABLE.rename(columns={"label": "'vote'"})
    np.testing.assert_array_equal(values(read(saved(quoted), label_column="vote")), X)


def test_fasta_files_that_were_joined_without_a_line_end_are_refused():
    with pytest.raises(ValueError, match="line 2: a record starts inside a sequence"):
        read(saved(">a x\nMKSEKA>b y\nAASK\n>c x\nMKL\n", "joined.fasta"))


def test_one_file_for_each_class_is_refused_with_the_way_out():
    files = [saved(TABLE.assign(id=IDS)[y == Y], f"{y}.csv") for y in (0, 1)]
    with pytest.raises(ValueError, match="such as one class, join them into one file"):
        read(files)


def test_a_graph_with_an_empty_diagonal_is_a_similarity_if_it_is_called_one():
    links = np.random.default_rng(2).poisson(0.2, (60, 60)) * (1 - np.eye(60))
    assert not warned(read(links, labels=Y, kind="similarity"))
    assert "If 0 means no link" in warned(read(links, labels=Y, kind="distance"))


def test_one_hot_labels_are_refused_with_the_way_out():
    np.save("labels.npy", np.eye(2)[Y].T)
    with pytest.raises(ValueError, match=r"save labels.argmax\(axis=0\)"):
        read(X, labels="labels.npy")


def test_a_string_of_arff_stays_text_where_it_looks_like_a_number():
    head = "@relation r\n@attribute f numeric\n@attribute boat string\n@attribute class {0,1}\n"
    rows = zip(X[:, 0], ["C", *(str(1 + i % 12) for i in range(59))], Y, strict=True)
    assert values(read(saved(f"{head}@data\n{lines(rows, ',')}"))).shape == (60, 14)
