"""The layout of a table whose rows are texts. They are never guessed, but asked for."""

import shlex
from dataclasses import replace

from simgood.core.errors import WARNING, InputError
from simgood.readers.cells import some
from simgood.readers.decide.objects import not_used
from simgood.readers.decide.roles import assign_roles, without_roles
from simgood.readers.parse.prose import TEXT_NAMES
from simgood.readers.source import Layout, Request
from simgood.readers.table import Choice, Column, Table, titles_of


def text_layout(table: Table, request: Request) -> Layout | None:
    if request.options.kind != "text":
        return None
    named = [table.find(wanted) for wanted in request.roles.values()]
    offered = [c for c in table.plain if c.is_text and not c.is_left_out and c not in named]
    if not offered:
        raise InputError(
            f"{table.name} has no column of text; with several files, give --kind once for each, "
            "in their order"
        )
    chosen = [column for column in offered if column.choice is Choice.CHOSEN]
    used = chosen or [_likeliest(offered)]
    others = [column for column in table.plain if column not in used]
    layout, _ = assign_roles(table, others, request, "text")
    if unused := without_roles(others, layout):
        reason = f"the text is in {some(titles_of(used))}"
        layout = layout.noting(not_used(table.name, reason, titles_of(unused)))
    if rivals := [column for column in unused if column in offered and column.is_prose]:
        both = shlex.join(titles_of([*used, rivals[0]]))
        layout = layout.noting(
            f"{WARNING}{table.name}: the text was taken from {used[0].name!r}, and not from "
            f"{some(titles_of(rivals))}. Choose with --columns; to join two, --columns {both}."
        )
    return replace(layout, values=titles_of(used))


def _likeliest(columns: list[Column]) -> Column:
    """The most words in its distinct cells, among any that are called text or the like."""
    called = [column for column in columns if TEXT_NAMES.fullmatch(column.name)]
    return max(called or columns, key=lambda c: sum(len(cell.split()) for cell in c.distinct))
