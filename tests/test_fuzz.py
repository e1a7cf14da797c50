"""Damaged files of every format are read or refused. Nothing else may happen.

SIMGOOD_FUZZ sets the number of cases for each file, for a longer search.
"""

import os
import random
import re

import numpy as np
import pytest
import scipy.io
from reading import lines, read_sample, signs
from samples import FEATURES, IDS, LABELS, D, S, X, Y, with_names, written
from scipy import sparse
from test_matrix_files import PAIR_LISTS, SQUARES, WITHOUT_DIAGONAL
from test_table_files import TABLES

from simgood.core.errors import InputError
from simgood.core.rows import dense

CASES = int(os.environ.get("SIMGOOD_FUZZ", "12"))
TABLE = FEATURES.assign(site=list("xyz") * 10, label=LABELS).set_axis(IDS)
LABEL_FILE = lines([("id", "label"), *zip(IDS, LABELS, strict=True)], ",")
LETTERS = np.random.default_rng(0).choice(list("ACGT"), (len(IDS), 20))
FILES = {
    "CSV": TABLE.to_csv(),
    "semicolons": TABLE.to_csv(sep=";", decimal=",", index=False),
    "no header": lines(np.c_[Y, X]),
    "xlsx": written(lambda buffer, table: table.to_excel(buffer), TABLE),
    "npy": written(np.save, D),
    "npz": written(lambda buffer, M: np.savez(buffer, X=M, y=Y), X),
    "sparse npz": written(sparse.save_npz, sparse.csr_array(S * (S > 0.5))),
    "mat": written(scipy.io.savemat, {"X": X, "y": Y}),
    "FASTA": lines((f">{i} {y}\n", *row) for i, y, row in zip(IDS, LABELS, LETTERS, strict=True)),
    "LIBSVM's kernel": lines(
        [Y[i], *(f"{j}:{value}" for j, value in enumerate([i + 1, *row.tolist()]))]
        for i, row in enumerate(S)
    ),
    "word2vec": f"{len(X)} 4\n" + lines(with_names(X)),
    "Clustal": lines([f"{i + 1}:", IDS[i], *(100 * row).round(2)] for i, row in enumerate(S)),
    **{f"half: {name}": write(D) for name, write in WITHOUT_DIAGONAL.items()},
    **{f"pairs: {name}": text for name, (text, _) in PAIR_LISTS.items()},
    **{f"square: {name}": text for name, (text, _) in SQUARES.items()},
    **{f"table: {name}": text for name, text in TABLES.items()},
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


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_is_read_or_refused(name, file):
    for case in range(CASES):
        arguments = random_arguments(FILES[name], random.Random(f"{name} {case}"), file)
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
