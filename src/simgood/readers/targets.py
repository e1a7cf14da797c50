"""From the cells of the labels to a target: classes, or numbers."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from simgood.core.errors import WARNING, InputError
from simgood.core.target import ClassTarget, NumberTarget, Target
from simgood.core.types import Indices, Mask, Vector
from simgood.readers.cells import some
from simgood.readers.decide.classes import MOST_CLASSES, classes_of, without_rare
from simgood.readers.decide.quantities import (
    about_numbered_classes,
    check_learnable,
    is_plainly_a_quantity,
    quantities_of,
)
from simgood.readers.notes import Noted
from simgood.readers.source import Request, Roles


@dataclass(frozen=True, eq=False)
class Labelled(Noted):
    target: Target  # of every row of the files
    kept: Indices  # the rows that have a label and mass


@dataclass(frozen=True, eq=False)
class FileRows:
    """All the rows of the training file, and then those of any test file."""

    names: list[str]  # of those files
    ids: list[str]
    roles: Roles
    is_test: Mask
    p: Vector
    groups: Indices | None


def labelled(rows: FileRows, request: Request, to_compare: bool) -> Labelled:
    """Outside a comparison, as in the study, there may be only two classes."""
    wanted, cells = request.options.wanted_target, rows.roles["number"]
    training = list(compress(cells, ~rows.is_test))
    if wanted == "numbers" or (wanted is None and is_plainly_a_quantity(training)):
        return _numbers(rows, was_asked=wanted is not None)
    found = _classes(rows, request, MOST_CLASSES if to_compare else 2)
    if wanted is None:
        return found.noting(*about_numbered_classes(training))
    if request.options.target is None and is_plainly_a_quantity(training):
        return found.noting(
            f"{WARNING}the labels look like a quantity, and were taken for classes because of "
            "--positive or --exact-labels. To predict the number, leave that option out."
        )
    return found


def _numbers(rows: FileRows, was_asked: bool) -> Labelled:
    found = quantities_of(rows.roles["number"], rows.ids, was_asked)
    is_kept = ~np.isnan(found.values) & (rows.p > 0)
    check_learnable(rows.names[0], found.values[is_kept & ~rows.is_test])
    if rows.is_test.any() and np.sum(is_kept & rows.is_test) < 2:
        raise InputError(f"{rows.names[1]} must have at least two rows with a label; add some")
    target = NumberTarget.of(found.values, rows.p, rows.is_test)
    return Labelled(target, np.flatnonzero(is_kept), notes=found.notes)


def _classes(rows: FileRows, request: Request, most: int) -> Labelled:
    labels, is_test, p = rows.roles["label"], rows.is_test, rows.p
    classes = classes_of(labels, request.positive, most, request.options.exact_labels)
    if is_test.any():  # then no group is held out
        classes = without_rare(classes, ~is_test & (p > 0), groups=None)
    else:
        classes = without_rare(classes, p > 0, rows.groups)
    kept = np.flatnonzero((classes.codes >= 0) & (p > 0))
    for number, name in enumerate(rows.names):
        if len(set(classes.codes[kept[is_test[kept] == number]])) < 2:
            _check_test_labels(labels, is_test, name)
            with_weight = " with weight" if "weight" in rows.roles else ""
            raise InputError(f"{name} has only one class{with_weight}; two are needed")
    target = ClassTarget.of_classes(classes.names, classes.codes, p)
    return Labelled(target, kept, notes=classes.notes)


def _check_test_labels(labels: list[str], is_test: Mask, name: str) -> None:
    old, new = (set(compress(labels, part)) - {""} for part in (~is_test, is_test))
    if unknown := sorted(new - old):
        raise InputError(
            f"{name} has too few of the classes: the test labels {some(unknown)} are not among the "
            f"training labels, {some(sorted(old))}; spell them alike"
        )
