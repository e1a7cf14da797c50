"""Raw text: how it is read, its TF-IDF, and the model that keeps it."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from reading import read_sample, said
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

import simgood
from simgood.cli import main
from simgood.numerics.products import sparse_products
from simgood.prediction.model_file import model_bytes
from simgood.similarities.text import Characters, Words

RNG = np.random.default_rng(0)
TOPICS = {"bank": "card loan transfer café fee", "trip": "flight hotel ticket train visa"}
LABELS = list(TOPICS) * 15
TEXTS = [
    " ".join([*RNG.choice(TOPICS[label].split(), 2), *RNG.choice(["my", "is", "the", "to"], 3)])
    + ["?", ', "please"', "; now", "", ", yes, 12"][row % 5]
    for row, label in enumerate(LABELS)
]
TEXTS[3], TEXTS[4] = "# of flight tickets", "> card"
TABLE = pd.DataFrame({"utterance_en": TEXTS, "intent": LABELS})


def assess(data=TEXTS, labels=LABELS, **options):
    usual = {"kind": "text", "curves": False, "folds": np.arange(30) % 3, "jobs": 1}
    return simgood.assess(data, labels, **usual | options)


def texts_of(sample):
    return sample.views[0].values[np.argsort(sample.origin)].tolist()


@pytest.mark.parametrize(
    ("similarity", "options"),
    [
        (Words(), {}),
        (Words(2), {"ngram_range": (1, 2)}),
        (Characters(), {"analyzer": "char_wb", "ngram_range": (2, 5)}),
    ],
)
def test_tfidf_is_scikit_learns_on_the_training_rows_alone(similarity, options):
    old, new = np.array(TEXTS[:20], object), np.array([*TEXTS[20:], "UNSEEN card"], object)
    theirs = TfidfVectorizer(sublinear_tf=True, **options).fit(old)
    fitted = similarity.fitted(old, RNG)
    for A, B in [(new, old), (old, old[3:9]), (old, new), (new, old)]:
        expected = (theirs.transform(A) @ theirs.transform(B).T).toarray()
        assert fitted(A, B) == pytest.approx(expected)


def test_sparse_products_of_thin_and_full_columns():
    A = RNG.normal(size=(1100, 30)) * (RNG.random((1100, 30)) < np.linspace(0, 0.2, 30))
    assert np.allclose(sparse_products(sparse.csr_array(A), sparse.csr_array(A[:99])), A @ A[:99].T)


def test_each_fold_has_a_vocabulary_of_its_own(monkeypatch):
    seen, fit = [], Words.fit
    monkeypatch.setattr(Words, "fit", lambda self, r, g: seen.append(len(r)) or fit(self, r, g))
    assess(similarity={"name": "tfidf_words", "longest": 1})
    assert seen == [20, 20, 20, 30]


@pytest.mark.parametrize(
    "contents",
    [
        TABLE.to_csv(index=False),
        TABLE.to_csv(sep=";"),
        re.sub(r"(?m),(\w+)$", r", \1", TABLE.to_csv(index=False)),
        TABLE.iloc[:, ::-1].to_csv(index=False, header=False, sep="\t", quoting=3),
        TABLE.rename(columns={"utterance_en": "text"}).to_csv(index=False, quoting=1),
        "".join(json.dumps(row) + "\n" for row in TABLE.to_dict("records")),
    ],
    ids=["csv", "semicolons", "spaced", "bare tabs", "quoted", "json lines"],
)
def test_a_table_with_a_column_of_sentences(file, contents):
    sample = read_sample(file(contents), kind="text", to_compare=True)
    assert texts_of(sample) == TEXTS
    assert sample.labels == LABELS
    assert "Warning" not in said(sample)


@pytest.mark.parametrize(
    "contents",
    [
        "\n".join(TEXTS) + "\n\n",
        "text\n" + "\n".join(TEXTS),
        pd.Series(TEXTS, name="sentence").to_csv(index=False),
        pd.Series(TEXTS).to_csv(index=False, header=False),
    ],
    ids=["lines", "titled lines", "one column", "one bare column"],
)
def test_one_sentence_on_each_line(file, contents):
    assert texts_of(read_sample(file(contents), LABELS, kind="text", to_compare=True)) == TEXTS


def test_texts_of_several_lines_that_look_like_rows(file):
    texts = [f"Dear {row}, hello\nthanks, bye\nagain, yes\nend" for row in range(30)]
    contents = TABLE.assign(utterance_en=texts).to_csv(index=False)
    assert texts_of(read_sample(file(contents), kind="text", to_compare=True)) == texts


def test_a_second_column_of_prose_is_warned_of_and_may_be_joined():
    table = TABLE.assign(title=[f"about case {row}" for row in range(30)])
    options = {"kind": "text", "label_column": "intent", "to_compare": True}
    assert "--columns utterance_en title" in said(read_sample(table, **options))
    joined = read_sample(table, columns=["title", "utterance_en"], **options)
    assert texts_of(joined)[0] == f"{TEXTS[0]}\nabout case 0"


def test_dropped_prose_names_the_option():
    sample = read_sample(TABLE.assign(size=RNG.normal(size=30)), label_column="intent")
    assert "pass --kind text --columns utterance_en" in said(sample)


def test_bad_text_is_refused(file):
    with pytest.raises(ValueError, match="line 3, 30: the text is empty"):
        assess([*TEXTS[:2], " ", *TEXTS[3:-1], None])
    with pytest.raises(ValueError, match="line 2: the text is empty"):
        assess(file("\n".join([TEXTS[0], "", *TEXTS[2:]])))
    with pytest.raises(ValueError, match="no column of text; with several files, give --kind once"):
        assess({"a": TEXTS, "b": RNG.normal(size=(30, 3))})
    with pytest.raises(ValueError, match="finds no term"):
        assess([f"{row % 7} ?" for row in range(30)], similarity="tfidf_words")


def test_one_long_text_does_not_pad_the_rest(file):
    model = assess([*TEXTS[:-1], "flight hotel " * 20_000], similarity="tfidf_words").model
    with np.load(file(model_bytes(model))) as archive:
        assert sum(archive[name].nbytes for name in archive if name.isdigit()) < 300_000


def test_text_against_an_embedding_and_then_new_text(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("intents.csv", index=False)
    np.save("noise.npy", RNG.normal(size=(30, 3)))
    files = ["intents.csv", "noise.npy", "--kind", "text", "--kind", "features", "--jobs", "1"]
    quick = ["--similarity", "cosine", "--no-curves", "--repeats", "1"]
    assert main(["assess", *files, *quick, "--out", "out"]) == 0
    assert "intents is the best input" in capsys.readouterr().out
    assert len(pd.read_csv("out/summary.csv")) == 3

    new = ["A hotel, and a flight", "cafe\u0301 loan", "жж"]
    for header in ("", "utterance_en\n"):
        (tmp_path / "new.txt").write_text(header + "\n".join(new), "utf-8")
        assert main(["predict", "out", "new.txt", "--out", "p.csv"]) == 0
        assert pd.read_csv("p.csv")["predicted"].tolist()[:-1] == ["trip", "bank"]
        assert "knows no term of 1 of the 3 texts" in capsys.readouterr().out
    assert simgood.load("out").predict(TABLE).tolist() == LABELS


def test_text_can_predict_a_number():
    lengths = [text.count("flight") + row / 100 for row, text in enumerate(TEXTS)]
    assert assess(labels=lengths, similarity="tfidf_words").summary["r2"].item() > 0.5
