"""Rows that a file of labels lacks. They are left out only if the user says so."""

from dataclasses import replace

from simgood.core.errors import InputError
from simgood.readers.cells import some, spelling
from simgood.readers.decide.joins import unmatched
from simgood.readers.source import Roster
from simgood.readers.table import Table

NO_ROLES = {
    "label": "",
    "number": "",
    "weight": "1.0",
}  # any other gets the first row's cell


def completed(offered: Roster, table: Table, rows: Roster, may_skip: bool) -> Roster:
    """With an empty label for each row that it lacks."""
    if rows.ids and offered.ids:
        return _with_absent_ids(offered, rows.ids, rows.name, may_skip)
    if offered.size < rows.size <= offered.size + len(table.blank_lines):
        return _with_blank_lines(offered, table, rows, may_skip)
    return offered


def _with_absent_ids(offered: Roster, ids: list[str], name: str, may_skip: bool) -> Roster:
    assert offered.ids
    absent = unmatched(ids, offered.ids)
    if not absent:
        return offered
    lack = f"{offered.name} lacks {len(absent)} of the IDs in {name}: {some(absent)}"
    spare = {spelling(key): key for key in set(offered.ids) - set(ids)}
    if twins := [spare[spelling(key)] for key in absent if spelling(key) in spare]:
        raise InputError(f"{lack}, but has {some(twins)}; spell them alike")
    if len(absent) == len(ids):
        raise InputError(f"{lack}, and has {some(offered.ids)}; give both the same IDs")
    if not may_skip:
        raise InputError(f"{lack}; add them, or leave those rows out with --skip-unlabelled")
    places = [*range(offered.size), *[None] * len(absent)]
    return replace(_at(offered, places), ids=[*offered.ids, *absent])


def _with_blank_lines(offered: Roster, table: Table, rows: Roster, may_skip: bool) -> Roster:
    """Each line below the header stands for a row."""
    lines = sorted([*table.lines, *table.blank_lines])[: rows.size]
    place_of = {line: place for place, line in enumerate(table.lines)}
    if len(lines) < rows.size or lines[-1] < table.lines[-1]:
        return offered
    if not may_skip:
        blank = [line for line in lines if line not in place_of]
        raise InputError(
            f"{table.name} has {offered.size} labels for the {rows.size} rows of {rows.name}, and "
            f"blank lines at {some(blank)}; if those rows have no label, pass --skip-unlabelled"
        )
    return replace(_at(offered, [place_of.get(line) for line in lines]), ids=None)


def _at(offered: Roster, places: list[int | None]) -> Roster:
    roles = {
        role: [NO_ROLES.get(role, cells[0]) if i is None else cells[i] for i in places]
        for role, cells in offered.roles.items()
    }
    return replace(offered, size=len(places), index=None, roles=roles)
