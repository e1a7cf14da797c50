"""Checking settings against a JSON Schema, with messages that name the key at fault."""

import math
import re
from collections.abc import Container
from contextlib import suppress
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from functools import reduce
from operator import getitem
from typing import Any

import numpy as np
from jsonschema import Draft202012Validator, ValidationError

from simgood.core.errors import InputError
from simgood.core.options import Options, Schema, value_text

MOST_MESSAGES = 5


def check_settings(
    settings: Options, schema: Schema, where: str, apart: Container[str] = ()
) -> None:
    """Validate, after reading text as the type that the schema asks for. Changes `settings`.

    YAML takes 1e-3 for a string, and Snakemake's `--config` passes nested numbers as strings.
    What stands under the keys `apart` is left for `checked_options`.
    """
    validator = Draft202012Validator(schema)
    for error in list(validator.iter_errors(settings)):
        if error.validator == "type" and error.absolute_path:
            *parents, last = error.absolute_path
            parent = reduce(getitem, parents, settings)
            parent[last] = _read_as(error.instance, error.validator_value)
            if error.validator_value == "number":
                parent[last] = fraction_read(parent[last])
    _tidy_numbers(settings, where, apart)
    if errors := list(validator.iter_errors(settings)):
        messages = dict.fromkeys(_explain(error, where) for error in errors)
        raise InputError("\n".join(list(messages)[:MOST_MESSAGES]))


def checked_options(
    options: Options, schema: Schema, where: str, swept: Container[str] = (), in_text: bool = False
) -> Options:
    """A similarity's or a source's options. Each of the `swept` ones has a list of values.

    Those of a user's own code stay as they are, but for numbers and flags that came `in_text`.
    """
    checked, users, properties = {}, {}, dict(schema["properties"])
    for name, value in options.items():
        rules: Any = properties.get(name, schema.get("additionalProperties", {}))
        if rules and "x-users" in rules:
            users[name] = guess_types(value) if in_text and rules["x-users"] == "any" else value
            value = _stand_ins(users[name]) if name in swept else None
        checked[name] = _plain(value)
        if name in swept and rules is not False:
            properties[name] = {"items": rules, "minItems": 1, "uniqueItems": True}
    check_settings(checked, schema | {"properties": properties}, where)
    return checked | users


def _stand_ins(values: list[Any]) -> list[str]:
    """Texts that are equal where the values are, which a schema cannot tell of arrays."""
    return [f"array {id(v)}" if isinstance(v, np.ndarray) else value_text(v) for v in values]


def _plain(value: Any) -> Any:
    """NumPy's scalars as Python's, and a list as a copy that may be changed."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def guess_types(value: Any) -> Any:
    """Text as the number or flag that it looks like. An ID such as 007 looks like neither."""
    if isinstance(value, list):
        return [guess_types(item) for item in value]
    if not isinstance(value, str) or re.match(r"0\d", value):
        return value
    if re.fullmatch(r"[-+]?\d+(e\+?\d)?", value):
        return int(Decimal(value))
    return _read_as(_read_as(value, "number"), "boolean")


def fraction_read(value: Any) -> Any:
    """Text such as 1/100 as a number, and anything else as it is."""
    if isinstance(value, str) and re.fullmatch(r"[-+]?\d{1,300} ?/ ?[1-9]\d{0,299}", value):
        return float(Fraction(value.replace(" ", "")))
    return value


def _read_as(value: Any, wanted: Any) -> Any:
    if wanted == "string" and type(value) is int:
        return str(value)
    if wanted == "boolean" and isinstance(value, str):
        return {"true": True, "false": False}.get(value.lower(), value)
    if wanted in ("number", "integer") and isinstance(value, str):
        with suppress(ValueError):
            return int(value) if value.isdigit() else float(value)
    return value


def _tidy_numbers(node: Any, where: str, apart: Container[str]) -> None:
    """400.0 becomes 400. NaN, which passes every comparison in a schema, is refused."""
    for key, value in list(node.items() if isinstance(node, dict) else enumerate(node)):
        if key in apart:
            continue
        if isinstance(value, dict | list):
            _tidy_numbers(value, _inside(where, key), apart)
        elif isinstance(value, float) and not math.isfinite(value):
            raise InputError(f"{_inside(where, key)} must be a finite number, not {value}")
        elif isinstance(value, float) and value.is_integer():
            node[key] = int(value)


def _explain(error: ValidationError, where: str) -> str:
    where = reduce(_inside, error.absolute_path, where)
    rules: Any = error.schema
    given: Any = error.instance
    if error.validator == "additionalProperties":
        known = list(rules["properties"])
        key = next(key for key in given if key not in known)
        return f"unknown key {_inside(where, key)}; {hint(str(key), known, 'the keys are')}"
    if error.validator == "required":
        missing = next(key for key in rules["required"] if key not in given)
        return f"{where} needs a value for {missing!r}"
    if error.validator == "pattern":
        return f"{where} is {error.instance!r}, but must be {rules['description']}"
    if error.validator == "contains":
        return f"{where} needs an entry of at least {rules['contains']['minimum']}"
    return f"{where}: {error.message}"


def hint(wrong: str, known: list[str], lead: str) -> str:
    """The nearest of the `known` names, or else all of them after the words `lead`."""
    if close := get_close_matches(wrong, known, n=1):
        return f"did you mean {close[0]!r}?"
    return f"{lead} {', '.join(known)}" if known else "it takes none"


def _inside(where: str, key: str | int) -> str:
    return f"{where}[{key}]" if isinstance(key, int) else f"{where}.{key}".lstrip(".")
