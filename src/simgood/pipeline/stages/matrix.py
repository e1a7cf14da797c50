"""Fit a similarity on a data set, and store its matrix: one for each point of their sweeps."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from math import prod
from pathlib import Path

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.errors import WARNING, InputError
from simgood.core.options import Options, combinations, lists_in
from simgood.core.seeds import random_stream
from simgood.core.types import Indices, Matrix, Record, Rows, Vector
from simgood.numerics.neighbours import kind_by_labels
from simgood.numerics.precision import entry_error
from simgood.pipeline import store
from simgood.similarities.base import Similarity, in_blocks, options_text
from simgood.similarities.catalogue import find_similarity
from simgood.similarities.conversions import Rescaling
from simgood.similarities.definiteness import NEAREST_KERNEL, check_kernel
from simgood.similarities.own import LIKE_A_DISTANCE, Own
from simgood.study.sizes import check_size
from simgood.theory.landmarks import draw_landmarks


def run(
    dataset: Path,
    label: str,
    similarity: Options,
    kernel: bool,
    landmarks: int | None,
    seed: int,
    out: Path,
) -> None:
    stored = store.load(dataset)
    problem, sweep = stored["problem"], lists_in(similarity)
    count = len(stored["cases"]) * prod(map(len, sweep.values()))

    def cases() -> Iterator[list[Record]]:
        for number, (data,) in enumerate(stored["cases"]):
            rows = references = data["rows"]
            check_size(problem, rows.shape[0], landmarks, count)
            shared: Record = {"dataset": number}
            if landmarks:  # drawn by the problem's name alone, so its similarities share them
                labelled = Distribution(data["y"], data["p"], data["objects"])
                rng = random_stream(seed, "landmarks", problem)
                shared["landmarks"] = draw_landmarks(labelled, landmarks, rng)
                references = rows[shared["landmarks"]]
            for parameters in combinations(sweep):
                options = similarity | parameters
                unfitted = find_similarity(data["kind"], options.pop("name"), options)
                with _naming(data["parameters"] | parameters):
                    fitted = unfitted.fitted(rows, random_stream(seed, "matrix", problem, label))
                    matrix = _matrix(fitted, rows, references, kernel)
                if isinstance(fitted, Own):
                    _check_direction(fitted.name, matrix, data["y"], shared.get("landmarks"))
                record = {
                    "similarity": similarity | parameters,
                    "parameters": parameters,
                    "setting": fitted.setting,
                    "matrix": matrix,
                }
                yield [shared | record]

    store.save(out, "matrices", problem, label, cases())


@contextmanager
def _naming(case: Options) -> Iterator[None]:
    """Say at which point of a sweep an error arose."""
    try:
        yield
    except InputError as error:
        if not case:
            raise
        raise InputError(f"with {options_text(case)}: {error}") from error


def _matrix(fitted: Similarity, rows: Rows, references: Rows, kernel: bool) -> Matrix:
    name = f"{fitted.name} ({fitted.setting})" if fitted.setting else fitted.name
    if fitted.depends_on_block:
        raise InputError(" ".join(fitted.remarks))
    _say(f"Fitted {name}.", *fitted.remarks)
    S, rounding = in_blocks(fitted, rows, references), 0.0
    if not fitted.bounded:  # the user's own, which may also have been computed in float32
        rescaling = Rescaling(S)
        rounding = entry_error(S) / rescaling.scale if kernel else 0.0
        S = rescaling(S)
        _say(*rescaling.remarks)
    return _exact_kernel(S, name, rounding) if kernel else S


def _check_direction(name: str, S: Matrix, y: Vector, landmarks: Indices | None) -> None:
    if landmarks is not None:
        S, y = S[landmarks], y[landmarks]
    if kind_by_labels(S, y) == "distance":
        _say(WARNING + LIKE_A_DISTANCE.format(name=name))


def _exact_kernel(S: Matrix, name: str, rounding: float) -> Matrix:
    """The later stages take the stored matrix to be a kernel as it stands."""
    K = check_kernel(name, S, rounding)
    if K is not S:
        _say(NEAREST_KERNEL.format(name=name))
    return np.ascontiguousarray(K)


def _say(*sentences: str) -> None:
    if sentences:
        print(*sentences, file=sys.stderr)
