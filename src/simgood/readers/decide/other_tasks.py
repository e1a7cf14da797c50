"""Files that describe another task than one row, with one label, for each object."""

import re
from collections import defaultdict
from itertools import combinations

from simgood.core.errors import InputError
from simgood.readers.cells import are_whole, same_number, some
from simgood.readers.source import Layout, Request, Roster
from simgood.readers.table import Column, Table

SIDE = r"(?i)[12]|(?<![a-z])(a|b|left|right|first|second|source|query|target|from|to)(?![a-z])"


def check_no_pairs(labels: Table, rows: Roster, request: Request) -> None:
    """Two columns name the rows, and a third says something of the two."""
    if not rows.ids or len(labels.plain) < 3:
        return
    ids = set(map(same_number, rows.ids))
    named = [labels.find(wanted) for wanted in request.roles.values()]
    columns = [column for column in labels.plain[:5] if column not in named and column.count > 2]
    of_ids = [c for c in columns if _share_among(c, ids) > 0.9]
    for first, second in combinations(of_ids, 2):
        if first.text != second.text and _are_sides(first, second, labels):
            raise InputError(
                f"{labels.name} has labels for pairs, in {first.name!r} and {second.name!r}, and "
                "simgood needs a label for each object; give a file with one ID and its class on "
                "each line, such as the cluster that those pairs put it in"
            )


def _share_among(column: Column, ids: set[str]) -> float:
    return sum(same_number(cell) in ids for cell in column.distinct) / column.count


def _are_sides(first: Column, second: Column, labels: Table) -> bool:
    """Small numbers, such as ages or families, pass for IDs by chance, and so need more."""
    are_twins = re.sub(SIDE, "", first.name) == re.sub(SIDE, "", second.name)
    if labels.has_header and are_twins:
        return True
    if are_whole(first.distinct) or len(labels.plain) > 4:
        return not labels.has_header and not (first.is_unique or second.is_unique)
    return True


def check_one_label_each(labels: Table, layout: Layout, rows: Roster) -> None:
    if not rows.ids or not layout.ids:
        return
    found = defaultdict(set)
    keys, cells = labels.columns[layout.ids].text, labels.columns[layout.roles["label"]].text
    for key, label in zip(keys, cells, strict=True):
        found[key].add(label)
    for key in rows.ids:
        if len(found[key]) > 1:
            raise InputError(
                f"{labels.name} has the ID {key!r} twice or more, with several labels, "
                f"{some(sorted(found[key]))}; simgood learns one for each row, so keep one"
            )


def check_one_row_each(table: Table, labels: Table | None) -> None:
    """A long table has a line for each object and feature, so the IDs of the labels repeat."""
    if labels is None or len(labels.plain) < 2 or len(table) < 1.5 * len(labels):
        return
    for column in table.plain[:5]:
        is_labelled = any(_share_among(column, {*map(same_number, k)}) > 0.9 for k in labels.keys)
        if is_labelled and column.count > len(labels) / 2 and not column.is_unique:
            raise InputError(
                f"{table.name} repeats the IDs of {labels.name} in {column.name!r}, and must have "
                "one row for each. If it has a line for each sample and feature, make it wide, as "
                "pandas does with pivot_table(index=…, columns=…, values=…, fill_value=0)"
            )
