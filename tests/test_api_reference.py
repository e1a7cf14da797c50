"""Every public name is documented in full, and docs/api.md says what the docstrings say."""

import doctest
from dataclasses import fields, is_dataclass

import pytest
from running import tool

import simgood

reference = tool("api_reference")
OBJECTS = reference.public_objects()
METHODS = [method for item in OBJECTS for method in reference.own_methods(item)]
RESULTS = [item for item in OBJECTS if is_dataclass(item)]


def name_of(item):
    return item.__qualname__


def described(item, title):
    """The names that have both a type and a description in this section of the docstring."""
    entries = reference.entries(reference.sections(item).get(title, ""))
    return {name for names, kind, text in entries if kind and text for name in names.split(", ")}


def test_the_page_is_current():
    written = reference.PAGE.read_text("utf-8")
    assert written == reference.page(), "run: python tools/api_reference.py"


def test_the_results_and_their_methods_are_found():
    results = {"Assessment", "BestMargin", "KernelGoodness", "SimilarityGoodness", "SvmPath"}
    results.add("Predictor")
    methods = {"Assessment.save", "LandmarkClassifier.fit", "SvmPath.to_frame"}
    assert set(map(name_of, RESULTS)) == results
    assert set(map(name_of, METHODS)) >= methods


@pytest.mark.parametrize("item", OBJECTS + METHODS, ids=name_of)
def test_every_parameter_is_documented(item):
    assert reference.sections(item)[""], "there is no summary"
    assert described(item, "Parameters") == {p.name for p in reference.parameters(item)}


@pytest.mark.parametrize("result", RESULTS, ids=name_of)
def test_every_field_of_a_result_is_documented(result):
    public = {field.name for field in fields(result) if not field.name.startswith("_")}
    assert described(result, "Attributes") - set(vars(result)) == public - set(vars(result))


@pytest.mark.parametrize("name", simgood.__all__)
def test_every_public_name_has_an_example_that_runs_on_its_own(name):
    text = reference.sections(getattr(simgood, name)).get("Examples", "")
    example = doctest.DocTestParser().get_doctest(text, {}, name, None, None)
    outcome = doctest.DocTestRunner(verbose=False).run(example)
    assert outcome.attempted, "there is no Examples section with a doctest"
    assert not outcome.failed
