"""Why a column is no feature, and when its loss deserves a warning."""

import re
import shlex
from dataclasses import dataclass

import numpy as np

from simgood.core.errors import WARNING
from simgood.readers.decide.roles import (
    LABEL_NAMES,
    OBJECT_NAMES,
    called_id,
    is_listed,
)
from simgood.readers.source import Request
from simgood.readers.table import BLOCK, Choice, Column, Table

MOST_CATEGORIES = 100
LONGEST_ID = 10  # longer text, under no title of an ID, may well be the data
HEXADECIMAL = re.compile("(0x)?[0-9a-fA-F]{16,}")
NUMBER = re.compile(r"(?<![\d.])\d*\.\d+(?![\d.])")
WITH_UNIT = re.compile(r"-?\d[\d.,]* ?([^\d.]{1,6})")
TOKENS = ("input_ids", "attention_mask", "token_type_ids")


@dataclass(frozen=True)
class Feature:
    """A column that has no role, and the rules by which it may yet be dropped."""

    column: Column
    table: Table
    request: Request
    is_id: bool

    def is_left_out(self) -> bool:
        return self.column.is_left_out

    def is_from_a_tokeniser(self) -> bool:
        column = self.column
        return column.is_vectors and column.name in TOKENS and not column.is_asked_for

    def is_empty(self) -> bool:
        return self.column.is_empty

    def names_the_rows(self) -> bool:
        return self.is_id

    def stands_beside_a_matrix(self) -> bool:
        return BLOCK in self.table.columns

    def is_a_second_label(self) -> bool:
        if self.request.labels is None or self.column.is_asked_for:
            return False
        is_called_label = bool(LABEL_NAMES.fullmatch(self.column.name)) and self.column.count <= 30
        return is_called_label or self.column.name == self.request.label_name

    def is_free_text(self) -> bool:
        most = min(MOST_CATEGORIES, max(len(self.table) / 2, 5))
        column = self.column
        if not column.is_text or column.is_declared:
            return False
        return column.count > 10 * most or len(set(column.categories)) > most

    def about_its_loss(self) -> list[str]:
        """For a column that is dropped: a warning, unless the user can be taken to expect that."""
        column, name = self.column, shlex.quote(self.column.name)
        if column.is_left_out or column.is_vectors or column.is_empty:
            return []
        if self.is_a_second_label() or self.stands_beside_a_matrix():
            return []
        if self._has_measurements():
            return [
                f"{WARNING}{self.table.name}: {column.name!r} looks like measurements, and was not "
                "used. To use it, save it as bare numbers, and name it in --columns with the "
                f"others. If it is not wanted, pass --drop {name}."
            ]
        if self.is_id and 1 < column.count <= len(self.table) / 3:
            return [
                f"{WARNING}{self.table.name}: {column.name!r} is named like an ID, but repeats, "
                f"and was not used. Pass --categorical {name} to use it, --groups {name} to keep "
                f"its rows together, or --drop {name}."
            ]
        if not column.is_text or self._is_expected():
            return []
        what = "holds text with too many values to be categories"
        remedy = (
            f"To compare it as strings, pass --kind sequences --columns {name}; to take it as "
            f"categories, --categorical {name}"
        )
        if column.is_prose and " " in "".join(column.text[:100]):
            remedy = (
                f"To compare it by its words, pass --kind text --columns {name}; as strings, "
                f"--kind sequences; to take it as categories, --categorical {name}"
            )
        if all(map(HEXADECIMAL.fullmatch, column.distinct[:20])):
            what = "looks like hexadecimal"
            remedy = "If these are fingerprints, save each as a string of bits, such as 01101…"
        elif sum(len(NUMBER.findall(cell)) > 3 for cell in column.cells[:20]) > 10:
            what = "looks like vectors, in a form that is not read"
            remedy = "Save each as a list of one length, such as [0.1, 0.2, 0.3]"
        return [
            f"{WARNING}{self.table.name}: {column.name!r} {what}, and was not used. {remedy}. "
            f"If it is not wanted, pass --drop {name}."
        ]

    def _has_measurements(self) -> bool:
        """Fractions under a title such as Index, or numbers with their unit."""
        column = self.column
        if is_listed(column, self.request.labels):
            return False
        if not column.is_text:
            return not column.is_whole and not np.isnan(column.parsed[0]).any()
        units = [WITH_UNIT.fullmatch(cell) for cell in column.text[:100] if cell]
        return (
            all(units) and len({unit[1] for unit in units if unit}) <= 2 and not called_id(column)
        )

    def _is_expected(self) -> bool:
        """It surely names the rows, or is the prose beside its embedding."""
        column = self.column
        if called_id(column) or OBJECT_NAMES.fullmatch(column.name):
            return True
        if column.choice is Choice.CHOSEN:
            return False
        first = column.text[:100]
        is_short_id = self.is_id and np.median(list(map(len, first))) <= LONGEST_ID
        is_embedded = column.is_prose and bool(self.table.vectors)
        return bool(is_short_id or is_embedded) or is_listed(column, self.request.labels)


DROP_RULES = (
    (Feature.is_left_out, "you left them out"),
    (Feature.is_from_a_tokeniser, "they are a tokeniser's"),
    (Feature.is_empty, "they are empty"),
    (Feature.names_the_rows, "they name the rows, or have other text in each"),
    (Feature.stands_beside_a_matrix, "they stand beside the matrix"),
    (Feature.is_a_second_label, "they hold labels too"),
    (Feature.is_free_text, "they are text with too many values to be categories"),
)


def why_dropped(feature: Feature) -> str | None:
    if feature.column.is_vectors and not (feature.is_left_out() or feature.is_from_a_tokeniser()):
        return None
    return next((reason for rule, reason in DROP_RULES if rule(feature)), None)
