"""Jobs that are forked from the run's server behave like processes of their own."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from running import SNAKEMAKE, copy_checkout, run, snakemake

from simgood.pipeline import store
from simgood.pipeline.runtime.client import ADDRESS
from simgood.pipeline.runtime.server import SWITCH
from simgood.pipeline.runtime.usage import Usage

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the server")

MINE = """
import os, pathlib, tempfile, time
import numpy as np

def noted(rng, rows):
    with open("processes.txt", "a") as file:
        print(os.getpid(), os.getppid(), os.environ.get("REMARK"), file=file)
    while pathlib.Path("wait").exists():
        time.sleep(0.01)
    return rng.normal(size=(rows, 2)), np.arange(rows) % 2

def unseeded(rng, rows):
    return np.random.normal(size=(rows, 2)), np.arange(rows) % 2

def scratch(rng, rows):
    tempfile.mkstemp()
    return unseeded(rng, rows)

def by_cvxpy(rng, rows):
    import resource, simgood
    simgood.similarity_goodness(np.eye(4), [0, 1, 0, 1], [0.1], solver="cvxpy")
    print("own peak", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6, flush=True)
    return unseeded(rng, rows)

def broken(rng, rows):
    return 1 / 0
"""


@pytest.fixture(scope="module")
def server():
    """Its process, and the variable that leads a job to it."""
    command = [sys.executable, "-m", "simgood.pipeline.runtime.server"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield process, {ADDRESS: process.stdout.readline().decode().strip()}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    return tmp_path


def job(generator, out="out.npz"):
    data = json.dumps({"generator": f"mine.py:{generator}", "rows": 10})
    options = ["--problem", "a", "--data", data, "--seed", "0", "--out", out]
    return [sys.executable, "-P", "-m", "simgood.pipeline", "dataset", *options]


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def last_process(folder):
    """The ID of the process that drew the data, that of its parent, and its REMARK."""
    path = folder / "processes.txt"
    noted = eventually(lambda: path.exists() and path.read_text())
    own, parent, remark = noted.splitlines()[-1].split()
    return int(own), int(parent), remark


def has_ended(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    return True


def test_a_fork_writes_what_a_plain_process_does(server, folder):
    process, address = server
    assert "done in" in run(job("noted", "forked.npz"), folder, REMARK="own", **address)
    assert last_process(folder)[1:] == (process.pid, "own")
    run(job("noted", "plain.npz"), folder, **{ADDRESS: str(folder / "no server")})
    assert last_process(folder)[1] == os.getpid()
    assert (folder / "forked.npz").read_bytes() == (folder / "plain.npz").read_bytes()


def test_a_failure_reaches_the_jobs_own_log(server, folder):
    printed = run(job("broken"), folder, status=1, **server[1])
    assert printed.startswith("simgood: ")
    assert "ZeroDivisionError" in printed


def test_forks_do_not_share_numpys_global_stream(server, folder):
    drawn = []
    for _ in range(2):
        run(job("unseeded"), folder, **server[1])
        ((record,),) = store.load(folder / "out.npz")["cases"]
        drawn.append(record["rows"].tolist())
    assert drawn[0] != drawn[1]


def test_a_fork_has_its_jobs_own_temporary_folder(server, folder):
    (folder / "scratch").mkdir()
    run(job("scratch"), folder, TMPDIR=str(folder / "scratch"), **server[1])
    assert len(list((folder / "scratch").iterdir())) == 1


def test_the_logged_memory_includes_cvxpys_process(server, folder):
    printed = run(job("by_cvxpy"), folder, **server[1])
    own = float(printed.partition("own peak")[2].split()[0])
    assert Usage.in_log(printed).peak_mb > own + 80


@pytest.mark.parametrize("victim", ["client", "fork"])
def test_killing_either_process_of_a_job_ends_the_other(server, folder, victim):
    (folder / "wait").touch()
    environment = os.environ | server[1]
    client = subprocess.Popen(job("noted"), cwd=folder, env=environment, stderr=subprocess.PIPE)
    fork, _, _ = last_process(folder)
    os.kill(client.pid if victim == "client" else fork, signal.SIGKILL)
    _, printed = client.communicate(timeout=120)
    eventually(lambda: has_ended(fork))
    assert client.returncode
    assert (b"was killed" in printed) == (victim == "fork")
    assert not (folder / "out.npz").exists()


def test_killing_the_launcher_ends_the_server_and_a_hanging_job(folder):
    """A killed Snakemake closes the server's standard input, and leaves the job's client alive."""
    (folder / "wait").touch()
    command = [sys.executable, "-m", "simgood.pipeline.runtime.server"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        environment = os.environ | {ADDRESS: server.stdout.readline().decode().strip()}
        client = subprocess.Popen(job("noted"), cwd=folder, env=environment)
        fork, _, _ = last_process(folder)
        server.stdin.close()
        try:
            assert client.wait(60)
        finally:
            (folder / "wait").unlink()
    assert has_ended(fork)


def test_ctrl_c_leaves_nothing_behind_and_the_run_resumes(folder):
    copy_checkout(folder)
    (folder / "config/config.yaml").write_text(
        "studies: []\nproblems: [{name: a, data: {generator: 'mine.py:noted', rows: 10}}]"
    )
    (folder / "wait").touch()
    arguments = ("results/datasets/a.npz", "-c1")
    with subprocess.Popen(
        [*SNAKEMAKE, *arguments],
        cwd=folder,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # it may be ignored here
    ) as process:
        fork, server, _ = last_process(folder)
        assert b"simgood.pipeline.runtime.server" in Path(f"/proc/{server}/cmdline").read_bytes()
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(120)
    eventually(lambda: has_ended(fork) and has_ended(server))
    assert not list(folder.glob("results/datasets/*"))

    (folder / "wait").unlink()
    snakemake(folder, *arguments, **{SWITCH: "0"})
    assert store.load(folder / "results/datasets/a.npz")["cases"]
