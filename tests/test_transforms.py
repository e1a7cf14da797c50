"""Transforms of a kernel, their guarantee, and the examples that meet it."""

import sys
from pathlib import Path

import numpy as np
import pytest
from instances import DEFINITIONS, random_instance
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

import simgood
from simgood.pipeline import store
from simgood.pipeline.config import resolve
from simgood.pipeline.plan import Plan
from simgood.pipeline.stages import dataset, matrix
from simgood.similarities import monotone
from simgood.similarities.catalogue import find_similarity
from simgood.similarities.transforms import BUILT_IN, GUARANTEED, Transform
from simgood.study.datasets import examples
from simgood.study.datasets.clouds import Cloud, worst_offset
from simgood.study.examples import MONOTONE
from simgood.theory import formulas

RNG = np.random.default_rng(0)
X = RNG.uniform(-0.5, 0.5, size=(24, 3))
Y = X[:, 0] * X[:, 1] > 0
UNIT = np.c_[X, np.sqrt(1 - (X**2).sum(axis=1))]
D = cdist(UNIT, UNIT)
FROM_GEOMETRY = {
    "identity": UNIT @ UNIT.T,
    "distance": 1 - D / np.sqrt(2),
    "angle": 1 - np.degrees(2 * np.arcsin(D / 2)) / 90,
    "gaussian": np.exp(-(D**2) / 0.7**2),
    "square_root": np.sign(UNIT @ UNIT.T) * np.sqrt(np.abs(UNIT @ UNIT.T)),
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    return tmp_path


def problem_of(**entry):
    config = resolve({"studies": [], "problems": [{"name": "a"} | entry]})
    return Plan(config).problems["a"]


def stored_matrix(data, similarity):
    problem = problem_of(data=data, similarities=[similarity])
    ((label, entry),) = problem.by_label.items()
    dataset.run("a", problem.data, 0, Path("data.npz"))
    matrix.run(Path("data.npz"), label, entry.in_full, entry.is_kernel, None, 0, Path("m.npz"))
    return store.load(Path("m.npz"))["cases"][0][0]["matrix"]


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_transform_is_its_geometry_in_every_front_end(name, folder):
    expected, options = FROM_GEOMETRY[name], {"transform": name, "transform_width": 0.7}
    points = {"points": X.tolist(), "labels": Y.tolist()}
    assert stored_matrix(points, {"name": "linear"} | options) == pytest.approx(expected, abs=1e-12)
    given = {"matrix": (X @ X.T).tolist(), "labels": Y.tolist(), "kernel": True}
    assert stored_matrix(given, {"name": "given"} | options) == pytest.approx(expected, abs=1e-12)

    for kernel in ("linear", lambda A, B: A @ B.T):
        model = simgood.LandmarkClassifier(kernel, similarity_params=options).fit(X, Y)
        assert model.similarity_(X[:5], X) == pytest.approx(expected[:5], abs=1e-12)

    loss = simgood.similarity_goodness(expected, Y, 0.02).value.item()
    assert 0.01 < loss < 0.99
    for data, entry in [
        (X, {"name": "linear", "standardize": False}),
        (X @ X.T, {"name": "given"}),
    ]:
        result = simgood.assess(data, Y, similarity=entry | options, margins=[0.02], jobs=1)
        found = result.goodness.query("view == 'similarity' and split == 'in_sample'")["upper"]
        assert found.item() == pytest.approx(loss, abs=2e-6)
        assert f"transform {name}" in result.summary["setting"].item()


def test_a_users_large_kernel_is_scaled_and_new_rows_are_pulled_back():
    similarity = find_similarity("features", lambda A, B: 9 * A @ B.T, {"transform": "identity"})
    fitted, rows = similarity.fitted(np.eye(2), RNG), np.array([[1, 0], [0.6, 0], [0, 5.0]])
    assert fitted(rows, rows) == pytest.approx(np.array([[1, 0.6, 0], [0.6, 1, 0], [0, 0, 1]]))


def test_sparse_rows_and_a_users_function():
    options = {"transform": lambda K: K**3}
    model = simgood.LandmarkClassifier("cosine", similarity_params=options).fit(csr_array(X), Y)
    expected = (1 - cdist(X, X, "cosine")) ** 3
    assert model.similarity_(csr_array(X), csr_array(X)) == pytest.approx(expected, abs=1e-7)


def test_a_matrix_without_the_new_rows_own_values_is_refused():
    K, options = X @ X.T, {"transform": "angle"}
    with pytest.raises(ValueError, match="similarity to itself"):
        simgood.LandmarkClassifier("precomputed", similarity_params=options).fit(K, Y)
    with pytest.raises(ValueError, match="similarity to itself"):
        simgood.assess(K[:18, :18], Y, test=K[18:, :18], similarity={"name": "given"} | options)


MOONS = {"generator": "moons", "rows": 12}


@pytest.mark.parametrize(
    ("entry", "code", "message"),
    [
        ({"name": "linear", "transform": "angel"}, "", "no transform 'angel'; choose from"),
        ({"name": "linear", "transform": ["angle", 3]}, "", "no transform 3"),
        ({"name": "linear", "transform_width": 2}, "", "needs transform: gaussian"),
        ({"name": "linear", "transform": "gaussian", "transform_width": 0}, "", "transform_width"),
        ({"name": "distance", "transform": "angle"}, "", "a transform needs a kernel"),
        ({"name": "linear", "transform": "square_root", "kernel": True}, "", "is no kernel"),
        ({"name": "linear", "transform": "mine.py:g"}, "def f(K): ...", "defines no 'g'"),
        ({"name": "linear", "transform": "mine.py:f"}, "def f(K): return 1", "shape"),
        ({"name": "linear", "transform": "mine.py:f"}, "f = lambda K: K - K.mean()", "other entr"),
        ({"name": "linear", "transform": "mine.py:f"}, "def f(K): return K * 1e999", "gave -?inf"),
        ({"name": "linear", "transform": "mine.py:f"}, "def f(K):\n  K.no", r"mine.py, line 2"),
    ],
)
def test_a_fault_in_a_transform_is_named(entry, code, message, folder):
    (folder / "mine.py").write_text(code)
    with pytest.raises(ValueError, match=message):
        stored_matrix(MOONS, entry)


def test_the_workflow_knows_which_are_kernels_and_whose_code_they_are(folder):
    (folder / "mine.py").write_text("def f(K): return 3 * K\ndef own(A, B, transform): ...")
    entries = [
        {"name": "gaussian", "transform": ["distance", "angle"]},
        {"name": "linear", "transform": ["distance", "square_root"]},
        {"name": "linear", "transform": "mine.py:f"},
        {"name": "mine.py:own", "transform": "anything"},
    ]
    found = problem_of(data=MOONS, similarities=entries).by_label.values()
    assert [(e.is_kernel, len(e.user_codes)) for e in found] == [
        (True, 0),
        (False, 0),
        *[(False, 1)] * 2,
    ]
    assert stored_matrix(MOONS, entries[2]).max() == 1
    cloud = problem_of(data={"example": "worst_cloud", "transform": "mine.py:f"})
    assert [code.name for code in cloud.source.user_codes] == ["mine.py:f"]


@pytest.mark.parametrize("name", GUARANTEED)
@pytest.mark.parametrize("width", [0.8, 1, 3])
def test_the_slope_is_the_derivative_at_zero(name, width):
    f = Transform(name, width)
    assert np.diff(f(np.array([-1e-5, 1e-5]))).item() / 2e-5 == pytest.approx(f.slope, rel=1e-8)


@pytest.mark.parametrize("seed", range(16))
def test_the_guarantee_on_random_instances(seed):
    K, y, p, _ = random_instance(seed, n=10)
    f, definition, gamma = Transform(GUARANTEED[seed % 4]), DEFINITIONS[seed % 3], 0.15
    pi = max(p[y > 0].sum(), p[y < 0].sum()) if definition == "balanced" else 1
    for loss, factor in [("hinge", 4), ("violation", 1)][: 1 + (seed < 4)]:
        epsilon0 = simgood.kernel_goodness(K, y, gamma, p=p, loss=loss).value.item()
        epsilon1 = (1 - epsilon0) / 5
        options = {"p": p, "definition": definition, "loss": loss}
        best = simgood.best_margin(f.of_kernel(K), y, epsilon0 + epsilon1, **options)
        assert best.lower >= factor * f.slope * epsilon1 * gamma**2 / pi > 0


def real_cloud(f, gamma, mass, copies, offset, paired=False):
    data = examples.cloud(gamma, mass, copies, offset, paired)
    assert np.linalg.norm(data.rows, axis=1) == pytest.approx(1)
    return f.of_kernel(data.rows @ data.rows.T), data.distribution.y, data.distribution.p


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.parametrize(("offset", "paired"), [(0, False), (0.4, False), (0.2, True)])
def test_real_points_the_reduction_and_the_formula_agree(name, offset, paired):
    f, gamma, N = Transform(name), 0.2, 30
    square = gamma**2 / (1 - gamma**2)
    near, far, twin, itself = f(np.array([offset + square, offset - square, 1 - 2 * square, 1]))
    contrast = (1 - 1 / N) * (near - far) + (itself - (twin if paired else far)) / N

    S, y, p = real_cloud(f, gamma, 0.1, N, offset, paired)
    real = simgood.best_margin(S, y, 0.05, p=p, solver="cvxpy")
    small = examples.cloud_reduced(gamma, 0.1, N, offset, paired, name)
    reduced = simgood.best_margin(
        small.rows[:, 1:], small.distribution.y, 0.05, p=small.distribution.p
    )
    assert real.value == pytest.approx(2 * 0.05 * contrast / 0.5, rel=2e-6)
    assert reduced.value == pytest.approx(real.value, rel=2e-6)


@pytest.mark.parametrize(
    ("name", "offset", "share", "is_bound"),
    [
        ("distance", 0, 1, True),
        ("angle", 0, 1, True),
        ("gaussian", 0, 1, False),  # f(0) > 0, so one class's copies can be given up
        ("distance", 0.4, 1, False),
        ("gaussian", 0, 0.5, True),
        ("distance", 0.4, 0.5, True),
    ],
)
def test_violations_on_real_points_by_exact_search(name, offset, share, is_bound):
    f = Transform(name)
    S, y, p = real_cloud(f, 0.2, 0.1, 3, offset)
    found = simgood.best_margin(S, y, 0.999 * share * 0.1, p=p, loss="violation")
    bound = 0.1 * Cloud(0.2, 3, offset).contrast(f) / (2 * 0.5)
    if is_bound:
        assert found.value == pytest.approx(bound, rel=2e-6)
    else:
        assert found.value > 1.2 * bound


def test_the_kernel_margin_of_each_example():
    """It is exactly γ, but for lone copies, which are easier while they are few."""
    made = [
        examples.cloud(0.1, 0.1, 5, paired=True),
        examples.segments(0.1, 10),
        examples.cloud(0.1, 0.1, 5),
    ]
    losses = [
        simgood.kernel_goodness(
            d.rows @ d.rows.T, d.distribution.y, [0.1, 0.11], p=d.distribution.p
        ).value
        for d in made
    ]
    assert (np.array(losses) > 1e-5).tolist() == [[False, True], [False, True], [False, False]]


def test_two_segments_stay_under_their_integral():
    gamma, data = 0.03, examples.segments(0.03, 400)
    best = simgood.best_margin(-cdist(data.rows, data.rows) / 2, data.distribution.y, 0).value
    integral = (np.hypot(1, 2 * gamma) - 1) / 2 + 2 * gamma**2 * np.arcsinh(1 / (2 * gamma))
    assert formulas.segments_margin(gamma) == pytest.approx(integral)
    assert integral / 3 < best < integral < gamma / 4


@pytest.mark.parametrize("name", MONOTONE)
def test_the_family_is_non_decreasing_and_in_range(name):
    values = getattr(monotone, name)(np.linspace(-1, 1, 100_001))
    assert np.diff(values).min() >= 0
    assert values[[0, -1]] == pytest.approx([-1, 1])


@pytest.mark.parametrize("seed", range(10))
def test_any_random_transform_has_a_flat_place(seed):
    rng = np.random.default_rng(seed)
    gamma, heights = rng.uniform(0.02, 0.5), np.sort(rng.uniform(-1, 1, 300))
    f = Transform(lambda K: np.interp(K, np.linspace(-0.1, 1, 300), heights))
    cloud = Cloud(gamma, 10**15, worst_offset(gamma, f))
    assert 0 < cloud.contrast(f) <= 4 * gamma**2 / (1 - 3 * gamma**2)
