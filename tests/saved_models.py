"""One small model for each kind of thing that a model can hold, and new rows for it.

`python saved_models.py FOLDER` writes them, with their predictions, as the sample of a new format.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.spatial.distance import cdist

import simgood
from simgood.prediction.model_file import model_bytes
from simgood.similarities import vectors
from simgood.similarities.catalogue import SIMILARITIES

STEPS = np.arange(18)
Y = STEPS % 2
X = (1 + np.sin(np.outer(STEPS + 1, [1, 2.3, 4.1])) + np.outer(Y, [2, 0, 1])).round(2)
WORDS = [
    "".join("ACGT"[(i * j * j + y * j) % (2 + 2 * y)] for j in range(9)) + "A" * i
    for i, y in enumerate(Y)
]
D = cdist(X, X[:12])
TEXTS = [f"{word[:3]} café {word[3:9]} {i % 5}{i % 3}" for i, word in enumerate(WORDS)]
ROWS = {"features": X, "series": X, "sequences": WORDS, "text": TEXTS}
ROWS |= {"distance": D, "similarity": np.exp(-D)}


class Centred:
    def __init__(self, power=1):
        self.power = power

    def fit(self, rows, rng):
        self.centre = rows.mean(axis=0) + rng.normal() / 10

    def __call__(self, A, B):
        return ((A - self.centre) @ (B - self.centre).T) ** self.power


def cube(K):
    return K**3


OWN = {"Centred": Centred, "cube": cube}
CASES = {
    f"{s.name}_on_{s.takes}": (
        ROWS[s.takes],
        Y,
        {"kind": s.takes, "similarity": {"name": s.name} | s.settings[0]},
    )
    for s in SIMILARITIES
} | {
    "table": (pd.DataFrame(X).assign(site=list("xyz") * 6), Y, {"similarity": "linear"}),
    "sparse": (sparse.csr_array(X * (X > 1)), Y, {"similarity": "linear", "standardize": True}),
    "adjusted": (np.exp(-D), Y, {"center": True, "repair": "clip"}),
    "transform": (X, Y, {"similarity": {"name": "linear", "transform": "angle"}}),
    "three_classes": (X, STEPS % 3, {"similarity": "cosine"}),
    "numbers": (X, X[:, 0] * X[:, 1], {"similarity": "gaussian", "target": "numbers"}),
    "own_class": (X, Y, {"similarity": {"name": Centred, "power": 3}}),
    "own_transform": (X, Y, {"similarity": {"name": "cosine", "transform": cube}}),
}
CASES |= {
    f"{learner}_of_{count}": (np.exp(-D), STEPS % count, {"learner": learner})
    for learner, count in [("svm", 3), ("ridge", 3), ("neighbours", 3), ("vote", 2), ("vote", 3)]
}


def assessed(name):
    rows, labels, options = CASES[name]
    if "target" not in options:
        options = options | {"margins": [1]}
    usual, vectors.DENSE_VALUES = vectors.DENSE_VALUES, 0
    try:
        return simgood.assess(rows[:12], list(labels), test=rows[12:], jobs=1, **options)
    finally:
        vectors.DENSE_VALUES = usual


def predictions(model, name):
    return model.predictions(CASES[name][0][12:]).drop(columns="id").to_dict("list")


if __name__ == "__main__":
    folder, expected = Path(sys.argv[1]), {}
    for case in CASES:
        model = assessed(case).model
        (folder / f"{case}.npz").write_bytes(model_bytes(model))
        expected[case] = predictions(model, case)
    (folder / "predictions.json").write_text(json.dumps(expected))
