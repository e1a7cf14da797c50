"""Compiled code is kept wherever it can be, and threads never change a result."""

import errno
import fcntl
import io
import os
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pytest
from running import run
from threadpoolctl import threadpool_info, threadpool_limits

import simgood
from simgood.numerics import cholesky, compiler, products, threads
from simgood.solvers import scaled, svm_path

PROGRAM = """
import numpy as np
from simgood.numerics import compiled, compiler

places = np.array([2])
print(compiled.submatrix(np.arange(9.0).reshape(3, 3), places, places).item())
print(sum(compiled.submatrix.stats.cache_hits.values()), compiler.cache_folder())
"""


@pytest.fixture
def container(tmp_path):
    """Starts a program where neither the install nor the home folder can be written, even by
    root: each has a file where a folder would have to be made."""
    package = tmp_path / "simgood"
    shutil.copytree(Path(simgood.__file__).parent, package, ignore=lambda *_: ["__pycache__"])
    for blocked in (package / "__pycache__", package / "numerics/__pycache__", tmp_path / "home"):
        blocked.touch()
    (tmp_path / "tmp").mkdir()
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "NUMBA_"))}
    variables = kept | {"HOME": str(tmp_path / "home"), "TMPDIR": str(tmp_path / "tmp")}

    def start(**more):
        command = [sys.executable, "-c", PROGRAM]
        return subprocess.Popen(command, cwd=tmp_path, env=variables | more, stdout=subprocess.PIPE)

    return start


def outcome(process):
    value, hits, folder = process.communicate(timeout=120)[0].decode().split()
    assert float(value) == 8
    return int(hits), folder


def test_jobs_that_start_at_once_compile_once_for_each_processor(container, tmp_path):
    jobs = [container(), container(), container(NUMBA_CPU_NAME="generic")]
    hits, folders = zip(*map(outcome, jobs), strict=True)
    assert (sorted(hits[:2]), hits[2]) == ([0, 1], 0)
    assert all(Path(folder).is_relative_to(tmp_path / "tmp") for folder in folders)


def test_with_nowhere_to_write_the_code_is_not_kept(container, tmp_path):
    (tmp_path / "tmp" / f"simgood-{os.getuid()}").touch()
    assert outcome(container()) == (0, "None")


SOLVE = """
import numpy as np, simgood

X = np.random.default_rng(0).normal(size=(60, 3))
K, y = np.exp(-((X[:, None] - X) ** 2).sum(axis=2) / 3), X[:, 0] > X[:, 1] ** 2
print(simgood.similarity_goodness(K, y, [0.1, 0.03, 0.01]).weights.tolist())
from simgood.solvers.biased import svms_with_bias

Cs, signs = np.array([1.0, 1e3]), np.sign(np.sin(np.arange(1, 61)))
print(svms_with_bias(K, 1.0, np.arange(60), signs, np.ones(60), Cs, print)[0].tolist())
"""


def test_the_process_that_compiles_gets_the_same_bits_as_those_after_it(tmp_path):
    command, empty = [sys.executable, "-c", SOLVE], {"NUMBA_CACHE_DIR": str(tmp_path)}
    first = run(command, tmp_path, **empty)
    assert list(tmp_path.glob("**/*.nbc"))
    assert run(command, tmp_path, **empty) == first


@pytest.fixture
def problem():
    X = np.random.default_rng(0).normal(size=(700, 6))
    return np.exp(-((X[:, None] - X) ** 2).sum(axis=2) / 8), X[:, 0] * X[:, 1] > 0.1


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("share", [0, 0.03, 1])
def test_a_product_in_strips_is_numpys(order, share, monkeypatch):
    monkeypatch.setattr(products, "WORTH_SHARING", 0)
    monkeypatch.setattr(products, "STRIP", 300)
    rng = np.random.default_rng(0)
    A = np.asarray(rng.normal(size=(601, 701)), order=order)
    c = rng.normal(size=601) * (rng.random(601) < share)
    assert products.combine_rows(c, A) == pytest.approx(c @ A, abs=1e-11)


@pytest.mark.parametrize("largest_copy", [0, scaled.LARGEST_COPY])
def test_the_number_of_cores_changes_no_bit(problem, largest_copy, monkeypatch):
    monkeypatch.setattr(scaled, "LARGEST_COPY", largest_copy)
    monkeypatch.setattr(products, "WORTH_SHARING", 0)
    monkeypatch.setattr(products, "STRIP", 300)
    monkeypatch.setattr(cholesky, "STRIP", 96)
    monkeypatch.setattr(cholesky, "ONE_CALL", 100)
    monkeypatch.setattr(svm_path, "MANY_FREE", 100)
    pools, pool = [], threads.ThreadPoolExecutor
    monkeypatch.setattr(threads, "ThreadPoolExecutor", lambda n: pools.append(n) or pool(n))

    def solved(cores):
        with threadpool_limits(1), threads.given_cores(cores):
            curves = (simgood.kernel_goodness, simgood.similarity_goodness)
            return [curve(*problem, [0.02, 0.005]).to_frame().to_csv() for curve in curves]

    alone = solved(1)
    assert not pools
    assert solved(3) == alone
    assert 3 in pools


def test_the_threads_of_blas_change_no_bit_of_a_kernels_results(problem):
    def solved(count):
        with threadpool_limits(count):
            before = [each["num_threads"] for each in threadpool_info()]
            alpha = simgood.svm_path(*problem, [1e3, 1e7]).alpha
            coefficients = simgood.kernel_goodness(*problem, [0.002]).coefficients
            assert [each["num_threads"] for each in threadpool_info()][: len(before)] == before
        return alpha.tobytes(), coefficients.tobytes()

    assert solved(1) == solved(2)


@pytest.mark.parametrize("order", "CF")
def test_a_matrix_too_large_to_copy_has_the_same_curve(problem, order, monkeypatch):
    S, y = np.asarray(problem[0], order=order), problem[1]
    expected = simgood.similarity_goodness(S, y, [0.01, 1e-4])
    monkeypatch.setattr(scaled, "LARGEST_COPY", 0)
    found = simgood.similarity_goodness(S, y, [0.01, 1e-4])
    assert found.solver == ("simplex", "simplex")
    assert found.value == pytest.approx(expected.value, abs=1e-6)
    assert found.value[0] > 0.1


def test_no_cache_is_kept_where_only_a_soft_lock_would_work(tmp_path, monkeypatch):
    def unsupported(*arguments):
        raise OSError(errno.ENOSYS, "as on Lustre without flock")

    monkeypatch.setattr(compiler, "_places", lambda: [tmp_path])
    assert compiler.cache_folder.__wrapped__().parent == tmp_path
    monkeypatch.setattr(fcntl, "flock", unsupported)
    assert compiler.cache_folder.__wrapped__() is None


def test_the_solvers_run_as_plain_python(tmp_path):
    program = """if True:
        import numpy as np, simgood
        X = np.random.default_rng(0).normal(size=(30, 3))
        K, y = np.exp(-np.sum((X[:, None] - X) ** 2, axis=2)), X[:, 0] > 0
        for curve, margin in [(simgood.similarity_goodness, 0.01), (simgood.kernel_goodness, 0.2)]:
            print(*curve(K, y, [margin]).to_frame().loc[0, ["upper", "solver"]])
        found = simgood.assess(K, y, learner="svm", curves=False, folds=2, repeats=1, jobs=1)
        print(found.summary["error"][0])
    """
    plain = run(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", program],
        tmp_path,
        NUMBA_DISABLE_JIT="1",
    ).split()
    with redirect_stdout(io.StringIO()) as printed:
        exec(program, {})
    fast = printed.getvalue().split()
    assert plain[1::2] == fast[1::2]
    assert list(map(float, plain[::2])) == pytest.approx(list(map(float, fast[::2])), abs=1e-6)
