"""What was understood, in a few lines that a user can check at a glance."""

import numpy as np

from simgood.core.target import ClassTarget, Target
from simgood.core.types import MATRIX_KINDS, Mask, Rows
from simgood.readers.cells import some
from simgood.readers.decide.side_files import label_layout
from simgood.readers.source import Request, Source
from simgood.readers.table import BLOCK

MOST_NAMED = 30  # columns


def about_label(sources: list[Source], request: Request) -> str:
    if request.labels is None:
        source = next(each for each in sources if "label" in each.rosters[0].roles)
        column, file = source.encoding.layout.roles["label"], source.rosters[0].name
        return f"The label is {column!r}, in {file}."
    if not request.labels.has_header or len(request.labels.columns) == 1:
        return f"The label is in {request.labels.name}."
    layout, _ = label_layout(request.labels, sources[0].rosters[0], request)
    return f"The label is {layout.roles['label']!r}, in {request.labels.name}."


def about_rows(target: Target, is_test: Mask, in_the_file: int) -> str:
    counted = f"{len(target)} rows"
    if is_test.any():
        counted += f", with {is_test.sum()} test rows among them"
    if left_out := in_the_file - len(target):
        return f"{counted}: {_labels(target)}. Another {left_out} were left out."
    return f"{counted}: {_labels(target)}."


def _labels(target: Target) -> str:
    if not isinstance(target, ClassTarget):
        least, median, most = np.quantile(target.labels, [0, 0.5, 1])
        return f"the labels are numbers from {least:.6g} to {most:.6g}, with median {median:.6g}"
    names, sizes = target.classes, np.bincount(target.codes)
    if len(names) == 2:
        return f"the positive class is {names[1]!r} ({sizes[1]}), against {names[0]!r} ({sizes[0]})"
    span = " to ".join(map(str, sorted({sizes.min(), sizes.max()})))
    return f"{len(names)} classes of {span} rows, {some(names)}"


def about_input(source: Source, values: Rows) -> str:
    layout = source.encoding.layout
    sentence = f"{source.name}: read as {_contents(source.kind, values)}."
    used = [name for name in (*layout.pair, *layout.values) if name not in source.copies]
    is_square = source.kind in MATRIX_KINDS and not layout.pair
    if BLOCK not in used and not is_square:
        sentence += f" Used: {_in_full(used)}."
        if source.kind == "features" and _could_be_codes(values):
            sentence += (
                " These whole numbers are taken as quantities; if they are codes, pass "
                "--categorical '*'."
            )
    taken = {*used, layout.ids, *layout.roles.values()}
    if left_out := [name for name in source.encoding.titles if name not in taken]:
        sentence += f" Left out: {_in_full(left_out)}."
    if layout.ids:
        sentence += f" The IDs are in {layout.ids!r}."
    return sentence


def _could_be_codes(X: Rows) -> bool:
    """Only whole numbers, as in a table of alleles. With two values it makes no difference."""
    first_rows = X[:100]
    numbers = np.unique(first_rows[np.isfinite(first_rows)])
    return len(numbers) > 2 and bool(np.all(numbers % 1 == 0))


def _in_full(names: list[str]) -> str:
    """A column that should not be there is most often near one end."""
    if len(names) <= MOST_NAMED:
        return ", ".join(map(repr, names))
    first, last = (", ".join(map(repr, part)) for part in (names[:4], names[-4:]))
    return f"{len(names):,} columns, {first} … {last}"


def _contents(kind: str, values: Rows) -> str:
    if kind == "sequences":
        lengths = sorted(map(len, values))
        return f"sequences of {lengths[0]} to {lengths[-1]} letters"
    if kind == "text":
        lengths = sorted(len(text.split()) for text in values)
        return f"texts of {lengths[0]} to {lengths[-1]} words"
    size = values.shape[1]
    if kind in MATRIX_KINDS:
        return f"a {kind} matrix of {size} rows"
    if kind == "series":
        return f"series of {size} steps"
    if size == 1:
        return "1 feature"
    return f"{size} features"
