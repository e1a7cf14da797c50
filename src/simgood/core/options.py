"""Options, declared once: in the signature of the class or function that takes them.

An annotation gives the type and, in JSON Schema's words, the range:

    def moons(rng, rows: Annotated[int, {"minimum": 4}] = 200): ...

The checks on a config, the checks on a caller's options and the docs all read it from there.
"""

from collections.abc import Callable, Iterator, Mapping
from inspect import Parameter, signature
from itertools import product
from typing import Annotated, Any, Literal, get_args, get_origin

Options = dict[str, Any]
Schema = dict[str, Any]

Positive = Annotated[float, {"exclusiveMinimum": 0}]
Fraction = Annotated[float, {"exclusiveMinimum": 0, "exclusiveMaximum": 1}]
Count = Annotated[int, {"minimum": 1}]

JSON_TYPES = {
    float: "number",
    int: "integer",
    int | None: "integer",
    float | None: "number",
    bool: "boolean",
}
USERS_TEXT = {"x-users": "text"}  # the value of a user's own option is never checked
ANY_VALUE = {"x-users": "any"}  # in a config, text that looks like a number or a flag is one


def schema_of(function: Callable[..., Any], skip: int = 0) -> Schema:
    """The options of one of our own functions: its parameters, after the first `skip`."""
    parameters = list(signature(function).parameters.values())[skip:]
    return _schema(parameters, {p.name: _rules(p.annotation) for p in parameters}, others=False)


def open_schema_of(function: Callable[..., Any], skip: int = 0) -> Schema:
    """The same for a function of the user's, whose options may have any value."""
    try:
        parameters = list(signature(function).parameters.values())
    except ValueError:  # a compiled function need not have a signature
        return {"properties": {}}
    starred = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
    named = [p for p in parameters[skip:] if p.kind not in starred]
    rules = {p.name: USERS_TEXT if _is_text(p) else ANY_VALUE for p in named}
    takes_any = any(p.kind is Parameter.VAR_KEYWORD for p in parameters)
    return _schema(named, rules, others=ANY_VALUE if takes_any else False)


def defaults_of(schema: Schema) -> Options:
    properties = schema["properties"].items()
    return {name: rules["default"] for name, rules in properties if "default" in rules}


def combinations(sweep: Mapping[str, list[Any]]) -> Iterator[Options]:
    """Every choice of one value from each list. With no lists, that is one empty choice."""
    for values in product(*sweep.values()):
        yield dict(zip(sweep, values, strict=True))


def lists_in(options: Options) -> dict[str, list[Any]]:
    """The options that are swept."""
    return {name: value for name, value in options.items() if isinstance(value, list)}


def listed(value: Any) -> list[Any]:
    """Where one value may stand for a list of one."""
    if isinstance(value, list):
        return value
    return [value]


def identity(options: Options) -> frozenset[tuple[str, Any]]:
    """Equal for the same options. A user's value, such as an array, equals only itself."""
    return frozenset(
        (name, value if isinstance(value, str | int | float) else (id(value),))
        for name, value in options.items()
    )


def value_text(value: Any) -> str:
    """As a config would have it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.12g}"
    return str(value)


def _schema(parameters: list[Parameter], rules: dict[str, Schema], others: Schema | bool) -> Schema:
    defaults = {p.name: {"default": p.default} for p in parameters if p.default is not p.empty}
    return {
        "properties": {name: own | defaults.get(name, {}) for name, own in rules.items()},
        "required": [name for name in rules if name not in defaults],
        "additionalProperties": others,
    }


def _is_text(parameter: Parameter) -> bool:
    return parameter.annotation in (str, "str") or isinstance(parameter.default, str)


def _rules(annotation: Any) -> Schema:
    if get_origin(annotation) is Literal:
        return {"enum": list(get_args(annotation))}
    if get_origin(annotation) is Annotated:
        plain, limits = get_args(annotation)
        return dict(limits) if plain is Any else _rules(plain) | limits
    return {"type": JSON_TYPES[annotation]}
