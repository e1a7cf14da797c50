"""The columns that the user chose, dropped, or declared to hold categories."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import NamedTuple

from simgood.core.errors import InputError
from simgood.core.forms import flag_of
from simgood.readers.cells import some
from simgood.readers.options import Reading
from simgood.readers.table import BLOCK, Choice, Column, Table


def with_choices(table: Table, options: Reading) -> Table:
    """Among several inputs, one that has none of the `--columns` is left whole."""
    named = {option: _named(table, names) for option, names in options.named_columns.items()}
    columns = {}
    for title, column in table.columns.items():
        if column in named["drop"]:
            columns[title] = replace(column, choice=Choice.DROPPED)
        elif column in named["columns"]:
            columns[title] = replace(column, choice=Choice.CHOSEN)
        elif named["columns"]:
            columns[title] = replace(column, choice=Choice.PASSED_OVER)
        else:
            columns[title] = column
        if column in named["categorical"] and not column.is_vectors:
            columns[title] = replace(columns[title], nominal=True, is_declared=True)
    return replace(table, columns=columns, takes_options=True)


class Found(NamedTuple):
    names: set[str]  # those among the user's that match a column of one input
    instead: str  # what that input has


def found_choices(table: Table, options: Reading) -> Found:
    names = {name for given in options.named_columns.values() for name in given}
    instead = f"{table.name} has {some(list(table.columns))}, at positions from 1"
    if BLOCK in table.columns:
        instead = f"{table.name} is one array, so save the part that you want, or save a table"
    return Found({name for name in names if _named(table, [name])}, instead)


def check_choices(found: Sequence[Found], options: Reading) -> None:
    """Every name must be found in some input."""
    for option, names in options.named_columns.items():
        for name in names:
            if not any(name in each.names for each in found):
                instead = "; ".join(each.instead for each in found)
                raise InputError(f"{flag_of(option)} {name!r} matches no column: {instead}")


def _named(table: Table, names: Iterable[str]) -> set[Column]:
    """A title goes before a position, and a position before a pattern."""
    if BLOCK in table.columns:
        return set()
    found = set()
    for name in names:
        if column := table.columns.get(name) or table.find(name):
            found.add(column)
        else:
            pattern = name.casefold()
            found |= {c for c in table.columns.values() if fnmatchcase(c.name.casefold(), pattern)}
    return found
