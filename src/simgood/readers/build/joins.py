"""Matching the rows of two inputs: by ID if both have IDs, and otherwise by position."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from simgood.core.errors import WARNING, InputError
from simgood.core.types import MATRIX_KINDS, Indices
from simgood.readers.cells import counts_up, some
from simgood.readers.decide.roles import ID_NAMES, OBJECT_NAMES
from simgood.readers.source import Roster, Source
from simgood.readers.table import Table


def match(wanted: Roster, offered: Roster, what: str) -> tuple[list[int], str]:
    """The place in `offered` of each wanted row, and a note on how it was found."""
    if wanted.ids and offered.ids:
        note = f"{offered.name}: {wanted.size} of {offered.size} rows were joined by ID."
        return _places(wanted.ids, offered.ids, wanted.name, offered.name), note
    if same_index(wanted, offered.index):
        note = f"{offered.name}: the rows were joined by their pandas index."
        if counts_up(wanted.index or []) != counts_up(offered.index or []):
            note = (
                f"{WARNING}{note} One index is only 0, 1, 2, …, as it is after reset_index; to "
                "match by position, give the labels with .to_numpy()."
            )
        return _places(wanted.index or [], offered.index or [], wanted.name, offered.name), note
    for unordered, other in [(wanted, offered), (offered, wanted)]:
        if not unordered.ordered:
            raise InputError(
                f"{unordered.name} is a list of pairs, in no order; give {other.name} with IDs"
            )
    if wanted.size != offered.size:
        raise InputError(
            f"{offered.name}: there are {offered.size} {what}s, but {wanted.name} has "
            f"{wanted.size} rows; give one for each row, or the same IDs in both"
        )
    note = f"{offered.name}: the rows were matched by position, as there are no IDs to join on."
    if has_names(offered.ids):
        note = (
            f"{WARNING}the IDs in {offered.name} were ignored, and rows were matched by position, "
            f"because {wanted.name} has no IDs. If the orders differ, give those IDs with --ids."
        )
    return list(range(wanted.size)), note


def in_order_of(lead: Roster, other: Roster) -> tuple[list[int], str]:
    """`match` for two inputs, of which the lead has IDs if either has."""
    places, note = match(lead, other, "row")
    if has_names(lead.ids) and not other.ids and not same_index(lead, other.index):
        note = (
            f"{WARNING}{other.name} has no IDs, so its rows were taken to be in the order of "
            f"{lead.name}. If they are not, all that follows is wrong for it."
        )
    return places, note


def same_index(roster: Roster, index: list[str] | None) -> bool:
    return bool(roster.index and index and sorted(roster.index) == sorted(index))


def same_number(text: str) -> str:
    """A spreadsheet may have made 007 into 7, or 7 into 7.0."""
    digits = text.removesuffix(".0")
    return digits.lstrip("0") if digits.isascii() and digits.isdigit() else text


def _places(wanted: list[str], offered: list[str], wanted_by: str, offered_by: str) -> list[int]:
    if wanted == offered:
        return list(range(len(wanted)))
    needed = set(wanted)
    for name, ids in [(wanted_by, wanted), (offered_by, offered)]:
        if twice := [key for key, count in Counter(ids).items() if count > 1 and key in needed]:
            raise InputError(f"{name} has the ID {twice[0]!r} twice; make its IDs unique")
    where = {key: index for index, key in enumerate(offered)}
    if not where.keys() >= needed:
        loose = {same_number(key): index for key, index in where.items()}
        if len(loose) == len(where) and len(set(map(same_number, wanted))) == len(wanted):
            where = {key: loose[same_number(key)] for key in wanted if same_number(key) in loose}
    if absent := [key for key in wanted if key not in where]:
        raise InputError(
            f"{offered_by} lacks {len(absent)} of the IDs in {wanted_by}: {some(absent)}; "
            "add them, or remove those rows"
        )
    return [where[key] for key in wanted]


def aligned(source: Source, lead: Source) -> Source:
    """With its rows in the order of the lead's."""
    if source is lead:
        return source
    order, rosters, notes = list[int](), [], list(source.notes)
    for own, wanted in zip(source.rosters, lead.rosters, strict=True):
        match(own, wanted, "row")  # neither may have a row to spare
        places, note = in_order_of(wanted, own)
        order += [len(order) + place for place in places]
        rosters.append(replace(wanted, name=own.name, roles=own.roles_at(places)))
        notes.append(note)
    values = rows_of(source, np.array(order))
    if source.kind in MATRIX_KINDS:
        source = source.keeping(np.array(order[: rosters[0].size]))
    return replace(source, values=values, rosters=rosters, notes=tuple(notes))


def rows_of(source: Source, rows: Indices) -> Any:
    """Of a matrix, with the columns of those that are training rows."""
    if source.kind in MATRIX_KINDS:
        return source.values[np.ix_(rows, rows[rows < source.rosters[0].size])]
    return source.values[rows]


def with_ids(source: Source, table: Table, labels: Table | None) -> Source:
    """Named by a table of IDs, for the training rows or for all. Rows with names keep them."""
    train, *tests = source.rosters
    if has_names(train.ids):
        return source.noting(f"{train.name} has IDs, and keeps them.")
    ids = listed_ids(table, labels, train.name, (train.size, source.values.shape[0]))
    rosters = [replace(train, ids=ids[: train.size])]
    rosters += [replace(test, ids=ids[train.size :] or test.ids) for test in tests]
    note = f"The rows of {train.name} are named by {table.name}, starting with {ids[0]!r}."
    return replace(source, rosters=rosters).noting(note)


def has_names(ids: list[str] | None) -> bool:
    return bool(ids) and not counts_up(ids or [])


def listed_ids(table: Table, labels: Table | None, name: str, sizes: tuple[int, int]) -> list[str]:
    """The column that the labels know best; or the whole lines, if the IDs have spaces in them."""
    known = {cell for column in labels.plain for cell in column.distinct} if labels else set()
    columns = sorted(table.plain, key=lambda column: not column.is_text)
    lines = list(map(" ".join, zip(*(column.text for column in table.plain), strict=True)))
    offers = [
        cells for cells in [*(c.text for c in columns), lines] if len(set(cells)) == len(table)
    ]
    if not offers:
        raise InputError(f"{table.name} has no column of distinct IDs; make its IDs unique")
    ids = max(offers, key=lambda cells: len(known.intersection(cells)))
    title = ids[0].lstrip("#")
    is_title = (
        ID_NAMES.fullmatch(title) or OBJECT_NAMES.fullmatch(title) or title in ("0", "x", "ids")
    )
    if len(ids) - 1 in sizes and (is_title or (ids[0] not in known and known.issuperset(ids[1:]))):
        return ids[1:]
    if len(ids) not in sizes:
        raise InputError(f"{table.name} has {len(ids)} IDs, but {name} has {sizes[0]} rows")
    return ids
