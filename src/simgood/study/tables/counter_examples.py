"""For each transform with no guarantee, a kernel with a margin of which it keeps nothing."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from simgood.core.types import Definition, Record
from simgood.similarities.transforms import Transform
from simgood.study.case import Case
from simgood.theory.definitions import margin_program

DEFINITIONS: tuple[Definition, ...] = ("balanced", "unweighted")
TOL = 1e-6


def counter_examples(cases: list[Case]) -> pd.DataFrame:
    """`value` is the transform's best margin at the hinge loss ε₁, and `control` that of the kernel
    itself under (1). `steepest` is max_j (Aᵀp)_j; below 0, the loss is 1 at every margin."""
    rows: list[Record] = []
    for kernel in (case for case in cases if case.similarity == "linear"):
        if kernel.problem == "paper.counter_examples":
            about = _about_kernel(kernel)
            rows += (about | row for row in _by_eigenvector(kernel, about["epsilon1"]))
        elif kernel.problem == "paper.five_points":
            solved = [c for c in cases if c.problem == kernel.problem and c is not kernel]
            rows += (_about_kernel(kernel) | _as_solved(case) for case in solved)
    frame = pd.DataFrame(rows)
    return frame.assign(transform=frame["transform"].str.rpartition(":")[2])


def _about_kernel(kernel: Case) -> Record:
    (as_kernel,) = kernel.measured("kernel_losses")
    (as_similarity,) = kernel.measured("best_margins")
    return {
        "problem": kernel.problem,
        "points": kernel.about["size"],
        "gamma": as_kernel["margin"],
        "kernel_loss": as_kernel["upper"],
        "epsilon1": as_similarity["allowed_loss"],
        "control": as_similarity["lower"],
    }


def _by_eigenvector(kernel: Case, epsilon1: float) -> Iterator[Record]:
    """No solver is needed: w = 0 and u = p are the two ends of the bracket."""
    data = kernel.distribution
    name = kernel.parameters["transform"]
    S = Transform(name)(kernel.matrix)
    for definition in DEFINITIONS:
        program = margin_program(S, data, definition)
        found = program.best_margin(epsilon1, np.zeros(len(S)), data.p)
        row = {"transform": name, "definition": definition, "steepest": (data.p @ program.A).max()}
        yield row | found.columns("at_least", TOL)


def _as_solved(case: Case) -> Record:
    (solved,) = case.measured("best_margins")
    return solved | {"transform": case.parameters["transform"]}
