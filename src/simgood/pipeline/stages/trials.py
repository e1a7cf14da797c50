"""Learn from one similarity, and solve what the learning study compares."""

from pathlib import Path

from simgood.core.seeds import random_stream
from simgood.core.types import Solver
from simgood.pipeline import store
from simgood.solvers.solve import Solve
from simgood.studies.trials import (
    headroom,
    induced_distance,
    landmark_theorem,
    learning_curves,
    splits,
)


def run(inputs: list[Path], outputs: list[Path], seed: int, tol: float, solver: Solver) -> None:
    """An estimate is stored as a row of its `table`, and an optimum as its witnesses."""
    (case,) = store.load_cases(inputs)
    rng, solve = random_stream(seed, "trials", case.problem, case.similarity), Solve(tol, solver)
    draws = list(splits.draws(case, rng))
    records = [row for draw in draws for row in learning_curves.records(case, draw, rng)]
    records += landmark_theorem.records(case, rng)
    if case.records("duals"):
        records += induced_distance.records(case, draws, solve, rng)
        records += headroom.records(case, solve, rng)
    store.save_beside(outputs[0], "trials", [case], [records])
