"""How a sample is split, and how much of it is used.

The folds follow from the IDs, the labels, the groups and the seed. An input has a say only in its
own, and only through its copies, so no candidate's score depends on which others there are.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from simgood.assessment.options import Measuring
from simgood.core.errors import WARNING, InputError
from simgood.core.seeds import random_stream
from simgood.core.target import ClassTarget, NumberTarget, Target, with_classes
from simgood.core.types import Indices, Vector
from simgood.learning.folds import (
    Fold,
    Split,
    fewest_groups,
    fold_numbers,
    joined,
    splits,
    splits_by,
)
from simgood.learning.intervals import Scoring
from simgood.learning.kernel_learners import Ridge, RidgeOnNumbers, Svm
from simgood.learning.learners import BestWeights, Landmarks, Learner, Neighbours
from simgood.learning.scoring import scoring_of
from simgood.readers.options import Reading
from simgood.readers.sample import Sample, View, read_sample
from simgood.theory.landmarks import draw_by_class

FOLDS, INNER_FOLDS = 5, 3
FEW_ROWS = 220  # up to this, the folds are drawn three times
NESTED_ROWS = 500  # up to this, twice. Above it: one inner split, and a pool of references
POOL = 600
DENSE_ROWS = 5000  # above this: landmark mode
LANDMARKS = 500
PER_CLASS, LARGEST_POOL = 12, 2000  # many classes get a larger pool, or more landmarks
TUNING_ROWS, FITTING_ROWS = 3000, 20_000  # the most training rows that each step uses
MOST_PAIRED = 200  # with more classes, an SVM for each pair takes too long to be tried unasked
FEW_COPIES = 0.1  # up to this share of the rows can join their copies without upsetting the folds


class FoldKey(NamedTuple):
    repeat: int
    number: int


@dataclass(frozen=True, eq=False)
class Protocol:
    """`known` are the rows that are not test rows, and `pool` those of them that may serve as
    references. These folds are the vote's, and `widening` gives the other learners theirs."""

    target: Target  # with the copies of its input
    groups: Indices  # the user's, joined with the copies
    known: Indices
    pool: Indices
    landmark_mode: bool
    folds: dict[FoldKey, Fold]
    final: Fold  # on which the model that is kept is fitted
    options: Measuring
    notes: tuple[str, ...]

    @property
    def classes(self) -> ClassTarget:
        """The target, for the vote and its curves."""
        return with_classes(self.target)

    @property
    def vote(self) -> BestWeights:
        return BestWeights(self.options.definition, hides_selves=True)

    @property
    def learners(self) -> list[Learner]:
        """Those that the ranking chooses among."""
        if isinstance(self.target, NumberTarget):
            return [RidgeOnNumbers()]
        if self.options.learner == "auto":
            return [Svm(), Ridge()] if self.target.count <= MOST_PAIRED else [Ridge()]
        every = (Svm(), Ridge(), Neighbours(), Landmarks(seed=self.options.seed), self.vote)
        return [learner for learner in every if learner.name == self.options.learner]

    @property
    def has_test_rows(self) -> bool:
        return len(self.known) < len(self.groups)

    @property
    def columns(self) -> Indices:
        """The references of the in-sample curves."""
        return self.pool if self.landmark_mode else self.known

    @cached_property
    def scored(self) -> Indices:
        return np.unique(np.concatenate([fold.test for fold in self.folds.values()]))

    @cached_property
    def scoring(self) -> Scoring:
        rows = self.scored
        return scoring_of(self.target, rows, self.groups[rows], not self.has_test_rows)

    def row_means(self, values: Mapping[FoldKey, Vector]) -> Vector:
        """From the values of each fold's held-out rows, each scored row's mean over the repeats."""
        totals = np.zeros((len(self.groups), *next(iter(values.values())).shape[1:]))
        for key, of_fold in values.items():
            totals[self.folds[key].test] += of_fold
        return totals[self.scored] / len({key.repeat for key in values})


def read(data: Any, reading: Reading, options: Measuring) -> Sample:
    """The sample, once it is clear that it can be split as the options ask."""
    if reading.test is not None and (options.folds is not None or options.repeats):
        raise InputError("--test replaces the folds; leave out --folds and --repeats")
    if options.own_folds is not None and (options.repeats or 1) > 1:
        raise InputError("your own folds cannot be drawn again; leave out --repeats")
    return read_sample(data, reading, options.own_folds, to_compare=True)


def plan(sample: Sample, views: list[View], options: Measuring) -> Protocol:
    """For the candidates of one input, or for a combination of several."""
    if isinstance(sample.target, NumberTarget):
        options = options.for_numbers()
    strata = sample.target.strata
    every = np.arange(len(strata))
    known, tests = every[~sample.is_test], every[sample.is_test]
    users_groups = every if sample.groups is None else sample.groups
    selves, notes = _selves(views, strata, users_groups)
    groups = joined(users_groups, selves)
    objects = views[0].objects if len(views) == 1 else every
    target = replace(sample.target, objects=objects, selves=selves)

    if len(tests):
        outer = {FoldKey(0, 0): (known, tests)}
        notes += _about_test_rows(views, groups[known], groups[tests])
    else:
        numbers = _fold_numbers(sample, users_groups, groups, options)
        outer = _outer_splits(numbers, sample)
        notes += _about_folds(sample, views, max(outer), groups, options)

    landmark_mode = options.landmarks is not None or len(known) > DENSE_ROWS
    pool = _pool(sample, known, landmark_mode, options)
    if landmark_mode and (options.curves or options.ranks_by_vote):
        notes.append(
            f"Landmark mode: the vote compares rows with {len(pool)} sampled ones, so all its "
            "losses are estimates."
        )
    folds = {}
    for key, (train, test) in outer.items():
        rng = random_stream(options.seed, "inner folds", *map(str, key))
        train = thinned(train, pool, FITTING_ROWS, rng)
        tuning = thinned(train, pool, TUNING_ROWS, rng)
        inner = splits(tuning, strata, groups, FOLDS if len(tests) else INNER_FOLDS, rng)
        if len(known) > _nested_rows(
            target
        ):  # one split of a small training set would be a coin toss
            inner = inner[:1]
        folds[key] = Fold(train, test, np.intersect1d(pool, train), inner)

    train = thinned(known, pool, FITTING_ROWS, random_stream(options.seed, "model"))
    final = folds[FoldKey(0, 0)] if len(tests) else Fold(train, tests, pool)
    return Protocol(target, groups, known, pool, landmark_mode, folds, final, options, tuple(notes))


def _nested_rows(target: Target) -> int:
    """A few rows can make most of a squared error, so numbers keep their inner splits longer."""
    return TUNING_ROWS if isinstance(target, NumberTarget) else NESTED_ROWS


def _selves(views: list[View], strata: Indices, groups: Indices) -> tuple[Indices, list[str]]:
    """The copies that stay together. An input that tells hardly any rows apart, as a constant
    matrix does, has no say."""
    selves, notes = np.arange(len(strata)), []
    for view in views:
        enough = min(FOLDS if strata.max() == 1 else 2, fewest_groups(strata, groups))
        if fewest_groups(strata, joined(selves, view.objects)) >= enough:
            selves = joined(selves, view.objects)
        else:
            notes.append(f"{view.name} has too few distinct rows to keep copies in one fold.")
    if (distinct := len(np.unique(selves))) < 0.8 * len(selves):
        notes.append(
            f"Only {distinct:,} of the {len(selves):,} rows are distinct. Copies stay in one fold "
            "and count as one piece of evidence, which widens the intervals."
        )
    return selves, notes


def _fold_numbers(
    sample: Sample, users_groups: Indices, groups: Indices, options: Measuring
) -> list[Indices]:
    """For each repeat, each row's fold. A few copies move to the fold of their first row, so that
    the inputs still share their folds otherwise."""
    if sample.folds is not None:
        return [sample.folds]
    strata = sample.target.strata
    k = options.fold_count or FOLDS
    if k > (count := len(np.unique(users_groups))) and options.fold_count:
        raise InputError(f"--folds {k} is more than the {count} rows or groups; ask for fewer")
    if sample.target.count == 2 and not options.fold_count:
        k = min(k, fewest_groups(strata, users_groups))
    first_of_group = np.unique(groups, return_index=True)[1][groups]  # for each row
    repeats = []
    for repeat in range(options.repeats or _usual_repeats(len(strata))):
        rng = random_stream(options.seed, "folds", str(repeat))
        shared = fold_numbers(strata, users_groups, k, rng)
        moved = shared[first_of_group]
        is_spread = fewest_groups(strata, moved) >= min(fewest_groups(strata, shared), 3)
        are_few = np.mean(moved != shared) <= FEW_COPIES
        repeats.append(moved if are_few and is_spread else fold_numbers(strata, groups, k, rng))
    return repeats


def _usual_repeats(rows: int) -> int:
    if rows <= FEW_ROWS:
        return 3
    return 2 if rows <= NESTED_ROWS else 1


def _outer_splits(repeats: list[Indices], sample: Sample) -> dict[FoldKey, Split]:
    outer: dict[FoldKey, Split] = {}
    every = np.arange(len(sample.target))
    for repeat, numbers in enumerate(repeats):
        found = splits_by(numbers, every, sample.target.labels)
        if sum(len(test) for _, test in found) < len(every):
            raise InputError(_why_no_folds(sample))
        outer |= {FoldKey(repeat, number): split for number, split in enumerate(found)}
    return outer


def _why_no_folds(sample: Sample) -> str:
    if isinstance(sample.target, NumberTarget):
        return (
            "one fold leaves fewer than two different numbers to train on; add rows with other "
            "numbers, or use finer groups or folds"
        )
    if sample.folds is not None:
        return "one of your folds leaves fewer than two classes to train on"
    return (
        "a class is too small to hold out: it has only one distinct row or group, and needs at "
        "least two; add rows, or use finer groups"
    )


def _pool(sample: Sample, known: Indices, landmark_mode: bool, options: Measuring) -> Indices:
    classes = sample.target.count
    if not landmark_mode and len(known) <= NESTED_ROWS:
        return known
    usual = max(LANDMARKS if landmark_mode else POOL, min(PER_CLASS * classes, LARGEST_POOL))
    if (count := options.landmarks or usual) < 2 * classes:
        raise InputError(f"--landmarks must be at least {2 * classes}, two for each class")
    rng = random_stream(options.seed, "references")
    return draw_by_class(sample.target.strata[known], np.ones(len(known)), count, rng)


def thinned(rows: Indices, pool: Indices, most: int, rng: np.random.Generator) -> Indices:
    """A random `most` of the rows, and all of them that are in the pool."""
    if len(rows) <= most:
        return rows
    return np.union1d(rng.choice(rows, most, replace=False), np.intersect1d(rows, pool))


def _about_test_rows(views: list[View], known: Indices, tests: Indices) -> Iterator[str]:
    yield f"Errors are measured on the {len(tests)} rows of the test file."
    if len(views) == 1 and (shared := int(np.isin(tests, known).sum())):
        name = views[0].name
        yield f"{name}: {shared} test rows have a copy, or a row of their group, in training."


def _about_folds(
    sample: Sample, views: list[View], last: FoldKey, groups: Indices, options: Measuring
) -> Iterator[str]:
    folds, repeats = last.number + 1, last.repeat + 1
    if sample.folds is not None:
        yield f"Errors are measured on your own {folds} folds."
        parts = len(np.unique(np.c_[groups, sample.folds], axis=0))
        if len(views) == 1 and parts > len(np.unique(groups)):
            yield (
                f"{WARNING}your folds part the rows of a group, or copies in {views[0].name}, so "
                "the errors may be too low."
            )
        return
    sentence = f"Errors are measured on {folds} folds"
    if folds < (options.fold_count or FOLDS):
        holder = "a class" if isinstance(sample.target, ClassTarget) else "the sample"
        sentence += f", as {holder} has only {folds} distinct rows or groups"
    if repeats > 1:
        sentence += f", drawn {repeats} times"
    yield f"{sentence}."
