"""One similarity, one model and one evaluation, under every front end."""

import contextlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from simgood import LandmarkClassifier, assess, similarity_goodness
from simgood.core.distribution import Distribution
from simgood.learning.evaluation import evaluate
from simgood.learning.folds import Fold, splits
from simgood.learning.learners import BestWeights, KernelSvm, Landmarks, Neighbours
from simgood.learning.settings import FittedEachTime
from simgood.pipeline import store
from simgood.pipeline.config import resolve
from simgood.pipeline.stages import dataset, matrix
from simgood.similarities.catalogue import SIMILARITIES, find_similarity
from simgood.study.datasets import generators

STRINGS = generators.markov(np.random.default_rng(0), 16, length=20)
COUNTS = np.random.default_rng(0).poisson([1, 2, 4, 30], size=(16, 4)).astype(float)
ON_ROWS = [s for s in SIMILARITIES if s.takes in ("features", "sequences", "series")]


@pytest.mark.parametrize("similarity", ON_ROWS, ids=lambda s: f"{s.name} on {s.takes}")
def test_a_name_means_the_same_in_every_front_end(similarity, tmp_path):
    rows = STRINGS.rows if similarity.takes == "sequences" else COUNTS
    y, options = STRINGS.distribution.y, similarity.options | similarity.settings[-1]
    if similarity.wants_standardized:
        options["standardize"] = True
    if "components" in options:
        options["components"] = 1  # with more, the model depends on the front end's seed
    entry = {"name": similarity.name} | options
    sampling_error = 0.05 if "components" in options else 0  # its information is estimated

    data = {"points": rows.tolist(), "labels": y.tolist(), "kind": similarity.takes}
    dataset.run("a", data, 0, tmp_path / "data.npz")
    matrix.run(tmp_path / "data.npz", "s", entry, False, None, 0, tmp_path / "matrix.npz")
    ((record,),) = store.load(tmp_path / "matrix.npz")["cases"]
    S = record["matrix"]
    assert S.std() > 1e-3

    model = LandmarkClassifier(similarity.name, random_state=0, similarity_params=options)
    assert model.fit(rows, y).similarity_(rows, rows) == pytest.approx(S, abs=sampling_error + 1e-9)

    margin = S.std()
    result = assess(rows, y, kind=similarity.takes, similarity=entry, margins=[margin], jobs=1)
    expected = similarity_goodness(S, y, [margin]).to_frame()["upper"].item()
    found = result.goodness.query("view == 'similarity' and split == 'in_sample'")["upper"].item()
    assert found == pytest.approx(expected, abs=sampling_error + 2e-6)
    setting = result.summary["setting"].item()
    assert setting == record["setting"]
    assert all(name in setting for name in options)


@pytest.mark.parametrize("learner", [BestWeights(), Landmarks(count=10), KernelSvm(), Neighbours()])
def test_the_model_that_was_scored_predicts_from_raw_rows(learner):
    rng = np.random.default_rng(0)
    data = generators.moons(rng, 60, spread=0.3)
    X, y = data.rows * [1, 100], data.distribution.y
    train, test = np.arange(40), np.arange(40, 60)
    fold = Fold(train, test, train, splits(train, y, np.arange(60), 3, rng))

    def evaluated(X, y):
        gaussians = [
            find_similarity("features", "gaussian", {"width": width, "standardize": True})
            for width in (100, 0.5)
        ]
        settings = [FittedEachTime(s, X, rng) for s in gaussians]
        return evaluate(Distribution.of(y), settings, learner, fold)

    found = evaluated(X, y)
    scores = found.model.scores(X[test])
    assert y[test] * scores / found.model.rule.margin == pytest.approx(found.margins)
    wrong = found.model.predict(X[test]) != y[test]
    assert found.error == pytest.approx(np.mean([wrong[y[test] == c].mean() for c in (1, -1)]))
    assert found.error < 0.3

    spoilt = evaluated(np.r_[X[train], 7 * X[test]], np.r_[y[train], -y[test]])
    assert spoilt.model.scores(X[test]) == pytest.approx(scores), "held-out rows chose nothing"


def test_the_workflow_takes_the_options_for_reading(tmp_path):
    y, names = STRINGS.distribution.y, [f"s{i}" for i in range(16)]
    labels = pd.Series(y, names).rename_axis("id").iloc[::-1]
    labels.rename("label").to_csv(tmp_path / "labels.csv")
    (tmp_path / "ids.txt").write_text("\n".join(names))
    sparse.save_npz(tmp_path / "counts.npz", sparse.csr_array(COUNTS.T))
    unit = COUNTS / np.linalg.norm(COUNTS, axis=1, keepdims=True)
    pairs = pd.DataFrame(unit @ unit.T, names, names).stack().rename("cosine").reset_index()
    pairs.assign(length=7).to_csv(tmp_path / "pairs.csv", index=False)

    columns = {"file": "counts.npz", "ids": "ids.txt", "transpose": True}
    listed = {"file": "pairs.csv", "score_column": "cosine", "kind": "similarity"}
    for data, similarity in [(columns, "cosine"), (listed, "given")]:
        problem = {"name": "a", "data": data | {"labels": "labels.csv"}}
        with contextlib.chdir(tmp_path):
            resolve({"problems": [problem | {"similarities": [{"name": similarity}]}]})
            dataset.run("a", problem["data"], 0, Path("data.npz"))
            matrix.run(Path("data.npz"), "s", {"name": similarity}, False, None, 0, Path("m.npz"))
        ((stored,),) = store.load(tmp_path / "data.npz")["cases"]
        ((record,),) = store.load(tmp_path / "m.npz")["cases"]
        order = [names.index(name) for name in stored["ids"]]
        assert stored["y"].tolist() == y[order].tolist()
        assert record["matrix"] == pytest.approx(unit[order] @ unit[order].T)
