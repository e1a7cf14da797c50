"""One small data set, as features, distances and similarities, for the tests of file formats."""

import io

import numpy as np
import pandas as pd
from reading import as_saved
from scipy.spatial.distance import pdist, squareform

N, RNG = 30, np.random.default_rng(1)
Y = RNG.permutation([1, -1] * (N // 2))
LABELS = np.where(Y > 0, "soil", "gut").tolist()
IDS = [f"g-{number}" for number in RNG.permutation(N)]
BY_ID = pd.Series(LABELS, IDS).sort_index()
X = (RNG.normal(size=(N, 4)) + 2 * Y[:, None]).round(3)
FEATURES = pd.DataFrame(X, columns=list("abcd"))
D = squareform(pdist(X)).round(4)
S = np.exp(-D / 5).round(4)
ALL = [(i, j) for i in range(N) for j in range(N)]
HITS = [(IDS[i], IDS[j], S[i, j]) for i, j in ALL]
BELOW = [(i, j) for i, j in ALL if j < i]


def assert_reads(sample, expected, ids=IDS):
    """By ID, because a list of pairs has an order of its own."""
    values, y = as_saved(sample)
    order = [sample.ids.index(name) for name in ids] if ids[0] in sample.ids else np.arange(N)
    is_matrix = sample.views[0].kind in ("similarity", "distance")
    np.testing.assert_array_equal(values[order][:, order] if is_matrix else values[order], expected)
    assert y[order].tolist() == Y.tolist()


def warnings_in(sample):
    return " ".join(note for note in sample.notes if note.startswith("Warning"))


def written(write, contents):
    write(buffer := io.BytesIO(), contents)
    return buffer.getvalue()


def named(M):
    return pd.DataFrame(M, IDS, IDS)


def with_names(rows):
    return [[name, *row] for name, row in zip(IDS, rows, strict=True)]
