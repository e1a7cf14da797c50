"""Loss against margin for a candidate's usual setting: on the sample, and on held-out rows."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from simgood.assessment.diagnosis import diagnose
from simgood.assessment.protocol import FITTING_ROWS, FoldKey, Protocol, thinned
from simgood.assessment.ranking import Scored
from simgood.assessment.workers import Workers
from simgood.core.distribution import Distribution
from simgood.core.matrices import Kernel
from simgood.core.neighbours import kind_by_labels
from simgood.core.precision import entry_error
from simgood.core.seeds import random_stream
from simgood.core.types import Matrix, Record, Vector
from simgood.learning.candidate import Block, ComputedOnce, Setting
from simgood.learning.evaluation import held_out_margins
from simgood.learning.folds import Fold
from simgood.learning.learners import BestWeights, Task, spread
from simgood.similarities.definiteness import as_kernel
from simgood.similarities.own import Own
from simgood.solvers.programs import Bracket, KernelProgram
from simgood.solvers.solve import Solve
from simgood.theory import formulas
from simgood.theory.definitions import margin_program
from simgood.theory.proofs import theorems_apply, weight_ceiling

SOLVE = Solve()
SIMILARITY_MARGINS = np.geomspace(2, 1 / 500, 8)  # times the spread of the similarities
KERNEL_MARGINS = np.geomspace(1, 0.02, 6)  # times the root of that
COLUMNS = [
    *("similarity", "view", "definition", "loss", "split", "margin"),
    *("value", "lower", "upper", "basis", "guarantee"),
]


@dataclass(frozen=True, eq=False)
class InSample:
    grid: Vector
    goodness: list[Record]
    diagnosis: Record
    margin: float  # the one that the folds chose, at which `weights` are fitted
    weights: Vector  # one for each row of the sample
    is_reversed: bool  # whether the user's own function looks like a distance
    mended: bool  # whether the kernel curve is that of the nearest kernel


def in_sample(entry: Scored, protocol: Protocol, margins: Vector | None) -> InSample:
    """Definition 4 for the matrix and masses as given; and for a kernel, Definition 2."""
    known, columns, sample = protocol.known, protocol.columns, entry.entrant.sample
    _, block = entry.setting.fit(known, known, columns)
    data, unit = sample.subset(known), spread(block)
    references = sample.subset(columns, positive_mass=float(data.p[data.y > 0].sum()))
    grid = _two_digits(unit * SIMILARITY_MARGINS) if margins is None else margins
    program = margin_program(block.S, data, protocol.definition, references)
    curve = dict(zip(grid, SOLVE.hinge_curve(program, grid), strict=True))
    rows = _rows("similarity", curve, protocol)

    among = block.part(columns, columns) if protocol.landmark_mode else block.S
    raw = _before_scaling(entry.setting, among)
    error = entry_error(raw) * np.abs(among).max() / (np.abs(raw).max() or 1)
    K = as_kernel(among, error)
    has_kernel_curve = K is not None and not protocol.landmark_mode
    if K is not None and has_kernel_curve:
        gammas = _two_digits(np.sqrt(unit) * KERNEL_MARGINS) if margins is None else margins
        as_a_kernel = KernelProgram(Kernel.of(K, len(K)), data.y, data.p)
        kernel_curve = dict(zip(gammas, SOLVE.hinge_curve(as_a_kernel, gammas), strict=True))
        if theorems_apply(data, protocol.definition):
            for row in rows:
                row["guarantee"] = _guarantee(row["margin"], kernel_curve, data, protocol)
        rows += _rows("kernel", kernel_curve, protocol)

    is_own = isinstance(entry.setting.similarity, Own)
    margin = unit * entry.relative_margin
    return InSample(
        grid=grid,
        goodness=rows,
        diagnosis=diagnose(among, raw, K is not None, error, references.y, data),
        margin=margin,
        weights=_weights(block, sample, margin, protocol),
        is_reversed=is_own and kind_by_labels(among, references.y) == "distance",
        mended=has_kernel_curve and K is not among,
    )


def goodness_table(
    ranked: list[Scored], fits: dict[str, InSample], protocol: Protocol, workers: Workers
) -> pd.DataFrame:
    """The in-sample curves, and the held-out ones from the folds of the first repeat."""
    folds = {key: fold for key, fold in protocol.folds.items() if key.repeat == 0}
    learner = BestWeights(protocol.definition)
    calls = {
        (entry.name, key): partial(_fold_losses, entry, learner, fold, fits[entry.name].grid)
        for entry in ranked
        for key, fold in folds.items()
    }
    losses = dict(workers.run("held-out curves", calls))
    rows = []
    for name, fit in fits.items():
        held_out = _held_out_rows(fit.grid, {key: losses[name, key] for key in folds}, protocol)
        about = {"similarity": name, "definition": protocol.definition, "loss": "hinge"}
        rows += [about | row for row in [*fit.goodness, *held_out]]
    return pd.DataFrame(rows).reindex(columns=COLUMNS)


def _before_scaling(setting: Setting, among: Matrix) -> Matrix:
    """The scores whose digits show how they were rounded."""
    if isinstance(setting, ComputedOnce) and not setting.similarity.is_distance:
        return setting.scores.S
    return among


def _guarantee(
    margin: float, kernel_curve: dict[float, Bracket], data: Distribution, protocol: Protocol
) -> float:
    """The sharp theorem's bound on the loss, from the best point of the kernel's curve."""
    pi = weight_ceiling(data, protocol.definition)
    return min(
        found.upper + margin / formulas.sharp_hinge(gamma, 1, pi)
        for gamma, found in kernel_curve.items()
    )


def _weights(block: Block, sample: Distribution, margin: float, protocol: Protocol) -> Vector:
    rng = random_stream(protocol.seed, "weights")
    train = thinned(protocol.known, protocol.columns, FITTING_ROWS, rng)
    task = Task.of(block, sample, train)
    fitted, _ = BestWeights(protocol.definition).weights(task, np.array([margin]))
    weights = np.zeros(len(sample.y))
    weights[train[task.references]] = fitted[0]
    return weights


def _fold_losses(entry: Scored, learner: BestWeights, fold: Fold, grid: Vector) -> Matrix:
    """Each held-out row's hinge loss, at each margin of the falling grid."""
    if not len(fold.references):
        return np.ones((len(grid), len(fold.test)))
    _, block = entry.setting.fit(fold.train, fold.rows, fold.references)
    split = fold.train, fold.test
    margins, _ = held_out_margins(entry.entrant.sample, block, learner, split, grid)
    return np.asarray(np.maximum(1 - margins / grid[:, None], 0))


def _held_out_rows(grid: Vector, losses: dict[FoldKey, Matrix], protocol: Protocol) -> list[Record]:
    rows = []
    for place, gamma in enumerate(grid):
        loss = protocol.row_means({key: of_fold[place] for key, of_fold in losses.items()})
        low, high = protocol.scoring.mean_interval(loss)
        about = {"view": "similarity", "split": "held_out", "margin": gamma, "basis": "estimate"}
        value = float(protocol.scoring.masses @ loss)
        rows.append(about | {"value": value, "lower": max(low, 0), "upper": high})
    return rows


def _rows(view: str, curve: dict[float, Bracket], protocol: Protocol) -> list[Record]:
    rows = []
    for gamma, found in curve.items():
        row = {"view": view, "split": "in_sample", "margin": gamma}
        row |= found.columns("at_most", SOLVE.tol)
        if protocol.landmark_mode:
            row["basis"] = "estimate"
        rows.append(row)
    return rows


def _two_digits(grid: Vector) -> Vector:
    return np.array([float(f"{gamma:.2g}") for gamma in grid])
