"""How our loops are compiled, and where the machine code is kept for the next process.

numba's own cache fails in three ways that matter here. It raises if neither the install nor the
home folder is writable. Processes that compile at once can overwrite each other's entries, and so
load code for another processor. And it misses a change to a function that is called from another
file. So each processor and each version of the source gets a folder of its own, under a lock.

numba promises nothing of `numba.config`, `Dispatcher.compile` or the option `_nrt`. They are used
only here. tests/test_internals.py checks each, and pyproject.toml bounds numba's version.
"""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from filelock import FileLock
from llvmlite import binding
from numba.extending import register_jitable
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

NUMBA: Any = numba.config
PACKAGE = Path(__file__).parents[1]
SOURCES = ("numerics/compile*.py", "solvers/*.py")
OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}


def inner(function: Function) -> Function:
    """A function that is compiled into those that call it. It may not make arrays, and in
    return it counts no references to them, which would take a fifth of a small solve.

    It is always inlined. A call would reach one copy of it in the process that compiles, and
    another in those that load the cache, and the two would round differently.
    """
    return register_jitable(_nrt=False, forceinline=True, **OPTIONS)(function)


def compiled(function: Function) -> Function:
    """A function that Python calls. It is compiled at its first call, and runs without the GIL."""
    if NUMBA.DISABLE_JIT:  # to debug it, or to measure its coverage
        return np.errstate(all="ignore")(function)  # compiled code divides by 0 in silence too
    folder = cache_folder()
    if folder is None:
        return cast(Function, numba.njit(nogil=True, **OPTIONS)(function))
    with _caching_in(folder):
        dispatcher = numba.njit(nogil=True, cache=True, **OPTIONS)(function)
    _compile_in_turn(dispatcher, lock=folder / f"{function.__name__}.lock")
    return cast(Function, dispatcher)


@contextmanager
def _caching_in(folder: Path) -> Iterator[None]:
    """numba has one setting for the whole process, which it reads when a function is decorated."""
    users_folder = NUMBA.CACHE_DIR
    NUMBA.CACHE_DIR = str(folder)
    try:
        yield
    finally:
        NUMBA.CACHE_DIR = users_folder


def _compile_in_turn(dispatcher: Any, lock: Path) -> None:
    """numba has no hook around the use of its cache, all of which is inside `compile`."""
    load_or_compile = dispatcher.compile

    def in_turn(signature: object) -> object:
        with _lock(lock):
            return load_or_compile(signature)

    dispatcher.compile = in_turn


def _lock(path: Path) -> FileLock:
    """One that ends with its process, or else an error. A killed job would leave a soft lock
    behind, and other nodes would wait for it for ever."""
    return FileLock(path, fallback_to_soft=False)


@cache
def cache_folder() -> Path | None:
    """In the first place where a file can be written and locked. With none, nothing is kept."""
    for place in _places():
        folder = place / f"simgood-{_version()}"
        with suppress(OSError, NotImplementedError):
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryFile(dir=folder), _lock(folder / "folder.lock"):
                return folder
    return None


def _places() -> Iterator[Path]:
    if NUMBA.CACHE_DIR:
        yield Path(NUMBA.CACHE_DIR)
    yield PACKAGE / "__pycache__"
    yield user_cache_path("simgood")
    with suppress(OSError, AttributeError):
        own = Path(tempfile.gettempdir(), f"simgood-{os.getuid()}")
        own.mkdir(mode=0o700, exist_ok=True)
        if own.lstat().st_uid == os.getuid():  # code in another user's folder is not to be run
            yield own


@cache
def _version() -> str:
    processor = binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
    digest = hashlib.sha256(repr((processor, numba.__version__)).encode())
    for path in sorted(path for pattern in SOURCES for path in PACKAGE.glob(pattern)):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
