"""The layout of a table with one object per row: features, a sequence or a series."""

import re
from dataclasses import replace

import numpy as np

from simgood.core.errors import InputError
from simgood.readers.cells import MISSING, some, word
from simgood.readers.decide.roles import ID_NAMES, LABEL_NAMES, SEQUENCE_NAMES, assign_roles
from simgood.readers.source import Layout, Request
from simgood.readers.table import BLOCK, Column, Table

MOST_CATEGORIES = 100
BIT = ["true"]  # the only category of a column that is one bit
TOKENS = ("input_ids", "attention_mask", "token_type_ids")


def object_layout(table: Table, request: Request) -> Layout:
    if sequence := _sequence_column(table, request.options.kind):
        others = [column for column in table.plain if column is not sequence]
        layout, _ = assign_roles(table, others, request, "sequences")
        unused = [column.name for column in others if column.name not in layout.roles.values()]
        reasons = _not_used(table, {f"the sequences are in {sequence.name!r}": unused})
        texts = sequence.text
        are_letters = table.format == "FASTA" or is_biological(texts) or "".join(texts).isalpha()
        layout = replace(layout, values=[sequence.name], is_biological=are_letters)
        return replace(layout, reasons=(*layout.reasons, *reasons))
    if request.options.kind == "sequences":
        raise InputError(f"{table.name} has no column of strings; pass --kind features")

    kind, reasons = request.options.kind or "features", []
    if not request.options.kind and _is_ucr(table):
        kind = "series"
        reasons.append(
            f"{table.name} is named and laid out like a file of the UCR archive, so its rows were "
            "taken for series. If they are not, pass --kind features."
        )
        if not table.has_header:
            request = replace(request, roles={"label": 1} | request.roles)
    layout, ids = assign_roles(table, table.plain, request, kind)
    features = [
        column for name, column in table.columns.items() if name not in layout.roles.values()
    ]
    dropped: dict[str, list[str]] = {}
    for column in list(features):
        if reason := _why_dropped(table, column, ids, request):
            dropped.setdefault(reason, []).append(column.name)
            features.remove(column)
    if not features:
        raise InputError(
            f"{table.name} has no feature columns, apart from {some(list(table.columns))}; if it "
            "holds strings, pass --kind sequences"
        )
    categories = {c.name: sorted(set(category_names(c))) for c in features if c.is_text}
    reasons += _not_used(table, dropped)
    are_flags = all({*names} <= {"true", "false"} for names in categories.values())
    if are_flags and len(categories) == len(features):
        categories = dict.fromkeys(categories, BIT)
        reasons.append(f"{table.name}: true and false were read as 1 and 0.")
    elif categories:
        reasons.append(f"{table.name}: one-hot encoded as categories: {some(list(categories))}.")
    if vectors := [c.name for c in features if c.is_vectors and c.name != BLOCK]:
        reasons.append(f"{table.name}: each entry of the vectors in {some(vectors)} is a feature.")
    values = [column.name for column in features]
    return replace(
        layout, values=values, categories=categories, reasons=(*layout.reasons, *reasons)
    )


def category_names(column: Column) -> list[str]:
    """For each distinct cell. The missing ones make one category."""
    return ["" if cell.lower() in MISSING else word(cell) for cell in column.distinct]


def is_biological(texts: list[str]) -> bool:
    """Long runs of letters, perhaps with the dashes of an alignment. Addresses have dots."""
    letters = re.sub("[-*]", "", "".join(texts))
    return letters.isalpha() and bool(np.median([len(text) for text in texts]) >= 15)


def _sequence_column(table: Table, kind: str | None) -> Column | None:
    """The one called so, or else that of the longest strings. Unless the user asked for sequences,
    it must look like DNA or protein, and have no embedding beside it."""
    asked, has_vectors = kind == "sequences", any(c.is_vectors for c in table.columns.values())
    if not asked and (kind or has_vectors):
        return None
    for column in table.plain:
        is_named = column.name.lower() in SEQUENCE_NAMES
        is_category = len(table.columns) > 3 and is_named and column.classes
        if is_named and (asked or (column.is_text and not is_category)):
            return column
    varied = [c for c in table.plain if c.is_text and c.count > min(len(table) / 4, 20)]
    unlike_ids = [column for column in varied if not ID_NAMES.fullmatch(column.name)]
    names = [column for column in varied if column.name.lower() == "name"]
    longest = max(unlike_ids or names, key=lambda c: sum(map(len, c.text)), default=None)
    return longest if longest and (asked or is_biological(longest.text)) else None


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


def _why_dropped(table: Table, column: Column, ids: list[str], request: Request) -> str | None:
    if column.is_vectors:
        return "they are a tokeniser's" if column.name in TOKENS else None
    if column.is_empty:
        return "they are empty"
    if column.name in ids:
        return "they name the rows, or have other text in each"
    if BLOCK in table.columns:
        return "they stand beside the matrix"
    is_named_label = LABEL_NAMES.fullmatch(column.name) and column.count <= 30
    if request.labels is not None and (is_named_label or column.name == request.label_name):
        return "they hold labels too"
    most = min(MOST_CATEGORIES, max(len(table) / 2, 5))
    if column.is_text and (column.count > 10 * most or len(set(category_names(column))) > most):
        return "they are text with too many values to be categories"
    return None


def _not_used(table: Table, dropped: dict[str, list[str]]) -> list[str]:
    return [
        f"{table.name}: not used as features, because {reason}: {', '.join(names)}."
        for reason, names in dropped.items()
        if names
    ]
