"""A user's data, read and checked: the rows, their labels, and each input's view of them."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from simgood.core.arguments import check_choice
from simgood.core.errors import InputError
from simgood.core.types import Indices, Mask, Rows, Vector
from simgood.data.build.classes import Classes, group_codes, masses, two_classes
from simgood.data.build.direction import check_direction
from simgood.data.build.joins import aligned, rows_of, with_ids
from simgood.data.build.labels import gather_roles, without_answers, without_unused_categories
from simgood.data.build.order import objects, sort_keys
from simgood.data.build.sources import read_source
from simgood.data.decide.tables import side_table
from simgood.data.source import MATRIX_KINDS, Kind, Request, Roles, Source


@dataclass(frozen=True, eq=False)
class View:
    """One input. A matrix has one column for each row that is not a test row."""

    name: str
    kind: str
    values: Rows
    objects: Indices  # identical rows share a number


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows that have a label and mass, in an order that depends on their contents alone.

    Test rows come last. `origin` is each row's place in the file, whose every row has an entry
    in `ids` and `labels`.
    """

    views: list[View]
    y: Vector
    p: Vector
    groups: Indices | None
    is_test: Mask
    origin: Indices
    ids: list[str]
    labels: list[str]
    positive: str
    negative: str
    notes: tuple[str, ...]


def read_sample(
    data: Any,
    labels: Any = None,
    *,
    kind: Any = None,
    label_column: str | int | None = None,
    positive: Any = None,
    groups: Any = None,
    row_weights: Any = None,
    test: Any = None,
    test_labels: Any = None,
    missing_pairs: Any = None,
    score_column: str | int | None = None,
    ids: Any = None,
    transpose: bool = False,
) -> Sample:
    """The arguments are those of `simgood.assess`."""
    if test_labels is not None and test is None:
        raise InputError("--test-labels needs the test rows too; give them with --test")
    given = {"label": label_column, "group": groups, "weight": row_weights}
    columns = {role: column for role, column in given.items() if isinstance(column, str | int)}
    apart = {
        role: side_table(given[role], role)
        for role in ("group", "weight")
        if given[role] is not None and role not in columns
    }
    request = Request(
        roles=columns,
        labels=None if labels is None else side_table(labels, "label"),
        label_name=label_column if isinstance(label_column, str) else getattr(labels, "name", None),
        positive=None if positive is None else str(positive),
        missing_pairs=None if missing_pairs is None else str(missing_pairs),
        score_column=score_column,
        transpose=bool(transpose),
    )
    items = _named(data)
    kinds, tests = _kinds(kind, items), _tests(test, items)
    sources = [
        read_source(name, item, tests[name], replace(request, kind=kinds[name]))
        for name, item in items.items()
    ]
    if score_column is not None and not any(source.is_list for source in sources):
        raise InputError("--score-column is for a list of pairs, with two columns of IDs")
    if ids is not None:
        sources = [with_ids(source, side_table(ids, "ID"), request.labels) for source in sources]
    lead = next((source for source in sources if source.rosters[0].ids), sources[0])
    sources = [aligned(source, lead) for source in sources]
    later = None if test_labels is None else side_table(test_labels, "label")
    return _sample(sources, *gather_roles(sources, request, later, apart), request)


def _sample(sources: list[Source], roles: Roles, notes: list[str], request: Request) -> Sample:
    classes, ids = two_classes(roles["label"], request.positive), _ids(sources[0])
    y, is_test = classes.y, np.arange(len(ids)) >= sources[0].rosters[0].size
    p = masses(roles["weight"], ids) if "weight" in roles else np.ones(len(y))
    groups = group_codes(roles["group"], ids) if "group" in roles else None
    notes = [*notes, *classes.notes]
    for why, dropped in [("no label", y == 0), ("zero weight", p == 0)]:
        if dropped.any():
            notes.append(f"Rows with {why}, {dropped.sum()} in all, were left out.")
    kept = np.flatnonzero((y != 0) & (p > 0))
    for number, roster in enumerate(sources[0].rosters):
        if len(set(y[kept[is_test[kept] == number]])) < 2:
            raise InputError(f"{roster.name} has only one class with weight; two are needed")
    sources = [s if "label" in s.rosters[0].roles else without_answers(s, y) for s in sources]
    sources = [without_unused_categories(source, kept) for source in sources]

    contents = {source.name: sort_keys(rows_of(source, kept), source.kind) for source in sources}
    keys = [key[kept] for key in (np.array(ids), p, groups, y) if key is not None]
    keys += [key for name in sorted(contents, reverse=True) for key in contents[name]]
    places = np.lexsort([*keys, is_test[kept]])
    order, views = kept[places], []
    for source in sources:
        values, ranks = rows_of(source, order), contents[source.name][0][places]
        if source.kind in MATRIX_KINDS:
            n = values.shape[1]
            notes += check_direction(source, values[:n], y[order[:n]])
        views.append(View(source.name, source.kind, values, objects(values, source.kind, ranks)))

    described = [*map(_about_view, views), _about_rows(classes, order, is_test)]
    read = [note for source in sources for note in source.notes]
    return Sample(
        views=views,
        y=y[order],
        p=p[order] / p[order].sum(),
        groups=None if groups is None else groups[order],
        is_test=is_test[order],
        origin=order,
        ids=ids,
        labels=roles["label"],
        positive=classes.positive,
        negative=classes.negative,
        notes=tuple(dict.fromkeys([*described, *read, *notes])),
    )


def _named(data: Any) -> dict[str, Any]:
    """One input or several, each under its name: a file's stem, or a dictionary's key."""
    if isinstance(data, Mapping):
        if not data:
            raise InputError("there is no data to read")
        return {str(name): item for name, item in data.items()}
    if isinstance(data, str | os.PathLike):
        data = [Path(data)]
    if not (isinstance(data, list | tuple) and any(map(_is_path, data[:20]))):
        return {"data": data}
    stems = [Path(re.sub(r"\.(gz|bz2|xz)$", "", Path(path).name)).stem for path in data]
    named = zip(stems, data, strict=True)
    return {stem if stems.count(stem) == 1 else str(path): path for stem, path in named}


def _is_path(item: Any) -> bool:
    return isinstance(item, os.PathLike) or (isinstance(item, str) and os.path.isfile(item))  # noqa: PTH113


def _tests(test: Any, items: dict[str, Any]) -> dict[str, Any]:
    tests = dict.fromkeys(items) if test is None else _named(test)
    if len(tests) != len(items) or (isinstance(test, Mapping) and tests.keys() != items.keys()):
        raise InputError(f"the test data must be one for each of: {', '.join(items)}")
    return tests if isinstance(test, Mapping) else dict(zip(items, tests.values(), strict=True))


def _kinds(kind: Any, items: dict[str, Any]) -> dict[str, str | None]:
    """One for all, or a list with one for each, or a dictionary by name."""
    if isinstance(kind, Mapping) and kind.keys() <= items.keys():
        kind = [kind.get(name) for name in items]
    kinds = list(kind) if isinstance(kind, list | tuple) else [kind]
    for each in kinds:
        if each is not None:
            check_choice(each, Kind, "kind")
    if len(kinds) not in (1, len(items)):
        raise InputError(f"give --kind once for all, or once for each of: {', '.join(items)}")
    return dict(zip(items, kinds * len(items), strict=False))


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
    return f"{view.name}: read as {size} {'feature' if size == 1 else 'features'}."


def _about_rows(classes: Classes, rows: Indices, is_test: Mask) -> str:
    y, tests = classes.y[rows], is_test[rows].sum()
    among = f", with {tests} test rows among them" if tests else ""
    return (
        f"{len(y)} rows{among}: the positive class is {classes.positive!r} ({np.sum(y > 0)}), "
        f"against {classes.negative!r} ({np.sum(y < 0)})."
    )
