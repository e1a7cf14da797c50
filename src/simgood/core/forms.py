"""The options of `assess`, each declared once: as a field of a dataclass, with its form.

    repeats: Annotated[int | None, whole_number("how often the folds are drawn", 1, 100)] = None

The command's flag, the config's key, the check of its range and the workflow's params follow.
"""

import argparse
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any, Self, get_args

from simgood.core.arguments import check_choice
from simgood.core.errors import InputError
from simgood.core.options import Schema, listed


@dataclass(frozen=True)
class Form:
    """How the value of an option is written."""

    help: str
    schema: Schema  # its type and range in a config
    flag: Mapping[str, Any]  # the keywords of argparse's `add_argument`
    check: Callable[[Any, str], None] = lambda value, name: None  # of a value from anywhere
    from_config: Callable[[Any], Any] = lambda value: value  # to what the flag would have given
    names_files: bool = False
    by_input: bool = False  # whether each input may have a value of its own


def switch(help: str) -> Form:
    return Form(help, {"type": "boolean"}, {"action": "store_true"})


def yes_or_no(help: str) -> Form:
    """For an option whose default is neither."""
    return Form(help, {"type": "boolean"}, {"action": argparse.BooleanOptionalAction})


def whole_number(help: str, least: int, most: int) -> Form:
    schema = {"type": "integer", "minimum": least, "maximum": most}
    check = partial(check_whole_number, least=least, most=most)
    return Form(help, schema, {"type": int, "metavar": "N"}, check)


def one_of(help: str, choices: Any) -> Form:
    """`choices` is a Literal type."""

    def check(value: Any, name: str) -> None:
        check_choice(value, choices, name)

    return Form(help, {"enum": list(get_args(choices))}, {"choices": get_args(choices)}, check)


def word(help: str, metavar: str, *other_types: str) -> Form:
    """Text, for which a config may also have one of the `other_types`."""
    return Form(help, {"type": ["string", *other_types]}, {"metavar": metavar})


def column(help: str) -> Form:
    """A name or a position. It stays text, because a column may be called 3."""
    return replace(word(help, "COLUMN", "integer"), from_config=str)


def some_columns(help: str) -> Form:
    """Names, positions, or patterns such as emb_*."""
    one = ["string", "integer"]
    schema = {"type": [*one, "array"], "items": {"type": one}, "minItems": 1}
    flag = {"nargs": "+", "action": "extend", "metavar": "NAME"}
    return Form(help, schema, flag, from_config=lambda given: list(map(str, listed(given))))


def file(help: str) -> Form:
    schema = {"type": "string", "minLength": 1}
    return Form(help, schema, {"type": Path, "metavar": "FILE"}, names_files=True)


def files(help: str) -> Form:
    schema = {
        "type": ["string", "array"],
        "items": {"type": "string"},
        "minItems": 1,
        "uniqueItems": True,
    }
    flag = {"type": Path, "metavar": "FILE", "action": "append"}
    return Form(help, schema, flag, from_config=listed, names_files=True)


def for_each_input(form: Form) -> Form:
    def check(given: Any, name: str) -> None:
        if isinstance(given, Mapping):
            given = list(given.values())
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is not None:
                form.check(value, name)

    help = f"{form.help}; once for all the files, or once for each"
    flag = {**form.flag, "action": "append"}
    return replace(form, help=help, flag=flag, check=check, by_input=True)


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def check_whole_number(number: Any, name: str, least: int, most: int) -> None:
    if number is None:
        return
    if not (isinstance(number, Integral) and least <= int(number) <= most):
        raise InputError(f"{name} must be a whole number from {least} to {most}, not {number!r}")


@dataclass(frozen=True, eq=False)
class OptionGroup:
    """A subclass has a field for each option, annotated with its `Form`."""

    def __post_init__(self) -> None:
        forms = self.forms()
        for name, value in self.given().items():
            forms[name].check(value, name)

    @classmethod
    def forms(cls) -> dict[str, Form]:
        return {field.name: get_args(field.type)[1] for field in fields(cls)}

    @classmethod
    def add_flags(cls, parser: argparse.ArgumentParser) -> None:
        group = parser.add_argument_group(cls.__name__.lower())
        for field, form in zip(fields(cls), cls.forms().values(), strict=True):
            flag = flag_of(field.name)
            group.add_argument(flag, default=field.default, help=form.help, **form.flag)

    @classmethod
    def of_flags(cls, parsed: argparse.Namespace) -> Self:
        return cls(**{name: getattr(parsed, name) for name in cls.forms()})

    @classmethod
    def of_config(cls, entry: Mapping[str, Any]) -> Self:
        """From those keys of the entry that belong to this group."""
        return cls(**{name: entry[name] for name in cls.forms() if name in entry})

    def given(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        found = {}
        for field in fields(self):
            value = getattr(self, field.name)
            is_plain = value is None or isinstance(value, str | int)
            if not (is_plain and value == field.default):
                found[field.name] = value
        return found

    def files(self) -> Iterator[Any]:
        """Those that the options name, on a command line or in a config."""
        forms = self.forms()
        for name, value in self.given().items():
            if forms[name].names_files and isinstance(value, dict):
                yield from value.values()
            elif forms[name].names_files:
                yield from listed(value)
