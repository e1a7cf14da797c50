"""A data set from the user's files, through the readers of `simgood assess`."""

from dataclasses import replace
from typing import Annotated, Any

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.types import MATRIX_KINDS, Kind
from simgood.readers.options import Reading
from simgood.study.datasets.dataset import Dataset

FileName = Annotated[Any, {"type": "string", "minLength": 1}]
Column = Annotated[Any, {"type": ["string", "integer"]}]
WordOrNumber = Annotated[Any, {"type": ["string", "number"]}]


def from_file(
    file: FileName,
    kind: Kind = "features",
    labels: FileName = None,
    label_column: Column = None,
    positive: WordOrNumber = None,
    row_weights: Column = None,
    missing_pairs: WordOrNumber = None,
    score_column: Column = None,
    ids: FileName = None,
    transpose: bool = False,
    kernel: bool = False,
) -> Dataset:
    """A file in any of the formats that `simgood assess` reads, with the same options."""
    from simgood.readers.sample import read_sample  # it loads pandas, which a config does not need

    options = Reading(
        labels=labels,
        kind=kind,
        label_column=label_column,
        positive=positive,
        row_weights=row_weights,
        missing_pairs=missing_pairs,
        score_column=score_column,
        ids=ids,
        transpose=transpose,
    )
    sample = read_sample(file, options)
    (view,) = sample.views
    distribution = Distribution.of(sample.target.codes, sample.target.p, view.objects)
    if view.kind in MATRIX_KINDS:
        dataset = Dataset.of_matrix(file, view.values, distribution, view.kind, kernel)
    else:
        dataset = Dataset(view.values, distribution, kind=view.kind)
    names = np.array(sample.ids)[sample.origin]
    return replace(dataset, ids=names, notes=(*sample.notes, *dataset.notes))
