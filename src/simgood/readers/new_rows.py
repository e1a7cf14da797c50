"""Rows to predict, read in the way that the training rows were."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from simgood.core.errors import InputError
from simgood.core.rows import dense
from simgood.core.types import Rows
from simgood.readers.build.objects import object_values, row_sizes
from simgood.readers.decide.joins import in_order_of
from simgood.readers.decide.new_rows import about_units, as_rows, matched_columns, new_ids
from simgood.readers.decide.tables import as_table
from simgood.readers.limits import check_magnitude
from simgood.readers.matrices import new_scores
from simgood.readers.parse.files import parse
from simgood.readers.source import Encoding, Request, Roster
from simgood.readers.table import Table


def read_new(
    items: Mapping[str, Any], encodings: Mapping[str, Encoding]
) -> tuple[dict[str, Rows], list[str], list[str]]:
    """Each input's values, in the order of the first that has IDs; those IDs; and the notes."""
    values: dict[str, Rows] = {}
    rosters: dict[str, Roster] = {}
    notes = []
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
    known: Sequence[str] = ()
    if encoding.has_names:
        known = encoding.layout.values
    table = as_table(as_rows(parse(item, name), encoding), encoding.transpose, known)
    if encoding.matrix:
        scores, roster = new_scores(table, encoding, Request())
        values = scores.M
        notes = list(scores.notes)
    else:
        values, roster, notes = _objects(table, encoding)
    check_magnitude(table.name, values)
    if encoding.sizes:
        notes += about_units(table.name, row_sizes(values), *encoding.sizes)
    if encoding.kept is not None:
        values = values[:, encoding.kept]
    return values, roster, [*table.notes, *notes]


def _objects(table: Table, encoding: Encoding) -> tuple[Rows, Roster, list[str]]:
    if (table.format == "svmlight") != (encoding.layout.indices is not None):
        raise InputError(
            f"{table.name} must be in svmlight format if the training rows were, and only then, "
            "because its indices may count from 0 or from 1"
        )
    table, layout = matched_columns(table, encoding)
    values, notes = object_values([table], layout)
    if layout.kind != "sequences":
        values = _like_the_training_rows(table.name, values, encoding)
    roster = Roster(table.name, len(table), new_ids(table, layout), table.index)
    return values, roster, [*layout.notes, *notes]


def _like_the_training_rows(name: str, values: Rows, encoding: Encoding) -> Rows:
    if values.shape[1] != encoding.width:
        what = "steps" if encoding.layout.kind == "series" else "features"
        raise InputError(
            f"{name} has {values.shape[1]} {what}, but the model was fitted on "
            f"{encoding.width}; give it the same ones"
        )
    if not encoding.is_sparse:
        return dense(values)
    values = sparse.csr_array(values)
    if np.isnan(values.data).any():
        raise InputError(f"{name} has missing numbers, which sparse features cannot have")
    return values
