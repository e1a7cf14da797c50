"""The layout of a table with one object per row: features, a sequence or a series."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from simgood.core.errors import WARNING, InputError
from simgood.readers.cells import some
from simgood.readers.decide.dropped import Feature, why_dropped
from simgood.readers.decide.roles import (
    SEQUENCE_NAMES,
    assign_roles,
    called_id,
    without_roles,
)
from simgood.readers.decide.rules import first_answer
from simgood.readers.source import BIT, Layout, Request
from simgood.readers.table import BLOCK, Choice, Column, Table, titles_of


def object_layout(table: Table, request: Request) -> Layout:
    layout = first_answer((sequences, series_of_the_archive), table, request)
    return layout or _features(table, request, request.options.kind or "features")


def sequences(table: Table, request: Request) -> Layout | None:
    """Unless the user asked for them, they must have no embedding beside them."""
    asked = request.options.kind == "sequences"
    usable = replace(table, columns={n: c for n, c in table.columns.items() if not c.is_left_out})
    has_features = usable.vectors or any(column.is_declared for column in usable.plain)
    if not asked and (request.options.kind or has_features):
        return None
    column = first_answer((called_sequence, longest_strings, chosen_alone), usable, asked)
    if column is None:
        if asked:
            raise InputError(f"{table.name} has no column of strings; pass --kind features")
        return None
    others = [other for other in table.plain if other is not column]
    layout, ids = assign_roles(table, others, request, "sequences")
    if unused := without_roles(others, layout):
        note = not_used(table.name, f"the sequences are in {column.name!r}", titles_of(unused))
        is_guess = not asked and column.choice is Choice.OPEN
        if is_guess and any(_could_be_used(other, ids) for other in unused):
            note = f"{WARNING}{note} To use those instead, pass --kind features."
        layout = layout.noting(note)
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


def chosen_alone(table: Table, asked: bool) -> Column | None:
    """However few values it has, and whatever it is called."""
    chosen = [column for column in table.plain if column.choice is Choice.CHOSEN]
    if asked and len(chosen) == 1:
        return chosen[0]
    return None


def _could_be_used(column: Column, ids: list[Column]) -> bool:
    """The few words after an ID in FASTA, say, are no features that a user would miss."""
    return not column.is_left_out and column not in ids and not column.is_text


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
    features, losses = [], []
    dropped: dict[str, list[str]] = {}
    for column in without_roles(table.columns.values(), layout):
        feature = Feature(column, table, request, column in ids)
        if reason := why_dropped(feature):
            dropped.setdefault(reason, []).append(column.name)
            losses += feature.about_its_loss()
        else:
            features.append(column)
    if not features:
        raise InputError(
            f"{table.name} has no feature columns, apart from {some(list(table.columns))}; if it "
            "holds sentences, pass --kind text; if other strings, pass --kind sequences; if its "
            "cells were not split, --delimiter"
        )
    unused = [not_used(table.name, reason, names) for reason, names in dropped.items()]
    return _encoded(layout.noting(*reasons, *unused, *losses), table.name, features)


def _encoded(layout: Layout, name: str, features: list[Column]) -> Layout:
    categories = {c.name: sorted(set(c.categories)) for c in features if c.is_text}
    notes = []
    are_flags = all({*names} <= {"true", "false"} for names in categories.values())
    if are_flags and len(categories) == len(features):
        categories = dict.fromkeys(categories, BIT)
        notes.append(f"{name}: true and false were read as 1 and 0.")
    elif categories:
        notes.append(f"{name}: one-hot encoded as categories: {some(list(categories))}.")
    for column in features:
        if column.name in categories and (merged := _merged_by_case(column)):
            notes.append(
                f"{WARNING}{name}: categories of {column.name!r} that differ only in case were "
                f"merged: {some(merged)}. To keep them apart, pass --categorical "
                f"{shlex.quote(column.name)}."
            )
    if vectors := [c.name for c in features if c.is_vectors and c.name != BLOCK]:
        notes.append(f"{name}: each entry of the vectors in {some(vectors)} is a feature.")
    return replace(layout, values=titles_of(features), categories=categories).noting(*notes)


def _merged_by_case(column: Column) -> list[str]:
    spellings = Counter(filter(None, column.categories))
    both = zip(column.distinct, column.categories, strict=True)
    return sorted(cell for cell, category in both if spellings[category] > 1)


def not_used(table: str, reason: str, columns: Iterable[str]) -> str:
    return f"{table}: not used as features, because {reason}: {', '.join(columns)}."
