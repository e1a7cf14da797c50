"""Rows to predict, read in the way that the training rows were."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from simgood.core.errors import InputError
from simgood.core.rows import dense, is_sparse
from simgood.core.types import STRING_KINDS, Rows
from simgood.readers.build.objects import feature_names, object_values, row_sizes
from simgood.readers.decide import new_rows as decide
from simgood.readers.decide.grids import continued
from simgood.readers.decide.joins import in_order_of
from simgood.readers.decide.likeness import about_likeness
from simgood.readers.decide.tables import as_table
from simgood.readers.limits import check_magnitude
from simgood.readers.matrices import new_scores
from simgood.readers.parse.contents import Grid
from simgood.readers.parse.files import parse, parse_in_blocks
from simgood.readers.source import Encoding, Request, Roster
from simgood.readers.table import Table


@dataclass(frozen=True, eq=False)
class NewRows:
    values: Rows
    roster: Roster
    notes: list[str]
    features: Sequence[str] = ()  # the name of each column of the values, if they have names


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
    return values, lead.ids or _numbers(lead.size), notes


def _read(name: str, item: Any, encoding: Encoding) -> tuple[Rows, Roster, list[str]]:
    tables = _tables(name, item, encoding)
    if encoding.matrix:
        (table,) = tables
        scores, roster = new_scores(table, encoding, Request())
        new = NewRows(scores.M, roster, [*table.notes, *scores.notes])
    else:
        new = _objects(tables, encoding)
    values, features, roster = new.values, new.features, new.roster
    check_magnitude(roster.name, values)

    notes, ids, doubts = list(new.notes), roster.ids or _numbers(roster.size), []
    if features and encoding.layout.kind == "features" and not encoding.is_sparse:
        notes += decide.about_empty_rows(roster.name, values, features, encoding.layout, ids)
    if encoding.sizes:
        doubts = decide.about_units(roster.name, row_sizes(values), *encoding.sizes)
    if encoding.kept is not None:
        values = values[:, encoding.kept]
        features = features and [features[j] for j in encoding.kept]
    if profile := encoding.profile:
        kind = encoding.layout.kind
        doubts = about_likeness(roster.name, values, kind, profile, features, ids) or doubts
    return values, roster, [*notes, *doubts]


def _numbers(count: int) -> list[str]:
    return [str(row + 1) for row in range(count)]


def _tables(name: str, item: Any, encoding: Encoding) -> Iterator[Table]:
    """One, or several if it is a long file with an object on each line."""
    known: Sequence[str] = ()
    if encoding.has_names:
        known = encoding.layout.values
    if encoding.matrix or encoding.transpose:
        blocks = iter([parse(item, name, encoding.dialect)])
    else:
        blocks = parse_in_blocks(item, name, encoding.dialect)
    first = as_table(decide.as_rows(next(blocks), encoding), encoding.transpose, known)
    yield first
    for block in blocks:
        assert isinstance(block, Grid)
        yield continued(block, first)


def _objects(tables: Iterator[Table], encoding: Encoding) -> NewRows:
    """What is said of several blocks is said of the first alone."""
    first, id_column = _block(next(tables), encoding)
    parts = [first, *(_block(table, encoding, id_column)[0] for table in tables)]
    if len(parts) == 1:
        return first
    values: Any = [part.values for part in parts]
    values = sparse.vstack(values, "csr") if encoding.is_sparse else np.concatenate(values)
    ids = first.roster.ids and [name for part in parts for name in part.roster.ids or ()]
    notes = {re.sub(r"\d+", "", note): note for part in parts[::-1] for note in part.notes}
    roster = Roster(first.roster.name.rpartition(" (block")[0], values.shape[0], ids)
    return replace(first, values=values, roster=roster, notes=list(notes.values()))


def _block(
    table: Table, encoding: Encoding, id_column: str | None = None
) -> tuple[NewRows, str | None]:
    if (table.format == "svmlight") != (encoding.layout.indices is not None):
        raise InputError(
            f"{table.name} must be in svmlight format if the training rows were, and only then, "
            "because its indices may count from 0 or from 1"
        )
    table, layout = decide.matched_columns(table, encoding)
    table = decide.with_categories(table, layout)
    values, notes = object_values([table], layout)
    features = []
    if layout.kind not in STRING_KINDS:
        if not is_sparse(values):
            features = feature_names(table, layout)
        values = _like_the_training_rows(table.name, values, encoding)
    id_column = id_column or decide.new_id_column(table, layout)
    if id_column is None:
        notes += decide.about_blank_lines(table)
    roster = Roster(table.name, len(table), table.text(id_column), table.index)
    return NewRows(values, roster, [*table.notes, *layout.notes, *notes], features), id_column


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
