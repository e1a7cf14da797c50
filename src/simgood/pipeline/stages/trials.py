"""Learn from one similarity, and solve what the learning study compares."""

from importlib import import_module
from pathlib import Path

from simgood.core.seeds import random_stream
from simgood.core.types import Solver
from simgood.pipeline import store
from simgood.solvers.solve import Solve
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
    (case,) = store.load_cases([dataset, matrix, duals, best_weights])
    job = ("trials", case.problem, case.similarity)
    draws = list(draws_of(case, random_stream(seed, *job)))
    records = []
    for name, module in modules.items():
        trials = import_module(module).trials
        records += trials(case, draws, Solve(tol, solver), random_stream(seed, *job, name))
    store.save_beside(out, "trials", [case], [records])
