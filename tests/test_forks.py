"""The command's workers are forks. They change no result, and none outlives the command."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import simgood
from simgood.assessment import workers
from simgood.assessment.forks import MAY_FORK

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
X = np.random.default_rng(0).normal(size=(3000, 5))
Y = X[:, 0] * X[:, 1] > 0


def own(a, b):
    return float(np.tanh(a @ b))


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_forks_give_the_same_tables_and_never_run_own_code(monkeypatch):
    forked, in_forks = [], workers.in_forks
    monkeypatch.setattr(workers, "in_forks", lambda *a: forked.append(1) or in_forks(*a))
    monkeypatch.setattr(workers, "Parallel", lambda *_, **__: lambda c: (f() for f, *_ in c))
    data = {"data": X[:60], "labels": Y[:60], "repeats": 1}
    alone, token = simgood.assess(**data, similarity="gaussian", jobs=1), MAY_FORK.set(True)
    try:
        simgood.assess(**data, similarity=["gaussian", own], jobs=2)
        assert not forked
        shared = simgood.assess(**data, similarity="gaussian", jobs=2)
    finally:
        MAY_FORK.reset(token)
    assert forked
    for table in ("summary", "goodness", "weights"):
        assert getattr(shared, table).equals(getattr(alone, table))


@pytest.mark.parametrize(
    ("whom", "number", "status", "message"),
    [
        ("command", signal.SIGINT, 130, ""),
        ("command", signal.SIGKILL, -signal.SIGKILL, ""),
        ("worker", signal.SIGKILL, 2, "simgood: a worker was killed"),
    ],
)
def test_every_process_ends(whom, number, status, message, tmp_path):
    np.savez(tmp_path / "rows.npz", X=X, y=Y)
    with subprocess.Popen(
        [sys.executable, "-m", "simgood", "assess", "rows.npz", "--out", "out", "--jobs", "2"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # a background job's is not
    ) as command:
        try:
            children = Path(f"/proc/{command.pid}/task/{command.pid}/children")
            while len(forks := children.read_text().split()) < 2:
                assert command.poll() is None
                time.sleep(0.05)
            time.sleep(0.2)
            os.kill(command.pid if whom == "command" else int(forks[0]), number)
            _, printed = command.communicate(timeout=30)  # returns once no worker holds the pipe
        finally:
            command.kill()
    assert (command.returncode, printed.partition(";")[0]) == (status, message)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_the_workers_of_a_users_class_end_with_the_command(number, tmp_path):
    np.savez(tmp_path / "rows.npz", X=X, y=Y)
    (tmp_path / "mine.py").write_text(
        "import multiprocessing, pathlib, time\n"
        "class Slow:\n"
        "    def fit(self, rows, rng):\n"
        "        if multiprocessing.parent_process():\n"
        "            pathlib.Path('working').touch()\n"
        "            time.sleep(100)\n"
        "    def __call__(self, A, B):\n"
        "        return A @ B.T\n"
    )
    words = [
        "-m",
        "simgood",
        "assess",
        "rows.npz",
        "--out",
        "out",
        "--jobs",
        "2",
        "--similarity",
        "mine.py:Slow",
    ]
    with subprocess.Popen(
        [sys.executable, *words], cwd=tmp_path, stderr=subprocess.PIPE
    ) as command:
        while not (tmp_path / "working").exists():
            assert command.poll() is None
            time.sleep(0.05)
        command.send_signal(number)
        command.communicate(timeout=30)  # returns once no worker holds the pipe
    assert command.returncode == -number
