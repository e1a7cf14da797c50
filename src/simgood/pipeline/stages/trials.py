"""Learn from one similarity, and solve what the learning study compares."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from simgood.core.seeds import random_stream
from simgood.core.types import Record, Solver
from simgood.pipeline import store
from simgood.solvers.solve import Solve
from simgood.study.case import Case
from simgood.study.trials.splits import draws_of


def run(
    dataset: Path,
    matrix: Path,
    duals: Path | None,
    best_weights: Path,
    modules: dict[str, str],
    seed: int,
    tol: float,
    solver: Solver,
    out: Path,
) -> None:
    """An estimate is stored as a row of its `table`, and an optimum as its witnesses."""

    def records(case: Case) -> Iterator[Record]:
        job = ("trials", case.problem, case.similarity)
        draws = list(draws_of(case, random_stream(seed, *job)))
        for name, module in modules.items():
            rng = random_stream(seed, *job, name)
            yield from import_module(module).trials(case, draws, Solve(tol, solver), rng)

    store.add_stage(out, "trials", [dataset, matrix, duals, best_weights], records)
