"""Sharing a large product or factorisation between cores.

The work is cut into the same pieces however many cores there are, and each piece is done by one
thread. So the number of these threads never changes a result, as that of BLAS's own threads does.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from threading import Lock
from types import SimpleNamespace
from typing import Any, TypeVar

Piece = TypeVar("Piece")

_GIVEN: ContextVar[int | None] = ContextVar("cores", default=None)
_CALLERS = SimpleNamespace(lock=Lock(), count=0, blas_threads=[])


@contextmanager
def given_cores(count: int) -> Iterator[None]:
    """Without this there are as many as BLAS has threads, which follows OMP_NUM_THREADS."""
    token = _GIVEN.set(count)
    try:
        yield
    finally:
        _GIVEN.reset(token)


@contextmanager
def same_on_any_cores() -> Iterator[None]:
    """BLAS gets one thread, and `for_each` the cores that BLAS had.

    BLAS has one setting for the whole process, so the last caller to leave restores it.
    """
    with _CALLERS.lock:
        if not _CALLERS.count:
            _CALLERS.blas_threads = [library.num_threads for library in _blas()]
            _set_blas_threads([1] * len(_blas()))
        _CALLERS.count += 1
    try:
        with given_cores(_GIVEN.get() or max(_CALLERS.blas_threads, default=1)):
            yield
    finally:
        with _CALLERS.lock:
            _CALLERS.count -= 1
            if not _CALLERS.count:
                _set_blas_threads(_CALLERS.blas_threads)


def for_each(work: Callable[[Piece], object], pieces: Sequence[Piece], calls_blas: bool) -> None:
    """Side by side, on the cores that BLAS does not use already."""
    threads = 1
    if len(pieces) > 1:
        of_blas = max((library.num_threads for library in _blas()), default=1)
        threads = (_GIVEN.get() or of_blas) // (of_blas if calls_blas else 1)
    if threads <= 1:
        for piece in pieces:
            work(piece)
        return
    with ThreadPoolExecutor(min(threads, len(pieces))) as pool:
        list(pool.map(work, pieces))


def _set_blas_threads(counts: Sequence[int]) -> None:
    for library, count in zip(_blas(), counts, strict=True):
        library.set_num_threads(count)


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401  (it has a BLAS of its own)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers
