"""Running independent tasks side by side, with the same result as one after another."""

import warnings
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from simgood.core.progress import progress

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Workers:
    jobs: int

    def run(
        self, title: str, calls: Mapping[Key, Callable[[], Result]]
    ) -> Iterator[tuple[Key, Result]]:
        """Each key with its result, in order, with a progress bar on a terminal."""
        parallel = Parallel(self.jobs if len(calls) > 1 else 1, return_as="generator")
        with progress(title, len(calls), delay=0.5) as bar, warnings.catch_warnings():
            # joblib replaces a worker whose memory has grown, and loses no task by it.
            warnings.filterwarnings("ignore", "A worker stopped while")
            results = parallel(delayed(_on_one_thread)(call) for call in calls.values())
            for key, result in zip(calls, results, strict=True):
                bar.advance()
                yield key, result


def _on_one_thread(call: Callable[[], Result]) -> Result:
    """BLAS rounds differently on several threads."""
    import scipy.linalg  # noqa: F401  (its own BLAS must be loaded, for the limit to reach it)

    with threadpool_limits(1):
        return call()
