"""A user's data, read and checked: the rows, their labels, and each input's view of them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from simgood.core.errors import InputError
from simgood.core.target import ClassTarget, Target
from simgood.core.types import MATRIX_KINDS, Indices, Mask, Rows
from simgood.readers.build.order import id_ranks, sort_keys
from simgood.readers.build.rosters import masses, part_codes
from simgood.readers.decide.choices import check_choices, found_choices
from simgood.readers.decide.copies import objects
from simgood.readers.decide.direction import check_direction
from simgood.readers.decide.leftovers import without_answers, without_unused_categories
from simgood.readers.decide.likeness import about_likeness, profile_of
from simgood.readers.decide.side_files import about_orders
from simgood.readers.decide.suspects import about_leaks, about_packed_bits
from simgood.readers.decide.tables import side_table
from simgood.readers.inputs import named_inputs, tests_for
from simgood.readers.labels import gather_roles
from simgood.readers.options import Reading
from simgood.readers.source import Encoding, Request, Roles, Source
from simgood.readers.steps import aligned, read_source, read_table
from simgood.readers.table import Table
from simgood.readers.targets import FileRows, labelled
from simgood.readers.understood import about_input, about_label, about_rows


@dataclass(frozen=True, eq=False)
class View:
    """One input. A matrix has one column for each row that is not a test row."""

    name: str
    kind: str
    values: Rows
    objects: Indices  # identical rows share a number
    encoding: Encoding
    features: Sequence[str] = ()  # the name of each column of the values, if they have names
    matched: Collection[str] = ()  # those of the user's names for columns that fit any here


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows that have a label and mass. Test rows come last.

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
    understood: tuple[str, ...] = ()  # the first of the notes: the label, the rows and the columns


def read_sample(data: Any, options: Reading, folds: Any = None, to_compare: bool = False) -> Sample:
    """`folds` are the user's own, as a column or as one value for each row.

    A sample is sorted by its contents, and has two classes. One that is read `to_compare` inputs
    may have more, or numbers. It is sorted by ID, so that no input has a say in another's folds.
    """
    if not to_compare:
        options = replace(options, target="classes")
    request, apart = _request(options, folds)
    sources = _sources(data, request)
    lead = next((source for source in sources if source.rosters[0].ids), sources[0])
    rosters = [source.rosters[0] for source in sources]
    doubts = about_orders(rosters, lead.rosters[0], request.labels)
    sources = [aligned(source, lead) for source in sources]

    test_labels = _table_of(options.test_labels, "label", options, bool(request.roles))
    roles, notes = gather_roles(sources, request, test_labels, apart)
    rows = _rows(sources[0], roles, request, to_compare)
    sources = [_without_leftovers(source, rows) for source in sources]
    if to_compare:
        rows = _sorted(rows, [id_ranks(rows.ids)[rows.origin]])
    else:
        rows = _sorted(rows, _by_contents(sources, rows))

    views = [_view(source, rows) for source in sources]
    for source, view in zip(sources, views, strict=True):
        if view.kind in MATRIX_KINDS:
            known = view.values.shape[1]
            if note := check_direction(source, view.values[:known], rows.target.strata[:known]):
                notes.append(note)
        notes += _about_test_rows(source, view, rows)
    understood = (
        about_label(sources, request),
        about_rows(rows.target, rows.is_test, len(rows.ids)),
        *(about_input(source, view.values) for source, view in zip(sources, views, strict=True)),
    )
    read = [note for source in sources for note in source.notes]
    notes = list(dict.fromkeys([*understood, *read, *doubts, *notes, *rows.notes]))
    leading = _leading(sources, lead)
    return replace(rows, views=views, leading=leading, notes=tuple(notes), understood=understood)


def _about_test_rows(source: Source, view: View, rows: Sample) -> list[str]:
    if not rows.is_test.any() or not view.encoding.profile:
        return []
    tests = np.flatnonzero(rows.is_test)
    name, ids = source.rosters[1].name, [rows.ids[row] for row in rows.origin[tests]]
    profile = view.encoding.profile
    return about_likeness(name, view.values[tests], view.kind, profile, view.features, ids)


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
            apart[role] = side_table(value, role, options.dialect)

    names = (options.label_column, getattr(options.labels, "name", None))
    label_name = next((name for name in names if isinstance(name, str)), None)
    labels = _table_of(options.labels, "label", options, bool(columns))
    ids = _table_of(options.ids, "ID", options)
    return Request(options, columns, labels, label_name, ids), apart


def _table_of(
    item: Any, role: str, options: Reading, has_named_columns: bool = False
) -> Table | None:
    if item is None:
        return None
    return side_table(item, role, options.dialect, has_named_columns)


def _sources(data: Any, request: Request) -> list[Source]:
    items = named_inputs(data)
    tests = tests_for(request.options.test, items)
    own = {name: request.options.for_input(name, items) for name in items}
    sources, found = [], []
    for name, item in items.items():
        table = read_table(name, item, own[name])
        found.append(found_choices(table, request.options))
        if len(found) == len(items):  # before a misspelt name can cause another error
            check_choices(found, request.options)
        source = read_source(name, table, tests[name], replace(request, options=own[name]))
        sources.append(replace(source, matched=found[-1].names))
    if request.options.score_column is not None and not any(each.is_list for each in sources):
        raise InputError("--score-column is for a list of pairs, with two columns of IDs")
    return sources


def _rows(source: Source, roles: Roles, request: Request, to_compare: bool) -> Sample:
    """A sample with no views yet, in the order of the file."""
    ids = _ids(source)
    is_test = np.arange(len(ids)) >= source.rosters[0].size
    p = masses(roles, ids)
    groups = part_codes(roles, ids, "group")
    folds = part_codes(roles, ids, "fold")
    names = [roster.name for roster in source.rosters]
    found = labelled(FileRows(names, ids, roles, is_test, p, groups), request, to_compare)
    if not p.all():
        found = found.noting(f"Rows with zero weight, {np.sum(p == 0)} in all, were left out.")
    every = Sample(
        views=[],
        target=found.target,
        groups=groups,
        folds=folds,
        is_test=is_test,
        origin=np.arange(len(ids)),
        ids=ids,
        labels=roles["label"],
        leading=set(),
        notes=found.notes,
    )
    return _taken(every, found.kept)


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
    keys = [np.array(rows.ids)[rows.origin], rows.target.p, rows.groups, rows.target.labels]
    for source in sorted(sources, key=lambda source: source.name, reverse=True):
        keys += sort_keys(source.taken(rows.origin).values, source.kind)
    return [key for key in keys if key is not None]


def _without_leftovers(source: Source, rows: Sample) -> Source:
    checked = source
    if isinstance(rows.target, ClassTarget):
        checked = without_answers(source, rows.origin, rows.target)
    if checked.copies or checked is source:  # or else it has been warned of already
        checked = checked.noting(*about_leaks(checked, rows.origin, rows.target))
    return without_unused_categories(checked, rows.origin).noting(*about_packed_bits(checked))


def _view(source: Source, rows: Sample) -> View:
    source = source.taken(rows.origin)
    copies = objects(source.values, source.kind)
    profile = profile_of(source.values[: np.count_nonzero(~rows.is_test)], source.kind)
    encoding = replace(source.encoding, profile=profile)
    return View(
        source.name, source.kind, source.values, copies, encoding, source.features, source.matched
    )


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
