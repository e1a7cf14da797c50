"""Every solve ends, with a true bracket, and answers Ctrl-C."""

import os
import pty
import select
import signal
import subprocess
import sys
import time
from collections import defaultdict
from queue import SimpleQueue

import numpy as np
import pytest
from instances import operator
from running import run

import simgood
from simgood.core.distribution import Distribution
from simgood.solvers import general, simplex, solve
from simgood.theory.definitions import margin_program

OVERLAPPING = """
import numpy as np

def overlapping(rows):
    X, y = np.random.default_rng(0).normal(size=(rows, 3)), np.arange(rows) % 2
    X[:, 0] += 1.5 * y
    return np.exp(-((X[:, None] - X) ** 2).sum(axis=2) / 6), y
"""
exec(OVERLAPPING, namespace := {})
overlapping = namespace["overlapping"]


@pytest.fixture
def rounds(monkeypatch):
    """One entry for each round of the simplex method. Nothing may be handed over."""
    seen, pivot = [], simplex.Simplex._pivot
    monkeypatch.setattr(simplex.Simplex, "_pivot", lambda *a: seen.append(1) or pivot(*a))
    monkeypatch.setattr(solve, "solve_apart", None)
    return seen


@pytest.mark.filterwarnings("ignore::simgood.ToleranceWarning")
def test_a_smooth_kernel_on_overlapping_classes(rounds):
    K, y = overlapping(300)
    found = simgood.best_margin(K, y, 0.1)
    assert (found.lower, found.upper) == pytest.approx((3.46665e-9, 3.46665e-9), rel=1e-4, abs=0)
    A, _ = operator(K, 2.0 * y - 1, np.full(300, 1 / 300), "balanced")
    margins = A.astype(np.longdouble) @ found.weights
    assert np.maximum(1 - margins / found.value, 0).mean() == pytest.approx(0.1, abs=1e-7)
    assert len(rounds) < 500


@pytest.mark.parametrize("rows", [600, 1000])
def test_a_margin_past_float64_is_bounded_with_a_warning(rows, rounds):
    with pytest.warns(
        simgood.ToleranceWarning, match="only known to lie in.*in effect there is no margin"
    ):
        found = simgood.best_margin(*overlapping(rows), 0.1)
    assert found.basis == "at_least"
    assert 0 <= found.lower < found.upper < 1e-8
    assert len(rounds) < 500


def test_a_stalled_curve_keeps_the_last_witness(monkeypatch):
    monkeypatch.setattr(solve, "LARGEST_HAND_OVER", 0)
    with pytest.warns(simgood.ToleranceWarning):
        found = simgood.similarity_goodness(*overlapping(600), [1e-5, 1e-11])
    assert found.basis == ("certified", "at_most")
    assert found.value[1] <= found.value[0] + 1e-6 < 0.5


@pytest.mark.parametrize(("seconds", "overtime"), [(0.5, general.OVERTIME), (500, 0.001)])
def test_a_general_solver_that_does_not_finish_is_stopped(seconds, overtime, monkeypatch):
    """By its own time limit, and failing that by ending its process."""
    monkeypatch.setattr(solve, "CVXPY_TIME", (seconds, 0))
    monkeypatch.setattr(general, "OVERTIME", overtime)
    with pytest.warns(simgood.ToleranceWarning):
        found = simgood.best_margin(*overlapping(300), 0.1, solver="cvxpy")
    assert found.lower <= 3.46665e-9 <= found.upper < np.inf
    monkeypatch.undo()
    assert simgood.best_margin(np.eye(2), [0, 1], 0, solver="cvxpy").value == pytest.approx(1)


def test_cvxpy_inside_a_pool_worker(tmp_path):
    code = (
        "import multiprocessing, simgood\n"
        "def f(i): return simgood.best_margin([[1, 0], [0, 1]], [0, 1], 0, solver='cvxpy').value\n"
        "with multiprocessing.get_context('fork').Pool(1) as pool: print(pool.map(f, [0]))"
    )
    assert run([sys.executable, "-c", code], tmp_path) == "[1.0]\n"


def test_the_solver_process_ends_with_its_caller():
    """Even in the middle of a solve. A caller that is killed leaves just a closed pipe."""
    K, y = overlapping(600)
    program = margin_program(K, Distribution.of(y), "balanced")
    worker = general.Worker()
    with pytest.raises(TimeoutError):
        worker.ask(("best_margin", (program, 0.1), 1e-6, 500), 2, lambda: None)
    worker.process.stdin.close()
    assert worker.process.wait(60) == 0


def test_ctrl_c_in_the_solver_process_reaches_its_caller(monkeypatch):
    monkeypatch.setattr(general, "_IDLE", defaultdict(SimpleQueue))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job has none
    worker = general.Worker()
    signal.signal(signal.SIGINT, before)
    monkeypatch.setattr(general, "Worker", lambda: worker)
    with pytest.raises(KeyError):  # an error in it reaches the caller too
        worker.ask(("no such program", (), 1e-6, 1), 60, lambda: None)
    K, y = overlapping(300)
    question = ("best_margin", (margin_program(K, Distribution.of(y), "balanced"), 0.1), 1e-6, 500)
    with pytest.raises(KeyboardInterrupt):
        general.solve_apart(*question, tick=lambda: worker.process.send_signal(signal.SIGINT))


@pytest.mark.parametrize(
    ("call", "title"),
    [
        (
            "similarity_goodness(np.random.default_rng(0).uniform(-1, 1, (4000, 4000)),"
            " np.arange(4000) % 2, np.geomspace(0.1, 1e-4, 1000))",
            b"hinge curve",
        ),
        ("best_margin(*overlapping(1000), 0.1, solver='cvxpy')", b"best margin"),
    ],
)
def test_a_long_solve_shows_progress_and_answers_ctrl_c(call, title):
    code = (
        f"{OVERLAPPING}import simgood, termios; termios.tcsetwinsize(2, (24, 80))\n"
        "import signal; signal.signal(2, signal.default_int_handler)\n"  # a background job has none
        f"simgood.{call}"
    )
    screen, terminal = pty.openpty()
    command = [sys.executable, "-c", code]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal) as process:
        try:
            assert select.select([screen], [], [], 120)[0]
            assert title in os.read(screen, 1000)
            time.sleep(1)
            process.send_signal(signal.SIGINT)
            process.communicate(timeout=20)  # returns once no child holds the pipe either
            assert process.returncode == -signal.SIGINT
        finally:
            process.kill()
