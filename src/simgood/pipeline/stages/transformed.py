"""For each transform f with a guarantee, solve the SVM duals of f(K), and its best margin."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from simgood.core.types import Record, Solver
from simgood.numerics.matrices import Kernel
from simgood.pipeline import store
from simgood.similarities.transforms import GUARANTEED, Transform
from simgood.solvers.programs import KernelProgram
from simgood.solvers.solve import Solve
from simgood.study.case import Case
from simgood.study.measurements.transforms import constructions, definition_for, transform_premise
from simgood.study.premise import Premise, best_split, total_loss
from simgood.study.witnesses import kernel_program, stored_classifier, stored_weights
from simgood.theory.definitions import margin_program


def run(
    dataset: Path,
    matrix: Path,
    duals: Path,
    best_gamma: bool,
    tol: float,
    solver: Solver,
    out: Path,
) -> None:
    """An example keeps the γ it was built with, and other kernels take their `best_gamma`."""
    solve = Solve(tol, solver)

    def records(case: Case) -> Iterator[Record]:
        if best_gamma:
            case.stored["transformed"] = list(_best_classifier(case, solve))
            yield from case.stored["transformed"]
        premise = transform_premise(case)
        for name in GUARANTEED:
            yield from _solve(case, premise, Transform(name), solve)

    store.add_stage(out, "transformed", [dataset, matrix, duals], records)


def _best_classifier(case: Case, solve: Solve) -> Iterator[Record]:
    """The one from which the guarantee is largest; none if no margin could be measured."""
    loss = total_loss(case)
    program = kernel_program(case.matrix, case.distribution)
    if loss < 1 and (split := best_split(program, loss, solve)):
        gamma, found = split
        question = {"role": "classifier", "gamma": gamma, "epsilon1": loss - found.upper}
        yield question | stored_classifier(found, program)


def _solve(case: Case, premise: Premise, f: Transform, solve: Solve) -> Iterator[Record]:
    data = case.distribution
    S = f.of_kernel(case.matrix)
    for proof, svm in constructions(premise, f, data.p).items():
        program = KernelProgram(Kernel(S), data.y, svm.masses)
        (found,) = replace(solve, tol=min(solve.tol, 1e-7)).svm_path(program, [svm.C])
        yield {"transform": f.name, "role": proof, "alpha": found.witness, "solver": found.solver}

    if premise.loss < 1:
        as_similarity = margin_program(S, data, definition_for(data))
        found = solve.best_margin(as_similarity, premise.loss)
        yield {"transform": f.name, "role": "best"} | stored_weights(found, as_similarity, data)
