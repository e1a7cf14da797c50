"""How the table of test rows, or of rows to predict, corresponds to that of the training rows."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from simgood.core.errors import WARNING, InputError
from simgood.core.types import STRING_KINDS, Matrix, Vector
from simgood.readers.cells import number, some, spelling, word
from simgood.readers.decide.matrices import matrix_layout
from simgood.readers.decide.objects import object_layout
from simgood.readers.decide.pairs import new_pair_layout
from simgood.readers.decide.roles import id_columns
from simgood.readers.decide.rules import first_answer
from simgood.readers.decide.texts import text_layout
from simgood.readers.options import Reading
from simgood.readers.parse.contents import Arrays, Contents
from simgood.readers.source import BIT, Encoding, Layout, Request
from simgood.readers.table import BLOCK, ROW_NAME, Column, Table, by_name

OTHER_UNITS = 3  # the factor beyond the range of the training rows that gets a warning
FLAGS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
Matched = tuple[Table, Layout]


def as_rows(contents: Contents, encoding: Encoding) -> Contents:
    """A lone vector is one row, unless the rows have only one number each."""
    if not isinstance(contents, Arrays) or [a.ndim for a in contents.arrays.values()] != [1]:
        return contents
    ((key, vector),) = contents.arrays.items()
    if (encoding.width == 1) != encoding.transpose:
        return replace(contents, arrays={key: vector.reshape(-1, 1)})
    return replace(contents, arrays={key: vector.reshape(1, -1)})


def new_matrix_layout(table: Table, encoding: Encoding, request: Request) -> Layout:
    layout = encoding.layout
    if layout.pair and set(layout.pair) <= table.columns.keys():
        return layout
    return new_pair_layout(table, encoding) or matrix_layout(table, request) or layout


def matched_columns(table: Table, encoding: Encoding) -> Matched:
    """Columns go by name if both sides have names, and otherwise by position."""
    if encoding.has_names:
        table = with_titles(table, encoding.titles)
    if matched := first_answer((same_names, the_strings, names_are_lacking), table, encoding):
        return matched
    note = f"{table.name}: the columns were matched to the training ones by position."
    matched = first_answer((one_array, columns_for_an_array), table, encoding)
    table, layout = matched or same_order(table, encoding)
    return table, replace(layout, notes=(note, *layout.notes))


def with_titles(table: Table, titles: Sequence[str]) -> Table:
    """One that is spelt otherwise than in training, as Height for height or 400.0 for 400, gets the
    training title. That must be the only one that it could mean."""
    if not table.has_titles or table.columns.keys() >= set(titles):
        return table
    spare = set(table.columns) - set(titles)
    renamed = _twins(spare, set(titles) - set(table.columns), _title_key)
    if not renamed:
        return table
    columns = (replace(c, name=renamed.get(title, title)) for title, c in table.columns.items())
    first = min(renamed)
    note = f"{table.name}: titles were matched despite their spelling, as {first!r} with "
    return replace(table, columns=by_name(columns)).noting(f"{note}{renamed[first]!r}.")


def with_categories(table: Table, layout: Layout) -> Table:
    """The same for categories, as 1.0 for 1, or 1 for True. Many that stay new get a warning."""
    columns, notes = dict(table.columns), []
    for title, known in layout.categories.items():
        if title not in columns or (column := columns[title]).is_vectors:
            continue
        if known == BIT:
            known = ["", "false", "true"]
        categories = np.array(_as_known(column, known), object)
        columns[title] = Column(title, categories[column.coded[0]], nominal=True, is_declared=True)
        unseen = sorted(set(categories) - set(known))
        if (count := int(np.isin(categories, unseen)[column.coded[0]].sum())) > len(table) / 10:
            notes.append(
                f"{WARNING}{table.name}: {count} of {len(table)} rows have a category in {title!r} "
                f"that is new, and matches none: {some(unseen)}. Training had {some(known)}."
            )
        elif count:
            notes.append(
                f"{table.name}: categories that are new match none, in {title!r}: {some(unseen)}, "
                f"in {count} of {len(table)} rows."
            )
    return replace(table, columns=columns).noting(*notes)


def _as_known(column: Column, known: list[str]) -> list[str]:
    """Each distinct cell as it stands, or else without its case, or else by its value."""
    exact = set(known)
    both = zip(column.distinct, column.categories, strict=True)
    found = [cell if cell in exact else category for cell, category in both]
    renamed = _twins(set(found) - exact, known, _category_key, many=True)
    return [renamed.get(cell, cell) for cell in found]


def _twins(
    new: Collection[str], old: Collection[str], key: Callable[[str], object], many: bool = False
) -> dict[str, str]:
    """Each new name with the only old one that has its key. `many` may get the same."""
    old_keys, new_keys = Counter(map(key, old)), Counter(map(key, new))
    by_key = {key(name): name for name in old if old_keys[key(name)] == 1}
    matched = [name for name in new if key(name) in by_key]
    return {name: by_key[key(name)] for name in matched if many or new_keys[key(name)] == 1}


def _title_key(title: str) -> object:
    return number(title) or spelling(title.replace("_", " "))


def _category_key(category: str) -> object:
    value = number(category)
    if value is None or np.isnan(value):
        return FLAGS.get(word(category), word(category))
    return value


def same_names(table: Table, encoding: Encoding) -> Matched | None:
    layout = encoding.layout
    are_named = BLOCK in layout.values or (table.has_titles and encoding.has_names)
    if not are_named or not set(layout.values) <= table.columns.keys():
        return None
    expected = {*encoding.titles, ROW_NAME}
    if extra := [name for name in table.columns if name not in expected]:
        layout = layout.noting(f"{table.name}: not used: {some(extra)}.")
    return table, layout


def the_strings(table: Table, encoding: Encoding) -> Matched | None:
    if encoding.layout.kind not in STRING_KINDS:
        return None
    values: Sequence[str] = list(table.columns)
    if len(encoding.layout.values) > 1:  # the texts of several columns were joined
        return None
    if len(values) > 1:
        request = Request(Reading(kind=encoding.layout.kind))
        values = (text_layout(table, request) or object_layout(table, request)).values
    return table, replace(encoding.layout, values=values)


def names_are_lacking(table: Table, encoding: Encoding) -> None:
    if not (table.has_titles and encoding.has_names):
        return
    objects, features = "rows", "columns"
    if encoding.transpose:
        objects, features = features, objects
    wanted = encoding.layout.values
    if any(set(wanted) <= set(column.distinct) for column in table.plain[:1]):
        raise InputError(f"{table.name} is the other way round; make its objects the {objects}")
    absent = [name for name in wanted if name not in table.columns]
    remedy = "Check that this is the right file"
    if len(absent) < len(wanted):
        remedy = "Add them, as zeros if they count what did not occur"
        if spare := [name for name in table.columns if name not in (*encoding.titles, ROW_NAME)]:
            remedy += f", or rename {some(spare)}"
    raise InputError(
        f"{table.name} lacks the {features} {some(absent)}, on which the model was fitted; its "
        f"own are {some(list(table.columns))}. {remedy}"
    )


def one_array(table: Table, encoding: Encoding) -> Matched | None:
    if BLOCK in table.columns and not encoding.layout.categories:
        return table, replace(encoding.layout, values=[BLOCK])
    return None


def columns_for_an_array(table: Table, encoding: Encoding) -> Matched | None:
    if BLOCK not in encoding.layout.values:
        return None
    no_labels = replace(table, columns={})
    own = object_layout(table, Request(Reading(kind=encoding.layout.kind), labels=no_labels))
    if own.categories:
        raise InputError(f"{table.name} has text in {some([*own.categories])}; remove it")
    return table, own


def same_order(table: Table, encoding: Encoding) -> Matched:
    """It may have all the training columns, or all but the label and its like, or the features."""
    layout = encoding.layout
    columns = list(table.columns.values())
    unlabelled = [title for title in encoding.titles if title not in layout.roles.values()]
    if table.has_header and len(columns) not in (len(encoding.titles), len(unlabelled)):
        names = id_columns(table.plain)
        columns = [column for column in columns if column not in names]
    for titles in (layout.values, unlabelled, encoding.titles):
        if len(titles) == len(columns):
            renamed = (replace(c, name=title) for c, title in zip(columns, titles, strict=True))
            return replace(table, columns=by_name(renamed)), layout
    raise InputError(
        f"{table.name} has {len(columns)} columns, but the model was fitted on "
        f"{len(layout.values)}; give it those, in the same order"
    )


def new_id_column(table: Table, layout: Layout) -> str | None:
    others = [column for column in table.plain if column.name not in layout.values]
    found = [column for column in others if column.name == layout.ids] or id_columns(others)
    return next((column.name for column in found), None)


def about_blank_lines(table: Table) -> list[str]:
    """For rows that have no IDs, and so are known by their numbers."""
    if not (between := [n for n in table.blank_lines if table.lines[0] < n < table.lines[-1]]):
        return []
    return [
        f"{WARNING}{table.name}: a blank line is no row, and gets no prediction: line "
        f"{some(between)}. The rows are numbered without them."
    ]


def about_empty_rows(
    name: str, X: Matrix, features: Sequence[str], layout: Layout, ids: Sequence[str]
) -> list[str]:
    """Rows with no number and no known category. A bit that is not set may be a true answer."""
    is_filled, seen = np.zeros(len(X), bool), set()
    for feature, values in zip(features, X.T, strict=True):
        known = layout.categories.get(feature)
        if not known:
            is_filled |= ~np.isnan(values)
        elif known == BIT:
            return []
        elif known[0] or feature in seen:  # the first may stand for an empty cell
            is_filled |= values != 0
        seen.add(feature)
    empty = [ids[row] or f"row {row + 1}" for row in np.flatnonzero(~is_filled).tolist()]
    if not empty:
        return []
    return [
        f"{WARNING}{name}: these rows have no numbers and no known category, so their predictions "
        f"mean nothing: {some(empty)}."
    ]


def about_units(name: str, sizes: Vector, least: float, most: float) -> list[str]:
    usual = float(np.median(sizes))
    if least / OTHER_UNITS <= usual <= most * OTHER_UNITS:
        return []
    return [
        f"{WARNING}the absolute values in a row of {name} sum to about {usual:.3g}, and those of "
        f"the training rows to between {least:.3g} and {most:.3g}. Check that the units agree."
    ]


def about_shift(train: Table, test: Table) -> list[str]:
    """For files in svmlight format."""
    if not _is_shifted(*(csr_array(table.columns[BLOCK].cells) for table in (train, test))):
        return []
    return [
        f"{WARNING}the indices of {test.name} look shifted by one from those of {train.name}. "
        "If one counts from 0 and one from 1, save both alike."
    ]


def _is_shifted(train: Any, test: Any) -> bool:
    """Both ends of the range move by one, or a shift halves the mismatch in use of the indices."""
    low = test.indices.min() - train.indices.min()
    high = test.indices.max() - train.indices.max()
    shares = np.r_[np.full(train.nnz, 1 / train.nnz), np.full(test.nnz, -1 / test.nnz)]

    def mismatch(shift: int) -> float:
        codes = np.unique(np.r_[train.indices + shift, test.indices], return_inverse=True)[1]
        return float(np.abs(np.bincount(codes, shares)).sum())

    return bool(low == high and abs(low) == 1) or min(mismatch(1), mismatch(-1)) < mismatch(0) / 2
