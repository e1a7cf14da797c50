"""How to read: the options of `assess` that the readers take. `simgood.assess` documents them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

from simgood.core.errors import InputError
from simgood.core.forms import (
    OptionGroup,
    column,
    file,
    files,
    flag_of,
    for_each_input,
    one_of,
    some_columns,
    switch,
    word,
)
from simgood.core.types import Kind

TargetName = Literal["classes", "numbers"]

KIND = one_of("what the files hold; all but text are found by default", Kind)
TARGET = one_of("what the labels are; by default classes, unless plainly a quantity", TargetName)
SCORE_COLUMN = word("of a list of pairs: a name, or a position from 1", "COLUMN", "integer")
MISSING_PAIRS = word("min, max or a number, for pairs that a file omits", "RULE", "number")
POSITIVE = word("set this class against the rest, and learn no other", "LABEL", "number", "boolean")
DELIMITER = word("between the cells of a text file: one character, or tab or space", "C")
ENCODING = word("of the text files, such as utf-8, cp1250 or shift_jis", "NAME")
EXACT_LABELS = switch("every spelling is a class of its own, and so is NA")
SKIP_UNLABELLED = switch("leave out the rows that the file of labels lacks")
DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


@dataclass(frozen=True)
class Dialect:
    """How a text file is written. What is None is found from its contents."""

    delimiter: str | None = None
    encoding: str | None = None
    is_prose: bool = False  # then a space, and often a comma, delimits nothing

    @classmethod
    def of(cls, delimiter: Any, encoding: Any) -> Self:
        """From what the user gave."""
        if delimiter is not None:
            character = DELIMITER_NAMES.get(str(delimiter), delimiter)
            if not isinstance(character, str) or len(character) != 1 or character in '"\r\n':
                raise InputError(f"--delimiter must be one character, or tab, not {delimiter!r}")
            delimiter = character
        if encoding is not None:
            try:
                "a".encode(encoding)
            except (LookupError, TypeError, ValueError):
                raise InputError(f"--encoding {encoding!r} is no encoding of text") from None
        return cls(delimiter, encoding)


@dataclass(frozen=True, eq=False)
class Reading(OptionGroup):
    """From Python, the values themselves may stand in place of a file or a column."""

    kind: Annotated[Any, for_each_input(KIND)] = None
    ids: Annotated[Any, file("the IDs of the rows, for a file that has none")] = None
    transpose: Annotated[bool, switch("the objects are the columns, and not the rows")] = False
    columns: Annotated[Any, some_columns("use only these: names, positions or patterns")] = None
    drop: Annotated[Any, some_columns("leave these columns out")] = None
    categorical: Annotated[Any, some_columns("read these columns as categories")] = None
    delimiter: Annotated[str | None, DELIMITER] = None
    encoding: Annotated[str | None, ENCODING] = None
    score_column: Annotated[Any, for_each_input(SCORE_COLUMN)] = None
    missing_pairs: Annotated[Any, for_each_input(MISSING_PAIRS)] = None
    labels: Annotated[Any, file("labels, joined by ID or else by position")] = None
    label_column: Annotated[Any, column("a name, or a position from 1; -1 is the last")] = None
    target: Annotated[TargetName | None, TARGET] = None
    positive: Annotated[Any, POSITIVE] = None
    exact_labels: Annotated[bool, EXACT_LABELS] = False
    skip_unlabelled: Annotated[bool, SKIP_UNLABELLED] = False
    test: Annotated[Any, files("score on these rows and not on folds; one for each FILE")] = None
    test_labels: Annotated[Any, file("the labels of the test rows")] = None
    groups: Annotated[Any, column("rows of one group stay in one fold")] = None
    row_weights: Annotated[Any, column("the mass of each row")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.test_labels is not None and self.test is None:
            raise InputError("--test-labels needs the test rows too; give them with --test")
        if self.target == "numbers" and self.has_options_for_classes:
            flag = "--exact-labels" if self.exact_labels else "--positive"
            raise InputError(f"{flag} is for classes, and cannot go with --target numbers")
        _ = self.dialect, self.named_columns  # making them finds any fault

    @property
    def has_options_for_classes(self) -> bool:
        return self.positive is not None or self.exact_labels

    @property
    def wanted_target(self) -> TargetName | None:
        """None if it is left to the labels."""
        return "classes" if self.has_options_for_classes else self.target

    @property
    def dialect(self) -> Dialect:
        return Dialect.of(self.delimiter, self.encoding)

    @property
    def named_columns(self) -> dict[str, list[str]]:
        """What each of the options that name several columns was given."""
        given = {"columns": self.columns, "drop": self.drop, "categorical": self.categorical}
        named = {option: _as_names(value) for option, value in given.items()}
        if self.columns is not None and not named["columns"]:
            raise InputError("--columns is empty; name at least one, or leave it out")
        return named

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


def _as_names(given: Any) -> list[str]:
    if given is None:
        return []
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [str(given)]
    return list(map(str, given))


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
