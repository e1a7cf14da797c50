"""Columns that swamp the others, in the similarities that take the features as they are."""

from collections.abc import Sequence

import numpy as np

from simgood.core.errors import WARNING
from simgood.readers.cells import some
from simgood.readers.sample import View

NEARLY_ALL = 0.95  # of the variance
MOST_COLUMNS, FEWEST_ALIKE = 3, 8


def about_swamping(
    view: View, unscaled: Sequence[str], were_asked_for: bool, can_standardize: bool
) -> list[str]:
    """`unscaled` are those candidates. Mixed units are usual in a table, and the ranking shows what
    they cost. So it is a warning only beside an embedding, or where the user chose them."""
    if not unscaled or view.kind != "features" or len(set(view.features)) < 3:
        return []
    X = view.values[:: view.values.size // 4_000_000 + 1]
    variances = np.ma.masked_invalid(X).var(axis=0).filled(0)
    order = np.argsort(-variances)
    count = int(np.searchsorted(np.cumsum(variances[order]), NEARLY_ALL * variances.sum())) + 1
    others = variances[order[count:]]
    if count > MOST_COLUMNS or not others.any():
        return []

    low, high = np.quantile(others, [0.1, 0.9])
    are_fractions = np.mean(X[:, order[count:]] % 1 > 0) > 0.5  # answers to a survey are alike too
    is_beside_embedding = len(others) >= FEWEST_ALIKE and high < 6 * low and are_fractions
    if count > 1 and not is_beside_embedding:
        return []
    names = list(dict.fromkeys(view.features[j] for j in order[:count]))
    remedy = "or rescale it; --standardize does not reach such a similarity"
    if can_standardize:
        remedy = "rescale it, or where that applies, pass --standardize"
    note = (
        f"{view.name}: nearly all of the spread is in {some(names)}, which swamps the other "
        f"columns in {', '.join(unscaled)}. Leave it out with --drop, {remedy}."
    )
    if were_asked_for or is_beside_embedding:
        return [f"{WARNING}{note}"]
    return [note]
