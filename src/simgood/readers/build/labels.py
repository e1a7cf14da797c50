"""The label, group and weight of each row, wherever the user keeps them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from simgood.core.errors import WARNING, InputError
from simgood.core.types import MATRIX_KINDS, Indices
from simgood.readers.build.joins import has_names, match, same_index, same_number
from simgood.readers.cells import counts_up
from simgood.readers.decide.roles import assign_roles, role_cells
from simgood.readers.source import Request, Roles, Roster, Source
from simgood.readers.table import ROW_NAME, Column, Table


def gather_roles(
    sources: list[Source], request: Request, test_labels: Table | None, apart: dict[str, Table]
) -> tuple[Roles, list[str]]:
    """For aligned sources. `apart` has any groups and weights that are no column of the input."""
    lead, notes = sources[0], []
    parts = [_agreed(list(same)) for same in zip(*(s.rosters for s in sources), strict=True)]
    if request.labels is not None:
        _check_fit(request.labels, lead, has_test_labels=test_labels is not None)
    if test_labels is None:
        labelled = [(_together(parts), request.labels)]
    else:
        labelled = [(parts[0], request.labels), (parts[1], test_labels)]
    rosters = []
    for roster, table in labelled:
        found, said = ({}, []) if table is None else _joined(roster, table, request, "label")
        rosters.append(replace(roster, roles=roster.roles | found))
        notes += said

    whole = _together(rosters)
    if "label" not in whole.roles and ("label" in parts[0].roles or request.labels):
        raise InputError(f"{parts[-1].name} has no labels; give them with --test-labels")
    if "label" not in whole.roles:
        raise InputError(lead.doubt)
    if absent := [role for role in request.roles if role not in whole.roles]:
        raise InputError(
            f"there is no column {request.roles[absent[0]]!r} for the {absent[0]}s, in the data or "
            "the labels, of all the rows"
        )
    roles = dict(whole.roles)
    for role, table in apart.items():
        found, said = _joined(whole, table, Request(roles={"label": -1}), role)
        roles[role] = found["label"]
        notes.append(said[-1])
    return roles, notes


def about_orders(sources: list[Source], lead: Source, labels: Table | None) -> list[str]:
    """Rows without IDs follow the lead. That is a coin toss if another file has another order."""
    first, rosters = lead.rosters[0], [source.rosters[0] for source in sources]
    orders = {roster.name: roster.ids for roster in rosters if roster.ids and roster.ordered}
    if labels is not None and (key := _key_column(labels, first)):
        orders[labels.name] = key.text
    bare = [roster.name for roster in rosters if not roster.ids]
    known = set(first.ids or ())
    rivals = [name for name, ids in orders.items() if [i for i in ids if i in known] != first.ids]
    if not bare or not rivals or not has_names(first.ids):
        return []
    return [
        f"{WARNING}{first.name} and {rivals[0]} have their rows in different orders, and "
        f"{', '.join(bare)} may follow either. Say which, with --ids and the name of that file."
    ]


def without_answers(source: Source, rows: Indices, codes: Indices) -> Source:
    """Without any feature that is the label itself under another name."""
    X, classes = source.values, np.unique(codes)
    is_dense = source.kind == "features" and isinstance(X, np.ndarray)
    if not is_dense or len(codes) < max(20, 3 * len(classes)):  # on fewer, that could be chance
        return source
    repeats = np.ptp(X[rows], axis=0) > 0
    for code in classes:
        repeats &= np.ptp(X[rows[codes == code]], axis=0) == 0
    if not repeats.any() or repeats.all():
        return source
    names = ", ".join(dict.fromkeys(np.array(source.features)[repeats]))
    note = f"{source.name}: not used as features, because they only repeat the label: {names}."
    return source.with_features(~repeats).noting(note)


def without_unused_categories(source: Source, kept: Indices) -> Source:
    """A row that is left out, such as one of totals, must not leave a column behind."""
    if len(kept) == source.values.shape[0] or source.kind != "features" or not source.features:
        return source
    counts = Counter(source.features)
    is_numeric = np.array([counts[name] == 1 for name in source.features])
    return source.with_features(is_numeric | source.values[kept].any(axis=0))


def _joined(rows: Roster, table: Table, request: Request, what: str) -> tuple[Roles, list[str]]:
    """The roles that a table of labels has for these rows."""
    key = _key_column(table, rows)
    columns = [column for column in table.plain if column is not key]
    layout, _ = assign_roles(table, columns, replace(request, labels=None), "features")
    if layout.doubt:
        raise InputError(layout.doubt)
    ids = table.columns[layout.ids].text if layout.ids else None
    if key:
        ids = key.text
    elif not ids and not rows.ids:  # numbers that may be IDs, and would be ignored
        spare = (
            c for c in columns if c.name not in layout.roles.values() and c.count == len(table)
        )
        ids = next((column.text for column in spare if column.is_whole), None)
    if not key and counts_up(rows.ids or []):
        rows = replace(rows, ids=None)
    only_counts = not key and counts_up(ids or [])
    is_the_index = same_index(rows, table.index) and (not key or key.name == ROW_NAME)
    are_sentences = ids and not rows.ids and median(len(cell.split()) for cell in ids) > 3
    if only_counts or is_the_index or are_sentences:
        ids = None
    offered = Roster(table.name, len(table), ids, table.index, role_cells(table, layout.roles))
    notes = [*table.notes, *layout.notes] if len(table.columns) > 1 else [*table.notes]
    if len(table) == rows.size + 1 and [column.text[0] for column in table.plain] in (["0"], ["x"]):
        offered = Roster(table.name, rows.size, roles=offered.roles_at(range(1, len(table))))
        notes.append(f"{table.name}: the first line was taken for the header of pandas or R.")
    places, note = match(rows, offered, what)
    return offered.roles_at(places), [*notes, note]


def _key_column(table: Table, rows: Roster) -> Column | None:
    """The column that holds the most of the rows' IDs, if that is more than a few."""
    wanted = set(map(same_number, rows.ids or ()))
    varied = [column for column in table.plain if column.count > len(table) / 2]
    shared = {c: len(wanted.intersection(map(same_number, c.distinct))) for c in varied}
    best = max(shared, key=lambda column: (shared[column], column.name != ROW_NAME), default=None)
    return best if best and shared[best] > 2 and len(table.plain) > 1 else None


def _agreed(rosters: list[Roster]) -> Roster:
    """What several inputs say of the same rows."""
    roles: Roles = {}
    for roster in rosters:
        if "label" in roles and roster.roles.get("label", roles["label"]) != roles["label"]:
            raise InputError(f"{roster.name} has labels of its own; give one set with --labels")
        roles = roster.roles | roles
    return replace(rosters[0], roles=roles)


def _together(rosters: list[Roster]) -> Roster:
    """The training rows and then the test rows, with what is known of both."""
    if len(rosters) == 1:
        return rosters[0]
    train, test = rosters
    return Roster(
        f"{train.name} ({train.size} rows) with {test.name} ({test.size} rows)",
        train.size + test.size,
        train.ids and test.ids and train.ids + test.ids,
        train.index and test.index and train.index + test.index,
        {role: train.roles[role] + test.roles[role] for role in train.roles if role in test.roles},
        train.ordered and test.ordered,
    )


def _check_fit(labels: Table, source: Source, has_test_labels: bool) -> None:
    """Two common reasons why labels do not fit the rows, each of which has its own remedy."""
    train, shape = source.rosters[0], source.values.shape

    def labelled(names: Sequence[str]) -> int:
        return max((len({*names} & {*column.distinct}) for column in labels.plain), default=0)

    enough = max(len(set(source.features)) / 2, 2, labelled(train.ids or ()))
    has_ids = bool(train.ids) and len(labels.plain) > 1
    fits_rows = has_ids or len(labels) in (train.size, shape[0])
    counts_columns = shape[1:] == (len(labels),) and not fits_rows
    if (labelled(source.features) > enough or counts_columns) and source.kind not in MATRIX_KINDS:
        raise InputError(
            f"{labels.name} matches the {shape[1]} columns of {train.name}, and not its "
            f"{train.size} rows; if the samples are the columns, pass --transpose"
        )
    if len(labels) == train.size < shape[0] and not has_test_labels:
        raise InputError(
            f"{labels.name} has labels for the {train.size} rows of {train.name} only; give those "
            f"of the {shape[0] - train.size} rows of {source.rosters[1].name} with --test-labels"
        )
