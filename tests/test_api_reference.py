"""Every public name is documented in full, and is on the page of the API."""

import doctest
import inspect
import re
from dataclasses import fields, is_dataclass
from typing import get_type_hints

import pytest
from numpydoc.docscrape import NumpyDocString
from running import ROOT

import simgood

PUBLIC = [getattr(simgood, name) for name in simgood.__all__]
RETURNED = [get_type_hints(item)["return"] for item in PUBLIC if inspect.isfunction(item)]
RESULTS = list(filter(is_dataclass, RETURNED))
METHODS = [
    member
    for item in PUBLIC + RESULTS
    for name, member in vars(item).items()
    if inspect.isfunction(member) and not name.startswith(("_", "set_"))
]


def name_of(item):
    return item.__qualname__


def described(item, title):
    """The names that have both a type and a description in this section of the docstring."""
    entries = NumpyDocString(inspect.getdoc(item))[title]
    return {name for each in entries if each.type and each.desc for name in each.name.split(", ")}


def test_the_page_has_every_name_and_method():
    page = (ROOT / "docs/api.md").read_text("utf-8")
    shown = set(re.findall(r":: simgood[\w.]*\.(\w+)", page))
    for name, members in re.findall(r"(\w+)(?:\(\))?\n +:members: (.*)", page):
        shown |= {f"{name}.{member}" for member in members.split(", ")}
    assert len(RESULTS) == 6
    assert shown == set(map(name_of, PUBLIC + RESULTS + METHODS))


@pytest.mark.parametrize(
    "item", [each for each in PUBLIC + METHODS if each is not simgood.ToleranceWarning], ids=name_of
)
def test_every_parameter_is_documented(item):
    assert described(item, "Parameters") == inspect.signature(item).parameters.keys() - {"self"}


@pytest.mark.parametrize("result", RESULTS, ids=name_of)
def test_every_field_of_a_result_is_documented(result):
    public = {field.name for field in fields(result) if not field.name.startswith("_")}
    assert described(result, "Attributes") - set(vars(result)) == public - set(vars(result))


@pytest.mark.parametrize("item", PUBLIC, ids=name_of)
def test_every_public_name_has_an_example_that_runs_on_its_own(item):
    text = "\n".join(NumpyDocString(inspect.getdoc(item))["Examples"])
    example = doctest.DocTestParser().get_doctest(text, {}, name_of(item), None, None)
    outcome = doctest.DocTestRunner(verbose=False).run(example)
    assert outcome.attempted, "there is no Examples section with a doctest"
    assert not outcome.failed
