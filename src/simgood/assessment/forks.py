"""Workers that are forks of this process. They start at once, and share its data and libraries.

A fork of a process that runs other people's threads can hang. So only the command may fork, on
Linux, and only while it runs none of the user's code.
"""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextvars import ContextVar
from typing import Any, TypeVar

Result = TypeVar("Result")

MAY_FORK = ContextVar("may_fork", default=False)
_inherited: list[Callable[[], Any]] = []  # in a worker, all the calls


def in_forks(calls: Sequence[Callable[[], Result]], jobs: int) -> Iterator[Result]:
    """The results, in order. The workers end with this, whatever ends it."""
    _load_libraries()
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(min(jobs, len(calls)), context, _begin, (calls, os.getpid())) as pool:
        try:
            futures = [pool.submit(_call, place) for place in range(len(calls))][::-1]
            while futures:
                yield futures.pop().result()
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def _load_libraries() -> None:
    """Once here, and not in each worker at each step."""
    import numpy as np
    import sklearn.mixture  # noqa: F401

    from simgood.solvers.biased import svms_with_bias
    from simgood.solvers.programs import BoxProgram
    from simgood.solvers.solve import Solve

    Solve().hinge_curve(BoxProgram(np.eye(2), np.full(2, 0.5), low=0.0), [0.5])
    y = np.array([-1.0, 1.0])
    svms_with_bias(np.eye(2), 1.0, np.arange(2), y, np.ones(2), np.ones(1), tick=lambda: None)


def _begin(calls: Sequence[Callable[[], Any]], parent: int) -> None:
    _inherited[:] = calls
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and ends this
    end_with(parent)


def end_with(parent: int) -> None:
    """In any worker: end when the parent does, even if that was killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _call(place: int) -> Any:
    return _inherited[place]()
