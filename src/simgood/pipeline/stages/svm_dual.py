"""Solve what a kernel needs: its own hinge curve, the SVM path, and each proof's SVM dual."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from simgood.core.errors import InputError
from simgood.core.types import Record, Solver
from simgood.pipeline import store
from simgood.solvers.solve import Solve
from simgood.study.case import Case
from simgood.study.measurements.noise import duals_for_noise
from simgood.study.witnesses import kernel_program, stored_classifier
from simgood.theory.proofs import PROOFS


def run(
    dataset: Path,
    matrix: Path,
    kernel_margins: list[float],
    epsilon1: list[float],
    margins: list[float],
    tol: float,
    solver: Solver,
    out: Path,
) -> None:
    def records(case: Case) -> Iterator[Record]:
        return _solve(case, kernel_margins, epsilon1, margins, Solve(tol, solver))

    store.add_stage(out, "duals", [dataset, matrix], records)


def _solve(
    case: Case, gammas: list[float], epsilons: list[float], margins: list[float], solve: Solve
) -> Iterator[Record]:
    data = case.distribution
    program = kernel_program(case.matrix, data)
    gammas = gammas or [case.dataset["margin"]]
    if None in gammas:
        raise InputError(f"{case.problem} needs kernel_margins, as its data has no margin built in")

    # By (9), the dual at C gives weights for the similarity margin 1/C.
    wanted: list[Record] = [{"role": "path", "C": 1 / g, "masses": data.p} for g in margins]
    for gamma, found in zip(gammas, solve.hinge_curve(program, gammas), strict=True):
        classifier = stored_classifier(found, program)
        beta0 = classifier["margins"]
        yield {"role": "classifier", "gamma": gamma} | classifier
        wanted += [
            {"role": name, "kernel_margin": gamma, "epsilon1": epsilon1}
            | vars(proof(beta0, data.p, gamma, epsilon1))
            for name, proof in PROOFS.items()
            for epsilon1 in epsilons
        ]
        wanted += duals_for_noise(beta0, data, gamma, max(epsilons))

    paths: dict[bytes, list[Record]] = {}  # problems with the same masses lie on one path
    for record in wanted:
        paths.setdefault(record["masses"].tobytes(), []).append(record)
    # The sharp bounds leave almost no room, so their duals are solved more tightly.
    tight = replace(solve, tol=min(solve.tol, 1e-7))
    for records in paths.values():
        path = tight.svm_path(replace(program, p=records[0]["masses"]), [r["C"] for r in records])
        for record, found in zip(records, path, strict=True):
            record |= {"alpha": found.witness, "solver": found.solver}
    yield from wanted
