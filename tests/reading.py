"""What the tests of the readers share."""

import numpy as np

from simgood.core.rows import dense
from simgood.readers import sample as readers
from simgood.readers.options import Reading


def read_sample(data, labels=None, folds=None, to_compare=False, **options):
    """With the options as `simgood.assess` takes them."""
    return readers.read_sample(data, Reading(labels=labels, **options), folds, to_compare)


def signs(sample):
    return sample.target.signed().y


def as_saved(sample, view=0):
    """The values and the signs, back in the order of the file."""
    back, view = np.argsort(sample.origin), sample.views[view]
    values = dense(view.values[back])
    if view.kind in ("similarity", "distance"):
        values = values[:, np.argsort(sample.origin[~sample.is_test])]
    return values, signs(sample)[back]


def said(sample):
    return " ".join(sample.notes)


def lines(rows, separator=" "):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)
