"""One small table, and the ways in which the tests save and read it."""

import numpy as np
import pandas as pd
from reading import read_sample

RNG = np.random.default_rng(0)
Y = np.arange(60) % 2
X = (RNG.normal(size=(60, 8)) + Y[:, None] / 2).round(3)
IDS = [f"s{i:02}" for i in range(60)]
TABLE = pd.DataFrame(X).add_prefix("f").assign(label=Y)
LABELS = pd.DataFrame({"id": IDS, "label": Y})
D = np.abs(X[:, None] - X).sum(axis=2).round(3)


def saved(contents, name="data.csv", **how):
    if isinstance(contents, pd.DataFrame):
        contents = contents.to_csv(index=False, **how)
    with open(name, "wb") as file:  # noqa: PTH123
        file.write(contents.encode() if isinstance(contents, str) else contents)
    return name


def read(data, **options):
    return read_sample(data, to_compare=True, **options)


def warned(sample):
    return " ".join(note for note in sample.notes if note.startswith("Warning"))


def values(sample):
    return sample.views[0].values[np.argsort(sample.origin)]
