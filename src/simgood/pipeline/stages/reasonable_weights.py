"""Solve for a kernel's best margin under the revised definition, at each mass τ."""

from collections.abc import Iterator
from pathlib import Path

from simgood.core.types import Record, Solver
from simgood.pipeline import store
from simgood.solvers.solve import Solve
from simgood.study.case import Case
from simgood.study.premise import premise_of
from simgood.study.witnesses import stored_weights
from simgood.theory.definitions import margin_program


def run(
    dataset: Path,
    matrix: Path,
    duals: Path,
    taus: list[float],
    loss: float | None,
    tol: float,
    solver: Solver,
    out: Path,
) -> None:
    """With no hinge `loss` given, it is the one that the SVM dual is promised."""
    solve = Solve(tol, solver)

    def records(case: Case) -> Iterator[Record]:
        data = case.distribution
        epsilon = premise_of(case).loss if loss is None else loss
        if epsilon >= 1:
            return
        for tau in taus:
            program = margin_program(case.matrix, data, "reasonable", tau=tau)
            found = solve.best_margin(program, epsilon)
            yield {"tau": tau, "epsilon": epsilon} | stored_weights(found, program, data)

    store.add_stage(out, "reasonable_weights", [dataset, matrix, duals], records)
