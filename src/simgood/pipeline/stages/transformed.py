"""For each transform f with a guarantee, solve the SVM duals of f(K), and its best margin."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from simgood.core.matrices import Kernel
from simgood.core.types import Record, Solver
from simgood.pipeline import store
from simgood.similarities.transforms import GUARANTEED, Transform
from simgood.solvers.programs import KernelProgram
from simgood.solvers.solve import Solve
from simgood.studies.case import Case
from simgood.studies.premise import Premise, premise_of
from simgood.studies.transform_measurements import constructions, definition_for
from simgood.studies.witnesses import stored_weights
from simgood.theory.definitions import margin_program


def run(dataset: Path, matrix: Path, duals: Path, tol: float, solver: Solver, out: Path) -> None:
    cases, solve = store.load_cases([dataset, matrix, duals]), Solve(tol, solver)
    records = [
        [record for name in GUARANTEED for record in _solve(case, premise_of(case), name, solve)]
        for case in cases
    ]
    store.save_beside(out, "transformed", cases, records)


def _solve(case: Case, premise: Premise, name: str, solve: Solve) -> Iterator[Record]:
    data, f = case.distribution, Transform(name)
    S = f.of_kernel(case.matrix)
    for proof, svm in constructions(premise, f, data.p).items():
        program = KernelProgram(Kernel(S), data.y, svm.masses)
        (found,) = replace(solve, tol=min(solve.tol, 1e-7)).svm_path(program, [svm.C])
        yield {"transform": name, "role": proof, "alpha": found.witness, "solver": found.solver}

    if premise.loss < 1:
        as_similarity = margin_program(S, data, definition_for(data))
        found = solve.best_margin(as_similarity, premise.loss)
        yield {"transform": name, "role": "best"} | stored_weights(found, as_similarity, data)
