"""The saved model as a file: every format opens, and a file that breaks its schema does not."""

import io
import json
import pickle
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import saved_models
from running import ROOT
from saved_models import OWN, X, Y
from scipy import sparse

import simgood
from simgood.prediction import fields, schema
from simgood.prediction.archive import archive_bytes
from simgood.prediction.model_file import FORMAT, model_bytes

SAMPLES = {n: Path(__file__).parent / f"formats/model-{n}" for n in range(1, FORMAT + 1)}
EDITS = {
    "shorter": lambda array: array[:-1],
    "narrower": lambda array: array[..., :-1],
    "another axis": lambda array: array[None],
    "another type": lambda array: np.ones(array.shape) if array.dtype.kind != "f" else array > 0,
    "infinite": lambda array: array.astype(float) - np.inf if array.dtype.kind != "U" else None,
    "out of range": lambda array: array + 10**6 if array.dtype.kind == "i" else None,
}


def parts_of(contents):
    """The header, which must be strict JSON from format 2 on, and the arrays."""
    with zipfile.ZipFile(io.BytesIO(contents)) as archive:
        constants = []
        header = json.loads(archive.read("header.json"), parse_constant=constants.append)
        count = sum(name.endswith(".npy") for name in archive.namelist())
        arrays = [np.load(archive.open(f"{number}.npy")) for number in range(count)]
    assert header["format"] == 1 or not constants
    return header, arrays


def with_members(contents, **changed):
    """The same file, with other bytes for some members, and its checksums as they were."""
    with (
        zipfile.ZipFile(io.BytesIO(contents)) as source,
        zipfile.ZipFile(buffer := io.BytesIO(), "w") as copy,
    ):
        for name in source.namelist():
            copy.writestr(name, changed.get(name, source.read(name)))
    return buffer.getvalue()


def with_array(contents, number, array):
    np.save(buffer := io.BytesIO(), array)
    return with_members(contents, **{f"{number}.npy": buffer.getvalue()})


def keys_of_arrays(node, key=""):
    """For each array that the model uses, the key under which it stands."""
    if isinstance(node, list):
        return {n: k for each in node for n, k in keys_of_arrays(each, key).items()}
    if not isinstance(node, dict):
        return {}
    if "array" in node:
        return {node["array"]: key}
    return {n: k for name, each in node.items() for n, k in keys_of_arrays(each, name).items()}


def is_refused(path):
    try:
        simgood.load(path, OWN)
    except ValueError as error:
        return bool(re.search("is damaged|does not give the values", str(error)))
    return False


@pytest.mark.parametrize("version", SAMPLES)
def test_saved_models_of_every_format_keep_their_predictions(version, file):
    recorded = json.loads((SAMPLES[version] / "predictions.json").read_text())
    assert len(recorded) == len(list(SAMPLES[version].glob("*.npz"))) > 25
    for name, expected in recorded.items():
        model = simgood.load(SAMPLES[version] / f"{name}.npz", OWN)
        for each in (model, simgood.load(file(model_bytes(model)), OWN)):
            found = saved_models.predictions(each, name)
            assert found["predicted"] == expected["predicted"], name
            for column in expected.keys() - {"predicted"}:
                assert found[column] == pytest.approx(expected[column], rel=1e-6), name


@pytest.mark.parametrize(
    ("version", "name"),
    [(n, path.stem) for n, folder in SAMPLES.items() for path in sorted(folder.glob("*.npz"))],
)
def test_an_array_that_breaks_the_schema_is_refused(version, name, file):
    """The checksums are made to fit, so that only the schema can refuse."""
    whole = (SAMPLES[version] / f"{name}.npz").read_bytes()
    header, arrays = parts_of(whole)
    harmless = {("whitening", "narrower"), ("classes", "out of range")}  # valid, if different
    refusals = {}
    for number, key in keys_of_arrays(header).items():
        for edit_name, edit in EDITS.items():
            edited = edit(arrays[number])
            is_unused = key == "weights" or not arrays[number].size  # of format 1; or no classes
            if edited is None or is_unused or (key, edit_name) in harmless:
                continue
            if version == 1:
                contents = with_array(whole, number, edited)
            else:
                contents = archive_bytes(header, [*arrays[:number], edited, *arrays[number + 1 :]])
            refusals[number, key, edit_name] = is_refused(file(contents))
    assert len(refusals) > 10
    assert [edit for edit, refused in refusals.items() if not refused] == []


@pytest.fixture(scope="module")
def contents():
    return (SAMPLES[FORMAT] / "table.npz").read_bytes()


def test_any_change_is_refused(contents, file):
    header, arrays = parts_of(contents)
    assert simgood.load(file(with_array(contents, 0, arrays[0]))).similarity == "linear"
    for number, array in enumerate(arrays):
        other = array + 1 if np.array_equal(array, array[::-1]) else array[::-1]
        for changed in (other, array.view(array.dtype.newbyteorder())):
            with pytest.raises(ValueError, match=f"{number}.npy has changed since it was saved"):
                simgood.load(file(with_array(contents, number, changed)))
    header["model"]["rule"]["intercept"] = 100
    with pytest.raises(ValueError, match=r"header\.json has changed"):
        simgood.load(file(with_members(contents, **{"header.json": json.dumps(header)})))


def test_classes_that_differ_in_a_final_nul_open(contents, file):
    model = replace(simgood.load(file(contents)), classes=np.array(["a", "a\0"]))
    assert simgood.load(file(model_bytes(model))).classes.tolist() == ["a", "a"]


@pytest.mark.parametrize(
    "similarity",
    [
        {"name": "gaussian", "width": 1e308},
        {"name": "manhattan", "width": 1e308},
        {"name": lambda A, B, table: A @ B.T, "table": np.zeros(2, "i4,f8")},
    ],
)
def test_an_odd_model_that_is_saved_opens(similarity, file):
    model = simgood.assess(X, Y, similarity=similarity, margins=[1], repeats=1, jobs=1).model
    parts_of(contents := model_bytes(model))
    assert (
        simgood.load(file(contents), similarity["name"]).predictions(X).equals(model.predictions(X))
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (f'"format": {FORMAT}', '"format": 99', "upgrade simgood"),
        ("simgood model", "simgood candidate", "is no simgood model"),
        ("linear_on_features", "os.system", r"model.parts[0].compare has a wrong type"),
        ('"radius": ', '"radius": -', "model.parts[0].compare.radius is wrong"),
        ('"radius": ', '"size": 1, "radius": ', "has unknown keys: size"),
        ('"margin": 1.0', '"margin": "1"', "model.rule.margin is wrong"),
        ('"temperature": ', '"temperature": -', "model.temperature is wrong"),
        ('"categories": {', '"categories": [], "pair_columns": {', "pair_columns is wrong"),
        ('"input": "data"', '"input": "other"', "lacks an input"),
        ('"width": 6', '"width": 5', "has the profile of other rows"),
        ('"kind": "features"', '"kind": "sequences"', "references are not rows of their input"),
    ],
)
def test_a_header_that_is_newer_or_breaks_the_schema_is_refused(old, new, message, contents, file):
    header, arrays = parts_of(contents)
    assert old in json.dumps(header)
    edited = json.loads(json.dumps(header).replace(old, new))
    with pytest.raises(ValueError, match=re.escape(message)):
        simgood.load(file(archive_bytes(edited, arrays)))


def test_a_file_that_is_cut_short_or_a_pickle_is_refused(contents, file):
    for wrong in (contents[:-99], pickle.dumps(simgood.load(file(contents)))):
        with pytest.raises(ValueError, match="damaged"):
            simgood.load(file(wrong))


def test_the_options_of_a_users_code_come_back_as_they_were(file):
    seen = []

    def mine(A, B, extra):
        seen.append(extra)
        return A @ B.T

    extra = {"array": (np.inf, [np.arange(3)]), 2: sparse.eye_array(2), "dict": np.float32(0.5)}
    entry = {"name": mine, "extra": extra}
    result = simgood.assess(X, Y, similarity=entry, margins=[1], repeats=1, jobs=1)
    parts_of(contents := model_bytes(result.model))
    simgood.load(file(contents), mine)
    assert seen[-1] is not extra
    assert seen[-1]["array"][0] == np.inf
    assert seen[-1]["array"][1][0].tolist() == [0, 1, 2]
    assert (seen[-1][2].toarray().tolist(), seen[-1]["dict"]) == ([[1, 0], [0, 1]], 0.5)


def records_in(field):
    if isinstance(field, fields.Record):
        yield field
        for _, own in field.keys.values():
            yield from records_in(own)
    for own in getattr(field, "choices", []):
        yield from records_in(own)
    if isinstance(field, fields.Many):
        yield from records_in(field.item)


def test_the_manual_names_every_type_and_key():
    named = set(re.findall(r"`(\w+)`", (ROOT / "docs/model-file.md").read_text("utf-8")))
    used = {word for record in records_in(schema.MODEL) for word in (record.type, *record.keys)}
    assert len(used) > 80
    assert used - named == set(), "name these in docs/model-file.md"
