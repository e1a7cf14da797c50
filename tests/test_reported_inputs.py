"""The small files in the folder `failing` of the shared data, each with its command line."""

import argparse

import numpy as np
import pytest
from reading import said, signs

from simgood.cli.assess import add_arguments
from simgood.core.rows import dense
from simgood.readers.options import Reading
from simgood.readers.sample import read_sample

BY_ID, BY_PLACE = "--labels labels.csv", "--labels labels.txt"
SIMILARITIES, DISTANCES = f"similarity.csv {BY_ID}", f"distance.csv {BY_ID} --kind distance"
BITSCORES = f"bitscores.tsv {BY_ID} --missing-pairs 0"


@pytest.fixture
def read(shared, monkeypatch):
    monkeypatch.chdir(shared / "failing")
    add_arguments(parser := argparse.ArgumentParser())

    def read(command):
        parsed = parser.parse_args([*command.split(), "--out", "unused"])
        return read_sample(parsed.data, Reading.of_flags(parsed))

    return read


@pytest.mark.parametrize(
    ("command", "reference"),
    [
        (f"mothur-column.dist {BY_ID} --kind distance", DISTANCES),
        (f"lower-blank.csv {BY_ID} --kind distance", DISTANCES),
        ("triangle-spaces.txt --labels labels-spaces.csv", DISTANCES),
        ("distance.csv --labels q2meta2.tsv --kind distance", DISTANCES),
        (
            f"neighbours.npz {BY_PLACE} --kind distance --missing-pairs max",
            f"neighbours.tsv {BY_ID} --kind distance --missing-pairs max",
        ),
        (
            f"graph.mtx {BY_PLACE} --kind similarity --missing-pairs 0",
            f"graph-pairs.txt {BY_PLACE} --kind similarity --missing-pairs 0",
        ),
        ("random-mixed.fasta", "random-upper.fasta"),
        ("list.parquet", "features.csv"),
        ("list.jsonl", "features.csv"),
        ("flat.jsonl", "features.csv"),
        (f"word2vec.txt {BY_ID}", "features.csv"),
        (f"transposed.csv {BY_ID} --transpose", "features.csv"),
        ("T.mat --transpose", "features.csv"),
        (
            "plink.mibs --labels pheno.txt --ids plink.rel.id",
            "plink.mibs --labels pheno-ordered.txt",
        ),
        (f"identity.pim {BY_PLACE}", f"percent.csv {BY_ID}"),
        (f"identity.pim {BY_ID}", f"percent.csv {BY_ID}"),
        (f"blast.tsv {BY_ID} --missing-pairs 0 --score-column -1", BITSCORES),
        (f"bitscores-hsps.tsv {BY_ID} --missing-pairs 0", BITSCORES),
        (f"stack.csv {BY_ID}", SIMILARITIES),
        (f"sym.mtx {BY_PLACE} --kind similarity", SIMILARITIES),
        (f"dense.mtx {BY_PLACE} --kind similarity", SIMILARITIES),
        ("numeric-head.csv --labels labels-n.csv --kind similarity", SIMILARITIES),
        ("similarity-with-label.csv", SIMILARITIES),
        ("kernel.svm --test kernel-test-question.svm", "kernel.svm --test kernel-test.svm"),
        ("range.arff", "plain.arff"),
    ],
)
def test_a_file_is_read_like_its_plain_twin(command, reference, read):
    """A sample's order depends on its contents alone. Some twins have four decimals."""
    found, expected = read(command), read(reference)
    assert found.views[0].kind == expected.views[0].kind
    values = dense(expected.views[0].values)
    if values.ndim == 1:
        assert found.views[0].values.tolist() == values.tolist()
    else:
        np.testing.assert_allclose(dense(found.views[0].values), values, atol=5e-5)
    assert signs(found).tolist() in (signs(expected).tolist(), (-signs(expected)).tolist())


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"cosine.csv {BY_ID}", "looks like distances"),
        (f"cosine.csv {BY_ID} --kind similarity", "looks like distances"),
        (f"mothur-column.dist {BY_ID}", "looks like distances"),
        (f"lower-blank.csv {BY_ID}", "looks like distances"),
        (f"ani-triangle.txt {BY_ID}", "looks like similarities"),
        (f"neighbours.npz {BY_PLACE} --kind distance", "--missing-pairs"),
        ("header-only.csv", "has a header and no rows"),
        (f"blast.tsv {BY_ID}", "list of pairs.*--score-column"),
        (f"ani.tsv {BY_ID} --kind similarity --missing-pairs min", "list of pairs.*--score-column"),
        (f"skani.tsv {BY_ID} --kind similarity", "list of pairs.*--score-column"),
        ("Waves_TRAIN.ts", r"\.ts file"),
        ("Waves_TRAIN.arff", "relational"),
        (f"transposed.csv {BY_ID}", "--transpose"),
        ("T.mat", "'Y'.*one entry for each column of 'X'"),
        ("struct.mat", "structs are not opened"),
        (f"aln.phy {BY_ID} --kind sequences", "PHYLIP alignment"),
    ],
)
def test_a_refusal_names_the_true_cause(command, message, read):
    with pytest.raises(ValueError, match=message):
        read(command)


@pytest.mark.parametrize(
    ("command", "note"),
    [
        ("list-extra.parquet", "read as 6 features"),
        ("train.svm --test test-from-zero.svm", "shifted by one"),
        ("plink.mibs --labels pheno.txt", "IDs in pheno.txt were ignored"),
        (f"ani.tsv {BY_ID} --missing-pairs min --score-column 3", "The score is in 'column 3'"),
        (f"skani.tsv {BY_ID} --missing-pairs min --score-column 3", "The score is in 'ANI'"),
        (f"ani-triangle-na.txt {BY_ID} --kind similarity --missing-pairs min", "absent pairs"),
    ],
)
def test_what_was_decided_is_said(command, note, read):
    assert note in said(read(command))
