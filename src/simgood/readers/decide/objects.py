"""The layout of a table with one object per row: features, a sequence or a series."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from simgood.core.errors import InputError
from simgood.readers.cells import some
from simgood.readers.decide.roles import (
    LABEL_NAMES,
    SEQUENCE_NAMES,
    assign_roles,
    called_id,
    without_roles,
)
from simgood.readers.decide.rules import first_answer
from simgood.readers.source import BIT, Layout, Request
from simgood.readers.table import BLOCK, Column, Table, titles_of

MOST_CATEGORIES = 100
TOKENS = ("input_ids", "attention_mask", "token_type_ids")


def object_layout(table: Table, request: Request) -> Layout:
    layout = first_answer((sequences, series_of_the_archive), table, request)
    return layout or _features(table, request, request.options.kind or "features")


def sequences(table: Table, request: Request) -> Layout | None:
    """Unless the user asked for them, they must have no embedding beside them."""
    asked = request.options.kind == "sequences"
    if not asked and (request.options.kind or table.vectors):
        return None
    column = first_answer((called_sequence, longest_strings), table, asked)
    if column is None:
        if asked:
            raise InputError(f"{table.name} has no column of strings; pass --kind features")
        return None
    others = [other for other in table.plain if other is not column]
    layout, _ = assign_roles(table, others, request, "sequences")
    if unused := titles_of(without_roles(others, layout)):
        layout = layout.noting(
            not_used(table.name, f"the sequences are in {column.name!r}", unused)
        )
    texts = column.text
    are_letters = table.format == "FASTA" or _is_biological(texts) or "".join(texts).isalpha()
    return replace(layout, values=[column.name], is_biological=are_letters)


def called_sequence(table: Table, asked: bool) -> Column | None:
    """In a wide table, a column of that name with few values is a category."""
    for column in table.plain:
        if column.name.lower() in SEQUENCE_NAMES:
            is_category = len(table.columns) > 3 and column.classes
            if asked or (column.is_text and not is_category):
                return column
    return None


def longest_strings(table: Table, asked: bool) -> Column | None:
    """Unless the user asked for sequences, they must look like DNA or protein."""
    varied = [c for c in table.plain if c.is_text and c.count > min(len(table) / 4, 20)]
    unlike_ids = [column for column in varied if not called_id(column)]
    names = [column for column in varied if column.name.lower() == "name"]
    longest = max(unlike_ids or names, key=lambda c: sum(map(len, c.text)), default=None)
    if longest and (asked or _is_biological(longest.text)):
        return longest
    return None


def series_of_the_archive(table: Table, request: Request) -> Layout | None:
    if request.options.kind or not _is_ucr(table):
        return None
    if not table.has_header:
        request = replace(request, roles={"label": 1} | request.roles)
    reason = (
        f"{table.name} is named and laid out like a file of the UCR archive, so its rows were "
        "taken for series. If they are not, pass --kind features."
    )
    return _features(table, request, "series", reason)


def _is_biological(texts: list[str]) -> bool:
    """Long runs of letters, perhaps with the dashes of an alignment. Addresses have dots."""
    letters = re.sub("[-*]", "", "".join(texts))
    return letters.isalpha() and bool(np.median([len(text) for text in texts]) >= 15)


def _is_ucr(table: Table) -> bool:
    """NAME_TRAIN or NAME_TEST: bare numbers after a whole label, or ARFF's att1, att2, …"""
    if not re.search(r"_(TRAIN|TEST)(?![A-Za-z])", table.name) or len(table.columns) < 3:
        return False
    first, *others = table.columns.values()
    if table.has_header:
        return all(re.fullmatch(r"att\d+", column.name) for column in [first, *others[:-1]])
    if any(column.is_text for column in table.columns.values()):
        return False
    return first.count < len(table) and first.is_whole


def _features(table: Table, request: Request, kind: str, *reasons: str) -> Layout:
    layout, ids = assign_roles(table, table.plain, request, kind)
    features = []
    dropped: dict[str, list[str]] = {}
    for column in without_roles(table.columns.values(), layout):
        if reason := _why_dropped(Feature(column, table, request, column in ids)):
            dropped.setdefault(reason, []).append(column.name)
        else:
            features.append(column)
    if not features:
        raise InputError(
            f"{table.name} has no feature columns, apart from {some(list(table.columns))}; if it "
            "holds strings, pass --kind sequences"
        )
    unused = [not_used(table.name, reason, names) for reason, names in dropped.items()]
    return _encoded(layout.noting(*reasons, *unused), table.name, features)


def _encoded(layout: Layout, name: str, features: list[Column]) -> Layout:
    categories = {c.name: sorted(set(c.categories)) for c in features if c.is_text}
    notes = []
    are_flags = all({*names} <= {"true", "false"} for names in categories.values())
    if are_flags and len(categories) == len(features):
        categories = dict.fromkeys(categories, BIT)
        notes.append(f"{name}: true and false were read as 1 and 0.")
    elif categories:
        notes.append(f"{name}: one-hot encoded as categories: {some(list(categories))}.")
    if vectors := [c.name for c in features if c.is_vectors and c.name != BLOCK]:
        notes.append(f"{name}: each entry of the vectors in {some(vectors)} is a feature.")
    return replace(layout, values=titles_of(features), categories=categories).noting(*notes)


def not_used(table: str, reason: str, columns: Iterable[str]) -> str:
    return f"{table}: not used as features, because {reason}: {', '.join(columns)}."


@dataclass(frozen=True)
class Feature:
    """A column that has no role, and the rules by which it may yet be dropped."""

    column: Column
    table: Table
    request: Request
    is_id: bool

    def is_from_a_tokeniser(self) -> bool:
        return self.column.is_vectors and self.column.name in TOKENS

    def is_empty(self) -> bool:
        return self.column.is_empty

    def names_the_rows(self) -> bool:
        return self.is_id

    def stands_beside_a_matrix(self) -> bool:
        return BLOCK in self.table.columns

    def is_a_second_label(self) -> bool:
        if self.request.labels is None:
            return False
        is_called_label = bool(LABEL_NAMES.fullmatch(self.column.name)) and self.column.count <= 30
        return is_called_label or self.column.name == self.request.label_name

    def is_free_text(self) -> bool:
        most = min(MOST_CATEGORIES, max(len(self.table) / 2, 5))
        column = self.column
        return column.is_text and (column.count > 10 * most or len(set(column.categories)) > most)


DROP_RULES = (
    (Feature.is_from_a_tokeniser, "they are a tokeniser's"),
    (Feature.is_empty, "they are empty"),
    (Feature.names_the_rows, "they name the rows, or have other text in each"),
    (Feature.stands_beside_a_matrix, "they stand beside the matrix"),
    (Feature.is_a_second_label, "they hold labels too"),
    (Feature.is_free_text, "they are text with too many values to be categories"),
)


def _why_dropped(feature: Feature) -> str | None:
    if feature.column.is_vectors and not feature.is_from_a_tokeniser():
        return None
    return next((reason for rule, reason in DROP_RULES if rule(feature)), None)
