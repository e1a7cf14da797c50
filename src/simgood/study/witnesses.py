"""How a solved optimum is stored, and how its bracket is computed again from what was stored."""

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.errors import InputError
from simgood.core.types import Matrix, Record, Vector
from simgood.numerics.matrices import Kernel
from simgood.solvers.programs import BoxProgram, Bracket, KernelProgram
from simgood.study.case import Case
from simgood.theory.definitions import row_weights


def kernel_program(K: Matrix, data: Distribution) -> KernelProgram:
    return KernelProgram(Kernel(K), data.y, data.p)


def stored_weights(found: Bracket, program: BoxProgram, references: Distribution) -> Record:
    weights = row_weights(found.witness, references)
    return _stored(found) | {"weights": weights, "margins": program.margins(found.witness)}


def stored_classifier(found: Bracket, program: KernelProgram) -> Record:
    margins = program.margins(found.witness)
    return _stored(found) | {"coefficients": found.witness, "margins": margins}


def object_weights(record: Record, references: Distribution) -> Vector:
    """From one stored weight for each row, back to one for each object."""
    rows_with_mass = references.total(references.p > 0)
    return references.total(record["weights"]) / np.maximum(rows_with_mass, 1)


def confirm(again: Bracket, margins: Vector, record: Record, case: Case, stage: str) -> Bracket:
    """`again`, if the stored witnesses still give the margins and the bracket that were solved.

    A damaged witness would give a true but wider bracket, which no claim need notice.
    """
    ends = np.array([again.lower, again.upper])
    solved_ends = [record.get("lower", again.lower), record.get("upper", again.upper)]
    allowed = np.nan_to_num(1e-6 * again.scale + again.round_off)
    same_ends = np.allclose(ends, solved_ends, rtol=0, atol=allowed)
    size = np.nan_to_num(np.abs(record["margins"]).max())
    same_margins = np.allclose(margins, record["margins"], rtol=0, atol=1e-6 * size + 1e-14)
    if not (same_ends and same_margins):
        raise InputError(
            f"{stage}/{case.problem}/{case.similarity}.npz is damaged: its witnesses no longer "
            "give the bracket that was solved; delete it and run again"
        )
    return again


def confirmed_margin(
    program: BoxProgram, epsilon: float, record: Record, case: Case, stage: str
) -> Bracket:
    """The bracket of a stored best margin in hinge loss."""
    w = object_weights(record, case.distribution)
    again = program.best_margin(epsilon, w, record["u"])
    return confirm(again, program.margins(w), record, case, stage)


def confirmed_classifier(program: KernelProgram, record: Record, case: Case, stage: str) -> Bracket:
    """The bracket of a stored classifier's hinge loss."""
    again = program.hinge(record["gamma"], record["coefficients"], record["u"])
    return confirm(again, program.margins(again.witness), record, case, stage)


def _stored(found: Bracket) -> Record:
    return {"solver": found.solver, "u": found.u, "lower": found.lower, "upper": found.upper}
