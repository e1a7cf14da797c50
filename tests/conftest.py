import gc
import os
import shutil
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from running import QUICK, ROOT, copy_checkout, pip_install, run, snakemake

os.environ.setdefault("OMP_NUM_THREADS", "1")  # tests run side by side, one to a core
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of some 400 jobs compiles our source
gc.set_threshold(50_000)  # Python's 700 has each worker search the libraries' objects too often

# What `-m "not slow"` leaves out: the tests that use these fixtures, and these modules and tests.
SLOW_FIXTURES = {"once", "shared"}  # `quick`, `installed` and every other shared run use `once`
SLOW = {
    "test_anywhere",
    "test_ending",
    "test_forks",
    "test_fuzz",
    "test_job_server",
    "test_manual",
    "test_process",
    "test_release",
    "test_resources",
    "test_second_release",
    "test_a_closed_pipe_ends_the_command_quietly",
    "test_a_hundred_classes",
    "test_a_second_config_of_assessments_alone_skips_the_study",
    "test_an_array_that_breaks_the_schema_is_refused",
    "test_baselines_beside_each_candidate",
    "test_files_join_the_workflow_and_a_change_reruns_its_own",
    "test_in_the_workflow",
    "test_it_is_a_scikit_learn_estimator",
    "test_jobs_that_start_at_once_compile_once_for_each_processor",
    "test_the_process_that_compiles_gets_the_same_bits_as_those_after_it",
    "test_the_workflow_gives_the_commands_numbers_and_computes_only_what_is_new",
    "test_the_workflow_needs_neither",
    "test_violations_against_brute_force",
}


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(config, items):
    for item in filter(is_slow, items):
        item.add_marker("slow")
    if hasattr(config, "workerinput"):
        items[:] = in_order_for_two_workers(items)


def is_slow(item):
    names = {item.path.stem, item.name.partition("[")[0]}
    return bool(names & SLOW or SLOW_FIXTURES.intersection(item.fixturenames))


def in_order_for_two_workers(items):
    """Each worker starts on one half, and when it is idle it takes from the end of the other's.

    So each half begins with its slow tests. One has all that need the quick study, and the other
    begins with the cluster's test, which leaves the cores to that study while it waits.
    """
    on_quick = [item for item in items if "quick" in item.fixturenames]
    others = [item for item in items if "quick" not in item.fixturenames]
    others.sort(key=lambda item: ("slurm" not in item.name, not is_slow(item)))
    half = len(items) // 2
    return [*others[:half], *on_quick, *others[half:]]


@pytest.fixture(scope="session")
def shared():
    """The folder of public data and reference optima, which is not part of the repository."""
    if not os.environ.get("SIMGOOD_SHARED"):
        pytest.skip("set SIMGOOD_SHARED to a folder with data/ and reference/")
    return Path(os.environ["SIMGOOD_SHARED"])


@pytest.fixture
def file(tmp_path):
    def write(contents, name="data.csv"):
        (tmp_path / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return tmp_path / name

    return write


@pytest.fixture(params=["auto", "cvxpy"])
def solver(request):
    return request.param


@pytest.fixture(scope="session")
def once(tmp_path_factory, worker_id):
    """Build a folder once for all the workers: `once(name, build)` returns it."""
    base = tmp_path_factory.getbasetemp()
    base = base if worker_id == "master" else base.parent

    def built(name, build):
        with FileLock(base / f"{name}.lock"):
            if not (base / f"{name}.done").exists():
                shutil.rmtree(base / name, ignore_errors=True)
                (base / name).mkdir()
                build(base / name)
                (base / f"{name}.done").touch()
        return base / name

    return built


@pytest.fixture(scope="session")
def quick(once):
    """A copy of the checkout in which the quick study has run at -c4. Do not change it."""

    def build(folder):
        copy_checkout(folder)
        (folder / "printed.txt").write_text(snakemake(folder, "-c4", *QUICK))

    return once("quick", build)


@pytest.fixture
def quick_copy(quick, tmp_path):
    return shutil.copytree(quick, tmp_path / "copy")


@pytest.fixture(scope="session")
def installed(once):
    """The `simgood` command of an environment that has the built wheel."""

    def build(folder):
        run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], ROOT)
        pip_install(folder / "env", next(folder.glob("*.whl")))

    return once("wheel", build) / "env/bin/simgood"
