"""What the `server` loads before the first job of each stage. It decides speed, and no result."""

import multiprocessing
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from multiprocessing.process import BaseProcess


@cache
def preload(stage: str) -> None:
    with suppress(Exception):  # the job meets the same error, and has a log to report it in
        import_module(f"simgood.pipeline.stages.{stage}")
        for load in LOADED_LATE.get(stage, ()):
            load()


@cache
def start_compiling() -> BaseProcess:
    """After an install the solvers must be compiled, which can go on beside the first stages."""
    process = multiprocessing.get_context("fork").Process(target=_compile, daemon=True)
    process.start()
    return process


def _compile() -> None:
    with suppress(Exception, KeyboardInterrupt):
        _solve_once()


def _solve_once() -> None:
    import numpy as np

    from simgood.theory.goodness import best_margin, svm_path

    K, y = np.eye(4) / 2 + np.diag([0.1, 0.2, 0.3], 1) + np.diag([0.1, 0.2, 0.3], -1), [0, 1, 0, 1]
    best_margin(K, y, 0.1)
    svm_path(K, y, [10.0], tol=1e-9)


@cache
def _solvers() -> None:
    """A first solve sets up numba, and loads the machine code."""
    start_compiling().join()
    _solve_once()


def _scikit_learn() -> None:
    for name in ("datasets", "mixture", "svm"):
        import_module(f"sklearn.{name}")


def _tables() -> None:
    """pandas loads more of itself for its first text, and for its first CSV."""
    import_module("pandas").DataFrame({"name": ["a"]}).to_csv()


def _drawing() -> None:
    """A first figure loads the fonts, the parser of mathematics, and the writers of files."""
    from simgood.reporting.theme import panels, render, themed

    with themed():
        figure, (ax,) = panels(1, 1, "Title")
        ax.set_xscale("log")
        for file_type in ("png", "pdf"):
            render(figure, file_type)


LOADED_LATE: dict[str, tuple[Callable[[], None], ...]] = {
    "dataset": (_scikit_learn,),
    "matrix": (_scikit_learn,),
    "svm_dual": (_solvers,),
    "best_weights": (_solvers,),
    "transformed": (_solvers,),
    "reasonable_weights": (_solvers,),
    "trials": (_solvers, _scikit_learn),
    "held_out": (_solvers, _scikit_learn),
    "verdict": (_solvers, _tables),
    "table": (_tables,),
    "figure": (_tables, _drawing),
}
"""What a stage imports only where it uses it, or sets up at its first use."""
