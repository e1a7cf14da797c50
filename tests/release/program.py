"""A user's program for release 735c306. `python program.py` prints what it finds, as JSON."""

import json
import sys
from contextlib import chdir, redirect_stdout
from inspect import signature
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import simgood
from simgood.cli import main

INPUTS = Path(__file__).parent / "inputs"
TRAIN, TEST = (pd.read_csv(INPUTS / name) for name in ("train.csv", "test.csv"))
SEQUENCES, SERIES = (pd.read_csv(INPUTS / name) for name in ("sequences.csv", "series.csv"))
D = pd.read_csv(INPUTS / "distances.csv", index_col=0).to_numpy()
MASS = pd.read_csv(INPUTS / "labels.csv")["mass"].to_numpy()
X, Y = TRAIN.drop(columns="label").to_numpy(), TRAIN["label"].to_numpy()
K = np.exp(-D / 3)  # a kernel, as D holds Manhattan distances
INDEFINITE = K - 0.4 * np.eye(24)
TABLES = ("summary", "goodness", "weights", "diagnosis", "baselines")


def of_blocks(A, B):
    return np.exp(-np.abs((A[:, None] - B) / [0.02, 1, 50]).sum(axis=2) / 3)


def of_pairs(a, b):
    return 1 / (1 + 50 * abs(a[0] - b[0]) + abs(a[1] - b[1]))


def columns(table):
    """As lists, with None for an empty cell."""
    return table.astype(object).where(table.notna(), None).to_dict("list")


def signatures():
    model = simgood.LandmarkClassifier
    functions = [simgood.svm_path, simgood.kernel_goodness, simgood.similarity_goodness]
    functions += [simgood.best_margin, simgood.assess, simgood.snakefile]
    functions += [model, model.fit, model.decision_function, model.predict]
    return {
        function.__name__: [
            {"name": p.name, "kind": p.kind.name, "default": repr(p.default)}
            for p in signature(function).parameters.values()
        ]
        for function in functions
    }


def package():
    return {
        "snakefile": Path(simgood.snakefile()).is_file(),
        "warning": issubclass(simgood.ToleranceWarning, UserWarning),
    }


def optimum(result, attributes, witness):
    """Neither the witness nor the method that finds it is unique, so only their shapes count."""
    names = ["value", "lower", "upper", "basis", *attributes.split()]
    frame = result.to_frame()
    return {name: np.asarray(getattr(result, name)).tolist() for name in names} | {
        "shapes": {name: list(np.shape(getattr(result, name))) for name in (witness, "solver")},
        "frame": columns(frame.assign(solver=frame["solver"].notna())),
    }


def optima():
    margins, few = [0.05, 0.3, 0.15], (K[:8, :8], Y[:8])
    rows = np.r_[0:24, 0:4]  # four objects come again, with the other label
    noisy = K[np.ix_(rows, rows)], np.r_[Y == "yes", Y[:4] != "yes"]
    exact = {"p": MASS, "tol": 1e-7, "solver": "auto"}
    paths = {
        "defaults": simgood.svm_path(K, Y, [0.5, 0.1]),
        "options": simgood.svm_path(K=K, y=Y, Cs=[3, 30], **exact),
    }
    kernels = {
        "defaults": simgood.kernel_goodness(K, Y, margins),
        "options": simgood.kernel_goodness(K=K, y=Y, margins=0.3, loss="hinge", **exact),
        "violation": simgood.kernel_goodness(*few, [0.45], loss="violation"),
    }
    curve, best = simgood.similarity_goodness, simgood.best_margin
    curves = {
        "defaults": curve(K, Y, margins),
        "options": curve(S=INDEFINITE, y=Y, margins=margins, definition="signed", **exact),
        "objects": curve(*noisy, margins, objects=rows, definition="unweighted"),
        "violation": curve(*few, [0.2], loss="violation"),
        "cvxpy": curve(K, Y, 0.1, solver="cvxpy"),
    }
    widest = {
        "defaults": best(K, Y, 0.2),
        "options": best(S=K, y=Y, epsilon=0.3, definition="signed", **exact),
        "objects": best(*noisy, 0.5, objects=rows, definition="unweighted"),
        "violation": best(*few, 0.2, loss="violation"),
    }
    return {
        function: {name: optimum(result, attributes, witness) for name, result in results.items()}
        for function, results, attributes, witness in [
            ("svm_path", paths, "Cs", "alpha"),
            ("kernel_goodness", kernels, "margins loss", "coefficients"),
            ("similarity_goodness", curves, "margins definition loss", "weights"),
            ("best_margin", widest, "epsilon definition loss", "weights"),
        ]
    }


def learnt(similarity, objects, params=None, labels=Y, sample_weight=None, **options):
    """Fitted on the first 24 objects, and asked about the next 6."""
    model = simgood.LandmarkClassifier(similarity, 8, 0, similarity_params=params, **options)
    model.fit(objects[:24], labels, sample_weight=sample_weight)
    return {
        "landmark_indices_": model.landmark_indices_.tolist(),
        "classes_": model.classes_.tolist(),
        "shapes": [list(model.coef_.shape), list(model.intercept_.shape)],
        "certified": bool(model.duality_gap_ < 1e-4),
        "decision_function": model.decision_function(objects[24:30]).tolist(),
        "predict": model.predict(objects[24:30]).tolist(),
    }


def classifiers():
    features = np.r_[X, TEST.drop(columns="label").to_numpy()]  # their scales are 0.02, 1 and 50
    series, strings = SERIES.drop(columns="label").to_numpy(), SEQUENCES["sequence"].tolist()
    found = {}
    for kind, objects, names in [
        ("features", features, "linear polynomial gaussian fisher square_root distance"),
        ("series", series, "euclidean dtw"),
        ("strings", strings, "spectrum fisher edit alignment"),
    ]:
        found |= {f"{name} on {kind}": learnt(name, objects) for name in names.split()}
    for name, objects, params in [
        ("linear", features, {"standardize": True}),
        ("distance", features, {"standardize": False}),
        ("square_root", features, {"standardize": True}),
        ("polynomial", features, {"standardize": np.True_, "degree": np.int64(2)}),
        ("gaussian", features, {"standardize": True, "width": np.float32(0.5)}),
        ("gaussian", features, {"absolute": True, "width": 40}),
        ("fisher", features, {"standardize": True, "components": 3}),
        ("euclidean", series, {"conversion": "inverse", "width": np.float64(0.3)}),
        ("dtw", series, {"conversion": "gaussian", "band": 0.3}),
        ("dtw", series, {"band": 0}),
        ("spectrum", strings, {"k": np.int32(2)}),
        ("edit", strings, {"conversion": "negative"}),
    ]:
        found[f"{name} with {', '.join(params)}"] = learnt(name, objects, params)
    default = simgood.LandmarkClassifier().fit(X, Y)  # every row is a landmark
    return found | {
        "defaults": {"decision_function": default.decision_function(features[24:30]).tolist()},
        "callable": learnt(of_blocks, features),
        "precomputed": learnt("precomputed", of_blocks(features, X)),
        "l1": learnt(of_blocks, features, penalty="l1", C=1),
        "margin": learnt(of_blocks, features, margin=1, delta=0.85),
        "three classes": learnt(of_blocks, features, labels=np.digitize(X[:, 1], [-0.5, 0.5])),
        "sample_weight": learnt(of_blocks, features, sample_weight=MASS - 1),
    }


def tables(found):
    """A setting's wording may change, and weights are not unique: only their presence counts."""
    summary, weights = found["summary"], found["weights"]
    found = found | {
        "summary": summary.assign(setting=len(summary["setting"])),
        "weights": weights.assign(weight=weights["weight"].notna()),
    }
    return {name: columns(table) for name, table in found.items() if table is not None}


def assessed(data, labels=None, margins=(0.3, 0.1), **options):
    result = simgood.assess(data, labels, margins=margins, jobs=1, **options)
    sentences = {"notes": bool(" ".join(result.notes)), "verdict": bool(" ".join(result.verdict))}
    return tables({name: getattr(result, name) for name in TABLES}) | sentences


def assessments():
    held_out = {"test": TEST}
    return {
        "features": assessed(TRAIN, **held_out),
        "on request": assessed(TRAIN, similarity=["polynomial", "square_root"], **held_out),
        "functions": assessed(TRAIN, similarity=[of_blocks, of_pairs], **held_out),
        "center": assessed(TRAIN, similarity="distance", center=True, **held_out),
        "baselines": assessed(TRAIN, similarity=["linear", "distance"], baselines=True, **held_out),
        "sequences": assessed(SEQUENCES[:24], test=SEQUENCES[24:]),
        "series": assessed(SERIES[:24], test=SERIES[24:], kind="series"),
        "similarity matrix": assessed(K, Y, margins=None),
        "distance matrix": assessed(D[:16, :16], Y, test=D[16:, :16], kind="distance"),
        "repair": assessed(INDEFINITE[:16, :16], Y, test=INDEFINITE[16:, :16], repair="clip"),
    }


COMMANDS = {
    "features": "train.csv --test test.csv --kind features --label-column -1 --similarity linear "
    "--similarity own:near --center --baselines --definition unweighted --margins 0.1 0.02",
    "pairs": "pairs.txt --missing-pairs min --repair flip --labels labels.csv --label-column "
    "colour --positive red --groups site --row-weights mass --landmarks 16 --seed 5 --margins 0.1",
}


def commands():
    found = {}
    with (
        TemporaryDirectory() as folder,
        chdir(copytree(INPUTS, Path(folder, "inputs"))),
        redirect_stdout(sys.stderr),
    ):
        Path("own.py").write_text("def near(a, b):\n    return -abs(a[0] - b[0])\n")
        for name, words in COMMANDS.items():
            status = main(["assess", *words.split(), "--jobs", "1", "--out", name])
            written = {path.stem: pd.read_csv(path) for path in Path(name).glob("*.csv")}
            report = Path(name, "report.html").is_file()
            found[name] = tables(written) | {"status": status, "report": report}
    return found


if __name__ == "__main__":
    parts = [signatures, package, optima, classifiers, assessments, commands]
    print(json.dumps({part.__name__: part() for part in parts}, separators=",:"))
