"""A data set from the user's files, through the readers of `simgood assess`."""

from dataclasses import replace
from typing import Any, get_args

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.options import Schema
from simgood.core.types import MATRIX_KINDS, Kind
from simgood.readers.options import Reading
from simgood.study.datasets.dataset import Dataset

# A problem is one distribution of two classes, with no split.
FOR_COMPARING = ("test", "test_labels", "groups", "target")
KINDS = [kind for kind in get_args(Kind) if kind != "text"]
READING = {name: form for name, form in Reading.forms().items() if name not in FOR_COMPARING}
SCHEMA: Schema = {
    "properties": {name: form.schema for name, form in READING.items()}
    | {
        "file": {"type": "string", "minLength": 1},
        "kind": {"enum": KINDS, "default": "features"},
        "kernel": {"type": "boolean"},
    },
    "additionalProperties": False,
}


def from_file(file: str, kind: Kind = "features", kernel: bool = False, **reading: Any) -> Dataset:
    """A file in any of the formats that `simgood assess` reads, with the same options."""
    from simgood.readers.sample import read_sample  # it loads pandas, which a config does not need

    sample = read_sample(file, Reading(kind=kind, **reading))
    (view,) = sample.views
    distribution = Distribution.of(sample.target.labels, sample.target.p, view.objects)
    if view.kind in MATRIX_KINDS:
        dataset = Dataset.of_matrix(file, view.values, distribution, view.kind, kernel)
    else:
        dataset = Dataset(view.values, distribution, kind=view.kind)
    names = np.array(sample.ids)[sample.origin]
    return replace(dataset, ids=names, notes=(*sample.notes, *dataset.notes))
