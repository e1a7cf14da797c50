"""Rows to predict, read in the way that the training rows were."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from simgood.core.errors import WARNING, InputError
from simgood.core.rows import dense
from simgood.core.types import Rows
from simgood.readers.build.joins import in_order_of
from simgood.readers.build.objects import object_values, row_sizes
from simgood.readers.build.sources import new_scores
from simgood.readers.cells import some
from simgood.readers.decide.objects import object_layout
from simgood.readers.decide.roles import id_columns
from simgood.readers.decide.tables import as_table
from simgood.readers.limits import check_magnitude
from simgood.readers.options import Reading
from simgood.readers.parse.contents import Arrays, Contents
from simgood.readers.parse.files import parse
from simgood.readers.source import Encoding, Layout, Request, Roster
from simgood.readers.table import BLOCK, ROW_NAME, Table, by_name

OTHER_UNITS = 3  # the factor beyond the range of the training rows that gets a warning


def read_new(
    items: Mapping[str, Any], encodings: Mapping[str, Encoding]
) -> tuple[dict[str, Rows], list[str], list[str]]:
    """Each input's values, in the order of the first that has IDs; those IDs; and the notes."""
    values, rosters, notes = {}, dict[str, Roster](), []
    for name, encoding in encodings.items():
        values[name], rosters[name], said = _read(name, items[name], encoding)
        notes += said
    lead = max(rosters.values(), key=lambda roster: bool(roster.ids))
    for name, roster in rosters.items():
        if roster is not lead:
            places, note = in_order_of(lead, roster)
            values[name] = values[name][places]
            notes.append(note)
    return values, lead.ids or [str(row + 1) for row in range(lead.size)], notes


def _read(name: str, item: Any, encoding: Encoding) -> tuple[Rows, Roster, list[str]]:
    known = encoding.layout.values if encoding.has_names else ()
    table = as_table(_as_rows(parse(item, name), encoding), encoding.transpose, known)
    if encoding.matrix:
        scores, roster = new_scores(table, encoding, Request())
        values, notes = scores.M, list(scores.notes)
    else:
        values, roster, notes = _objects(table, encoding)
    check_magnitude(table.name, values)
    if encoding.sizes:
        notes += _about_units(table.name, values, *encoding.sizes)
    if encoding.kept is not None:
        values = values[:, encoding.kept]
    return values, roster, [*table.notes, *notes]


def _about_units(name: str, values: Rows, least: float, most: float) -> list[str]:
    usual = float(np.median(row_sizes(values)))
    if least / OTHER_UNITS <= usual <= most * OTHER_UNITS:
        return []
    return [
        f"{WARNING}the absolute values in a row of {name} sum to about {usual:.3g}, and those of "
        f"the training rows to between {least:.3g} and {most:.3g}. Check that the units agree."
    ]


def _as_rows(contents: Contents, encoding: Encoding) -> Contents:
    """A lone vector is one row, unless the rows have only one number each."""
    if not isinstance(contents, Arrays) or [a.ndim for a in contents.arrays.values()] != [1]:
        return contents
    is_column = (encoding.width == 1) != encoding.transpose
    shape = (-1, 1) if is_column else (1, -1)
    return replace(contents, arrays={key: a.reshape(shape) for key, a in contents.arrays.items()})


def _objects(table: Table, encoding: Encoding) -> tuple[Rows, Roster, list[str]]:
    if (table.format == "svmlight") != (encoding.layout.indices is not None):
        raise InputError(
            f"{table.name} must be in svmlight format if the training rows were, and only then, "
            "because its indices may count from 0 or from 1"
        )
    table, layout, notes = _matched(table, encoding)
    values, said = object_values([table], layout)
    if values.ndim == 2 and values.shape[1] != encoding.width:
        what = "steps" if layout.kind == "series" else "features"
        raise InputError(
            f"{table.name} has {values.shape[1]} {what}, but the model was fitted on "
            f"{encoding.width}; give it the same ones"
        )
    if values.ndim == 2:
        values = sparse.csr_array(values) if encoding.is_sparse else dense(values)
    if encoding.is_sparse and np.isnan(values.data).any():
        raise InputError(f"{table.name} has missing numbers, which sparse features cannot have")

    others = [column for column in table.plain if column.name not in layout.values]
    names = [c for c in others if c.name == layout.ids] or id_columns(others)
    roster = Roster(table.name, len(table), names[0].text if names else None, table.index)
    return values, roster, [*notes, *said]


def _matched(table: Table, encoding: Encoding) -> tuple[Table, Layout, list[str]]:
    """Columns go by name if both sides have names, and otherwise by position."""
    layout, has_names = encoding.layout, table.has_header and BLOCK not in table.columns
    has_all = set(layout.values) <= table.columns.keys()
    if has_all and (BLOCK in layout.values or (has_names and encoding.has_names)):
        expected = {*encoding.titles, ROW_NAME}
        extra = [name for name in table.columns if name not in expected]
        return table, layout, [f"{table.name}: not used: {some(extra)}."] if extra else []
    if layout.kind == "sequences":
        return table, replace(layout, values=[_sequence_column(table)]), []
    if has_names and encoding.has_names:
        absent = [name for name in layout.values if name not in table.columns]
        if any(set(layout.values) <= set(column.distinct) for column in table.plain[:1]):
            samples = "columns" if encoding.transpose else "rows"
            raise InputError(f"{table.name} is the other way round; make its objects the {samples}")
        raise InputError(
            f"{table.name} lacks the {'rows' if encoding.transpose else 'columns'} {some(absent)}, "
            f"on which the model was fitted; its own are {some(list(table.columns))}. Add them, "
            "as zeros if they count what did not occur"
        )
    note = f"{table.name}: the columns were matched to the training ones by position."
    if BLOCK in table.columns and not layout.categories:
        return table, replace(layout, values=[BLOCK]), [note]
    if BLOCK in layout.values:
        no_labels = replace(table, columns={})
        own = object_layout(table, Request(Reading(kind=layout.kind), labels=no_labels))
        if own.categories:
            raise InputError(f"{table.name} has text in {some([*own.categories])}; remove it")
        return table, own, [note, *own.notes]
    return _by_position(table, encoding), layout, [note]


def _sequence_column(table: Table) -> str:
    if len(table.columns) == 1:
        return next(iter(table.columns))
    return object_layout(table, Request(Reading(kind="sequences"))).values[0]


def _by_position(table: Table, encoding: Encoding) -> Table:
    """It may have all the training columns, or all but the label and its like, or the features."""
    layout, columns = encoding.layout, list(table.columns.values())
    unlabelled = [title for title in encoding.titles if title not in layout.roles.values()]
    if table.has_header and len(columns) not in (len(encoding.titles), len(unlabelled)):
        names = id_columns(table.plain)
        columns = [column for column in columns if column not in names]
    for titles in (layout.values, unlabelled, encoding.titles):
        if len(titles) == len(columns):
            renamed = (replace(c, name=title) for c, title in zip(columns, titles, strict=True))
            return replace(table, columns=by_name(renamed))
    raise InputError(
        f"{table.name} has {len(columns)} columns, but the model was fitted on "
        f"{len(layout.values)}; give it those, in the same order"
    )
