"""What a file of labels or of IDs says of the rows, and whether it fits them."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from simgood.core.errors import WARNING, InputError
from simgood.core.types import MATRIX_KINDS
from simgood.readers.cells import counts_up, has_names, same_number
from simgood.readers.decide.joins import same_index
from simgood.readers.decide.roles import ID_NAMES, OBJECT_NAMES, assign_roles, without_roles
from simgood.readers.source import Layout, Request, Roster, Source
from simgood.readers.table import ROW_NAME, Column, Table


def label_layout(table: Table, rows: Roster, request: Request) -> tuple[Layout, Roster]:
    """With the column to join by, if any; and the rows, without IDs that only count them."""
    key = _key_column(table, rows)
    columns = [column for column in table.plain if column is not key]
    if len(table.columns) == 1 and columns and not columns[0].is_text:  # however like IDs they are
        request = replace(request, roles={"label": 1} | request.roles)
    layout, _ = assign_roles(table, columns, replace(request, labels=None), "features")
    if layout.doubt:
        raise InputError(layout.doubt)
    if len(table.columns) == 1:  # there was nothing to choose
        layout = replace(layout, notes=())
    if key and key.name == ROW_NAME and same_index(rows, table.index):
        return replace(layout, ids=None), rows
    if key:
        return replace(layout, ids=key.name), rows

    ids = layout.ids
    if not ids and not rows.ids:
        ids = _unused_numbers(without_roles(columns, layout))
    if not has_names(rows.ids):
        rows = replace(rows, ids=None)
    if not ids or _are_no_ids(table, ids, rows):
        ids = None
    return replace(layout, ids=ids), rows


def _unused_numbers(spare: list[Column]) -> str | None:
    """They may be IDs, and then the user is to be told that they were ignored."""
    return next((column.name for column in spare if column.is_unique and column.is_whole), None)


def _are_no_ids(table: Table, column: str, rows: Roster) -> bool:
    cells = table.columns[column].text
    are_sentences = not rows.ids and median(len(cell.split()) for cell in cells) > 3
    return are_sentences or counts_up(cells) or same_index(rows, table.index)


def starts_with_a_title(table: Table, rows: Roster) -> bool:
    """It has one line too many, and that is what pandas or R writes above a vector."""
    return len(table) == rows.size + 1 and [c.text[0] for c in table.plain] in (["0"], ["x"])


def _key_column(table: Table, rows: Roster) -> Column | None:
    """The column that holds the most of the rows' IDs, if that is more than a few."""
    wanted = set(map(same_number, rows.ids or ()))
    varied = [column for column in table.plain if column.count > len(table) / 2]
    shared = {c: len(wanted.intersection(map(same_number, c.distinct))) for c in varied}
    best = max(shared, key=lambda column: (shared[column], column.name != ROW_NAME), default=None)
    if best and shared[best] > 2 and len(table.plain) > 1:
        return best
    return None


def check_fit(labels: Table, source: Source, has_test_labels: bool) -> None:
    """Two common reasons why labels do not fit the rows, each of which has its own remedy."""
    train = source.rosters[0]
    shape = source.values.shape

    def labelled(names: Sequence[str]) -> int:
        return max((len({*names} & {*column.distinct}) for column in labels.plain), default=0)

    enough = max(len(set(source.features)) / 2, 2, labelled(train.ids or ()))
    has_ids = bool(train.ids) and len(labels.plain) > 1
    fits_rows = has_ids or len(labels) in (train.size, shape[0])
    counts_columns = shape[1:] == (len(labels),) and not fits_rows
    if (labelled(source.features) > enough or counts_columns) and source.kind not in MATRIX_KINDS:
        raise InputError(
            f"{labels.name} matches the {shape[1]} columns of {train.name}, and not its "
            f"{train.size} rows; if the samples are the columns, pass --transpose"
        )
    if len(labels) == train.size < shape[0] and not has_test_labels:
        raise InputError(
            f"{labels.name} has labels for the {train.size} rows of {train.name} only; give those "
            f"of the {shape[0] - train.size} rows of {source.rosters[1].name} with --test-labels"
        )


def about_orders(rosters: list[Roster], lead: Roster, labels: Table | None) -> list[str]:
    """Rows without IDs follow the lead. That is a coin toss if another file has another order."""
    bare = [roster.name for roster in rosters if not roster.ids]
    if not bare or not has_names(lead.ids):
        return []
    orders = {roster.name: roster.ids for roster in rosters if roster.ids and roster.ordered}
    if labels is not None and (key := _key_column(labels, lead)):
        orders[labels.name] = key.text
    known = set(lead.ids or ())
    for rival, ids in orders.items():
        if list(filter(known.__contains__, ids)) != lead.ids:
            return [
                f"{WARNING}{lead.name} and {rival} have their rows in different orders, and "
                f"{', '.join(bare)} may follow either. Say which, with --ids and the name of that "
                "file."
            ]
    return []


def listed_ids(table: Table, labels: Table | None, name: str, sizes: tuple[int, int]) -> list[str]:
    """The column that the labels know best; or the whole lines, if the IDs have spaces in them."""
    known: set[str] = set()
    if labels is not None:
        known.update(*(column.distinct for column in labels.plain))
    columns = [column.text for column in sorted(table.plain, key=lambda c: not c.is_text)]
    lines = list(map(" ".join, zip(*(column.text for column in table.plain), strict=True)))
    offers = [cells for cells in [*columns, lines] if len(set(cells)) == len(table)]
    if not offers:
        raise InputError(f"{table.name} has no column of distinct IDs; make its IDs unique")
    ids = max(offers, key=lambda cells: len(known.intersection(cells)))
    if len(ids) - 1 in sizes and _is_titled(ids, known):
        return ids[1:]
    if len(ids) not in sizes:
        raise InputError(f"{table.name} has {len(ids)} IDs, but {name} has {sizes[0]} rows")
    return ids


def _is_titled(ids: list[str], known: set[str]) -> bool:
    """The first is a usual title, or is the only one that the labels do not know."""
    title = ids[0].lstrip("#")
    if ID_NAMES.fullmatch(title) or OBJECT_NAMES.fullmatch(title) or title in ("0", "x", "ids"):
        return True
    return ids[0] not in known and known.issuperset(ids[1:])
