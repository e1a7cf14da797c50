"""Loss against margin for a candidate's usual setting: on the sample, and on held-out rows.

Goodness is for two classes. With more, each class is set against its closest rival.
"""

from dataclasses import dataclass, replace

import numpy as np

from simgood.assessment.held_out import HeldOut
from simgood.assessment.protocol import FoldKey, Protocol
from simgood.core.distribution import Distribution
from simgood.core.types import Definition, Indices, Matrix, Record, Vector
from simgood.learning.class_intervals import ClassScoring
from simgood.learning.evaluation import held_out_scores
from simgood.learning.folds import Fold
from simgood.learning.learners import spread
from simgood.learning.settings import Block, Setting
from simgood.numerics.matrices import Kernel
from simgood.solvers.programs import Bracket, KernelProgram
from simgood.solvers.solve import Solve
from simgood.theory import formulas
from simgood.theory.definitions import margin_program
from simgood.theory.proofs import theorems_apply, weight_ceiling

SOLVE = Solve()
SIMILARITY_MARGINS = np.geomspace(2, 1 / 500, 8)  # times the spread of the similarities
KERNEL_MARGINS = np.geomspace(1, 0.02, 6)  # times the root of that
Pair = tuple[int, int]  # two classes, of which the second is the positive one


@dataclass(frozen=True, eq=False)
class InSample:
    grid: Vector
    goodness: dict[Pair, list[Record]]


def pair_of(code: int, rival: int) -> Pair:
    return min(code, rival), max(code, rival)


def rivals(held_out: HeldOut, protocol: Protocol) -> dict[int, int]:
    """For each class, the one that it is taken for most often, or else the nearest."""
    if protocol.classes.count == 2:
        return {1: 0}
    assert held_out.of_classes
    found, codes = {}, protocol.classes.codes[protocol.scored]
    for code in np.unique(codes).tolist():
        nearness = held_out.scores[codes == code].mean(axis=0)
        order = np.lexsort((nearness, held_out.of_classes.confusion[code].round(9))).tolist()
        found[code] = next(other for other in reversed(order) if other != code)
    return found


def in_sample(
    block: Block, K: Matrix | None, pairs: list[Pair], chosen: float, protocol: Protocol
) -> InSample:
    """Definition 4 for the matrix and masses as given; and for its kernel K, Definition 2.

    The default grid reaches down to the margin that was `chosen`.
    """
    unit = spread(block)
    lowest = min(unit * SIMILARITY_MARGINS[-1], chosen)
    grid = _two_digits(np.geomspace(unit * SIMILARITY_MARGINS[0], lowest, len(SIMILARITY_MARGINS)))
    gammas = _two_digits(np.sqrt(unit) * KERNEL_MARGINS)
    if protocol.options.margin_grid is not None:
        grid = gammas = protocol.options.margin_grid
    kernel = None if K is None else Block(K, protocol.known, protocol.known)
    curves = {pair: _curves(pair, block, kernel, grid, gammas, protocol) for pair in pairs}
    return InSample(grid, curves)


def fold_losses(
    setting: Setting, pairs: list[Pair], grid: Vector, protocol: Protocol, fold: Fold
) -> dict[Pair, Matrix]:
    """Each held-out row's hinge loss at each margin of the falling grid. Rows of the other classes
    get 1."""
    losses = {pair: np.ones((len(fold.test), len(grid))) for pair in pairs}
    if not len(fold.references):
        return losses
    _, block = setting.fit(fold.train, fold.rows, fold.references)
    target = protocol.classes
    for pair in pairs:
        classes = [target.classes[code] for code in pair]
        two = replace(target, classes=classes, codes=1 * (target.codes == pair[1]))
        train, test = _of(pair, fold.train, protocol), _of(pair, fold.test, protocol)
        found = held_out_scores(two, block, protocol.vote, (train, test), grid)
        margins = np.transpose([two.margins(S, test) * unit for S, unit in found])
        losses[pair][np.isin(fold.test, test)] = np.maximum(1 - margins / grid, 0)
    return losses


def held_out_rows(
    pair: Pair, grid: Vector, losses: dict[FoldKey, Matrix], protocol: Protocol
) -> list[Record]:
    scored, rows = _of(pair, protocol.scored, protocol), []
    is_cross_validated = not protocol.has_test_rows
    scoring = ClassScoring.of(protocol.classes, scored, protocol.groups[scored], is_cross_validated)
    of_pair = protocol.row_means(losses)[np.isin(protocol.scored, scored)]
    for gamma, loss in zip(grid, of_pair.T, strict=True):
        low, high = scoring.mean_interval(loss)
        about = {"view": "similarity", "split": "held_out", "margin": gamma, "basis": "estimate"}
        value = float(scoring.masses @ loss)
        rows.append(about | {"value": value, "lower": max(low, 0), "upper": high})
    return rows


def _curves(
    pair: Pair, block: Block, kernel: Block | None, grid: Vector, gammas: Vector, protocol: Protocol
) -> list[Record]:
    signed, definition = protocol.classes.signed(pair[1]), protocol.options.definition
    known, columns = _of(pair, protocol.known, protocol), _of(pair, protocol.columns, protocol)
    data = signed.subset(known)
    references = signed.subset(columns, positive_mass=float(data.p[data.y > 0].sum()))
    program = margin_program(_part(block, known, columns), data, definition, references)
    rows = _rows("similarity", dict(zip(grid, SOLVE.hinge_curve(program, grid), strict=True)))
    if protocol.landmark_mode:
        return [row | {"basis": "estimate"} for row in rows]
    if kernel is None:
        return rows

    K = Kernel.vouched_for(_part(kernel, known, known), len(known))  # the diagnosis has checked it
    as_a_kernel = KernelProgram(K, data.y, data.p)
    kernel_curve = dict(zip(gammas, SOLVE.hinge_curve(as_a_kernel, gammas), strict=True))
    if theorems_apply(data, definition):
        for row in rows:
            row["guarantee"] = _guarantee(row["margin"], kernel_curve, data, definition)
    return rows + _rows("kernel", kernel_curve)


def _of(pair: Pair, rows: Indices, protocol: Protocol) -> Indices:
    return rows[np.isin(protocol.classes.codes[rows], pair)]


def _part(block: Block, rows: Indices, columns: Indices) -> Matrix:
    """The whole is not copied."""
    return block.S if len(rows) == len(block.rows) else block.part(rows, columns)


def _guarantee(
    margin: float, kernel_curve: dict[float, Bracket], data: Distribution, definition: Definition
) -> float:
    """The sharp theorem's bound on the loss, from the best point of the kernel's curve."""
    pi = weight_ceiling(data, definition)
    return min(
        found.upper + margin / formulas.sharp_hinge(gamma, 1, pi)
        for gamma, found in kernel_curve.items()
    )


def _rows(view: str, curve: dict[float, Bracket]) -> list[Record]:
    about = {"view": view, "split": "in_sample"}
    return [
        about | {"margin": gamma} | found.columns("at_most", SOLVE.tol)
        for gamma, found in curve.items()
    ]


def _two_digits(grid: Vector) -> Vector:
    return np.array([float(f"{gamma:.2g}") for gamma in grid])
