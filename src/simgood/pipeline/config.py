"""The config: defaults filled in, and every key and value checked before any job runs."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from simgood.core.errors import InputError
from simgood.core.options import combinations, listed, lists_in
from simgood.core.validation import check_settings, checked_options
from simgood.pipeline.assessment_entry import FORMS, AssessmentEntry
from simgood.pipeline.figure_style import check_style
from simgood.pipeline.locations import BUNDLE, PACKAGE
from simgood.similarities.catalogue import similarities_for
from simgood.study.conjectures.conjecture import Conjecture
from simgood.study.datasets.catalogue import DataSource
from simgood.study.similarity_entry import SimilarityEntry
from simgood.theory.definitions import checked_tau

Settings = dict[str, Any]
OWN_WORK = {"assessments", "conjectures"}  # beside these, nothing else runs unasked
MOST_CHARACTERS = 100_000  # the config goes to the jobs on their command lines


@cache
def schema() -> Settings:
    """The file's, with the options of `assess` added."""
    whole = dict(yaml.safe_load((BUNDLE / "workflow/schemas/config.schema.yaml").read_bytes()))
    assessment = whole["$defs"]["assessment"]
    assessment["additionalProperties"] = False
    for name, form in FORMS.items():
        one_or_a_list = {"if": {"type": "array"}, "else": form.schema}
        assessment["properties"][name] = one_or_a_list if form.by_input else form.schema
    return whole


def resolve(given: Mapping[str, Any], overrides: Mapping[str, Any] | None = None) -> Settings:
    """The whole config. A mapping merges with its default key by key; a list replaces it.

    `overrides` are the part of `given` that came from the command line.
    """
    defaults = yaml.safe_load((PACKAGE / "pipeline/defaults.yaml").read_bytes())
    asked = overrides if overrides and overrides.keys() & OWN_WORK else given
    if any(map(given.get, OWN_WORK)) and "problems" not in asked:
        given = {**given, "studies": asked.get("studies", []), "problems": []}
    config: Settings = defaults | json.loads(json.dumps(dict(given), default=str))
    for key in ("grids", "figures"):
        if config[key] is None or isinstance(config[key], dict):
            config[key] = defaults[key] | (config[key] or {})
    with _at("config:"):
        check_settings(config, schema(), "", apart=("data", "similarities", "similarity"))
        _check_size(config)
        check_style(config["figures"]["style"])
        for index, problem in enumerate(config["problems"]):
            _check_problem(problem, f"problems[{index}]")
        _check_unique((problem["name"] for problem in config["problems"]), "problems")
        for index, entry in enumerate(config["assessments"]):
            _check_assessment(entry, f"assessments[{index}]")
        _check_unique((entry["name"] for entry in config["assessments"]), "assessments")
        for index, entry in enumerate(config["conjectures"]):
            _check_conjecture(entry, f"conjectures[{index}]")
        _check_unique((entry["name"] for entry in config["conjectures"]), "conjectures")
    return config


@contextmanager
def _at(where: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{where} {error}") from None


def _check_size(config: Settings) -> None:
    if not any(config[key] for key in ("studies", "problems", *OWN_WORK)):
        raise InputError("both studies and problems are empty, which leaves nothing to do")
    if len(json.dumps(config)) > MOST_CHARACTERS:
        raise InputError(
            f"it has over {MOST_CHARACTERS:,} characters; move large points or matrices to a file"
        )


def _check_problem(problem: Settings, where: str) -> None:
    with _at(f"{where}:"):
        checked_tau(problem.get("tau"), problem.get("definitions", ["balanced"]))
    problem["data"] = _checked_data(problem["data"], f"{where}.data")
    source = DataSource(problem["data"])
    usual = {"name": next(iter(similarities_for(source.kind)))}
    problem["similarities"] = [
        _checked_similarity(entry, source, f"{where}.similarities[{index}]")
        for index, entry in enumerate(problem.get("similarities", [usual]))
    ]
    labels = (SimilarityEntry(entry, source).label for entry in problem["similarities"])
    _check_unique(labels, f"{where}.similarities")


def _check_assessment(entry: Settings, where: str) -> None:
    """Each value gets the form that its flag gives. The rest is checked when the files are read."""
    if ("files" in entry) == ("builtin" in entry):
        raise InputError(f"config: {where} needs either files or builtin, and not both")
    if isinstance(entry.get("files"), str):
        entry["files"] = [entry["files"]]
    for name in entry.keys() & FORMS.keys():
        entry[name] = FORMS[name].from_config(entry[name])
    _check_unique(map(json.dumps, entry.get("similarity", [])), f"{where}.similarity")
    _check_positive(entry, where)
    with _at(f"{where}:"):
        files = AssessmentEntry.of({"files": []} | entry).files
    _check_files(files, where)


def _check_conjecture(entry: Settings, where: str) -> None:
    for key in entry.keys() & {"gamma", "epsilon1"}:
        entry[key] = listed(entry[key])
    with _at(f"{where}:"):
        Conjecture(**entry).check()


def _check_positive(entry: Settings, where: str) -> None:
    if any(isinstance(label, bool) for label in listed(entry.get("positive"))):
        raise InputError(f"{where}.positive was read as true or false; put it in quotes")


def _check_files(files: Iterable[str], where: str) -> None:
    for file in files:
        if "{" in file:
            raise InputError(
                f"{where}: Snakemake takes the braces in {file!r} for a wildcard; rename it"
            )
        if not Path(file).is_file():
            raise InputError(f"{where}: there is no file {file!r} in {Path.cwd()}")


def _checked_data(entry: Settings, where: str) -> Settings:
    source = DataSource(entry)
    with _at(f"{where}:"):
        rules = source.schema
    if source.key == "file":
        _check_positive(entry, where)
    source = DataSource(checked_options(entry, rules, where, source.sweep, in_text=True))
    if source.declares_kernel and source.kind != "similarity":
        raise InputError(
            f"{where}.kernel is only for a matrix with kind: similarity; for any other data, put "
            "it beside the similarity's name"
        )
    with _at(f"{where}:"):
        _ = source.user_codes  # loading them finds any fault
    _check_files(source.files, where)
    if source.key in ("points", "matrix"):  # small, so any fault in them can be found now
        with _at(f"{where}:"):
            source.make(np.random.default_rng(0), next(combinations(source.sweep)))
    return source.entry


def _checked_similarity(entry: Settings, source: DataSource, where: str) -> Settings:
    with _at(f"{where}.name:"):
        rules = SimilarityEntry(entry, source).similarity.schema
    reserved = {"name": {}, "kernel": {"type": "boolean"}}
    rules |= {"properties": rules["properties"] | reserved}
    swept = lists_in(entry).keys() - reserved.keys()
    if twice := swept & source.sweep.keys():
        raise InputError(f"{where} and its data both sweep {min(twice)!r}; rename one of them")
    entry = checked_options(entry, rules, where, swept, in_text=True)
    with _at(f"{where}:"):
        _ = SimilarityEntry(entry, source).user_codes  # loading them finds any fault
    return entry


def _check_unique(names: Iterable[str], where: str) -> None:
    seen = set()
    for name in names:
        if name.casefold() in seen:  # they become file names, and some disks ignore case
            raise InputError(f"{where} has {name!r} twice; rename or remove one")
        seen.add(name.casefold())
