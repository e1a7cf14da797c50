"""Whether the first row of a grid is a header. It is, if any of the rules says so."""

from collections.abc import Collection
from itertools import pairwise

import numpy as np

from simgood.readers.cells import (
    NO_NUMBER,
    are_distinct,
    are_whole,
    counts_up,
    has_fractions,
    is_fraction,
    is_number,
    parse_numbers,
)
from simgood.readers.decide.roles import ID_NAMES, OBJECT_NAMES
from simgood.readers.decide.vectors import LIST_OF_NUMBERS
from simgood.readers.parse.contents import Cells


def is_header(first: list[str], below: Cells, known: Collection[str] | None) -> bool:
    """New rows may repeat the `known` titles. They may be too few for the weaker rules."""
    if known is None:
        return any(rule(first, below) for rule in (*RULES, *WEAKER_RULES))
    if known and (_repeats_titles(first, set(known)) or _counts_like_titles(first, below, known)):
        return True
    return any(rule(first, below) for rule in RULES)


def _repeats_titles(first: list[str], known: set[str]) -> bool:
    """It has all of them; or most, in cells that all differ, as those of a header do."""
    shared = known.intersection(first)
    return shared == known or (are_distinct(first) and len(shared) > max(len(known) / 2, 3))


def _counts_like_titles(first: list[str], below: Cells, known: Collection[str]) -> bool:
    """The titles are numbers in order, as wavelengths or years are. So is this row alone."""
    if len(known) < 3 or not below or not all(map(is_number, known)):
        return False
    titles, own, *others = (_trend(list(cells)) for cells in (known, first, *below[:20]))
    return bool(titles) and own == titles and own not in others


def _trend(cells: list[str]) -> int:
    """1 if its numbers rise, −1 if they fall, and otherwise 0."""
    numbers = parse_numbers(cells, ".")[0]
    signs = set(np.sign(np.diff(numbers[np.isfinite(numbers)])).tolist())
    return int(signs.pop()) if len(signs) == 1 else 0


def words_above_numbers(first: list[str], below: Cells) -> bool:
    columns = _columns(first, below)
    return any(_is_numeric(cells) and not _is_numeric([first[j]]) for j, cells in columns.items())


def numbered_columns(first: list[str], below: Cells) -> bool:
    """0, 1, 2, … as pandas writes them. A short count could be data, if the data is whole too.

    Where tables were put side by side, the count starts again."""
    numbers = [cell for cell in first if cell.isdigit()]
    if first[:4] == [*"0123"] and all(map(str.isdecimal, first)) and _counts_again(first):
        return _is_out_of_place(first, below)
    if len(numbers) < max(len(first) - 2, 2) or not counts_up(numbers):
        return False
    return len(numbers) > 3 or any(is_fraction(cell) for row in below[:300] for cell in row)


def repeats_the_first_column(first: list[str], below: Cells) -> bool:
    """As the header of a matrix does. A number in the corner needs plain names below it."""
    names = [row[0] for row in below]
    if len(names) <= 2 or not are_distinct(names) or sorted(first[1:]) != sorted(names):
        return False
    return not first[0] or not is_number(first[0]) or _are_names(names)


def corner_says_id(first: list[str], below: Cells) -> bool:
    corner = first[0].lstrip("#")
    says_id = bool(ID_NAMES.fullmatch(corner)) and corner.lower().endswith("id")
    return says_id and len(first) > 1 and all(row[0] != first[0] for row in below)


def corner_above_names(first: list[str], below: Cells) -> bool:
    """The corner is blank, or is a word such as "sample"."""
    names = [row[0] for row in below]
    if len(first) < 2 or not _are_names(names):
        return False
    if first[0]:
        return bool(OBJECT_NAMES.fullmatch(first[0])) and first[0] not in names
    has_two_levels = not first[1] and not any(map(is_fraction, first))
    return are_distinct(names) or has_two_levels


def ids_above_a_square(first: list[str], below: Cells) -> bool:
    """Distinct whole numbers, one for each row of a matrix."""
    are_ids = len(first) == len(below) > 3 and are_distinct(first) and are_whole(first)
    return are_ids and (any(map(is_fraction, below[0])) or below[0] == [row[0] for row in below])


def names_above_pairs(first: list[str], below: Cells) -> bool:
    """As pandas saves a stacked matrix, with 0 as the title of the scores."""
    is_stacked = len(first) == 3 and first[2] == "0" and len(below) >= 10
    if not is_stacked or not any(is_fraction(row[2]) for row in below[:300]):
        return False
    are_titles = not any(map(is_number, first[:2]))
    names_recur = len({row[0] for row in below}) <= len(below) / 5
    return are_titles and names_recur and all({*first[:2]}.isdisjoint(row[:2]) for row in below)


def only_words(first: list[str], below: Cells) -> bool:
    return not below and not any(map(is_fraction, first))


def words_that_never_recur(first: list[str], below: Cells) -> bool:
    """Each column of few words is headed by a word that stands nowhere in such columns."""
    columns = _columns(first, below)
    few = [j for j, c in columns.items() if len(set(c)) <= len(c) / 2 and not _is_numeric(c)]
    starts_with_a_score = len(first) == 3 and few == [0, 1] and first[2] != "0"
    has_a_vector = any(cell.count(",") > 1 and LIST_OF_NUMBERS.fullmatch(cell) for cell in first)
    if not few or has_a_vector or (starts_with_a_score and is_number(first[2])):
        return False
    return {first[j] for j in few}.isdisjoint(row[j] for row in below for j in few)


RULES = (
    words_above_numbers,
    numbered_columns,
    repeats_the_first_column,
    corner_says_id,
    corner_above_names,
    ids_above_a_square,
    names_above_pairs,
)
WEAKER_RULES = (only_words, words_that_never_recur)


def _counts_again(cells: list[str]) -> bool:
    return all(after == "0" or after == str(int(cell) + 1) for cell, after in pairwise(cells))


def _is_out_of_place(first: list[str], below: Cells) -> bool:
    """No row starts as it does, as others would among whole numbers such as codes."""
    return all(row[:4] != first[:4] for row in below[:300])


def _are_names(cells: list[str]) -> bool:
    return all(cells) and not has_fractions(cells)


def _columns(first: list[str], below: Cells) -> dict[int, list[str]]:
    """Enough of the table to judge by, where the first row has a cell."""
    places = [*range(min(len(first), 100)), len(first) - 1]
    return {j: [row[j] for row in below[:300]] for j in places if first[j].lower() not in NO_NUMBER}


def _is_numeric(cells: list[str]) -> bool:
    return sum(is_number(cell) or cell.startswith("[") for cell in cells) > 0.9 * len(cells)
