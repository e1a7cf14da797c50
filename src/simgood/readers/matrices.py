"""The whole matrix of one input, and the scores of new rows. Each step decides, and then builds."""

from dataclasses import replace

import numpy as np
from scipy.sparse import issparse

from simgood.core.errors import InputError
from simgood.readers.build import matrices as build
from simgood.readers.build.rosters import matrix_roster
from simgood.readers.cells import has_names
from simgood.readers.decide import scores as decide
from simgood.readers.decide.matrices import serial_numbers
from simgood.readers.decide.new_rows import new_matrix_layout
from simgood.readers.decide.tables import from_condensed
from simgood.readers.limits import check_limit
from simgood.readers.source import Encoding, Layout, Outline, Request, Roster, Scores
from simgood.readers.table import Table


def training_scores(table: Table, layout: Layout, request: Request) -> Scores:
    """With the columns in the order of the rows, and the other half and the diagonal filled."""
    name = table.name
    found = _given(table, layout, request)
    if decide.is_condensed(table, found):
        found = Scores(name, from_condensed(name, found.M.ravel()))
    _check_square(found, layout.kind)
    ids = decide.object_ids(found)
    given = found.M[:, decide.column_order(found, found.rows)]
    M = build.mirrored(given, decide.empty_half(given), found.is_list)
    if M is not given and not np.array_equal(M, given, equal_nan=True):
        found = found.noting(f"{name}: a pair that is given in one direction holds in both.")
    if np.isnan(M).all():
        raise InputError(f"{name} holds no score")
    found = replace(found, M=M, rows=ids, columns=ids)
    if (own := decide.own_score(found, layout.kind)) is not None:
        found = build.with_diagonal(found, own)
    return build.filled(found, request.missing_pairs, found.outline)


def new_scores(table: Table, encoding: Encoding, request: Request) -> tuple[Scores, Roster]:
    """Of test rows, or of rows to predict, with the columns of the training matrix."""
    train = encoding.matrix
    assert train
    rule = encoding.missing_pairs
    options = replace(request.options, kind=encoding.layout.kind, missing_pairs=rule)
    request = replace(request, options=options)
    layout = new_matrix_layout(table, encoding, request)
    found = _new_rows(_given(table, layout, request), train)
    if found.M.shape[1] != train.size or not len(found.M):
        raise InputError(
            f"{found.name} has {len(found.M)} new rows and {found.M.shape[1]} columns; it needs a "
            f"column for each of the {train.size} rows of {train.name}"
        )
    if has_names(train.ids) and not found.columns:
        found = found.noting(f"{found.name} has no IDs, so its columns were matched by position.")
    found = replace(found, M=found.M[:, decide.column_order(found, train.ids)], columns=train.ids)
    return build.filled(found, rule, train), matrix_roster(table, layout, found)


def _given(table: Table, layout: Layout, request: Request) -> Scores:
    if layout.pair:
        return build.from_pairs(table, layout)
    if not layout.values:
        raise InputError(f"{table.name} has no columns of scores; leave out --kind")
    ids = table.text(layout.ids or None)
    X = table.columns[layout.values[0]].cells
    if not issparse(X):
        return build.from_columns(table, layout, ids)
    if table.format == "svmlight":
        check_limit(table.name, max(X.shape) - 1, "rows of a matrix")
        return build.from_libsvm(table.name, X, serial_numbers(table))
    check_limit(table.name, max(X.shape), "rows of a matrix")
    return build.from_sparse(table.name, X, ids, decide.unstored_is_zero(table.name, X, request))


def _check_square(found: Scores, kind: str) -> None:
    n, m = found.M.shape
    if n != m:
        odd = set(found.rows or ()) ^ set(found.columns or ())
        remedy = "if these are features, pass --kind features"
        if len(odd) == 1:
            remedy = f"give {odd.pop()!r} both a row and a column, or neither; {remedy}"
        raise InputError(
            f"{found.name} has {n} rows and {m} columns, but a {kind} matrix is square; {remedy}"
        )
    check_limit(found.name, n, "rows of a matrix")


def _new_rows(found: Scores, train: Outline) -> Scores:
    """The file may hold the old objects too."""
    if found.is_list or found.M.shape[1] > train.size:
        found = found.noting(*decide.about_old_scores(found, train))
    if not train.ids:
        return found
    if found.is_list and found.columns:  # of pairs, as a sparse matrix has no titles
        return build.new_pairs(found, train.ids)
    if not decide.has_more_objects(found, train.ids, train.name):
        return found
    if order := decide.square_order(found, train.ids):  # then it may be only a triangle
        M = found.M[:, order]
        rows = found.rows or found.titles
        found = replace(found, M=build.mirrored(M, decide.empty_half(M)), rows=rows, columns=rows)
    found = build.new_part(found, train.ids, decide.training_columns(found, train.ids))
    note = f"{found.name}: its {len(found.M)} new rows were read, against the rows of {train.name}."
    return found.noting(note)
