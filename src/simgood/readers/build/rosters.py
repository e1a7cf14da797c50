"""Who the rows are: their IDs, and the cells of their labels, weights, groups and folds."""

from dataclasses import replace

import numpy as np

from simgood.core.errors import InputError
from simgood.core.types import Indices, Vector
from simgood.readers.cells import are_whole, is_missing, number, parse_numbers
from simgood.readers.source import Layout, Roles, Roster, Scores
from simgood.readers.table import Column, Table


def roster_of(table: Table, layout: Layout) -> Roster:
    """A test table may lack the IDs and the labels. Weights are respelled with a decimal point,
    and so are the labels, as the further role "number"."""
    roles = {role: cells for role, name in layout.roles.items() if (cells := table.text(name))}
    if "label" in roles:
        roles["number"] = _with_points(table.columns[layout.roles["label"]])
    if "weight" in roles:
        roles["weight"] = list(map(str, table.numbers(layout.roles["weight"])))
    return Roster(table.name, len(table), table.text(layout.ids), table.index, roles)


def _with_points(column: Column) -> list[str]:
    """A cell that is no number stays as it is."""
    if column.mark == ".":
        return column.text
    values = {cell: number(cell, column.mark) for cell in column.distinct}
    return [cell if values[cell] is None else str(values[cell]) for cell in column.text]


def matrix_roster(table: Table, layout: Layout, scores: Scores) -> Roster:
    if len(scores.M) == len(table) and not layout.pair:
        return replace(roster_of(table, layout), ids=scores.rows)
    return Roster(table.name, len(scores.M), scores.rows, ordered=are_whole(scores.rows or ()))


def agreed(rosters: list[Roster]) -> Roster:
    """What several inputs say of the same rows."""
    roles: Roles = {}
    for roster in rosters:
        if "label" in roles and roster.roles.get("label", roles["label"]) != roles["label"]:
            raise InputError(f"{roster.name} has labels of its own; give one set with --labels")
        roles = roster.roles | roles
    return replace(rosters[0], roles=roles)


def together(rosters: list[Roster]) -> Roster:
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


def masses(roles: Roles, ids: list[str]) -> Vector:
    if not (cells := roles.get("weight")):
        return np.ones(len(ids))
    p = parse_numbers(cells, ".")[0]
    if len(wrong := np.flatnonzero(~(np.isfinite(p) & (p >= 0)))):
        raise InputError(
            f"row {ids[wrong[0]]} has the weight {cells[wrong[0]]!r}; give a number of at least 0"
        )
    return p


def part_codes(roles: Roles, ids: list[str], what: str) -> Indices | None:
    """Of the groups or of the folds."""
    if not (cells := roles.get(what)):
        return None
    if absent := [name for name, cell in zip(ids, cells, strict=True) if is_missing(cell)]:
        raise InputError(f"row {absent[0]} has no {what}; give every row one")
    return np.unique(cells, return_inverse=True)[1]
