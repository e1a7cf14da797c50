"""Which columns hold the IDs, the label, the group and the weight."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from simgood.core.errors import WARNING
from simgood.readers.cells import are_whole, are_words, is_missing, some
from simgood.readers.source import Layout, Request
from simgood.readers.table import ROW_NAME, Choice, Column, Table, titles_of

LABEL_NAMES = re.compile(r"(?i)labels?|class(es)?|class[ _]?label|target|outcome|y")
FEW_CLASSES = 10
SEQUENCE_NAMES = ("sequence", "seq")
ID_NAMES = re.compile(
    r"(?i:(.*[ _.-])?id|(sample|patient|subject|row)id|name|row[ _.]?names?|index|unnamed: 0)"
    r"|.*[a-z]I[dD]|[FI]ID"
)
OBJECT_NAMES = re.compile(  # of IDs, if no two cells are alike
    r"(?i)#?(sample|patient|subject|specimen|accession|genome|gene|entrez|otu|probe)s?([ _.]?name)?"
)


def assign_roles(
    table: Table, columns: list[Column], request: Request, kind: str
) -> tuple[Layout, list[Column]]:
    """The roles among these columns; and all the ID columns, of which the layout has the best."""
    asked = {role: table.find(wanted) for role, wanted in request.roles.items()}
    roles = {role: column.name for role, column in asked.items() if column and column in columns}
    if request.labels is not None:
        roles.pop("label", None)
    free = [c for c in columns if c.name not in (roles.get("label"), roles.get("weight"))]
    ids = id_columns(free, request.labels)
    notes = tuple(f"{table.name}: the {role} is in {name!r}." for role, name in roles.items())
    layout = Layout(kind, ids=next(iter(titles_of(ids)), None), roles=roles, notes=notes)
    if request.labels is None and "label" not in roles:
        others = [column for column in without_roles(columns, layout) if column not in ids]
        layout = _with_label(layout, table, others, request)
    return layout, ids


def without_roles(columns: Iterable[Column], layout: Layout) -> list[Column]:
    return [column for column in columns if column.name not in layout.roles.values()]


def no_such_column(table: Table, wanted: str | int) -> str:
    if column := table.find(wanted):
        return f"{table.name}: the column {column.name!r} is empty, or holds the data itself"
    listed = some(list(table.columns))
    return f"{table.name} has no column {wanted!r}; its columns are {listed}, at positions from 1"


# The IDs


def id_columns(columns: list[Column], labels: Table | None = None) -> list[Column]:
    """Those that name the rows, by a rule or because the labels list them. The best is first."""
    free = [c for c in columns if not c.is_asked_for or (c.is_text and c.is_unique)]
    found = [c for c in free if any(rule(c) for rule in ID_RULES) or is_listed(c, labels)]

    def flaws(column: Column) -> tuple[bool, bool]:
        return not column.is_unique, column.name == ROW_NAME and column.distinct[0].isdigit()

    return sorted(found, key=flaws)


def called_id(column: Column) -> bool:
    return bool(ID_NAMES.fullmatch(column.name))


def distinct_words(column: Column) -> bool:
    return not column.is_typed and are_words(column.cells[:100]) and _tells_rows_apart(column)


def numbers_that_name(column: Column) -> bool:
    """They count the rows, or are headed "sample" or the like, or lead and have one long length."""
    if not are_whole(map(str, column.cells[:100])) or not _tells_rows_apart(column):
        return False
    if OBJECT_NAMES.fullmatch(column.name) or np.ptp(column.parsed[0]) == column.count - 1:
        return True
    lengths = set(map(len, column.distinct))
    are_long_codes = len(lengths) == 1 and min(lengths) > 5
    return column.name == "column 1" and column.count > 20 and are_long_codes


ID_RULES = (called_id, distinct_words, numbers_that_name)


def is_listed(column: Column, labels: Table | None) -> bool:
    if labels is None:
        return False
    lists = [ids for ids in labels.keys if str(column.cells[0]) in ids]
    return any(_tells_rows_apart(column) and ids.issuperset(column.distinct) for ids in lists)


def _tells_rows_apart(column: Column) -> bool:
    return column.cells.dtype.kind != "f" and column.is_unique and column.count > 3


# The label


def _with_label(layout: Layout, table: Table, columns: list[Column], request: Request) -> Layout:
    """By the first rule that leaves one column; or with the doubt, if none does."""
    if "label" in request.roles:
        return replace(layout, doubt=no_such_column(table, request.roles["label"]))
    columns = [column for column in columns if column.choice is not Choice.DROPPED]
    wanted = request.options.wanted_target
    found = called_label(columns)
    if wanted == "numbers":
        found = [column for column in columns if LABEL_NAMES.fullmatch(column.name)]
    elif wanted is None:
        found = found or called_quantity(columns)
    if len(found) == 1:
        note = f"{table.name}: the label is in {found[0].name!r}, by its name."
        return replace(layout, roles=layout.roles | {"label": found[0].name}).noting(note)

    columns = [column for column in columns if not column.is_asked_for]
    if wanted == "numbers" and len(columns) > 1:
        return replace(layout, doubt=_which_number(table, columns))
    for rule, reason in LABEL_RULES:
        if len(found := rule(columns, request.positive)) == 1:
            note = f"{table.name}: the label is in {found[0].name!r}, {reason}."
            if rivals := titles_of(_rivals(found[0], table, columns, request.positive)):
                note = (
                    f"{WARNING}{table.name}: {found[0].name!r} was guessed to be the label, and "
                    f"not {some(rivals)}. Name the right column with --label-column."
                )
            layout = replace(layout, roles=layout.roles | {"label": found[0].name})
            return layout.noting(note, *_about_other_targets(table, columns, found[0]))
    return replace(layout, doubt=_doubt(table, columns, request.positive))


def _rivals(
    label: Column, table: Table, columns: list[Column], positive: str | None
) -> list[Column]:
    """Where nothing has a title, the custom is a label at the end, or a plain one at the start."""
    leads_plainly = label is columns[0] and (label.is_text or label.classes == 2)
    if not table.has_header and (label is columns[-1] or leads_plainly):
        return []
    rivals = [c for c in columns if c is not label and 2 <= c.classes <= FEW_CLASSES]
    return [c for c in rivals if positive is None or positive in c.distinct]


def _about_other_targets(table: Table, columns: list[Column], label: Column) -> list[str]:
    has_coordinates = any(column.name.lower() == "x" for column in columns)
    named = [c for c in columns if LABEL_NAMES.fullmatch(c.name) and not (c.classes or c.is_text)]
    empty = [c for c in table.columns.values() if c.is_empty and LABEL_NAMES.fullmatch(c.name)]
    warnings = [
        f"{WARNING}{table.name}: {column.name!r} is empty, so {label.name!r} is predicted. If that "
        "is meant, name it with --label-column."
        for column in empty
    ]
    return warnings + [
        f"{WARNING}{table.name}: {column.name!r} is named like a label, but has {column.count} "
        f"values, which are too many for classes. So it is a feature, and {label.name!r} is "
        "predicted. To predict it, name it with --label-column; to leave it out, pass --drop."
        for column in named
        if column is not label and not (has_coordinates and column.name.lower() == "y")
    ]


def called_label(columns: list[Column]) -> list[Column]:
    named = [c for c in columns if LABEL_NAMES.fullmatch(c.name) and (c.classes or c.is_text)]
    if any(column.name.lower() == "x" for column in columns):  # then y may be a coordinate
        return [c for c in named if c.name.lower() != "y" or c.classes == 2 or c is columns[-1]]
    return named


def called_quantity(columns: list[Column]) -> list[Column]:
    """Named like a label, with too many values for `called_label`. Only y may be a coordinate."""
    named = [column for column in columns if LABEL_NAMES.fullmatch(column.name)]
    has_coordinates = any(column.name.lower() in ("x", "z") for column in columns)
    is_at_an_end = [c for c in named if c in (columns[0], columns[-1]) and not has_coordinates]
    return [column for column in named if column.name.lower() != "y" or column in is_at_an_end]


def left_over(columns: list[Column], positive: str | None) -> list[Column]:
    return columns


def possible_labels(columns: list[Column], positive: str | None) -> list[Column]:
    """If any of them has the positive class, only those that do."""
    possible = _with_few_classes(columns)
    return [column for column in possible if positive in column.distinct] or possible


def lone_text(columns: list[Column], positive: str | None) -> list[Column]:
    """If it is last; or first, and the last has not two classes."""
    texts = [column for column in columns if column.is_text]
    if len(texts) != 1 or texts[0] not in possible_labels(columns, positive):
        return []
    leads_unrivalled = texts[0] is columns[0] and columns[-1].classes != 2
    if texts[0] is columns[-1] or leads_unrivalled:
        return texts
    return []


LABEL_RULES = (
    (left_over, "the only column that is left"),
    (possible_labels, "the only column that can be one"),
    (lone_text, "the only column of text"),
)


def _with_few_classes(columns: list[Column]) -> list[Column]:
    """A column of two classes anywhere. One of more competes only where a label usually stands."""
    full = [column for column in columns if column.classes and _is_full(column)]
    ends = [column for column in full if column in (columns[0], columns[-1])]
    if not any(column.classes == 2 for column in full):
        return ends
    rivals = [c for c in ends if c.classes > 1 and (c.is_text or c is columns[-1])]
    return [column for column in full if column.classes == 2 or column in rivals]


def _is_full(column: Column) -> bool:
    gaps = np.array([is_missing(cell) for cell in column.distinct])
    return bool(gaps[column.coded[0]].mean() <= 0.01)


def _which_number(table: Table, columns: list[Column]) -> str:
    """Any column of numbers could be the one to predict, so none is guessed."""
    return (
        f"{table.name}: any of {some(titles_of(columns))} could be the number to predict; name it "
        "with --label-column (a name, or a position from 1; -1 is the last), or use --labels"
    )


def _doubt(table: Table, columns: list[Column], positive: str | None) -> str:
    if not columns:
        return f"{table.name} has no labels; give a file of them with --labels"
    rivals = "no column"
    if possible := possible_labels(columns, positive):
        rivals = f"any of {some(titles_of(possible))}"
    remedies = "name it with --label-column (a name, or a position from 1), or use --labels"
    if len(table.columns) > len(table):
        remedies += "; if the samples are the columns, pass --transpose"
    return f"{table.name}: {rivals} could be the label; {remedies}"
