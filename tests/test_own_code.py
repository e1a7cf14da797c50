"""Users' own similarities, generators and typed-in data, in the workflow."""

import json
import shutil
import sys
from importlib.util import spec_from_file_location
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import running
from running import planned

import simgood
from simgood.core.user_code import UserCode
from simgood.pipeline import store
from simgood.pipeline.config import resolve
from simgood.pipeline.fingerprints import fingerprint
from simgood.pipeline.stages import dataset, matrix
from simgood.study.datasets.catalogue import DataSource

FILES = {
    "code/kernels.py": """
import numpy as np
from helpers import distances

def laplace(A, B, width=1.0):
    return np.exp(-distances(A, B) / width)
""",
    "code/helpers.py": """
def distances(A, B):
    return abs(A[:, None] - B).sum(axis=2)
""",
    "fitted.py": """
class Centred:
    def fit(self, rows):
        self.mean = rows.mean(axis=0)

    def __call__(self, A, B):
        return 10 * (A - self.mean) @ (B - self.mean).T
""",
    "draws.py": """
def blobs(rng, rows, shift):
    y = rng.permutation(rows) % 2
    return rng.normal(size=(rows, 2)) + shift * y[:, None], y, 1 + y
""",
    "config/config.yaml": """
studies: []
problems:
  - name: blobs
    data: {generator: "draws:blobs", rows: 16, shift: [1, 3]}
    similarities:
      - {name: "code/kernels.py:laplace", kernel: true, width: [0.5, 2]}
      - {name: "fitted:Centred"}
  - {name: other, data: {generator: moons, rows: 10}, similarities: [{name: distance}]}
grids: {margins: [0.1], kernel_margins: [0.5], epsilon1: [0.1]}
""",
}
SWEEP = "results/tables/sweep_blobs.csv"
TARGETS = (SWEEP, "results/tables/similarity_losses.csv", "results/provenance.json")


@pytest.fixture(scope="session")
def study(once):
    def build(folder):
        running.simgood(folder, "init", ".")
        (folder / "code").mkdir()
        for name, text in FILES.items():
            (folder / name).write_text(text)
        running.simgood(folder, "run", *TARGETS, "-c2")

    return once("own", build)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    return tmp_path


def test_every_combination_of_two_sweeps_gets_its_own_matrix(study):
    datasets = [data for (data,) in store.load(study / "results/datasets/blobs.npz")["cases"]]
    near, far = datasets
    assert far["rows"] - near["rows"] == pytest.approx(np.outer(near["y"] + 1, [1, 1]))
    assert near["p"] == pytest.approx(np.where(near["y"] > 0, 2, 1) / 24)

    path = study / "results/matrices/blobs/kernels.laplace_width-swept.npz"
    records = [record for (record,) in store.load(path)["cases"]]
    assert len(records) == 4
    for record in records:
        X = datasets[record["dataset"]]["rows"]
        expected = np.exp(-abs(X[:, None] - X).sum(axis=2) / record["parameters"]["width"])
        assert record["matrix"] == pytest.approx(expected)

    table = pd.read_csv(study / SWEEP).query("quantity == 'kernel_loss'")
    by_width = table.query("option == 'width' and option_value == 2").set_index("other_options")
    by_shift = table.query("other_options == 'width=2'").set_index("option_value")
    assert by_width.loc["shift=1", "value"] == by_shift.loc[1, "value"] > by_shift.loc[3, "value"]


def test_a_class_is_fitted_and_scaled_into_range(study):
    (data,), _ = store.load(study / "results/datasets/blobs.npz")["cases"]
    (record,), _ = store.load(study / "results/matrices/blobs/fitted.Centred.npz")["cases"]
    X = data["rows"] - data["rows"].mean(axis=0)
    assert record["matrix"] == pytest.approx(X @ X.T / (X @ X.T).max())
    assert "divided" in (study / "results/logs/matrices/blobs/fitted.Centred.log").read_text()


@pytest.mark.parametrize(
    ("file", "addition", "datasets", "matrices"),
    [
        ("code/kernels.py", "# A remark.", 0, 0),
        ("code/kernels.py", "X = 1", 0, 1),
        ("code/helpers.py", "X = 1", 0, 1),
        ("fitted.py", "X = 1", 0, 1),
        ("draws.py", "X = 1", 1, 2),
    ],
)
def test_an_edit_reruns_what_depends_on_it(file, addition, datasets, matrices, study, tmp_path):
    copy = shutil.copytree(study, tmp_path / "copy")
    (copy / file).write_text(f"{FILES[file]}\n{addition}\n")
    jobs = planned(running.simgood(copy, "run", *TARGETS, "-n"))
    counts = [jobs.get(rule, 0) for rule in ("dataset", "matrix", "best_weights", "held_out")]
    assert counts == [datasets, matrices, matrices, matrices]


def test_a_failing_job_shows_the_users_line_and_keeps_the_other_results(study, tmp_path):
    copy = shutil.copytree(study, tmp_path / "copy")
    (copy / "code/helpers.py").write_text(FILES["code/helpers.py"].replace("abs(", "ab("))
    printed = running.simgood(copy, "run", *TARGETS, "-c1", status=1)
    assert "NameError: name 'ab' is not defined" in printed
    assert "code/helpers.py, line 3: return ab(A[:, None] - B)" in printed
    assert "Traceback" not in printed
    assert "with shift 1, width 0.5: code/kernels.py:laplace failed" in printed[-1200:]
    assert (copy / "results/best_weights/blobs/fitted.Centred.npz").exists()


def stored_matrix(data, similarity):
    """The first two stages, in this process."""
    config = resolve({"problems": [{"name": "a", "data": data, "similarities": [similarity]}]})
    (entry,) = config["problems"][0]["similarities"]
    kernel = entry.pop("kernel", False)
    dataset.run("a", config["problems"][0]["data"], 0, Path("data.npz"))
    matrix.run(Path("data.npz"), "s", entry, kernel, None, 0, Path("matrix.npz"))
    return store.load(Path("matrix.npz"))["cases"][0][0]["matrix"]


MOONS = {"generator": "moons", "rows": 12}


@pytest.mark.parametrize(
    ("code", "options", "message"),
    [
        ("def f(A, B):\n  return A @ B.T +", {}, r"(?s)SyntaxError.*mine.py, line 2"),
        ("import nowhere", {}, r"(?s)No module named 'nowhere'.*mine.py, line 1"),
        ("def g(A, B): ...", {}, "mine.py defines no 'f'"),
        ("f = 3", {}, "must be a function or a class"),
        ("class f: ...", {}, r"needs a method fit"),
        ("def f(A, B, width): ...", {}, "width"),
        ("def f(A, B, width=1): ...", {"widht": 2}, "did you mean 'width'"),
        ("def f(A, B):\n  raise SystemExit(0)", {}, r"(?s)SystemExit.*line 2"),
        ("def f(A, B): return A.T @ B if A.ndim > 1 else A", {}, "one number for each pair"),
        ("def f(A, B): return A @ B.T * float('nan')", {}, "NaN"),
        ("def f(A, B): return A @ B.T / abs(A @ B.T).max()", {}, "changes with the other rows"),
        ("def f(A, B): return -A @ B.T", {"kernel": True}, "no kernel.*negative eigenvalue"),
        ("def f(A, B): return (A + 1) @ B.T", {"kernel": True}, "no kernel.*its transpose"),
    ],
)
def test_a_fault_in_a_similarity_is_named(code, options, message, folder):
    (folder / "mine.py").write_text(code)
    with pytest.raises(ValueError, match=message):
        stored_matrix(MOONS, {"name": "mine.py:f"} | options)


def test_a_built_in_similarity_cannot_be_called_a_kernel_either(folder):
    with pytest.raises(ValueError, match=r"distance.* is no kernel on this data"):
        stored_matrix(MOONS, {"name": "distance", "kernel": True})


def test_a_function_of_two_rows_is_the_function_of_two_blocks(folder):
    (folder / "mine.py").write_text(
        "def pair(a, b): return float(a.dot(b)) / 9\ndef block(A, B): return A @ B.T / 9"
    )
    by_pairs = stored_matrix(MOONS, {"name": "mine.py:pair", "kernel": True})
    assert by_pairs.std() > 0.01
    assert by_pairs == pytest.approx(stored_matrix(MOONS, {"name": "mine.py:block"}))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return [[0], [1]]", "must return X, y or X, y, p"),
        ("return [[0], [1]], [1, 1]", "class"),
        ("return [[0], [1], [2]], [0, 1]", "3.*2|2.*3"),
        ("return [[0], [float('inf')]], [0, 1]", "finite|infinite"),
        ("return [[0], [1]], [0, 1], [1, -1]", "negative"),
        ("return ['ab', 'ba'], [0, 1]", "add kind: sequences"),
        ("return rng.nromal(), 1", r"(?s)AttributeError.*mine.py, line 2"),
    ],
)
def test_a_fault_in_a_generator_is_named(body, message, folder):
    (folder / "mine.py").write_text(f"def g(rng):\n    {body}")
    with pytest.raises(ValueError, match=message):
        stored_matrix({"generator": "mine.py:g"}, {"name": "linear"})


def test_a_generators_own_parameter_hides_ours(folder):
    (folder / "mine.py").write_text(
        "def own(rng, noise): return [noise, -1], [1, 0]\ndef plain(rng): return [1, -1], [1, 0]"
    )
    own = DataSource({"generator": "mine.py:own", "noise": 0.25}).make(np.random.default_rng(), {})
    assert own.rows.tolist() == [[0.25], [-1]]
    noisy = DataSource({"generator": "mine.py:plain", "noise": 0.25})
    masses = noisy.make(np.random.default_rng(), {}).distribution.p
    assert sorted(masses) == pytest.approx([1 / 8, 1 / 8, 3 / 8, 3 / 8])


def test_a_typed_matrix_is_taken_as_it_is(folder):
    S = [[0.5, 0.2, -0.1], [0.3, 0.4, 0], [-0.1, 0, 0.25]]
    data = {"matrix": S, "labels": ["a", "a", "b"], "masses": [1, 1, 2]}
    assert stored_matrix(data, {"name": "given"}).tolist() == S
    assert store.load(Path("data.npz"))["cases"][0][0]["p"].tolist() == [0.25, 0.25, 0.5]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"points": [[0, 1], [1]], "labels": [0, 1]}, "point 2 needs 2 finite numbers"),
        ({"points": [[0], [1]], "labels": [0, 1, 1]}, "3 labels for 2 rows"),
        ({"points": [[0], [1]], "labels": [0, 1], "masses": [1, -1]}, r"masses\[1\]"),
        ({"points": [[0], [1]]}, "labels"),
        ({"points": ["ab", "ba"], "labels": [0, 1]}, "add kind: sequences"),
        ({"matrix": [[1, 0], [0]], "labels": [0, 1]}, "row 2 has 1 entries"),
        ({"matrix": [[2, 0], [0, 1]], "labels": [0, 1]}, r"must lie in \[-1, 1\]"),
        ({"matrix": [[1, 1], [1, 0]], "labels": [0, 1], "kernel": True}, "kernel"),
        ({"matrix": [[1, 0.123], [0.124, 1]], "labels": [0, 1], "kernel": True}, "no kernel"),
        (
            {"matrix": [[0.501, 0.502], [0.502, 0.501]], "labels": [0, 1], "kernel": True},
            "no kernel",
        ),
    ],
)
def test_a_fault_in_typed_data_stops_the_run_before_any_job(data, message):
    with pytest.raises(ValueError, match=message):
        resolve({"problems": [{"name": "a", "data": data}]})


def test_a_generator_may_have_an_option_named_like_a_source(folder):
    (folder / "mine.py").write_text("def g(rng, points): return range(points), [0, 1, 1]")
    assert stored_matrix({"generator": "mine.py:g", "points": 3}, {"name": "linear"}).shape == (
        3,
        3,
    )


def test_options_in_a_config_keep_their_types(folder):
    (folder / "mine.py").write_text("def f(A, B, a, b, c, d, e, f: str): ...")
    given = {"a": 2.0, "b": "007", "c": np.inf, "d": "1e-3", "e": ["1e3", "-2", 2.0], "f": "12"}
    problem = {"name": "a", "data": MOONS, "similarities": [{"name": "mine.py:f"} | given]}
    (entry,) = resolve({"problems": [problem]})["problems"][0]["similarities"]
    assert repr([entry[key] for key in given]) == "[2.0, '007', inf, 0.001, [1000, -2, 2.0], '12']"


POINTS = np.random.default_rng(0).normal(size=(24, 2))
SIDES = POINTS[:, 0] > 0


def test_options_in_python_arrive_untouched():
    """The two arrays differ only where their printed form has dots."""
    useless, useful, seen = np.zeros(2001), np.zeros(2001), set()
    useful[1000] = 0.05

    def scaled(A, B, scales, tag):
        seen.add(tag)
        return scales[1000] * A @ B.T

    entry = {"name": scaled, "scales": [useless, useful], "tag": "12"}
    summary = simgood.assess(POINTS, SIDES, similarity=entry, jobs=1).summary
    assert summary["beats_chance"].item()
    assert seen == {"12"}


@pytest.mark.parametrize("name", ["distance", lambda A, B: -A @ B.T])
def test_assess_refuses_a_false_kernel(name):
    with pytest.raises(ValueError, match="no kernel on this data"):
        simgood.assess(POINTS, SIDES, similarity={"name": name, "kernel": True}, jobs=1)


def test_assess_tells_what_is_wrong_with_a_class():
    class Careless:
        def fit(self, rows): ...

        def __call__(self, A, B):
            return 50 * A @ B.T / np.abs(A @ B.T).max()

    notes = " ".join(simgood.assess(POINTS, SIDES, similarity=Careless, jobs=1).notes)
    assert "cannot be trusted" in notes
    assert "Careless reaches 50" in notes


def test_the_estimator_lets_a_function_share_parameters_with_a_built_in():
    def scaled(A, B, scale=1):
        return scale * A @ B.T

    model = simgood.LandmarkClassifier(scaled, similarity_params={"standardize": True, "scale": 3})
    with pytest.warns(UserWarning, match="no parameter standardize"):
        model.fit(POINTS, SIDES)
    assert model.similarity_(POINTS, POINTS) == pytest.approx(3 * POINTS @ POINTS.T)


def test_two_helpers_of_one_name_are_refused(folder):
    for place in ("a", "b"):
        (folder / place).mkdir()
        (folder / place / "k.py").write_text("def f(A, B):\n  import same_name")
        (folder / place / "same_name.py").write_text(f"PLACE = {place!r}")
    UserCode("a/k.py:f")
    with pytest.raises(ValueError, match=r"b/same_name.py or .*a/same_name.py; rename one"):
        UserCode("b/k.py:f")


def test_an_edit_to_a_package_behind_an_import_hook_is_noticed(folder, monkeypatch):
    """As `pip install -e` leaves it. Each version has a folder, because files are read once."""

    class Hook:
        def find_spec(self, name, path=None, target=None):
            spec = spec_from_file_location(name, self.place / "__init__.py")
            return spec if name == "hooked" else None

    monkeypatch.setattr(sys, "meta_path", [*sys.meta_path, hook := Hook()])
    hashes = []
    for number, body in enumerate(["1", "1  # the same", "2"]):
        hook.place = folder / f"source{number}"
        hook.place.mkdir()
        (hook.place / "__init__.py").write_text("from hooked.inner import f")
        (hook.place / "inner.py").write_text(f"def f(A, B): return {body}")
        hashes.append(fingerprint(user_codes=[UserCode("hooked:f")]))
        del sys.modules["hooked"], sys.modules["hooked.inner"]
    assert hashes[0] == hashes[1] != hashes[2]


def test_provenance_covers_the_files_that_the_code_imports(study):
    recorded = json.loads((study / "results/provenance.json").read_text())["input_sha256"]
    assert {name for name in recorded if name.endswith(".py")} == FILES.keys() - {
        "config/config.yaml"
    }


def test_the_estimator_takes_a_function_as_the_workflow_does(folder):
    def halving(A, B):
        A /= 2
        return A @ B.T

    def scores(function):
        rows = POINTS.copy()
        model = simgood.LandmarkClassifier(function, 8, 0).fit(rows, SIDES)
        found = model.decision_function(rows)
        assert np.array_equal(rows, POINTS)
        return found

    assert scores(halving) == pytest.approx(scores(lambda a, b: a.dot(b) / 2))
    (folder / "mine.py").write_text("def f(A, B): return A @ B.T / abs(A @ B.T).max()")
    with pytest.warns(UserWarning, match="changes with the other rows"):
        scores("mine.py:f")
    with pytest.raises(ZeroDivisionError):
        scores(lambda A, B: 1 / 0)
