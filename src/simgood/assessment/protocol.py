"""How a sample is split and how much of it is used, which its size decides."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.errors import InputError
from simgood.core.seeds import random_stream
from simgood.core.types import Definition, Indices, Vector
from simgood.data.sample import Sample
from simgood.learning.folds import Fold, Split, fewest_groups, joined, splits
from simgood.learning.intervals import Scoring
from simgood.theory.landmarks import draw_landmarks

FOLDS, INNER_FOLDS = 5, 3
FEW_ROWS = 220  # up to this, the folds are drawn three times
NESTED_ROWS = 500  # up to this, twice. Above it: one inner split, and a pool of references
POOL = 600
DENSE_ROWS = 5000  # above this: landmark mode
LANDMARKS = 500
TUNING_ROWS, FITTING_ROWS = 3000, 20_000  # the most training rows that each step uses


class FoldKey(NamedTuple):
    repeat: int
    number: int


@dataclass(frozen=True, eq=False)
class Protocol:
    """`known` are the rows that are not test rows, and `pool` those of them that may serve as
    references. In landmark mode nothing is ever compared with any other row."""

    y: Vector
    p: Vector
    known: Indices
    pool: Indices
    landmark_mode: bool
    folds: dict[FoldKey, Fold]
    scored: Indices
    scoring: Scoring
    definition: Definition
    seed: int
    notes: tuple[str, ...]

    @property
    def columns(self) -> Indices:
        """The references of the in-sample curves."""
        return self.pool if self.landmark_mode else self.known

    @property
    def plain_masses(self) -> Vector:
        """The masses of the scored rows as they were given, without balancing the classes."""
        return np.asarray(self.p[self.scored] / self.p[self.scored].sum())

    def row_means(self, values: Mapping[FoldKey, Vector]) -> Vector:
        """From the values of each fold's held-out rows, each scored row's mean over the repeats."""
        tested = np.concatenate([self.folds[key].test for key in values])
        totals = np.bincount(tested, np.concatenate(list(values.values())))
        return np.asarray(totals[self.scored] / np.bincount(tested)[self.scored])


def plan(sample: Sample, landmarks: int | None, definition: Definition, seed: int) -> Protocol:
    y, rng = sample.y, random_stream(seed, "folds")
    known, tests = np.flatnonzero(~sample.is_test), np.flatnonzero(sample.is_test)
    groups, ignored = _groups(sample)
    notes = [f"{name} has too few distinct rows to keep copies in one fold." for name in ignored]

    has_test_file, nested = len(tests) > 0, len(known) <= NESTED_ROWS
    if has_test_file:
        outer = {FoldKey(0, 0): (known, tests)}
        notes += _about_test_rows(groups[known], groups[tests])
    else:
        outer = _repeated_splits(known, y, groups, rng)
        notes.append(_about_folds(max(outer)))

    landmark_mode, pool = landmarks is not None or len(known) > DENSE_ROWS, known
    if landmark_mode:
        pool = draw_landmarks(Distribution.of(y[known]), landmarks or LANDMARKS, rng)
    elif not nested:
        pool = draw_landmarks(Distribution.of(y[known]), POOL, rng)
    notes += _about_sampling(len(known), len(pool), landmark_mode)

    folds = {}
    for key, (train, test) in outer.items():
        train = thinned(train, pool, FITTING_ROWS, rng)
        tuning = thinned(train, pool, TUNING_ROWS, rng)
        inner = splits(tuning, y, groups, FOLDS if has_test_file else INNER_FOLDS, rng)
        if not nested:  # one split of a small training set would be a coin toss
            inner = inner[:1]
        folds[key] = Fold(train, test, np.intersect1d(pool, train), inner)

    scored = tests if has_test_file else known
    masses = Distribution.of(y, sample.p).subset(scored, 0.5).p
    return Protocol(
        y=y,
        p=sample.p,
        known=known,
        pool=pool,
        landmark_mode=landmark_mode,
        folds=folds,
        scored=scored,
        scoring=Scoring(masses, groups[scored], cross_validated=not has_test_file),
        definition=definition,
        seed=seed,
        notes=tuple(notes),
    )


def thinned(rows: Indices, pool: Indices, most: int, rng: np.random.Generator) -> Indices:
    """A random `most` of the rows, and all of them that are in the pool."""
    if len(rows) <= most:
        return rows
    return np.union1d(rng.choice(rows, most, replace=False), np.intersect1d(rows, pool))


def _repeated_splits(
    rows: Indices, y: Vector, groups: Indices, rng: np.random.Generator
) -> dict[FoldKey, Split]:
    if len(rows) <= FEW_ROWS:
        repeats = 3
    elif len(rows) <= NESTED_ROWS:
        repeats = 2
    else:
        repeats = 1
    outer: dict[FoldKey, Split] = {}
    for repeat in range(repeats):
        found = splits(rows, y, groups, FOLDS, rng)
        if sum(len(test) for _, test in found) < len(rows):
            raise InputError(
                "a class is too small to hold out: it has only one distinct row or group, and "
                "needs at least two; add rows, or use finer groups"
            )
        outer |= {FoldKey(repeat, number): split for number, split in enumerate(found)}
    return outer


def _groups(sample: Sample) -> tuple[Indices, list[str]]:
    """The user's groups, joined with the copies of each object; and the inputs that had no say,
    because they tell hardly any rows apart, as a constant matrix does."""
    groups = np.arange(len(sample.y)) if sample.groups is None else sample.groups
    ignored = []
    for view in sample.views:
        if fewest_groups(sample.y, view.objects) >= min(FOLDS, fewest_groups(sample.y, groups)):
            groups = joined(groups, view.objects)
        else:
            ignored.append(view.name)
    return groups, ignored


def _about_test_rows(known_groups: Indices, test_groups: Indices) -> Iterator[str]:
    yield f"Errors are measured on the {len(test_groups)} rows of the test file."
    if shared := int(np.isin(test_groups, known_groups).sum()):
        yield f"{shared} test rows have a copy, or a row of their group, in training."


def _about_folds(last: FoldKey) -> str:
    folds, repeats = last.number + 1, last.repeat + 1
    sentence = f"Errors are measured on {folds} folds"
    if folds < FOLDS:
        sentence += f", as a class has only {folds} distinct rows or groups"
    if repeats > 1:
        sentence += f", drawn {repeats} times"
    return f"{sentence}."


def _about_sampling(rows: int, pool: int, landmark_mode: bool) -> Iterator[str]:
    if landmark_mode:
        yield (
            f"Landmark mode: rows are compared with {pool} sampled ones, so all losses are "
            "estimates."
        )
    if rows > NESTED_ROWS:
        yield (
            f"With over {NESTED_ROWS} rows, settings are chosen on one inner split, and held-out "
            f"rows are compared with the training rows among {pool} sampled ones."
        )
    if rows > TUNING_ROWS:
        yield (
            f"Settings are chosen on up to {TUNING_ROWS:,} rows, and weights fitted on up to "
            f"{FITTING_ROWS:,}."
        )
