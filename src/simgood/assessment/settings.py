"""A candidate, made ready to be fitted: its settings, and the scores that need no training."""

from dataclasses import replace
from functools import partial

import numpy as np

from simgood.assessment.candidates import Candidate
from simgood.assessment.options import Measuring
from simgood.assessment.protocol import Protocol
from simgood.assessment.workers import Workers
from simgood.core.errors import InputError
from simgood.core.options import Options, identity
from simgood.core.seeds import random_stream
from simgood.core.types import MATRIX_KINDS, Indices, Matrix, Rows
from simgood.learning.settings import Block, ComputedOnce, FittedEachTime, Setting
from simgood.numerics.precision import entry_error
from simgood.readers.sample import View
from simgood.similarities.base import Similarity, evenly_spaced, in_blocks, options_text
from simgood.similarities.definiteness import Adjustment, Repair, check_kernel
from simgood.similarities.precomputed import with_serials
from simgood.similarities.transformed import Transformed

TILE = 256
PREVIEW_ROWS = 500
AVERAGED = "{name} was averaged with its transpose, as part of the repair."


def prepared(candidate: Candidate, workers: Workers) -> Candidate:
    """With its settings and its remarks."""
    view, protocol, similarities = candidate.view, candidate.protocol, candidate.similarities
    if candidate.said_to_be_kernel:
        for similarity in similarities:
            _check_kernel(candidate.title, _preview(similarity, view, protocol)[1])
    if view.kind in MATRIX_KINDS or similarities[0].computed_once:
        return _computed_once(candidate, workers)
    rng = random_stream(protocol.options.seed, "similarity")
    refitted = (FittedEachTime(similarity, view.values, rng) for similarity in similarities)
    settings = [_adjusted(setting, protocol.options.center, None) for setting in refitted]
    remarks = _about(candidate.title, similarities[0], view, protocol)
    return replace(candidate, settings=settings, remarks=remarks)


def described(setting: Setting, options: Measuring) -> str:
    """Every option that the setting used."""
    adjustments: Options = {}
    if options.center:
        adjustments["center"] = True
    if options.repair and isinstance(setting, ComputedOnce):
        adjustments["repair"] = options.repair
    return ", ".join(filter(None, [setting.similarity.setting, options_text(adjustments)]))


def _computed_once(candidate: Candidate, workers: Workers) -> Candidate:
    """A similarity that needs no training rows is treated like a file."""
    name, view, options = candidate.title, candidate.view, candidate.protocol.options
    is_file = view.kind in MATRIX_KINDS
    rng = random_stream(options.seed, "similarity")
    blocks: dict[object, Block] = {}
    settings, remarks = [], []
    for similarity in candidate.similarities:
        if not is_file:
            similarity = similarity.fitted(view.values, rng)
            remarks += similarity.remarks
        is_as_given = is_file and not isinstance(similarity, Transformed)
        key = None if is_as_given else identity(similarity.score_options)
        if key not in blocks:
            blocks[key] = _scores(name, similarity, view, candidate.protocol, workers)
            if options.repair and _make_symmetric(blocks[key]):
                remarks.append(AVERAGED.format(name=name))
            if not similarity.is_distance:
                remarks += _about_range(name, blocks[key].S)
        setting = ComputedOnce(similarity, blocks[key], None if is_file else view.values)
        settings.append(_adjusted(setting, options.center, options.repair))
    return replace(candidate, settings=settings, remarks=remarks)


def _preview(similarity: Similarity, view: View, protocol: Protocol) -> tuple[Similarity, Matrix]:
    """Fitted as in the first fold, with its matrix among some of that fold's training rows."""
    train = next(iter(protocol.folds.values())).train
    some = evenly_spaced(train, PREVIEW_ROWS)
    if view.kind in MATRIX_KINDS:
        S = _of_file(similarity, view)[np.ix_(some, some)]
        return similarity, similarity.bounding(S)(S) if similarity.is_distance else S
    fitted = similarity.fitted(
        view.values[train], random_stream(protocol.options.seed, "similarity")
    )
    return fitted, fitted(view.values[some], view.values[some])


def _about(name: str, similarity: Similarity, view: View, protocol: Protocol) -> list[str]:
    """For one that is fitted in each fold. Only a user's own code can surprise."""
    inner = similarity.inner if isinstance(similarity, Transformed) else similarity
    if similarity.bounded and inner.bounded:
        return []
    fitted, S = _preview(similarity, view, protocol)
    return [*fitted.remarks, *_about_range(name, S)]


def _scores(
    name: str, similarity: Similarity, view: View, protocol: Protocol, workers: Workers
) -> Block:
    rows, columns = np.arange(view.values.shape[0]), protocol.columns
    if view.kind in MATRIX_KINDS:
        return Block(_of_file(similarity, view), rows, protocol.known)
    return Block(_in_tiles(name, similarity, view.values, columns, workers), rows, columns)


def _adjusted(setting: Setting, center: bool, repair: Repair | None) -> Setting:
    if not center and not repair:
        return setting
    return setting.adjusted(partial(Adjustment, center=center, repair=repair))


def _of_file(similarity: Similarity, view: View) -> Matrix:
    """The matrix as it is, unless it is to be transformed."""
    if not isinstance(similarity, Transformed):
        return view.values
    if view.values.shape[0] != view.values.shape[1]:
        raise InputError(
            "a transform needs each row's similarity to itself, which a matrix of test rows lacks; "
            "transform both matrices yourself, or leave out the test rows"
        )
    rows = with_serials(view.values)
    return in_blocks(similarity.fitted(rows, np.random.default_rng(0)), rows, rows)


def _check_kernel(name: str, S: Matrix) -> None:
    scale = max(float(np.abs(S).max()), 1)
    check_kernel(name, S / scale, entry_error(S) / scale)


def _about_range(name: str, S: Matrix) -> list[str]:
    largest = max(S.max(), -S.min())
    if largest <= 1 + 1e-6:
        return []
    return [
        f"{name} reaches {largest:.6g}, outside [-1, 1]. It was divided by its largest absolute "
        "entry among the training rows, and held-out entries were clipped."
    ]


def _make_symmetric(block: Block) -> bool:
    """Average the part among the references with its transpose, and say if that changed it."""
    among = block.S[block.references]
    if np.array_equal(among, among.T):
        return False
    block.S[block.references] = (among + among.T) / 2
    return True


def _in_tiles(
    name: str, similarity: Similarity, rows: Rows, columns: Indices, workers: Workers
) -> Matrix:
    """The scores of every row against the `columns`. Half of a symmetric matrix is mirrored."""
    height = rows.shape[0]
    mirror = similarity.symmetric and len(columns) == height
    calls = {
        (i, j): partial(similarity.scores, rows[i : i + TILE], rows[columns[j : j + TILE]])
        for i in range(0, height, TILE)
        for j in range(i if mirror else 0, len(columns), TILE)
    }
    M = np.empty((height, len(columns)))
    for (i, j), tile in workers.run(name, calls):
        M[i : i + TILE, j : j + TILE] = tile
        if mirror:
            M[j : j + TILE, i : i + TILE] = tile.T
    return M
