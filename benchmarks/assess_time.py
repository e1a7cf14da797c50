"""The time of `assess`: against a nested search with LIBSVM, and from the command to its report."""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import simgood
from benchmarks.assess_data import FILES, MATRICES, four_matrices
from simgood.core.types import Indices, Matrix, Record

TRIES = 3  # of a short run, of which the best counts
SHORT_SECONDS = 20


def our_assessment(matrices: dict[str, Matrix], labels: Indices, curves: bool = False) -> None:
    simgood.assess(matrices, labels, kind="similarity", curves=curves, jobs=1)


def nested_search(matrices: dict[str, Matrix], labels: Indices) -> None:
    search = GridSearchCV(SVC(kernel="precomputed"), {"C": np.logspace(-2, 4, 7)}, cv=3)
    for K in matrices.values():
        cross_val_score(search, K, labels, cv=5)


def against_the_search() -> Iterator[Record]:
    """CPU time on one thread. The two take turns, so that a slow spell falls on both."""
    contestants: dict[str, Callable[[dict[str, Matrix], Indices], None]] = {
        "simgood": our_assessment,
        "with curves": partial(our_assessment, curves=True),
        "GridSearchCV": nested_search,
    }
    for name, draw in MATRICES.items():
        X, labels = draw()
        matrices, times = four_matrices(X), dict.fromkeys(contestants, np.inf)
        with threadpool_limits(1):
            for _ in range(TRIES):
                for solver, contestant in contestants.items():
                    start = time.process_time()
                    contestant(matrices, labels)
                    times[solver] = min(times[solver], time.process_time() - start)
        for solver, seconds in times.items():
            row = {"data": name, "rows": len(X), "solver": solver, "seconds": seconds}
            yield row | {"times_ours": seconds / times["simgood"]}


def of_the_command(name: str, write: Callable[[int, Path], list[str]], rows: int) -> Record:
    """Wall time on all cores, with the solvers already compiled."""
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "simgood", "assess", *write(rows, Path(folder))]
        runs = [_watched(command, folder)]
        while len(runs) < TRIES and runs[0][0] < SHORT_SECONDS:
            runs.append(_watched(command, folder))
    seconds, peak_mb = min(runs)
    return {"data": name, "rows": rows, "solver": "command", "seconds": seconds, "peak_mb": peak_mb}


def _watched(command: list[str], folder: str) -> tuple[float, float]:
    """The seconds, and the most megabytes that the command and its workers were seen to hold."""
    start, peak = time.perf_counter(), 0.0
    with psutil.Popen([*command, "--out", "out"], cwd=folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, _megabytes([process, *process.children(recursive=True)]))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.5)
    if not Path(folder, "out/report.html").exists():
        sys.exit(f"This wrote no report: {' '.join(command)}")
    return time.perf_counter() - start, peak


def _megabytes(processes: list[psutil.Process]) -> float:
    """On Linux, a page that they share counts once."""
    used = [process.memory_full_info() for process in processes]
    return sum(getattr(each, "pss", each.rss) for each in used) / 1e6


def races() -> Iterator[Record]:
    yield from against_the_search()
    for name, write in FILES.items():
        for rows in (300, 2000):
            yield of_the_command(name, write, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    options, rows = parser.parse_args(), []
    for row in races():
        rows.append(row)
        print(row, flush=True)
    pd.DataFrame(rows).to_csv(options.table, index=False, float_format="%.5g")


if __name__ == "__main__":
    main()
