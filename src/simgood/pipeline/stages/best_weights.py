"""Solve for the best weights: the least hinge loss at each margin, the best margin at a loss."""

from collections.abc import Iterator
from pathlib import Path

from simgood.core.types import AnyDefinition, Record, Solver
from simgood.pipeline import store
from simgood.solvers.solve import Solve
from simgood.study.case import Case
from simgood.study.witnesses import stored_weights
from simgood.theory.definitions import margin_program
from simgood.theory.goodness import widest_margin


def run(
    dataset: Path,
    matrix: Path,
    definitions: list[AnyDefinition],
    tau: float | None,
    margins: list[float],
    targets: dict[str, Record],
    tol: float,
    solver: Solver,
    out: Path,
) -> None:
    solve = Solve(tol, solver)

    def records(case: Case) -> Iterator[Record]:
        data, columns = case.distribution, case.references
        for definition in definitions:
            program = margin_program(case.matrix, data, definition, columns, tau)
            meaning: Record = {"definition": definition}
            if definition == "reasonable":
                meaning["tau"] = tau
            for margin, found in zip(margins, solve.hinge_curve(program, margins), strict=True):
                question = {"role": "curve", "margin": margin}
                yield question | meaning | stored_weights(found, program, columns)
            for name, target in targets.items():
                loss, epsilon = target["loss"], _allowed_loss(target, case)
                found = widest_margin(program, epsilon, loss, solve)
                question = {"role": "target", "target": name, "loss": loss, "epsilon": epsilon}
                question["round_off"] = found.round_off
                yield question | meaning | stored_weights(found, program, columns)

    store.add_stage(out, "best_weights", [dataset, matrix], records)


def _allowed_loss(target: Record, case: Case) -> float:
    epsilon: float = target.get("plus", 0.0)
    if "of" in target:
        epsilon += target["times"] * case.parameters[target["of"]]
    return epsilon
