"""A user's program for release 6694af2. `python program.py` prints what it finds, as JSON.

`python program.py FOLDER` also stores an assessment and some pickled classifiers there.
"""

import json
import pickle
import shlex
import sys
from contextlib import chdir, redirect_stdout
from inspect import signature
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy import sparse

import simgood
from simgood.cli import main

HERE = Path(__file__).resolve().parent
INPUTS = HERE.parent / "inputs"
TRAIN, TEST = (pd.read_csv(INPUTS / name) for name in ("train.csv", "test.csv"))
SEQUENCES, SERIES = (pd.read_csv(INPUTS / name) for name in ("sequences.csv", "series.csv"))
DISTANCES = pd.read_csv(INPUTS / "distances.csv", index_col=0)
LABELS = pd.read_csv(INPUTS / "labels.csv")
X, NEW = (table.drop(columns="label").to_numpy() for table in (TRAIN, TEST))
Y = TRAIN["label"].to_numpy()
THREE = np.digitize(X[:, 1], [-0.5, 0.5])
K = np.exp(-DISTANCES.to_numpy() / 3)
TABLES = "summary comparisons classes confusion rows goodness weights diagnosis baselines members"
NOT_UNIQUE = {"weights": ["weight"]}


def columns(table):
    """As lists, with None for an empty cell."""
    return table.astype(object).where(table.notna(), None).to_dict("list")


def tables(found):
    return {
        name: columns(table.drop(columns=NOT_UNIQUE.get(name, [])))
        for name, table in found.items()
        if table is not None
    }


def tables_in(folder):
    return tables({path.stem: pd.read_csv(path) for path in sorted(Path(folder).glob("*.csv"))})


def signatures():
    result = simgood.assess(X, Y, similarity="linear", repeats=1, margins=[1], jobs=1)
    functions = [simgood.similarity_goodness, simgood.best_margin, simgood.assess, simgood.load]
    functions += [simgood.LandmarkClassifier, result.save, result.plot]
    functions += [result.model.predict, result.model.predictions]
    return {
        function.__name__: [
            {"name": p.name, "kind": p.kind.name, "default": repr(p.default)}
            for p in signature(function).parameters.values()
        ]
        for function in functions
    }


def optima():
    revised = {"definition": "reasonable", "tau": 0.3}
    return {
        "curve": simgood.similarity_goodness(K, Y, [0.3, 0.1], **revised).value.tolist(),
        "best_margin": simgood.best_margin(K, Y, 0.3, **revised).value,
    }


class Centred:
    def __init__(self, power=1):
        self.power = power

    def fit(self, rows):
        self.centre, self.spread = rows.mean(axis=0), 3 * rows.std(axis=0)

    def __call__(self, A, B):
        return ((A - self.centre) / self.spread @ ((B - self.centre) / self.spread).T) ** self.power


def assessed(data, labels, new, **options):
    result = simgood.assess(data, labels, margins=[0.3, 0.1], jobs=1, **options)
    model = result.model
    return tables({name: getattr(result, name) for name in TABLES.split()}) | {
        "model": [model.similarity, model.classes.tolist(), model.inputs],
        "predict": model.predict(new).tolist(),
        "predictions": columns(model.predictions(new)),
        "seed": result.seed,
        "sentences": [bool(result.notes), bool(result.verdict), bool(result.next_steps)],
        "command": result.command.startswith("simgood.assess("),
    }


def assessments():
    both = {"table": X, "matrix": DISTANCES.to_numpy()}
    gaussians = {"name": "gaussian", "width": [0.5, 2], "standardize": True}
    return {
        "three classes": assessed(X, THREE, NEW, similarity=gaussians, folds=3, repeats=2, seed=3),
        "combination": assessed(
            both,
            Y,
            {name: rows[:5] for name, rows in both.items()},
            kind={"matrix": "distance"},
            similarity=["linear", "laplacian"],
            combine=True,
            folds=np.arange(24) // 8,
        ),
        "sparse": assessed(
            sparse.csr_array(np.abs(X) / np.abs(X).max(axis=0)),
            Y,
            np.abs(NEW) / np.abs(X).max(axis=0),
            similarity=["tanimoto", "braycurtis"],
            groups=LABELS["site"],
            row_weights=LABELS["mass"],
            repeats=1,
        ),
        "transposed": assessed(
            X.T,
            Y,
            NEW.T,
            transpose=True,
            test=NEW.T,
            test_labels=TEST["label"].to_numpy(),
            similarity={"own": {"name": Centred, "power": [1, 3]}},
        ),
        "transform": assessed(
            X, Y, NEW, similarity={"name": "linear", "transform": "angle"}, repeats=1, center=True
        ),
    }


def run(line):
    with redirect_stdout(sys.stderr):
        return main(shlex.split(line.removeprefix("simgood ")))


def commands():
    """Each line of commands.txt, in a folder with the inputs."""
    found = {}
    with TemporaryDirectory() as folder, chdir(copytree(INPUTS, Path(folder, "inputs"))):
        np.save("columns.npy", X.T)
        LABELS["id"].to_csv("ids.txt", index=False, header=False)
        TEST.drop(columns="label").to_csv("new.csv", index=False)
        TEST["label"].to_csv("new_labels.csv", index=False)
        for line in (HERE / "commands.txt").read_text().splitlines():
            status, out = run(line), Path(line.split()[-1])
            written = tables_in(out) if out.is_dir() else columns(pd.read_csv(out))
            found[out.name] = written | {"status": status}
    return found


def classifier_cases():
    """Each with its options, its training rows and labels, and new rows."""
    strings, series = SEQUENCES["sequence"].tolist(), SERIES.drop(columns="label").to_numpy()
    sizes, new_sizes = (np.abs(rows) / np.abs(X).max(axis=0) for rows in (X, NEW))
    cases = {}
    for kind, names, rows, new in [
        ("features", "linear polynomial gaussian fisher square_root distance", sizes, new_sizes),
        ("counts", "cosine tanimoto jaccard braycurtis manhattan", sizes.round(1), new_sizes),
        ("series", "euclidean dtw", series[:24], series[24:]),
        ("strings", "spectrum fisher edit alignment", strings[:24], strings[24:]),
    ]:
        for name in names.split():
            cases[f"{name} on {kind}"] = {"similarity": name}, rows, Y, new
    angle = {"similarity": "linear", "similarity_params": {"transform": "angle"}}
    return cases | {
        "transform": (angle, sizes, Y, new_sizes),
        "sparse": ({"similarity": "cosine"}, sparse.csr_array(sizes), Y, new_sizes),
        "three classes": ({"class_weight": "balanced"}, sizes, THREE, new_sizes),
        "precomputed": ({"similarity": "precomputed"}, K, Y, K[:5]),
    }


def fitted_classifiers():
    return {
        name: simgood.LandmarkClassifier(n_landmarks=8, random_state=0, **options).fit(rows, labels)
        for name, (options, rows, labels, _) in classifier_cases().items()
    }


def scores_of(classifiers):
    return {
        name: classifiers[name].decision_function(new).tolist()
        for name, (*_, new) in classifier_cases().items()
    }


def classifiers():
    return scores_of(fitted_classifiers())


def store(folder):
    (folder / "classifiers.pickle").write_bytes(pickle.dumps(fitted_classifiers()))
    out = folder.resolve() / "assessed"
    with chdir(INPUTS):
        options = {"similarity": "gaussian", "repeats": 1, "margins": [0.1], "jobs": 1}
        simgood.assess("train.csv", **options).save(out)
    predictions = simgood.load(out).predictions(TEST)
    predictions.to_csv(folder / "predictions.csv", index=False)


if __name__ == "__main__":
    if sys.argv[1:]:
        store(Path(sys.argv[1]))
    parts = [signatures, optima, assessments, commands, classifiers]
    print(json.dumps({part.__name__: part() for part in parts}, separators=",:"))
