"""The general solvers of `oracle`, in a process of their own.

HiGHS and Clarabel do not hear Ctrl-C, and look at their time limit only between steps. A process
can always be stopped. This one serves later calls too, and ends as soon as its caller does, which
the workers of multiprocessing and loky do not.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any

from simgood.solvers.programs import Bracket

OVERTIME = 1.5  # the process is stopped at this multiple of its time limit
START_UP = 120.0  # seconds for importing cvxpy, which do not count against the limit


class Worker:
    """Pickled questions go to its standard input, and the answers come from its output."""

    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
        self.answers = _received(self.process.stdout, at_the_end=lambda: None)

    def ask(self, question: tuple[object, ...], seconds: float, tick: Callable[[], object]) -> Any:
        """Raises TimeoutError if it takes too long, and EOFError or OSError if the process ends."""
        _send(question, self.process.stdin)
        self._wait(START_UP, tick)  # until it says that it has begun
        return self._wait(seconds, tick)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()

    def _wait(self, seconds: float, tick: Callable[[], object]) -> Any:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with suppress(Empty):
                answer = self.answers.get(timeout=0.2)
                if isinstance(answer, Exception):
                    raise answer
                return answer
            tick()
        raise TimeoutError


_IDLE: defaultdict[int, SimpleQueue[Worker]] = defaultdict(SimpleQueue)  # by the calling process


def solve_apart(
    name: str, arguments: tuple[object, ...], tol: float, seconds: float, tick: Callable[[], object]
) -> list[Bracket]:
    """`oracle.attempt`; no brackets at all if it had to be stopped, or was killed."""
    worker = _idle_worker()
    try:
        found: list[Bracket] = worker.ask((name, arguments, tol, seconds), OVERTIME * seconds, tick)
    except (TimeoutError, EOFError, OSError):
        worker.stop()
        if worker.process.returncode == -signal.SIGINT:  # so that any thread hears Ctrl-C
            raise KeyboardInterrupt from None
        return []
    except BaseException:
        worker.stop()
        raise
    _IDLE[os.getpid()].put(worker)
    return found


def stop_workers() -> bool:
    """Whether this process had started any."""
    idle = _IDLE.pop(os.getpid(), None)
    while idle and not idle.empty():
        idle.get().stop()
    return idle is not None


def _idle_worker() -> Worker:
    with suppress(Empty):
        worker = _IDLE[os.getpid()].get_nowait()
        if worker.process.poll() is None:
            return worker
    return Worker()


def _send(message: object, stream: Any) -> None:
    pickle.dump(message, stream)
    stream.flush()


def _received(stream: Any, at_the_end: Callable[[], object]) -> SimpleQueue[Any]:
    """The messages of a stream as they arrive, and then an EOFError."""
    messages: SimpleQueue[Any] = SimpleQueue()

    def read() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                messages.put(pickle.load(stream))
        messages.put(EOFError())
        at_the_end()

    threading.Thread(target=read, daemon=True).start()
    return messages


def _serve(answers: IO[bytes]) -> None:
    from simgood.solvers import oracle

    questions = _received(sys.stdin.buffer, at_the_end=lambda: os._exit(0))
    while True:
        question = questions.get()
        _send("begun", answers)
        try:
            _send(oracle.attempt(*question), answers)
        except Exception as error:
            _send(error, answers)


if __name__ == "__main__":
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # ends the process at once, even inside HiGHS
    own_output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a solver prints must not mix with the answers
    _serve(own_output)
