"""Running independent tasks side by side, with the same result as one after another."""

import os
import sys
import warnings
from collections.abc import Callable, Generator, Hashable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, TypeVar

from joblib import Parallel, delayed
from threadpoolctl import ThreadpoolController

from simgood.assessment.forks import end_with, in_forks
from simgood.core.progress import progress

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Workers:
    jobs: int
    forks: bool = False  # whether they are forks of this process, or else joblib's

    def run(
        self, title: str, calls: Mapping[Key, Callable[[], Result]]
    ) -> Iterator[tuple[Key, Result]]:
        """Each key with its result, in order, with a progress bar on a terminal."""
        results = self._results([partial(_on_one_thread, call) for call in calls.values()])
        with progress(title, len(calls), delay=0.5) as bar, closing(results):
            for key, result in zip(calls, results, strict=True):
                bar.advance()
                yield key, result

    def _results(self, calls: Sequence[Callable[[], Result]]) -> Generator[Result, None, None]:
        if self.jobs == 1 or len(calls) <= 1:
            yield from (call() for call in calls)
        elif self.forks:
            yield from in_forks(calls, self.jobs)
        else:
            with warnings.catch_warnings():
                # joblib replaces a worker whose memory has grown, and loses no task by it.
                warnings.filterwarnings("ignore", "A worker stopped while")
                yield from _pool(self.jobs)(delayed(call)() for call in calls)


def _pool(jobs: int) -> Any:
    ending = {"initializer": end_with, "initargs": (os.getpid(),)}
    return Parallel(jobs, return_as="generator", **ending)


def _on_one_thread(call: Callable[[], Result]) -> Result:
    """BLAS rounds differently on several threads."""
    import scipy.linalg  # noqa: F401  (its own BLAS must be loaded, for the limit to reach it)

    with _thread_pools(len(sys.modules)).limit(limits=1):
        return call()


@lru_cache(maxsize=1)
def _thread_pools(modules: int) -> Any:
    """Finding them takes as long as a small solve, and only an import can add one."""
    return ThreadpoolController()
