"""Files of every format: whole ones are read rightly, and damaged ones are read or refused.

SIMGOOD_FUZZ sets the number of cases for each file, for a longer search.
"""

import gzip
import os
import random
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import product
from typing import NamedTuple

import numpy as np
import pytest
import scipy.io
from reading import lines, read_sample, signs
from samples import BY_ID, FEATURES, IDS, LABELS, D, S, X, Y, assert_reads, with_names, written
from scipy import sparse
from test_matrix_files import PAIR_LISTS, SQUARES, WITHOUT_DIAGONAL
from test_table_files import TABLES

from simgood.core.errors import InputError
from simgood.core.rows import dense

CASES = int(os.environ.get("SIMGOOD_FUZZ", "12"))
LEAST_READ = 1 / 8  # of the damaged texts, most of which have lost too much to be read
TABLE = FEATURES.assign(site=list("xyz") * 10, label=LABELS).set_axis(IDS)
ONE_HOT = np.c_[X, np.tile(np.eye(3), (10, 1))]
LABEL_FILE = lines([("id", "label"), *zip(IDS, LABELS, strict=True)], ",")
LETTERS = np.random.default_rng(0).choice(list("ACGT"), (len(IDS), 20))
PERCENT = (100 * S).round(2)
SPARSE = S * (S > 0.5)


class File(NamedTuple):
    contents: str | bytes
    values: np.ndarray  # what it holds
    options: Mapping = {}  # with which it is read


def half(name):
    labels = LABELS if name in ("bare", "condensed") else BY_ID
    return File(WITHOUT_DIAGONAL[name](D), D, {"labels": labels, "kind": "distance"})


FILES = {
    "CSV": File(TABLE.to_csv(), ONE_HOT),
    "semicolons": File(TABLE.to_csv(sep=";", decimal=",", index=False), ONE_HOT),
    "no header": File(lines(np.c_[Y, X]), X),
    "xlsx": File(written(lambda buffer, table: table.to_excel(buffer), TABLE), ONE_HOT),
    "npy": File(written(np.save, D), D, {"labels": LABELS, "kind": "distance"}),
    "npz": File(written(lambda buffer, M: np.savez(buffer, X=M, y=Y), X), X),
    "sparse npz": File(
        written(sparse.save_npz, sparse.csr_array(SPARSE)), SPARSE, {"labels": LABELS}
    ),
    "mat": File(written(scipy.io.savemat, {"X": X, "y": Y}), X),
    "FASTA": File(
        lines((f">{i} {y}\n", *row) for i, y, row in zip(IDS, LABELS, LETTERS, strict=True)),
        np.array(["".join(row) for row in LETTERS]),
    ),
    "LIBSVM's kernel": File(
        lines(
            [Y[i], *(f"{j}:{value}" for j, value in enumerate([i + 1, *row.tolist()]))]
            for i, row in enumerate(S)
        ),
        S,
    ),
    "word2vec": File(f"{len(X)} 4\n" + lines(with_names(X)), X, {"labels": BY_ID}),
    "Clustal": File(
        lines([f"{i + 1}:", *row] for i, row in enumerate(with_names(PERCENT))),
        PERCENT,
        {"labels": BY_ID},
    ),
    **{f"half: {name}": half(name) for name in WITHOUT_DIAGONAL},
    **{
        f"pairs: {name}": File(text, S, {"labels": BY_ID, "score_column": column})
        for name, (text, column) in PAIR_LISTS.items()
    },
    **{
        f"square: {name}": File(text, S, {"labels": labels, "kind": "similarity"})
        for name, (text, labels) in SQUARES.items()
    },
    **{f"table: {name}": File(text, X) for name, text in TABLES.items()},
}
TEXTS = [name for name in FILES if isinstance(FILES[name].contents, str)]
HARMLESS = {
    "Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "old Mac line ends": lambda text: text.replace("\n", "\r"),
    "a byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "no last line end": lambda text: text.rstrip("\n"),
    "blank lines around": lambda text: f"\n{text}\n\n",
    "gzip": lambda text: gzip.compress(text.encode()),
}
ODD_CELLS = [
    *["", " ", "\n", ",", ";", "\t", '"', "#", ">", "@data", "%", "[", "[]", "[1, 2]", "{", ":"],
    *["NA", "?", "-", "inf", "-inf", "1e308", "-1e308", "1e-320", "0", "-1", "9" * 25, "1,234"],
    *["²", "٣", "é", "\0", "id", "label", "0:1", "null", "true"],
]
OPTIONS = {
    "kind": ["features", "similarity", "distance", "sequences", "series"],
    "missing_pairs": ["min", "max", "0"],
    "score_column": [3, -1, "x"],
    "label_column": [1, -1, "label"],
    "groups": [1, 2, "site"],
    "row_weights": [2, -1, "a"],
    "positive": ["gut", "1"],
    "transpose": [True],
}


def damaged(contents, rng):
    """A piece is cut, repeated, moved or replaced. Pieces are bytes, cells or lines."""
    if isinstance(contents, bytes):
        pieces, odd = [bytes([byte]) for byte in contents], [b"\0", b"\1", b"\xff", b"9", b""]
    else:
        pieces, odd = re.split(rng.choice(["(\n)", r"([\s,;:])", ""]), contents), ODD_CELLS
    for _ in range(rng.choice([0, 1, 1, 2, 5])):
        i, j = (rng.randrange(min(len(pieces), rng.choice([5, 60, 10**6])) + 1) for _ in "ij")
        pieces = rng.choice(
            [
                [*pieces[:i], rng.choice(odd), *pieces[i + 1 :]],
                [*pieces[:i], rng.choice(odd), *pieces[i:]],
                [*pieces[:i], *pieces[j : j + 2], *pieces[i:]],
                [*pieces[:i], *pieces[j:]],
                pieces[:i],
            ]
        )
    return contents[:0].join(pieces)


def random_arguments(contents, rng, file):
    arguments = {name: rng.choice(some) for name, some in OPTIONS.items() if rng.random() < 0.12}
    arguments["labels"] = rng.choice([None, LABELS, file(LABEL_FILE, "labels")])
    for name, text in [("test", contents), ("labels", LABEL_FILE), ("ids", LABEL_FILE)]:
        if rng.random() < 0.15:
            arguments[name] = file(damaged(text, rng), name)
    if "test" in arguments and rng.random() < 0.5:
        arguments["test_labels"] = rng.choice([LABELS, file(damaged(LABEL_FILE, rng), "later")])
    return arguments | {"data": file(damaged(contents, rng), rng.choice(["d.csv", "d_TRAIN"]))}


@pytest.mark.parametrize("name", FILES)
def test_a_whole_file_gives_its_values(name, file):
    contents, values, options = FILES[name]
    assert_reads(read_sample(file(contents), **options), values)


@pytest.mark.parametrize("name", TEXTS)
def test_harmless_damage_changes_nothing(name, file):
    text, values, options = FILES[name]
    for change in HARMLESS.values():
        assert_reads(read_sample(file(change(text)), **options), values)


def test_a_share_of_the_damaged_texts_is_still_read(file):
    """With the right options. Only texts count, as some binary formats hold the time of day."""
    cases = read = 0
    for name, case in product(TEXTS, range(8)):
        text, _, options = FILES[name]
        if (changed := damaged(text, random.Random(f"{name} {case}"))) == text:
            continue
        cases += 1
        with suppress(InputError):
            read_sample(file(changed), **options)
            read += 1
    assert read >= LEAST_READ * cases > 0, (read, cases)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_is_read_or_refused(name, file):
    for case in range(CASES):
        arguments = random_arguments(FILES[name].contents, random.Random(f"{name} {case}"), file)
        try:
            sample = read_sample(**arguments)
        except InputError as error:
            assert not is_our_own_fault(error.__cause__), (case, error)  # noqa: PT017
            continue
        (view,) = sample.views
        assert view.values.shape[0] == len(signs(sample)) == len(view.objects), case
        assert set(signs(sample)) == {-1, 1}, case
        assert view.kind == "sequences" or not np.isinf(dense(view.values)).any(), case


def is_our_own_fault(cause):
    """A library's complaint is passed on as a refusal, and a slip of ours must not hide in one."""
    if not isinstance(cause, IndexError | KeyError | TypeError | AttributeError | StopIteration):
        return False
    frame = cause.__traceback__
    while frame.tb_next:
        frame = frame.tb_next
    return frame.tb_frame.f_globals["__name__"].startswith("simgood")
