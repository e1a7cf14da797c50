"""Public classification tasks. docs/performance.md says where the files come from."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets

from simgood.core.rows import dense
from simgood.core.types import Indices, Rows
from simgood.readers.options import Reading
from simgood.readers.sample import read_sample

Task = tuple[Rows, Indices, str]  # the rows, their classes, and their kind


def bundled(name: str, folder: Path) -> Task:
    X, codes = getattr(datasets, f"load_{name}")(return_X_y=True)
    return X, codes, "features"


def of_keel(name: str, folder: Path, skipped: int = 0) -> Task:
    table = pd.read_csv(folder / f"{name}.dat", header=None, comment="@")
    codes = pd.factorize(table.iloc[:, -1])[0]
    return table.iloc[:, skipped:-1].to_numpy(float), codes, "features"


def of_file(name: str, folder: Path) -> Task:
    sample = read_sample(folder / name, Reading(), to_compare=True)
    (view,) = sample.views
    return dense(view.values), sample.target.labels, view.kind


def gun_point(folder: Path) -> Task:
    joined = np.vstack([np.loadtxt(folder / f"GunPoint_{part}.txt") for part in ("TRAIN", "TEST")])
    return joined[:, 1:], joined[:, 0].astype(np.intp) - 1, "series"


TASKS: dict[str, Callable[[Path], Task]] = {
    "letter": partial(of_keel, "letter"),
    "vowel": partial(of_keel, "vowel", skipped=3),  # those are the speaker, the sex and a split
    "digits": partial(bundled, "digits"),
    "satimage": partial(of_keel, "satimage"),
    "vehicle": partial(of_keel, "vehicle"),
    "wine": partial(bundled, "wine"),
    "breast cancer": partial(bundled, "breast_cancer"),
    "heart": partial(of_file, "heart_scale"),
    "ionosphere": partial(of_file, "ionosphere.csv"),
    "sonar": partial(of_file, "sonar.csv"),
    "spambase": partial(of_file, "spambase.data"),
    "svmguide1": partial(of_file, "svmguide1"),
    "promoters": partial(of_file, "promoters.data"),
    "GunPoint": gun_point,
    "AuraSonar": partial(of_file, "AuraSonar.mat"),
}
