"""Loss against margin for a candidate's usual setting: on the sample, and on held-out rows."""

from dataclasses import dataclass

import numpy as np

from simgood.assessment.diagnosis import diagnose
from simgood.assessment.protocol import FITTING_ROWS, Fold, Protocol, thinned
from simgood.assessment.ranking import Scored
from simgood.core.matrices import Kernel
from simgood.core.seeds import random_stream
from simgood.core.types import Matrix, Record, Vector
from simgood.learning.held_out import fitted_weights, held_out_margins
from simgood.similarities.definiteness import as_kernel, entry_error
from simgood.solvers.programs import Bracket, KernelProgram
from simgood.solvers.solve import Solve
from simgood.theory import formulas
from simgood.theory.definitions import margin_program
from simgood.theory.proofs import theorems_apply, weight_ceiling

SOLVE = Solve()


@dataclass(frozen=True, eq=False)
class InSample:
    grid: Vector
    goodness: list[Record]
    diagnosis: Record
    margin: float  # the one that the folds chose, at which `weights` are fitted
    weights: Vector  # one for each row of the sample
    mended: bool  # whether the kernel curve is that of the nearest kernel


def in_sample(entry: Scored, protocol: Protocol, margins: Vector | None) -> InSample:
    """Definition 4 for the matrix and masses as given; and for a kernel, Definition 2."""
    known, columns, definition = protocol.known, protocol.columns, protocol.definition
    block = entry.variant.block(known, known, columns, protocol)
    data, spread = entry.candidate.data.subset(known), block.spread(known)
    references = entry.candidate.data.subset(columns, float(data.p[data.y > 0].sum()))
    grid = _two_digits(spread * np.geomspace(2, 1 / 500, 8)) if margins is None else margins
    found = SOLVE.hinge_curve(margin_program(block.S, data, definition, references), grid)
    rows = [_row("similarity", g, b, protocol) for g, b in zip(grid, found, strict=True)]

    among = block.part(columns, columns) if protocol.landmark_mode else block.S
    raw = entry.variant.values if entry.variant.kind == "similarity" else among
    error = entry_error(raw) * np.abs(among).max() / (np.abs(raw).max() or 1)
    K = as_kernel(among, error)
    if K is not None and not protocol.landmark_mode:
        gammas = (
            _two_digits(np.sqrt(spread) * np.geomspace(1, 0.02, 6)) if margins is None else margins
        )
        curve = SOLVE.hinge_curve(KernelProgram(Kernel.of(K, len(K)), data.y, data.p), gammas)
        pi = weight_ceiling(data, definition)
        for row in rows if theorems_apply(data, definition) else ():
            row["guarantee"] = min(
                b.upper + row["margin"] / formulas.sharp_hinge(g, 1, pi)
                for g, b in zip(gammas, curve, strict=True)
            )
        rows += [_row("kernel", g, b, protocol) for g, b in zip(gammas, curve, strict=True)]

    margin, weights = spread * entry.relative_margin, np.zeros(len(protocol.y))
    train = thinned(
        known,
        columns if protocol.landmark_mode else known,
        FITTING_ROWS,
        random_stream(protocol.seed, "weights"),
    )
    used, fitted, _ = fitted_weights(
        block, entry.candidate.data, train, np.array([margin]), definition
    )
    weights[used] = fitted[0]
    diagnosis = diagnose(among, raw, K is not None, error, references.y, data)
    mended = K is not None and K is not among and not protocol.landmark_mode
    return InSample(grid, rows, diagnosis, margin, weights, mended)


def fold_losses(entry: Scored, fold: Fold, protocol: Protocol, grid: Vector) -> Matrix:
    """Each held-out row's hinge loss, at each margin of the falling grid."""
    references = np.intersect1d(protocol.pool, fold.train)
    if len(set(protocol.y[references])) < 2:
        return np.ones((len(grid), len(fold.test)))
    block = entry.variant.block(fold.train, np.union1d(fold.train, fold.test), references, protocol)
    margins, _ = held_out_margins(
        block, entry.candidate.data, (fold.train, fold.test), grid, protocol.definition
    )
    return np.asarray(np.maximum(1 - margins / grid[:, None], 0))


def held_out_rows(grid: Vector, losses: list[Matrix], protocol: Protocol) -> list[Record]:
    """From `fold_losses` on the folds of the first repeat."""
    order = np.argsort(np.concatenate([fold.test for fold in protocol.folds[: len(losses)]]))
    rows = []
    for gamma, loss in zip(grid, np.hstack(losses)[:, order], strict=True):
        low, high = protocol.scoring.mean_interval(loss)
        value = float(protocol.scoring.masses @ loss)
        rows.append(
            {"view": "similarity", "split": "held_out", "margin": gamma, "value": value}
            | {"lower": max(low, 0), "upper": high, "basis": "estimate"}
        )
    return rows


def _row(view: str, gamma: float, found: Bracket, protocol: Protocol) -> Record:
    row = {"view": view, "split": "in_sample", "margin": gamma} | found.columns(
        "at_most", SOLVE.tol
    )
    return row | ({"basis": "estimate"} if protocol.landmark_mode else {})


def _two_digits(grid: Vector) -> Vector:
    return np.array([float(f"{gamma:.2g}") for gamma in grid])
