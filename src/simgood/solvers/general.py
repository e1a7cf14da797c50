"""The general solvers of `oracle`, in a process of their own.

HiGHS and Clarabel do not hear Ctrl-C, and look at their time limit only between steps. A process
can always be stopped. It is started once, and serves later calls too.
"""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from functools import cache
from typing import Any

from simgood.solvers.programs import Bracket

OVERTIME = 1.5  # the process is stopped at this multiple of its time limit


def solve_apart(
    name: str, arguments: tuple[object, ...], tol: float, seconds: float, tick: Callable[[], object]
) -> list[Bracket]:
    """`oracle.attempt`; no brackets at all if it had to be stopped."""
    if multiprocessing.current_process().daemon:  # a pool's worker may not start processes
        return _attempt(name, arguments, tol, seconds)
    executor = _executor(os.getpid(), threading.get_ident())
    try:
        executor.submit(_load).result()  # importing cvxpy does not count against the limit
        answer = executor.submit(_attempt, name, arguments, tol, seconds)
        deadline = time.monotonic() + OVERTIME * seconds
        while time.monotonic() < deadline:
            try:
                return list(answer.result(timeout=0.2))
            except TimeoutError:
                tick()
    except BrokenExecutor:  # it was killed, most likely for its memory
        pass
    except BaseException:
        _stop(executor)
        raise
    _stop(executor)
    return []


@cache
def _executor(process: int, thread: int) -> Any:
    """One for each caller, so that none waits for another. An idle one ends by itself."""
    from joblib.externals.loky import ProcessPoolExecutor

    ignore_ctrl_c = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
    return ProcessPoolExecutor(max_workers=1, timeout=30, **ignore_ctrl_c)


def _stop(executor: Any) -> None:
    _executor.cache_clear()
    executor.shutdown(kill_workers=True)


def _load() -> None:
    from simgood.solvers import oracle  # noqa: F401


def _attempt(name: str, arguments: tuple[object, ...], tol: float, seconds: float) -> list[Bracket]:
    from simgood.solvers import oracle

    return oracle.attempt(name, arguments, tol, seconds)
