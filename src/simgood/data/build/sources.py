"""One input and its test rows, taken through the three steps."""

from dataclasses import replace
from typing import Any

import numpy as np

from simgood.data.build.matrices import Scores, completed, scores_in, test_scores
from simgood.data.build.objects import feature_names, object_values
from simgood.data.decide.matrices import matrix_layout
from simgood.data.decide.objects import object_layout
from simgood.data.decide.pairs import pair_layout
from simgood.data.decide.roles import role_cells
from simgood.data.decide.tables import as_table
from simgood.data.limits import check_magnitude
from simgood.data.parse.files import parse
from simgood.data.source import MATRIX_KINDS, Layout, Request, Roster, Source
from simgood.data.table import Table


def read_source(name: str, item: Any, test: Any, request: Request) -> Source:
    tables = [as_table(parse(item, name), request.transpose)]
    if test is not None:
        tables.append(as_table(parse(test, f"the test data of {name}"), request.transpose))
    train = tables[0]
    layout = pair_layout(train, request) or matrix_layout(train, request)
    layout = layout or object_layout(train, request)
    if layout.kind in MATRIX_KINDS:
        source = _of_matrix(name, tables, layout, request)
    else:
        values, notes = object_values(tables, layout)
        rosters = [_roster(table, layout) for table in tables]
        features = feature_names(train, layout) if isinstance(values, np.ndarray) else []
        source = Source(name, layout.kind, values, rosters, tuple(notes), features)
    check_magnitude(train.name, source.values)
    return replace(
        source,
        notes=(*(note for table in tables for note in table.notes), *layout.reasons, *source.notes),
        guessed=request.kind is None,
        is_list=bool(layout.pair),
        doubt="\n".join([layout.doubt, *train.notes]),
    )


def _of_matrix(name: str, tables: list[Table], layout: Layout, request: Request) -> Source:
    train = completed(scores_in(tables[0], layout, request), layout.kind, request.missing_pairs)
    values, rosters, notes = train.M, [_matrix_roster(tables[0], layout, train)], train.notes
    for table in tables[1:]:
        named = replace(request, kind=layout.kind)
        own = layout if layout.pair else matrix_layout(table, named) or layout
        test = test_scores(scores_in(table, own, named), train, request.missing_pairs)
        values, notes = np.vstack([values, test.M]), (*notes, *test.notes)
        rosters.append(_matrix_roster(table, own, test))
    return Source(name, layout.kind, values, rosters, notes, lacks_diagonal=train.lacks_diagonal)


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
