"""Each input and its test rows, taken through the three steps and put in one order."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from simgood.core.rows import is_sparse
from simgood.core.types import MATRIX_KINDS, STRING_KINDS, Rows
from simgood.readers.build.objects import feature_names, object_values, row_sizes, svmlight_indices
from simgood.readers.build.rosters import matrix_roster, roster_of
from simgood.readers.cells import has_names
from simgood.readers.decide.choices import with_choices
from simgood.readers.decide.joins import in_order_of, match
from simgood.readers.decide.matrices import matrix_layout
from simgood.readers.decide.new_rows import about_shift, with_categories, with_titles
from simgood.readers.decide.objects import object_layout
from simgood.readers.decide.other_tasks import check_one_row_each
from simgood.readers.decide.pairs import pair_layout
from simgood.readers.decide.side_files import listed_ids
from simgood.readers.decide.tables import as_table
from simgood.readers.decide.texts import text_layout
from simgood.readers.limits import check_magnitude
from simgood.readers.matrices import new_scores, training_scores
from simgood.readers.options import Reading
from simgood.readers.parse.files import parse
from simgood.readers.source import Encoding, Layout, Request, Source
from simgood.readers.table import Table


def read_table(name: str, item: Any, options: Reading) -> Table:
    dialect = replace(options.dialect, is_prose=options.kind == "text")
    return as_table(parse(item, name, dialect), options.transpose)


def read_source(name: str, train: Table, test: Any, request: Request) -> Source:
    train = with_choices(train, request.options)
    tables = [train]
    if test is not None:
        tables.append(read_table(f"the test data of {name}", test, request.options))
    layout = text_layout(train, request) or pair_layout(train, request)
    layout = layout or matrix_layout(train, request) or object_layout(train, request)
    if layout.kind in MATRIX_KINDS:
        source = _of_matrix(name, tables, layout, request)
    else:
        check_one_row_each(train, request.labels)
        tables[1:] = [with_categories(with_titles(t, [*train.columns]), layout) for t in tables[1:]]
        source = _of_objects(name, tables, layout, request)
    check_magnitude(train.name, source.values)
    if request.ids:
        source = _with_ids(source, request.ids, request.labels)
    return replace(
        source,
        notes=(*(note for table in tables for note in table.notes), *layout.notes, *source.notes),
        asked_for=frozenset(column.name for column in train.plain if column.is_asked_for),
        guessed=request.options.kind is None,
        is_list=bool(layout.pair),
        doubt="\n".join([layout.doubt, *train.notes]),
    )


def _of_objects(name: str, tables: list[Table], layout: Layout, request: Request) -> Source:
    layout = replace(layout, indices=svmlight_indices(tables))
    values, notes = object_values(tables, layout)
    rosters = [roster_of(table, layout) for table in tables]
    if len(tables) > 1 and layout.indices is not None and layout.kind == "features":
        notes = about_shift(*tables) + notes
    features = []
    if not is_sparse(values):
        features = feature_names(tables[0], layout)
    encoding = _encoding(tables[0], layout, request, values)
    if layout.kind not in STRING_KINDS:
        sizes = row_sizes(values)[: len(tables[0])]
        encoding = replace(encoding, sizes=(float(sizes.min()), float(sizes.max())))
    return Source(name, layout.kind, values, rosters, encoding, features).noting(*notes)


def _of_matrix(name: str, tables: list[Table], layout: Layout, request: Request) -> Source:
    train = training_scores(tables[0], layout, request)
    roster = matrix_roster(tables[0], layout, train)
    outline = train.outline
    if request.ids and not has_names(outline.ids):  # they also name the columns of new rows
        sizes = outline.size, outline.size + sum(map(len, tables[1:]))
        ids = listed_ids(request.ids, request.labels, outline.name, sizes)
        outline = replace(outline, ids=ids[: outline.size])
    encoding = replace(_encoding(tables[0], layout, request, train.M), matrix=outline)
    source = Source(name, layout.kind, train.M, [roster], encoding, notes=train.notes)
    if len(tables) > 1:
        test, test_roster = new_scores(tables[1], encoding, request)
        source = replace(source, values=np.vstack([train.M, test.M]), rosters=[roster, test_roster])
        source = source.noting(*test.notes)
    return replace(source, lacks_diagonal=train.lacks_diagonal)


def _encoding(table: Table, layout: Layout, request: Request, values: Rows) -> Encoding:
    return Encoding(
        replace(layout, doubt="", notes=()),
        titles=list(table.columns),
        has_names=table.has_titles,
        transpose=bool(request.options.transpose),
        width=math.prod(values.shape[1:]),  # a sequence counts as 1
        is_sparse=is_sparse(values),
        missing_pairs=request.missing_pairs,
        score_column=request.options.score_column,
        delimiter=request.options.dialect.delimiter,
        charset=request.options.dialect.encoding,
    )


def _with_ids(source: Source, table: Table, labels: Table | None) -> Source:
    """Named by a table of IDs, for the training rows or for all. Rows with names keep them."""
    train, *tests = source.rosters
    if has_names(train.ids):
        return source.noting(f"{train.name} has IDs, and keeps them.")
    ids = listed_ids(table, labels, train.name, (train.size, source.values.shape[0]))
    rosters = [replace(train, ids=ids[: train.size])]
    rosters += [replace(test, ids=ids[train.size :] or test.ids) for test in tests]
    note = f"The rows of {train.name} are named by {table.name}, starting with {ids[0]!r}."
    return replace(source, rosters=rosters).noting(note)


def aligned(source: Source, lead: Source) -> Source:
    """With its rows in the order of the lead's."""
    if source is lead:
        return source
    order: list[int] = []
    rosters = []
    for own, wanted in zip(source.rosters, lead.rosters, strict=True):
        match(own, wanted, "row")  # neither may have a row to spare
        places, note = in_order_of(wanted, own)
        order += [len(order) + place for place in places]
        rosters.append(replace(wanted, name=own.name, roles=own.roles_at(places)))
        source = source.noting(note)
    return replace(source.taken(np.array(order)), rosters=rosters)
