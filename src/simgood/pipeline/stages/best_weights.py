"""Solve for the best weights: the least hinge loss at each margin, the best margin at a loss."""

from collections.abc import Iterator
from pathlib import Path

from simgood.core.types import AnyDefinition, Record, Solver
from simgood.pipeline import store
from simgood.solvers.programs import Bracket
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
    cases, solve = store.load_cases([dataset, matrix]), Solve(tol, solver)
    records = [
        [record for d in definitions for record in _solve(case, d, tau, margins, targets, solve)]
        for case in cases
    ]
    store.save_beside(out, "best_weights", cases, records)


def _solve(
    case: Case,
    definition: AnyDefinition,
    tau: float | None,
    margins: list[float],
    targets: dict[str, Record],
    solve: Solve,
) -> Iterator[Record]:
    program = margin_program(case.matrix, case.distribution, definition, case.references, tau)
    meaning: Record = {"definition": definition}
    if definition == "reasonable":
        meaning["tau"] = tau

    def record(found: Bracket, **question: object) -> Record:
        stored = stored_weights(found, program, case.references)
        return question | meaning | stored

    for margin, found in zip(margins, solve.hinge_curve(program, margins), strict=True):
        yield record(found, role="curve", margin=margin)
    for name, target in targets.items():
        epsilon = target.get("plus", 0.0)
        if "of" in target:
            epsilon += target["times"] * case.parameters[target["of"]]
        found = widest_margin(program, epsilon, target["loss"], solve)
        question = {"role": "target", "target": name, "loss": target["loss"], "epsilon": epsilon}
        yield record(found, **question, round_off=found.round_off)
