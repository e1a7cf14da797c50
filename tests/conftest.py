import os
import shutil
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from running import QUICK, ROOT, copy_checkout, pip_install, run, snakemake

os.environ.setdefault("OMP_NUM_THREADS", "1")  # tests run side by side, one to a core
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of some 400 jobs compiles our source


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
