"""Which columns hold the IDs, the label, the group and the weight."""

import re

import numpy as np

from simgood.readers.cells import MISSING, is_number, some
from simgood.readers.source import Layout, Request
from simgood.readers.table import ROW_NAME, Column, Table

LABEL_NAMES = re.compile(r"(?i)labels?|class(es)?|class[ _]?label|target|outcome|y")
SEQUENCE_NAMES = ("sequence", "seq")
ID_NAMES = re.compile(
    r"(?i:(.*[ _.-])?id|(sample|patient|subject|row)id|name|row name|index|unnamed: 0)"
    r"|.*[a-z]I[dD]|[FI]ID"
)
OBJECT_NAMES = re.compile(  # of IDs, if no two cells are alike
    r"(?i)#?(sample|patient|subject|specimen|accession|genome|gene|entrez|otu|probe)s?([ _.]?name)?"
)


def assign_roles(
    table: Table, columns: list[Column], request: Request, kind: str
) -> tuple[Layout, list[str]]:
    """The roles among these columns; and all the ID columns, of which the layout has the best."""
    wants_label = request.labels is None
    asked = {role: table.find(wanted) for role, wanted in request.roles.items()}
    roles = {role: column for role, column in asked.items() if column and column in columns}
    if not wants_label:
        roles.pop("label", None)
    free = [c for c in columns if c not in (roles.get("label"), roles.get("weight"))]
    ids = id_columns(free, request.labels)
    reasons = [f"{table.name}: the {role} is in {c.name!r}." for role, c in roles.items()]
    doubt = ""
    if wants_label and "label" in request.roles and "label" not in roles:
        doubt = no_such_column(table, request.roles["label"])
    elif wants_label and "label" not in roles:
        others = [column for column in columns if column not in (*roles.values(), *ids)]
        label, why = _label(others, request.positive)
        if label:
            roles["label"] = label
            reasons.append(f"{table.name}: the label is in {label.name!r}, {why}.")
        else:
            doubt = _doubt(table, why)
    names = {role: column.name for role, column in roles.items()}
    best = ids[0].name if ids else None
    layout = Layout(kind, ids=best, roles=names, doubt=doubt, reasons=tuple(reasons))
    return layout, [column.name for column in ids]


def _doubt(table: Table, why: str) -> str:
    if not why:
        return f"{table.name} has no labels; give a file of them with --labels"
    remedies = "name it with --label-column (a name, or a position from 1), or use --labels"
    if len(table.columns) > len(table):
        remedies += "; if the samples are the columns, pass --transpose"
    return f"{table.name}: {why}; {remedies}"


def no_such_column(table: Table, wanted: str | int) -> str:
    if column := table.find(wanted):
        return f"{table.name}: the column {column.name!r} is empty, or holds the data itself"
    listed = some(list(table.columns))
    return f"{table.name} has no column {wanted!r}; its columns are {listed}, at positions from 1"


def role_cells(table: Table, roles: dict[str, str]) -> dict[str, list[str]]:
    """Weights are respelled with a decimal point; labels and groups stay as they were written."""
    cells = {role: table.columns[name].text for role, name in roles.items()}
    if "weight" in roles:
        cells["weight"] = [str(weight) for weight in table.numbers(roles["weight"])]
    return cells


def id_columns(columns: list[Column], labels: Table | None = None) -> list[Column]:
    """Those that name the rows: by their title, by their cells, or because the labels have the same
    ones. The best is first."""
    listed = [set(c.distinct) for c in labels.plain if c.count == len(labels)] if labels else []

    def is_listed(column: Column) -> bool:
        may_be = column.cells.dtype.kind != "f" and any(
            str(column.cells[0]) in ids for ids in listed
        )
        is_distinct = may_be and column.count == len(column.cells) > 3
        return is_distinct and any(ids.issuperset(column.distinct) for ids in listed)

    found = [c for c in columns if ID_NAMES.fullmatch(c.name) or _holds_names(c) or is_listed(c)]

    def flaws(column: Column) -> tuple[bool, bool]:
        repeats = column.count < len(column.cells)
        return repeats, column.name == ROW_NAME and column.distinct[0].isdigit()

    return sorted(found, key=flaws)


def _holds_names(column: Column) -> bool:
    """No two cells are alike, and they are words, or a count of the rows, or serial numbers."""
    if column.cells.dtype.kind == "f":
        return False
    n, start = len(column.cells), [str(cell) for cell in column.cells[:100]]
    are_words = sum(map(is_number, start)) < len(start) / 2
    are_whole = all(map(str.isdecimal, start))
    if not (are_words or are_whole) or not column.count == n > 3:
        return False
    if are_words or OBJECT_NAMES.fullmatch(column.name) or np.ptp(column.parsed[0]) == n - 1:
        return True
    lengths = set(map(len, column.distinct))
    return column.name == "column 1" and n > 20 and len(lengths) == 1 and min(lengths) > 5


def _label(columns: list[Column], positive: str | None) -> tuple[Column | None, str]:
    """The label and the reason; or None, and why not."""
    named = [c for c in columns if LABEL_NAMES.fullmatch(c.name) and (c.classes or c.is_text)]
    if any(column.name.lower() == "x" for column in columns):  # then y may be a coordinate
        named = [c for c in named if c.name.lower() != "y" or c.classes == 2 or c is columns[-1]]
    if len(named) == 1:
        return named[0], "by its name"
    if len(columns) == 1:
        return columns[0], "the only column that is left"
    possible = _possible_labels(columns)
    possible = [column for column in possible if positive in column.distinct] or possible
    if len(possible) == 1:
        return possible[0], "the only column that can be one"
    texts = [column for column in columns if column.is_text]
    if len(texts) == 1 and texts[0] in possible:
        leads_unrivalled = texts[0] is columns[0] and columns[-1].classes != 2
        if texts[0] is columns[-1] or leads_unrivalled:
            return texts[0], "the only column of text"
    if not columns:
        return None, ""
    cause = f"any of {some([c.name for c in possible])}" if possible else "no column"
    return None, f"{cause} could be the label"


def _possible_labels(columns: list[Column]) -> list[Column]:
    """A column of two classes anywhere. One of more competes only where a label usually stands."""

    def is_full(column: Column) -> bool:
        gaps = np.array([cell.lower() in MISSING for cell in column.distinct])
        return bool(gaps[column.coded[0]].mean() <= 0.01)

    full = [column for column in columns if column.classes and is_full(column)]
    ends = [column for column in full if column is columns[0] or column is columns[-1]]
    if not any(column.classes == 2 for column in full):
        return ends
    rivals = [c for c in ends if c.classes > 1 and (c.is_text or c is columns[-1])]
    return [column for column in full if column.classes == 2 or column in rivals]
