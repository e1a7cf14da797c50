"""The config: defaults filled in, and every key and value checked before any job runs."""

import json
import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from simgood.core.errors import InputError
from simgood.pipeline.figure_style import check_style
from simgood.pipeline.locations import BUNDLE, PACKAGE

Settings = dict[str, Any]
SOURCES = ("example", "generator", "builtin", "file")


@cache
def schema() -> Settings:
    return dict(yaml.safe_load((BUNDLE / "workflow/schemas/config.schema.yaml").read_bytes()))


def resolve(given: Mapping[str, Any]) -> Settings:
    """The whole config. A mapping merges with its default key by key; a list replaces it."""
    defaults = yaml.safe_load((PACKAGE / "pipeline/defaults.yaml").read_bytes())
    config: Settings = defaults | json.loads(json.dumps(dict(given), default=str))
    for key in ("grids", "figures"):
        if config[key] is None or isinstance(config[key], dict):
            config[key] = defaults[key] | (config[key] or {})
    _check(config, schema(), "")
    check_style(config["figures"]["style"])
    for index, problem in enumerate(config["problems"]):
        _check_problem(problem, f"problems[{index}]")
    _check_unique((problem["name"] for problem in config["problems"]), "problems")
    return config


def kind_of(data: Settings) -> str:
    """What the rows of a checked `data` entry are."""
    source = next(key for key in SOURCES if key in data)
    entry = data if source == "file" else schema()["x-data"][source][data[source]]
    return str(entry.get("kind", "features"))


def is_kernel(data: Settings, similarity: Settings) -> bool:
    """Declared by the similarity's definition, or by `kernel: true` beside a matrix file."""
    definition = schema()["x-similarities"][kind_of(data)][similarity["name"]]
    return bool(data.get("kernel") or definition["kernel"])


def label_of(similarity: Settings) -> str:
    """The similarity's name in files and tables, such as gaussian_width-0.5."""
    options = sorted((key, value) for key, value in similarity.items() if key != "name")
    return "_".join([similarity["name"], *(f"{key}-{value}".lower() for key, value in options)])


def _check_problem(problem: Settings, where: str) -> None:
    data, catalogue = problem["data"], schema()["x-data"]
    sources = [key for key in SOURCES if key in data]
    if len(sources) != 1:
        raise InputError(
            f"config: {where}.data needs exactly one of the keys {', '.join(SOURCES)}, "
            f"but its keys are: {', '.join(data) or 'none'}"
        )
    if sources == ["file"]:
        _check_file(data, catalogue["file"] | catalogue["any"], f"{where}.data")
    else:
        _check_options(data, sources[0], catalogue[sources[0]], f"{where}.data", catalogue["any"])
    known = schema()["x-similarities"][kind_of(data)]
    for index, similarity in enumerate(
        problem.setdefault("similarities", [{"name": next(iter(known))}])
    ):
        _check_options(similarity, "name", known, f"{where}.similarities[{index}]", {})
    _check_unique(map(label_of, problem["similarities"]), f"{where}.similarities")


def _check_file(data: Settings, options: Settings, where: str) -> None:
    if isinstance(data.get("positive"), bool):
        raise InputError(f"config: {where}.positive was read as true or false; put it in quotes")
    _check(data, {"properties": options, "additionalProperties": False}, where)
    if data.get("kernel") and data.get("kind") != "similarity":
        raise InputError(f"config: {where}.kernel is only for a file with kind: similarity")
    for key in ("file", "labels"):
        if key in data and not Path(data[key]).is_file():
            raise InputError(
                f"config: {where}.{key}: there is no file {data[key]!r} in {Path.cwd()}"
            )


def _check_options(entry: Settings, key: str, known: Settings, where: str, extra: Settings) -> None:
    """`entry[key]` picks one of `known`, whose options are the other keys allowed."""
    _check(entry, {"properties": {key: {"enum": list(known)}}}, where)
    options = {key: {}} | known[entry[key]]["options"] | extra
    _check(entry, {"properties": options, "additionalProperties": False}, where)


def _check_unique(names: Iterable[str], where: str) -> None:
    seen = set()
    for name in names:
        if name.casefold() in seen:  # they become file names, and some disks ignore case
            raise InputError(f"config: {where} has {name!r} twice; rename or remove one")
        seen.add(name.casefold())


def _check(settings: Settings, rules: Settings, where: str) -> None:
    """Validate, after reading text as the type that the schema asks for.

    YAML takes 1e-3 for a string, and `--config` passes nested numbers as strings.
    """
    validator = Draft202012Validator(rules | {"$defs": schema()["$defs"]})
    for error in list(validator.iter_errors(settings)):
        if error.validator == "type" and error.absolute_path:
            *parents, last = error.absolute_path
            reduce(getitem, parents, settings)[last] = _read_as(
                error.instance, error.validator_value
            )
    _tidy_numbers(settings, where)
    if errors := list(validator.iter_errors(settings)):
        raise InputError("\n".join(_explain(error, where) for error in errors[:5]))


def _read_as(value: Any, wanted: Any) -> Any:
    if wanted == "string" and type(value) is int:
        return str(value)
    if wanted == "boolean" and isinstance(value, str):
        return {"true": True, "false": False}.get(value.lower(), value)
    if wanted in ("number", "integer") and isinstance(value, str):
        with suppress(ValueError):
            return int(value) if value.isdigit() else float(value)
    return value


def _tidy_numbers(node: Any, where: str) -> None:
    """400.0 becomes 400; NaN, which passes every comparison in a schema, is refused."""
    for key, value in list(node.items() if isinstance(node, dict) else enumerate(node)):
        if isinstance(value, dict | list):
            _tidy_numbers(value, _inside(where, key))
        elif isinstance(value, float) and not math.isfinite(value):
            raise InputError(f"config: {_inside(where, key)} must be a finite number, not {value}")
        elif isinstance(value, float) and value.is_integer():
            node[key] = int(value)


def _explain(error: ValidationError, where: str) -> str:
    where = reduce(_inside, error.absolute_path, where)
    rules: Any = error.schema
    given: Any = error.instance
    if error.validator == "additionalProperties":
        known = list(rules["properties"])
        key = next(key for key in given if key not in known)
        close = get_close_matches(key, known, n=1)
        hint = f"did you mean {close[0]!r}?" if close else f"the keys are {', '.join(known)}"
        return f"config: unknown key {_inside(where, key)}; {hint}"
    if error.validator == "pattern":
        return f"config: {where} is {error.instance!r}, but must be {rules['description']}"
    if error.validator == "contains":
        return f"config: {where} needs an entry of at least {rules['contains']['minimum']}"
    return f"config: {where}: {error.message}"


def _inside(where: str, key: str | int) -> str:
    return f"{where}[{key}]" if isinstance(key, int) else f"{where}.{key}".lstrip(".")
