"""A user's data, read and checked: the rows, their labels, and each input's view of them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from simgood.core.errors import InputError
from simgood.core.target import Target
from simgood.core.types import MATRIX_KINDS, Indices, Mask, Rows
from simgood.readers.build.order import id_ranks, sort_keys
from simgood.readers.build.rosters import masses, part_codes
from simgood.readers.cells import some
from simgood.readers.decide.classes import classes_of, without_rare
from simgood.readers.decide.copies import objects
from simgood.readers.decide.direction import check_direction
from simgood.readers.decide.leftovers import without_answers, without_unused_categories
from simgood.readers.decide.side_files import about_orders
from simgood.readers.decide.tables import side_table
from simgood.readers.inputs import named_inputs, tests_for
from simgood.readers.labels import gather_roles
from simgood.readers.options import Reading
from simgood.readers.source import Encoding, Request, Roles, Source
from simgood.readers.steps import aligned, read_source
from simgood.readers.table import Table

MOST_CLASSES = 1000


@dataclass(frozen=True, eq=False)
class View:
    """One input. A matrix has one column for each row that is not a test row."""

    name: str
    kind: str
    values: Rows
    objects: Indices  # identical rows share a number
    encoding: Encoding


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows that have a class and mass. Test rows come last.

    `origin` is each row's place in the file, whose every row has an entry in `ids` and `labels`.
    """

    views: list[View]
    target: Target
    groups: Indices | None
    folds: Indices | None
    is_test: Mask
    origin: Indices
    ids: list[str]
    labels: list[str]
    leading: set[str]  # the inputs from which the others get their IDs, labels or options
    notes: tuple[str, ...]


def read_sample(data: Any, options: Reading, folds: Any = None, to_compare: bool = False) -> Sample:
    """`folds` are the user's own, as a column or as one value for each row.

    A sample is sorted by its contents, and has two classes. One that is read `to_compare` inputs
    may have more. It is sorted by ID, so that no input has a say in the folds of another.
    """
    request, apart = _request(options, folds)
    sources = _sources(data, request)
    lead = next((source for source in sources if source.rosters[0].ids), sources[0])
    rosters = [source.rosters[0] for source in sources]
    doubts = about_orders(rosters, lead.rosters[0], request.labels)
    sources = [aligned(source, lead) for source in sources]

    test_labels = _table_of(options.test_labels, "label", bool(request.roles))
    roles, notes = gather_roles(sources, request, test_labels, apart)
    most_classes = MOST_CLASSES if to_compare else 2
    rows = _rows(sources[0], roles, request.positive, most_classes)
    sources = [_without_leftovers(source, rows) for source in sources]
    if to_compare:
        rows = _sorted(rows, [id_ranks(rows.ids)[rows.origin]])
    else:
        rows = _sorted(rows, _by_contents(sources, rows))

    views = [_view(source, rows) for source in sources]
    for source, view in zip(sources, views, strict=True):
        if view.kind in MATRIX_KINDS:
            known = view.values.shape[1]
            if note := check_direction(source, view.values[:known], rows.target.codes[:known]):
                notes.append(note)
    described = [*map(_about_view, views), _about_rows(rows)]
    read = [note for source in sources for note in source.notes]
    notes = list(dict.fromkeys([*described, *read, *doubts, *notes, *rows.notes]))
    return replace(rows, views=views, leading=_leading(sources, lead), notes=tuple(notes))


def _request(options: Reading, folds: Any) -> tuple[Request, dict[str, Table]]:
    """With the groups, weights and folds that were given as values, and not as columns."""
    given = {
        "label": options.label_column,
        "group": options.groups,
        "weight": options.row_weights,
        "fold": folds,
    }
    columns, apart = {}, {}
    for role, value in given.items():
        if isinstance(value, str | int):
            columns[role] = value
        elif value is not None and role != "label":
            apart[role] = side_table(value, role)

    names = (options.label_column, getattr(options.labels, "name", None))
    label_name = next((name for name in names if isinstance(name, str)), None)
    labels = _table_of(options.labels, "label", bool(columns))
    return Request(options, columns, labels, label_name, _table_of(options.ids, "ID")), apart


def _table_of(item: Any, role: str, has_named_columns: bool = False) -> Table | None:
    if item is None:
        return None
    return side_table(item, role, has_named_columns)


def _sources(data: Any, request: Request) -> list[Source]:
    items = named_inputs(data)
    tests = tests_for(request.options.test, items)
    own = {name: request.options.for_input(name, items) for name in items}
    sources = [
        read_source(name, item, tests[name], replace(request, options=own[name]))
        for name, item in items.items()
    ]
    if request.options.score_column is not None and not any(each.is_list for each in sources):
        raise InputError("--score-column is for a list of pairs, with two columns of IDs")
    return sources


def _rows(source: Source, roles: Roles, positive: str | None, most_classes: int) -> Sample:
    """A sample with no views yet, in the order of the file."""
    ids = _ids(source)
    is_test = np.arange(len(ids)) >= source.rosters[0].size
    p = masses(roles, ids)
    groups = part_codes(roles, ids, "group")
    folds = part_codes(roles, ids, "fold")
    classes = classes_of(roles["label"], positive, most_classes)
    if is_test.any():  # then no group is held out
        classes = without_rare(classes, ~is_test & (p > 0), groups=None)
    else:
        classes = without_rare(classes, p > 0, groups)
    if not p.all():
        classes = classes.noting(f"Rows with zero weight, {np.sum(p == 0)} in all, were left out.")
    kept = np.flatnonzero((classes.codes >= 0) & (p > 0))
    for number, roster in enumerate(source.rosters):
        if len(set(classes.codes[kept[is_test[kept] == number]])) < 2:
            raise InputError(f"{roster.name} has only one class with weight; two are needed")
    every = Sample(
        views=[],
        target=Target.of_classes(classes.names, classes.codes, p),
        groups=groups,
        folds=folds,
        is_test=is_test,
        origin=np.arange(len(ids)),
        ids=ids,
        labels=roles["label"],
        leading=set(),
        notes=classes.notes,
    )
    return _taken(every, kept)


def _taken(rows: Sample, places: Indices) -> Sample:
    return replace(
        rows,
        target=rows.target.taken(places),
        groups=None if rows.groups is None else rows.groups[places],
        folds=None if rows.folds is None else rows.folds[places],
        is_test=rows.is_test[places],
        origin=rows.origin[places],
    )


def _sorted(rows: Sample, keys: list[Any]) -> Sample:
    return _taken(rows, np.lexsort([*keys, rows.is_test]))


def _by_contents(sources: list[Source], rows: Sample) -> list[Any]:
    keys = [np.array(rows.ids)[rows.origin], rows.target.p, rows.groups, rows.target.codes]
    for source in sorted(sources, key=lambda source: source.name, reverse=True):
        keys += sort_keys(source.taken(rows.origin).values, source.kind)
    return [key for key in keys if key is not None]


def _without_leftovers(source: Source, rows: Sample) -> Source:
    if "label" not in source.rosters[0].roles:
        source = without_answers(source, rows.origin, rows.target.codes)
    return without_unused_categories(source, rows.origin)


def _view(source: Source, rows: Sample) -> View:
    source = source.taken(rows.origin)
    copies = objects(source.values, source.kind)
    return View(source.name, source.kind, source.values, copies, source.encoding)


def _leading(sources: list[Source], lead: Source) -> set[str]:
    first_with = {role: s.name for s in reversed(sources) for role in s.rosters[0].roles}
    first_list = [source.name for source in sources if source.is_list][:1]
    names = {*first_with.values(), *first_list}
    if lead.rosters[0].ids:
        names.add(lead.name)
    return names


def _ids(source: Source) -> list[str]:
    """Rows without IDs are numbered."""
    ids: list[str] = []
    for roster in source.rosters:
        if source.rosters[0].ids:
            ids += roster.ids or [f"test {row + 1}" for row in range(roster.size)]
        else:
            ids += [str(len(ids) + row + 1) for row in range(roster.size)]
    return ids


def _about_view(view: View) -> str:
    if view.kind == "sequences":
        lengths = sorted(map(len, view.values))
        return f"{view.name}: read as sequences of {lengths[0]} to {lengths[-1]} letters."
    size = view.values.shape[1]
    if view.kind in MATRIX_KINDS:
        return f"{view.name}: read as a {view.kind} matrix of {size} rows."
    if view.kind == "series":
        return f"{view.name}: read as series of {size} steps."
    if size == 1:
        return f"{view.name}: read as 1 feature."
    return f"{view.name}: read as {size} features."


def _about_rows(rows: Sample) -> str:
    names = rows.target.classes
    sizes = np.bincount(rows.target.codes)
    counted = f"{len(rows.target)} rows"
    if rows.is_test.any():
        counted += f", with {rows.is_test.sum()} test rows among them"
    if len(names) > 2:
        span = " to ".join(map(str, sorted({sizes.min(), sizes.max()})))
        found = f"{len(names)} classes of {span} rows, {some(names)}"
    else:
        found = (
            f"the positive class is {names[1]!r} ({sizes[1]}), against {names[0]!r} ({sizes[0]})"
        )
    return f"{counted}: {found}."
