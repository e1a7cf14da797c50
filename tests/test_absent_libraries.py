"""Where a compiled library has no wheel, only its own similarity is lost."""

import json
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from running import QUICK, run
from saved_models import WORDS, X, Y

import simgood

each_library = pytest.mark.parametrize(
    ("library", "similarity", "kind", "rows", "others"),
    [
        ("pyopal", "alignment", "sequences", WORDS, {"spectrum", "edit"}),
        ("dtaidistance", "dtw", "series", X, {"euclidean"}),
    ],
    ids=["pyopal", "dtaidistance"],
)


@each_library
def test_assess_tries_the_others(library, similarity, kind, rows, others, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    result = simgood.assess(rows, Y, kind=kind, repeats=1, margins=[0.1], jobs=1)
    tried = set(result.summary["similarity"])
    assert others <= tried
    assert similarity not in tried
    assert any(f"{similarity} needs {library}" in note for note in result.notes)


@each_library
def test_asking_for_it_names_the_remedy(library, similarity, kind, rows, others, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    message = f"{similarity} needs {library}, which is not installed.*pip install {library}"
    with pytest.raises(ValueError, match=message):
        simgood.assess(rows, Y, kind=kind, similarity=similarity, jobs=1)
    with pytest.raises(ValueError, match=message):
        simgood.LandmarkClassifier(similarity).fit(rows, Y)


@each_library
def test_a_model_fitted_elsewhere(library, similarity, kind, rows, others, monkeypatch):
    model = simgood.LandmarkClassifier(similarity, random_state=0).fit(rows, Y)
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(ValueError, match=f"pip install {library}"):
        model.predict(rows)


def test_the_workflow_needs_neither(tmp_path):
    absent = ("pyopal", "dtaidistance")
    venv.create(tmp_path / "env", symlinks=True)
    packages = next(tmp_path.glob("env/lib/python*/site-packages"))
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if not entry.name.startswith(absent):
            (packages / entry.name).symlink_to(entry)
    command = [tmp_path / "env/bin/python", "-m", "simgood"]
    run([*command, "init", "."], tmp_path)
    run([*command, "run", "--until", "provenance", "-c2", *QUICK], tmp_path)  # plans every job
    versions = json.loads((tmp_path / "results/quick/provenance.json").read_text())["packages"]
    assert {name for name, version in versions.items() if version is None} == set(absent)
