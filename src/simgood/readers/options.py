"""How to read: the options of `assess` that the readers take. `simgood.assess` documents them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from simgood.core.errors import InputError
from simgood.core.forms import (
    OptionGroup,
    column,
    file,
    files,
    flag_of,
    for_each_input,
    one_of,
    switch,
    word,
)
from simgood.core.types import Kind

KIND = one_of("what the files hold; by default it is found", Kind)
SCORE_COLUMN = word("of a list of pairs: a name, or a position from 1", "COLUMN", "integer")
MISSING_PAIRS = word("min, max or a number, for pairs that a file omits", "RULE", "number")
POSITIVE = word("set this class against the rest, and learn no other", "LABEL", "number", "boolean")


@dataclass(frozen=True, eq=False)
class Reading(OptionGroup):
    """From Python, the values themselves may stand in place of a file or a column."""

    kind: Annotated[Any, for_each_input(KIND)] = None
    ids: Annotated[Any, file("the IDs of the rows, for a file that has none")] = None
    transpose: Annotated[bool, switch("the objects are the columns, and not the rows")] = False
    score_column: Annotated[Any, for_each_input(SCORE_COLUMN)] = None
    missing_pairs: Annotated[Any, for_each_input(MISSING_PAIRS)] = None
    labels: Annotated[Any, file("labels, joined by ID or else by position")] = None
    label_column: Annotated[Any, column("a name, or a position from 1; -1 is the last")] = None
    positive: Annotated[Any, POSITIVE] = None
    test: Annotated[Any, files("score on these rows and not on folds; one for each FILE")] = None
    test_labels: Annotated[Any, file("the labels of the test rows")] = None
    groups: Annotated[Any, column("rows of one group stay in one fold")] = None
    row_weights: Annotated[Any, column("the mass of each row")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.test_labels is not None and self.test is None:
            raise InputError("--test-labels needs the test rows too; give them with --test")

    def by_input(self, names: Collection[str]) -> dict[str, dict[str, Any]]:
        """For each option that may differ between the inputs, the value of each input."""
        return {
            option: _one_for_each(getattr(self, option), names, flag_of(option))
            for option, form in self.forms().items()
            if form.by_input
        }

    def for_input(self, name: str, names: Collection[str]) -> Self:
        own = {option: values[name] for option, values in self.by_input(names).items()}
        return replace(self, **own)


def _one_for_each(given: Any, names: Collection[str], flag: str) -> dict[str, Any]:
    """From one for all, or a list with one for each, or a dictionary by name."""
    if isinstance(given, Mapping):
        if given.keys() <= set(names):
            return {name: given.get(name) for name in names}
    elif not isinstance(given, list | tuple):
        return dict.fromkeys(names, given)
    elif len(given) == 1:
        return dict.fromkeys(names, given[0])
    elif len(given) == len(names):
        return dict(zip(names, given, strict=True))
    raise InputError(f"give {flag} once for all, or once for each of: {', '.join(names)}")
