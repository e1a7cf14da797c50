"""The folds of the learner that ranks. They hold out the same rows as the vote's.

The vote and the landmark learner compare rows with a pool of references. An SVM, ridge and the
neighbours want every training row as a reference, and so must take fewer rows.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from simgood.assessment.protocol import (
    DENSE_ROWS,
    FITTING_ROWS,
    FOLDS,
    INNER_FOLDS,
    MOST_PAIRED,
    NESTED_ROWS,
    TUNING_ROWS,
    FoldKey,
    Protocol,
    thinned,
)
from simgood.core.seeds import random_stream
from simgood.learning.folds import Fold, Split, splits
from simgood.theory.landmarks import draw_by_class

FOLD_ROWS = DENSE_ROWS
KERNEL_ROWS = 10_000  # the most that a model on one of our own kernels is fitted on


def for_ranking(protocol: Protocol, is_dear: bool, is_kernel: bool) -> Protocol:
    if protocol.options.learner in ("vote", "landmarks"):
        return replace(protocol, notes=(*protocol.notes, *_about_the_pool(protocol)))
    wide = widened(protocol, is_dear, is_kernel)
    return replace(wide, notes=(*protocol.notes, *_about_the_learners(wide)))


def widened(protocol: Protocol, is_dear: bool, is_kernel: bool) -> Protocol:
    """In landmark mode, scores that are dear exist only against the pool."""
    options = protocol.options
    keeps_pool = protocol.landmark_mode and (is_dear or options.landmarks is not None)
    model_rows = KERNEL_ROWS if is_kernel and not keeps_pool else FOLD_ROWS
    fold_rows = model_rows if protocol.has_test_rows else FOLD_ROWS

    def widen(fold: Fold, most: int, rng: np.random.Generator) -> Fold:
        train = fold.train
        if len(train) > most:  # the largest classes lose them
            strata = protocol.target.strata[train]
            train = train[draw_by_class(strata, np.ones(len(train)), most, rng)]
        if keeps_pool:
            return Fold(np.union1d(train, fold.references), fold.test, fold.references)
        return Fold(train, fold.test, train)

    folds = {}
    for key, fold in protocol.folds.items():
        rng = random_stream(options.seed, "learner", *map(str, key))
        wide = widen(fold, fold_rows, rng)
        folds[key] = replace(wide, inner=_inner_splits(protocol, fold, wide, rng))
    if protocol.has_test_rows:
        return replace(protocol, folds=folds, final=folds[FoldKey(0, 0)])
    final = widen(protocol.final, model_rows, random_stream(options.seed, "kept"))
    return replace(protocol, folds=folds, final=final)


def _inner_splits(
    protocol: Protocol, fold: Fold, wide: Fold, rng: np.random.Generator
) -> list[Split]:
    """The model's choice pools those of all the folds. So with test rows, the one fold has more."""
    if not protocol.has_test_rows and len(wide.train) == len(fold.train):
        return list(fold.inner)
    tuning = thinned(wide.train, fold.references, TUNING_ROWS, rng)
    if protocol.has_test_rows:
        return splits(tuning, protocol.target.strata, protocol.groups, FOLDS, rng)
    return splits(tuning, protocol.target.strata, protocol.groups, INNER_FOLDS, rng)[:1]


def _about_the_learners(protocol: Protocol) -> Iterator[str]:
    rows, final = len(protocol.known), protocol.final
    if protocol.target.count > MOST_PAIRED and protocol.options.learner == "auto":
        yield f"With over {MOST_PAIRED} classes only ridge was tried; --learner svm takes longer."
    if len(final.references) < len(final.train):
        yield f"The learners compare each row with {len(final.references)} sampled landmarks."
    if len(final.train) < rows:
        yield f"A model takes at most {len(final.train):,} of the {rows:,} rows, which are sampled."
    if not protocol.has_test_rows and rows * (1 - 1 / FOLDS) > FOLD_ROWS:
        yield f"The folds learn from about {FOLD_ROWS:,} rows, so their errors may be too high."


def _about_the_pool(protocol: Protocol) -> Iterator[str]:
    rows, pool = len(protocol.known), len(protocol.pool)
    if rows > NESTED_ROWS:
        sentence = f"With over {NESTED_ROWS} rows, settings are chosen on one inner split"
        if pool < rows:
            sentence += (
                f", and held-out rows are compared with the training rows among {pool} sampled ones"
            )
        yield f"{sentence}."
    if rows > TUNING_ROWS:
        yield (
            f"Settings are chosen on up to {TUNING_ROWS:,} rows, and weights fitted on up to "
            f"{FITTING_ROWS:,}."
        )
