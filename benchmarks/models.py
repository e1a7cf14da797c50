"""The test error of the model that `assess` saves, against scikit-learn's tuned learners.

Each peer gets the matrices of the same candidates at the same settings, and takes the one that does
best in its own cross-validation. No test row is seen before the models are fixed.
"""

import argparse
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from joblib import cpu_count
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import KernelCenterer
from sklearn.svm import SVC

import simgood
from benchmarks.public_tasks import TASKS
from simgood.assessment.candidates import candidates_of
from simgood.assessment.options import LearnerName, Measuring
from simgood.assessment.protocol import read
from simgood.assessment.settings import prepared
from simgood.assessment.workers import Workers
from simgood.core.target import ClassTarget
from simgood.core.types import MATRIX_KINDS, Indices, Matrix, Record, Rows
from simgood.learning.class_intervals import ClassScoring
from simgood.readers.options import Reading

SPLITS, MOST_TRAINING, MOST_TESTED = 6, 600, 3000
COMPONENTS, BINS = 100, 5
MODELS = ["simgood", "SVC", "logistic", "neighbours", "vote"]


def as_kernel(S: Matrix, new: Matrix) -> tuple[Matrix, Matrix]:
    """Centred, and with a mean diagonal of 1, so that one grid of C suits every candidate."""
    centre = KernelCenterer().fit(S)
    scale = centre.transform(S).diagonal().mean()
    return centre.transform(S) / scale, centre.transform(new) / scale


def as_features(S: Matrix, new: Matrix) -> tuple[Matrix, Matrix]:
    """The leading components of kernel PCA."""
    K, new = as_kernel(S, new)
    values, vectors = np.linalg.eigh(K)
    kept = np.flatnonzero(values > 1e-8 * values.max())[-COMPONENTS:]
    projection = vectors[:, kept] / np.sqrt(values[kept])
    return K @ projection, new @ projection


def as_distances(S: Matrix, new: Matrix) -> tuple[Matrix, Matrix]:
    return 1 - S, 1 - new


PEERS: dict[str, tuple[Any, Any, Any]] = {
    "SVC": (
        SVC(kernel="precomputed", class_weight="balanced"),
        {"C": np.logspace(-2, 3, 6)},
        as_kernel,
    ),
    "logistic": (
        LogisticRegression(class_weight="balanced", max_iter=200),
        {"C": np.logspace(0, 3, 4)},
        as_features,
    ),
    "neighbours": (
        KNeighborsClassifier(metric="precomputed"),
        {"n_neighbors": [1, 3, 7, 15]},
        as_distances,
    ),
}


def matrices(rows: Rows, codes: Indices, new: Rows, kind: Any) -> Iterator[tuple[Matrix, Matrix]]:
    """Among the training rows, and from the new rows to those. The new labels are made up."""
    reading = Reading(labels=codes, kind=kind, test=new, test_labels=np.resize(codes, len(new)))
    sample = read(rows, reading, Measuring())
    in_order, known = np.argsort(sample.origin), np.arange(len(codes))
    for candidate in candidates_of(sample, sample.views, Measuring())[0].values():
        for setting in prepared(candidate, Workers(1)).settings:
            _, block = setting.fit(known, np.arange(len(in_order)), known)
            S = block.S[in_order][:, in_order[known]]
            yield S[known], S[len(known) :]


def peer_probabilities(peer: str, blocks: list[tuple[Matrix, Matrix]], codes: Indices) -> Matrix:
    """Those of the SVC are all 0 or 1."""
    learner, grid, prepare = PEERS[peer]
    folds, searches = StratifiedKFold(5, shuffle=True, random_state=0), []
    for block in blocks:
        X, new = prepare(*block)
        search = GridSearchCV(learner, grid, cv=folds, scoring="balanced_accuracy")
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            searches.append((search.fit(X, codes), new))
    best, new = max(searches, key=lambda each: each[0].best_score_)
    if peer == "SVC":
        return np.asarray(np.eye(codes.max() + 1)[best.predict(new)])
    return np.asarray(best.predict_proba(new))


def our_probabilities(
    learner: LearnerName, rows: Rows, codes: Indices, new: Rows, kind: Any
) -> Matrix:
    result = simgood.assess(rows, codes, kind=kind, learner=learner, curves=False, jobs=1)
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        result.save(folder)
        return simgood.load(folder).predict_proba(new)


def one_split(name: str, split: int, folder: Path) -> pd.DataFrame:
    """A row for each test row and model."""
    values, codes, kind = TASKS[name](folder)
    every, size = np.arange(len(codes)), min(len(codes) // 2, MOST_TRAINING)
    train, test = train_test_split(every, train_size=size, stratify=codes, random_state=split)
    test = test[:MOST_TESTED]
    if kind in MATRIX_KINDS:
        values = values[:, train]
    data = values[train], codes[train], values[test], kind
    blocks = list(matrices(*data))
    found = {"simgood": our_probabilities("auto", *data), "vote": our_probabilities("vote", *data)}
    found |= {peer: peer_probabilities(peer, blocks, codes[train]) for peer in PEERS}
    about = {"task": name, "training_rows": size, "row": test, "code": codes[test]}
    frames = []
    for model, P in found.items():
        own, wrong = P[np.arange(len(test)), codes[test]], P.argmax(axis=1) != codes[test]
        measured = {"wrong": wrong, "sure": P.max(axis=1), "loss": -np.log(own.clip(1e-15))}
        frames.append(pd.DataFrame(about | {"model": model} | measured))
    return pd.concat(frames)


def summary(tested: pd.DataFrame) -> Record:
    """Of one task. A row that several splits tested counts once, with its mean."""
    by_row = tested.pivot_table(["wrong", "loss"], ["row", "code"], "model")
    codes, errors = by_row.index.get_level_values("code").to_numpy(), by_row["wrong"]
    rows = np.arange(len(codes))
    target = ClassTarget.of_classes(list(map(str, np.unique(codes))), codes, np.ones(len(codes)))
    scoring = ClassScoring.of(target, rows, rows, cross_validated=False)
    behind = scoring.difference(errors["simgood"].to_numpy(), errors["SVC"].to_numpy())
    row = {"classes": target.count, "training_rows": tested["training_rows"].iloc[0]}
    row |= {model: 100 * scoring.masses @ errors[model] for model in MODELS}
    row |= {"behind": 100 * behind.value, "low": 100 * behind.low, "high": 100 * behind.high}
    for model in ("simgood", "logistic"):
        row[f"{model}_log_loss"] = scoring.masses @ by_row["loss"][model]
        row[f"{model}_miscalibration"] = 100 * miscalibration(tested[tested["model"] == model])
    return row


def miscalibration(tested: pd.DataFrame) -> float:
    """The mean distance between the stated probability and the share that is right, in bins of
    equally many rows. The classes have equal mass."""
    mass = 1 / tested.groupby("code")["code"].transform("size").to_numpy()
    bins = tested["sure"].to_numpy().argsort().argsort() * BINS // len(tested)
    excess = mass * (tested["sure"] - ~tested["wrong"]).to_numpy()
    return float(np.abs(np.bincount(bins, excess)).sum() / mass.sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with the public files")
    parser.add_argument("table", type=Path)
    parser.add_argument("--jobs", type=int, default=cpu_count())
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--splits", nargs="+", type=int, default=range(SPLITS), help="their seeds")
    options = parser.parse_args()
    for name in options.tasks:
        try:
            TASKS[name](options.data)
        except (OSError, ValueError) as error:
            parser.error(f"{name}: {error}")
    runs = product(options.tasks, options.splits)
    calls = {run: partial(one_split, *run, options.data) for run in runs}
    tested = pd.concat(rows for _, rows in Workers(options.jobs).run("models", calls))
    table = pd.DataFrame({n: summary(rows) for n, rows in tested.groupby("task", sort=False)}).T
    table.loc["mean"] = table.drop(columns=["classes", "training_rows", "low", "high"]).mean()
    table.to_csv(options.table, index_label="task", float_format="%.4g")
    print(table.round(2).to_string())


if __name__ == "__main__":
    main()
