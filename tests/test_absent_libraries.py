"""Where a compiled library has no wheel, only its own similarity is lost."""

import sys

import pytest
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
