"""A user's data, read and checked: the rows, their labels, and each input's view of them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from simgood.core.errors import InputError
from simgood.core.types import Indices, Mask, Matrix, Rows, Vector
from simgood.data.interpret.dispatch import read_source
from simgood.data.labels import joined_roles, positions, two_classes
from simgood.data.readers.columns import NoLabelError
from simgood.data.readers.files import stem
from simgood.data.readers.numbers import MISSING, parse_numbers
from simgood.data.readers.tables import index_ids
from simgood.data.source import MATRIX_KINDS, Request, Source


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
    kind: str | None = None,
    label_column: str | int | None = None,
    positive: Any = None,
    groups: Any = None,
    row_weights: Any = None,
    test: Any = None,
    missing_pairs: Any = None,
) -> Sample:
    """The arguments are those of `simgood.assess`."""
    notes: list[str] = []
    given = {"label": label_column, "group": groups, "weight": row_weights}
    request = Request(
        kind,
        {role: column for role, column in given.items() if isinstance(column, str | int)},
        has_labels=labels is not None,
        label_name=label_column if isinstance(label_column, str) else getattr(labels, "name", None),
        positive=None if positive is None else str(positive),
        missing_pairs=None if missing_pairs is None else str(missing_pairs),
    )
    items = _named(data)
    tests = _named(test) if test is not None else dict.fromkeys(items)
    if len(tests) != len(items) or (isinstance(test, Mapping) and tests.keys() != items.keys()):
        raise InputError(f"the test data must be one for each of: {', '.join(items)}")
    tests = tests if isinstance(test, Mapping) else dict(zip(items, tests.values(), strict=True))
    sources: list[Source] = []
    for name, item in items.items():
        try:
            sources.append(read_source(name, item, tests[name], request, notes))
        except NoLabelError:
            if not any("label" in source.roles for source in sources):
                raise
            sources.append(
                read_source(name, item, tests[name], replace(request, has_labels=True), notes)
            )
    lead = next((source for source in sources if source.ids), sources[0])
    sources = [_aligned(source, lead, notes) for source in sources]
    roles = _roles(sources, lead, labels, given, request, notes)

    classes, n = two_classes(roles["label"], request.positive, notes), len(lead.values)
    if labels is not None:
        sources = [_without_answers(source, classes.y, notes) for source in sources]
    p = _weights(roles.get("weight"), n)
    for why, dropped in [("no label", classes.y == 0), ("zero weight", p == 0)]:
        if dropped.any():
            notes.append(f"{dropped.sum()} rows with {why} were left out.")
    is_test, ids = np.arange(n) >= n - lead.tests, lead.ids or [str(row + 1) for row in range(n)]
    group_codes = _groups(roles["group"], ids) if "group" in roles else None
    kept = np.flatnonzero((classes.y != 0) & (p > 0))
    for part, rows in [("training", kept[~is_test[kept]]), ("test", kept[is_test[kept]])]:
        if (part == "training" or lead.tests) and len(set(classes.y[rows])) < 2:
            raise InputError(f"the {part} rows have only one class with weight; two are needed")

    keys = [np.array(ids), p, *([] if group_codes is None else [group_codes]), classes.y]
    keys = [key[kept] for key in keys]
    for source in sorted(sources, key=lambda source: source.name, reverse=True):
        keys += _sort_keys(_part(source, kept, is_test), source.kind)
    order = kept[np.lexsort([*keys, is_test[kept]])]
    views = [_view(source, _part(source, order, is_test)) for source in sources]

    count = {label: int(np.sum(classes.y[kept] == label)) for label in (1, -1)}
    described = [f"{v.name}: {_shape(v)}." for v in views]
    described.append(
        f"{len(kept)} rows: the positive class is {classes.positive!r} ({count[1]}), "
        f"against {classes.negative!r} ({count[-1]})."
    )
    return Sample(
        views,
        classes.y[order],
        p[order] / p[order].sum(),
        None if group_codes is None else group_codes[order],
        is_test[order],
        order,
        ids,
        roles["label"],
        classes.positive,
        classes.negative,
        (*described, *dict.fromkeys(notes)),
    )


def _named(data: Any) -> dict[str, Any]:
    """One input or several, each under its name: a file's stem, or a dictionary's key."""
    if isinstance(data, Mapping):
        items = {str(name): item for name, item in data.items()}
    elif isinstance(data, str | os.PathLike):
        items = {stem(Path(data)): data}
    elif isinstance(data, list | tuple) and any(_is_path(item) for item in data[:20]):
        names = [stem(Path(path)) for path in data]
        items = {
            n if names.count(n) == 1 else str(path): path
            for n, path in zip(names, data, strict=True)
        }
    else:
        items = {"data": data}
    if not items:
        raise InputError("there is no data to read")
    return items


def _is_path(item: Any) -> bool:
    return isinstance(item, os.PathLike) or (isinstance(item, str) and os.path.isfile(item))  # noqa: PTH113


def _aligned(source: Source, lead: Source, notes: list[str]) -> Source:
    """The source with its rows in the order of the lead's."""
    if source is lead:
        return source
    if source.ids and lead.ids:
        order = np.array(positions(lead.ids, source.ids, lead.name, source.name))
        positions(source.ids, lead.ids, source.name, lead.name)
        is_test = np.arange(len(order)) >= len(order) - source.tests
        roles = {role: [cells[i] for i in order] for role, cells in source.roles.items()}
        return replace(source, values=_part(source, order, is_test), roles=roles)
    if len(source.values) != len(lead.values):
        raise InputError(
            f"{source.name} has {len(source.values)} rows and {lead.name} has {len(lead.values)}; "
            "several files must describe the same rows"
        )
    notes.append(f"{source.name} has no IDs, and was matched to {lead.name} by position.")
    return source


def _roles(
    sources: list[Source],
    lead: Source,
    labels: Any,
    given: dict[str, Any],
    request: Request,
    notes: list[str],
) -> dict[str, list[str]]:
    """The label, and any group and weight, of every row."""
    roles: dict[str, list[str]] = {}
    for source in sources:
        if (
            labels is None
            and "label" in roles
            and source.roles.get("label", roles["label"]) != roles["label"]
        ):
            raise InputError(
                f"{source.name} has other labels than {sources[0].name}; give one set with --labels"
            )
        roles = source.roles | roles
    if labels is not None:
        roles |= joined_roles(labels, lead, request, notes)
    if "label" not in roles:
        raise InputError(f"{lead.name} has no labels; give a file of them with --labels")
    for role in ("group", "weight"):
        if role in request.roles and role not in roles:
            raise InputError(
                f"there is no column {request.roles[role]!r} for the {role}s, in the data or the "
                "labels"
            )
        if given[role] is not None and role not in request.roles:
            cells = [str(value) for value in np.ravel(given[role]).tolist()]
            ids = index_ids(given[role].index) if isinstance(given[role], pd.Series) else None
            if ids and lead.ids:
                cells = [cells[i] for i in positions(lead.ids, ids, lead.name, f"the {role}s")]
            roles[role] = cells
    for role, cells in roles.items():
        if len(cells) != len(lead.values):
            raise InputError(
                f"there are {len(cells)} {role}s for {len(lead.values)} rows; give one a row, "
                "test rows included"
            )
    return roles


def _without_answers(source: Source, y: Vector, notes: list[str]) -> Source:
    """Without any feature that is the label itself under another name."""
    if source.kind != "features" or len(y) < 20:  # on fewer rows, that could be chance
        return source
    positive, negative = source.values[y > 0], source.values[y < 0]
    copies = ~np.ptp(positive, axis=0).astype(bool) & ~np.ptp(negative, axis=0).astype(bool)
    copies &= positive[0] != negative[0]
    if not copies.any() or copies.all():
        return source
    notes.append(f"{source.name}: {copies.sum()} features only repeat the label, and were dropped.")
    return replace(source, values=source.values[:, ~copies])


def _weights(cells: list[str] | None, n: int) -> Vector:
    p = np.ones(n) if cells is None else parse_numbers(cells, ".")[0]
    if cells and len(wrong := np.flatnonzero(~(np.isfinite(p) & (p >= 0)))):
        raise InputError(
            f"row {wrong[0] + 1} has the weight {cells[wrong[0]]!r}; a weight is a number of at "
            "least 0"
        )
    return p


def _groups(cells: list[str], ids: list[str]) -> Indices:
    if absent := [name for name, cell in zip(ids, cells, strict=True) if cell.lower() in MISSING]:
        raise InputError(f"row {absent[0]} has no group; give every row one")
    return np.unique(cells, return_inverse=True)[1]


def _part(source: Source, rows: Indices, is_test: Mask) -> Rows:
    if source.kind in MATRIX_KINDS:
        return source.values[np.ix_(rows, rows[~is_test[rows]])]
    return source.values[rows]


def _sort_keys(values: Rows, kind: str) -> list[Any]:
    """Keys for `lexsort`, least important first, that follow a row wherever it stands.

    A matrix's columns move with its rows, so its keys are sums over sorted entries: of the row,
    of its squares, and of the row weighted by the rank of each column's own sum.
    """
    if kind not in MATRIX_KINDS:
        if values.ndim > 1:  # the order of the columns must not matter either
            values = np.nan_to_num(values, nan=1e150)
            ordered = np.sort(values, axis=0)
            values = values[:, np.lexsort([(ordered**2).sum(axis=0), ordered.sum(axis=0)])]
        return [np.unique(values, axis=0, return_inverse=True)[1].ravel()]
    sums = np.array([(np.sort(row).sum(), np.sort(row * row).sum()) for row in values])
    ranks = np.unique(sums, axis=0, return_inverse=True)[1].ravel()[: values.shape[1]]
    return [
        np.array([np.sort(row * np.sqrt(ranks + 1)).sum() for row in values]),
        sums[:, 1],
        sums[:, 0],
    ]


def _view(source: Source, values: Rows) -> View:
    if source.kind not in MATRIX_KINDS:
        return View(source.name, source.kind, values, _sort_keys(values, source.kind)[0])
    return View(source.name, source.kind, values, _copies(values))


def _copies(M: Matrix) -> Indices:
    """Rows that agree to nine digits of the matrix's scale."""
    unit = max(M.max(), -M.min()) * 1e-9 or 1
    codes: dict[int, int] = {}
    return np.array(
        [
            codes.setdefault(hash(np.rint(row / unit).astype(np.int64).tobytes()), len(codes))
            for row in M
        ]
    )


def _shape(view: View) -> str:
    if view.kind == "sequences":
        lengths = sorted(map(len, view.values))
        return f"read as sequences of {lengths[0]} to {lengths[-1]} letters"
    size = view.values.shape[1]
    if view.kind in MATRIX_KINDS:
        return f"read as a {view.kind} matrix of {size} rows"
    if view.kind == "series":
        return f"read as series of {size} steps"
    return f"read as {size} features"
