"""Whether a table is a list of pairs, and which of its columns is the score."""

import re
from itertools import combinations

import numpy as np

from simgood.core.errors import WARNING, InputError
from simgood.core.types import MATRIX_KINDS
from simgood.readers.cells import are_whole, has_fractions, is_fraction, some
from simgood.readers.decide.roles import LABEL_NAMES, no_such_column
from simgood.readers.source import Encoding, Layout, Request
from simgood.readers.table import Column, Table, titles_of

NAME_COLUMNS = 5  # the two names stand among this many at the left
Pair = tuple[Column, Column]


def pair_layout(table: Table, request: Request) -> Layout | None:
    kind = request.options.kind
    if kind not in (None, *MATRIX_KINDS) or any(column.is_declared for column in table.plain):
        return None
    if table.vectors and not asked_for(request):  # then each line is an object, with its embedding
        return None
    pairs = _pairs(table, with_points=False)
    if kind and not pairs:
        pairs = _pairs(table, with_points=True)
    pair = max(pairs, key=_merit, default=None)
    if not pair or not (asked_for(request) or any(rule(table, pair, request) for rule in RULES)):
        return None
    score = _score(table, pair, request.options.score_column)
    reason = (
        f"{table.name} was read as a list of pairs, because {pair[0].name!r} and {pair[1].name!r} "
        f"name the same objects. The score is in {score.name!r}."
    )
    doubt = f"{table.name} is a list of pairs, and has no labels; give them with --labels"
    layout = Layout(kind or "similarity", [score.name], pair=titles_of(pair), doubt=doubt)
    return layout.noting(reason, *_about_rivals(table, pair, pairs, score))


def _about_rivals(table: Table, pair: Pair, pairs: list[Pair], score: Column) -> list[str]:
    equals = [other for other in pairs if _merit(other)[:2] == _merit(pair)[:2]]
    rivals = [other for other in equals if not {*other} & {*pair, score}]
    return [
        f"{WARNING}{table.name}: the pairs were taken from {some(titles_of(pair))}, and not from "
        f"{some(titles_of(rival))}. Leave the wrong two out with --drop."
        for rival in rivals[:1]
    ]


def new_pair_layout(table: Table, encoding: Encoding) -> Layout | None:
    """New rows are listed in pairs if the training IDs recur in one column of a narrow table."""
    assert encoding.matrix
    known = set(encoding.matrix.ids or ())
    columns = table.plain[:NAME_COLUMNS]
    if not 2 < len(table.columns) < encoding.matrix.size:
        return None
    if len(columns) > 3 and _numbers_rows(columns[0]):
        columns = columns[1:]
    may_have_points = any(map(is_fraction, known))
    names = [c for c in columns if may_have_points or not is_fraction(str(c.cells[0]))]

    def has_old(column: Column) -> bool:
        old = len(known.intersection(column.distinct))
        return old > 2 and (old == column.count or old > len(known) / 2)

    for first, second in combinations(names, 2):
        names_recur = min(first.count, second.count) < len(table)
        is_transposed = has_old(first) and first.is_unique and second.count > 1
        if names_recur and not is_transposed and (has_old(first) or has_old(second)):
            score = _score(table, (first, second), encoding.score_column)
            return Layout(encoding.layout.kind, [score.name], pair=[first.name, second.name])
    return None


def _pairs(table: Table, with_points: bool) -> list[Pair]:
    """Names `with_points`, such as 10317.000006, look like measurements."""
    columns = [column for column in table.plain if not column.is_left_out]
    is_long = len(table) > max(3, len(columns))
    if len(columns) < 3 or not is_long:
        return []
    names = [c for c in columns[:NAME_COLUMNS] if c.cells.dtype.kind != "f"]
    if not with_points:
        names = [c for c in names if c.is_text or not has_fractions(c.text)]
    return list(filter(_lists_pairs, combinations(names, 2)))


def _lists_pairs(pair: Pair) -> bool:
    """The two columns name the same objects, in pairs that seldom repeat."""
    first, second = pair
    common = _shared(pair)
    codes = first.coded[0] * second.count + second.coded[0]
    seldom_repeat = len(np.unique(codes)) > len(codes) / 10
    return common > 2 and 4 * common >= first.count + second.count and seldom_repeat


def _shared(pair: Pair) -> int:
    return len(set(pair[0].distinct) & set(pair[1].distinct))


def _merit(pair: Pair) -> tuple[bool, bool, int]:
    are_individuals = all(re.match(r"IID|ID\d", column.name) for column in pair)  # PLINK, KING
    return are_individuals, pair[0].is_text, _shared(pair) * pair[0].is_text


def asked_for(request: Request) -> bool:
    return request.options.score_column is not None or bool(request.options.kind)


def has_no_label(table: Table, pair: Pair, request: Request) -> bool:
    if request.labels is not None or not pair[0].is_text:
        return False
    names_a_label = "label" in request.roles or any(map(LABEL_NAMES.fullmatch, table.columns))
    ends = [column for column in (table.plain[0], table.plain[-1]) if column not in pair]
    return not names_a_label and not any(column.classes > 1 for column in ends)


def labels_fit_the_names(table: Table, pair: Pair, request: Request) -> bool:
    """And not the lines: the labels list the names, or are far fewer than the lines."""
    labels = request.labels
    if labels is None or len(labels) == len(table):
        return False
    names = {*pair[0].distinct, *pair[1].distinct}
    with_ids = [column for column in labels.plain if column.count > len(labels) / 2]
    are_labelled = any(len(names & set(column.distinct)) > len(names) / 2 for column in with_ids)
    outnumber_labels = len(table) > 1.5 * len(labels) and len(names) <= len(labels)
    return (pair[0].is_text and are_labelled) or outnumber_labels


# Unasked, one of these must hold: the lines could be the objects, as matches of teams are.
RULES = (has_no_label, labels_fit_the_names)


def _score(table: Table, pair: Pair, wanted: str | int | None) -> Column:
    numeric = [c for c in table.plain if c not in pair and not (c.is_text or c.is_left_out)]
    if wanted is not None:
        if not (column := table.find(wanted)):
            raise InputError(no_such_column(table, wanted))
        if column not in numeric:
            raise InputError(f"{table.name}: {column.name!r} is no score; change --score-column")
        return column
    numeric = [c for c in numeric if c is not table.find(1) or not _numbers_rows(c)]
    if len(numeric) != 1:
        raise InputError(
            f"{table.name} is a list of pairs, and its score could be in "
            f"{some(titles_of(numeric)) or 'no column'}; choose with "
            "--score-column (a name, or a position from 1; -1 is the last). If each line is an "
            "object, pass --kind features"
        )
    return numeric[0]


def _numbers_rows(column: Column) -> bool:
    return column.is_unique and are_whole(column.distinct)
