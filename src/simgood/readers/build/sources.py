"""One input and its test rows, taken through the three steps."""

from dataclasses import replace
from typing import Any

import numpy as np

from simgood.core.rows import is_sparse
from simgood.core.types import MATRIX_KINDS, Rows
from simgood.readers.build.joins import has_names, listed_ids, with_ids
from simgood.readers.build.matrices import Scores, completed, scores_in
from simgood.readers.build.new_scores import test_scores
from simgood.readers.build.objects import feature_names, object_values, row_sizes, svmlight_indices
from simgood.readers.decide.matrices import matrix_layout
from simgood.readers.decide.objects import object_layout
from simgood.readers.decide.pairs import new_pair_layout, pair_layout
from simgood.readers.decide.roles import role_cells
from simgood.readers.decide.tables import as_table
from simgood.readers.limits import check_magnitude
from simgood.readers.parse.files import parse
from simgood.readers.source import Encoding, Layout, Request, Roster, Source
from simgood.readers.table import BLOCK, Table


def read_source(name: str, item: Any, test: Any, request: Request) -> Source:
    tables = [as_table(parse(item, name), request.options.transpose)]
    if test is not None:
        tables.append(as_table(parse(test, f"the test data of {name}"), request.options.transpose))
    train = tables[0]
    layout = pair_layout(train, request) or matrix_layout(train, request)
    layout = layout or object_layout(train, request)
    if layout.kind in MATRIX_KINDS:
        source = _of_matrix(name, tables, layout, request)
    else:
        source = _of_objects(name, tables, layout, request)
    check_magnitude(train.name, source.values)
    if request.ids:
        source = with_ids(source, request.ids, request.labels)
    return replace(
        source,
        notes=(*(note for table in tables for note in table.notes), *layout.notes, *source.notes),
        guessed=request.options.kind is None,
        is_list=bool(layout.pair),
        doubt="\n".join([layout.doubt, *train.notes]),
    )


def _of_objects(name: str, tables: list[Table], layout: Layout, request: Request) -> Source:
    layout = replace(layout, indices=svmlight_indices(tables))
    values, notes = object_values(tables, layout)
    rosters = [_roster(table, layout) for table in tables]
    features = feature_names(tables[0], layout) if isinstance(values, np.ndarray) else []
    encoding = _encoding(tables[0], layout, request, values)
    if layout.kind != "sequences":
        sizes = row_sizes(values)[: len(tables[0])]
        encoding = replace(encoding, sizes=(float(sizes.min()), float(sizes.max())))
    return Source(name, layout.kind, values, rosters, encoding, tuple(notes), features)


def _of_matrix(name: str, tables: list[Table], layout: Layout, request: Request) -> Source:
    given = scores_in(tables[0], layout, request, may_be_condensed=True)
    train = completed(given, layout.kind, request.missing_pairs)
    values, rosters, notes = train.M, [_matrix_roster(tables[0], layout, train)], train.notes
    outline = train.outline
    if request.ids and not has_names(outline.ids):  # they also name the columns of new rows
        sizes = len(values), len(values) + sum(map(len, tables[1:]))
        ids = listed_ids(request.ids, request.labels, outline.name, sizes)
        outline = replace(outline, ids=ids[: len(values)])
    encoding = replace(_encoding(tables[0], layout, request, values), matrix=outline)
    for table in tables[1:]:
        test, roster = new_scores(table, encoding, request)
        values, notes = np.vstack([values, test.M]), (*notes, *test.notes)
        rosters.append(roster)
    source = Source(name, layout.kind, values, rosters, encoding, notes)
    return replace(source, lacks_diagonal=train.lacks_diagonal)


def new_scores(table: Table, encoding: Encoding, roles: Request) -> tuple[Scores, Roster]:
    """The scores of test rows, or of rows to predict, against the training rows."""
    assert encoding.matrix
    layout = encoding.layout
    options = replace(roles.options, kind=layout.kind, missing_pairs=encoding.missing_pairs)
    request = replace(roles, options=options)
    if not (layout.pair and set(layout.pair) <= table.columns.keys()):
        listed = new_pair_layout(table, encoding)
        layout = listed or matrix_layout(table, request) or layout
    given = scores_in(table, layout, request, may_be_condensed=False)
    scores = test_scores(given, encoding.matrix, encoding.missing_pairs)
    return scores, _matrix_roster(table, layout, scores)


def _encoding(table: Table, layout: Layout, request: Request, values: Rows) -> Encoding:
    return Encoding(
        replace(layout, doubt="", notes=()),
        titles=list(table.columns),
        has_names=table.has_header and BLOCK not in table.columns,
        transpose=bool(request.options.transpose),
        width=values.shape[1] if values.ndim == 2 else 1,
        is_sparse=is_sparse(values),
        missing_pairs=request.missing_pairs,
        score_column=request.options.score_column,
    )


def _roster(table: Table, layout: Layout) -> Roster:
    """A test table may lack the IDs and the labels."""
    present = {name for name, column in table.columns.items() if not column.is_vectors}
    ids = table.columns[layout.ids].text if layout.ids in present else None
    roles = {role: name for role, name in layout.roles.items() if name in present}
    return Roster(table.name, len(table), ids, table.index, role_cells(table, roles))


def _matrix_roster(table: Table, layout: Layout, scores: Scores) -> Roster:
    if len(scores.M) == len(table) and not layout.pair:
        return replace(_roster(table, layout), ids=scores.rows)
    is_numbered = all(map(str.isdecimal, scores.rows or ()))
    return Roster(table.name, len(scores.M), scores.rows, ordered=is_numbered)
