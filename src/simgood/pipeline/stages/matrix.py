"""Fit a similarity on a data set, and store its matrix: one for each point of their sweeps."""

import sys
from collections.abc import Iterator
from math import prod
from pathlib import Path

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.errors import InputError
from simgood.core.options import Options, combinations, lists_in
from simgood.core.seeds import random_stream
from simgood.core.types import Matrix, Record, Rows
from simgood.pipeline import store
from simgood.pipeline.sizes import check_size
from simgood.similarities.base import Similarity, in_blocks
from simgood.similarities.catalogue import find_similarity
from simgood.similarities.conversions import Rescaling
from simgood.similarities.definiteness import NEAREST_KERNEL, as_kernel, entry_error
from simgood.similarities.own import Own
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
            check_size(problem, len(rows), landmarks, count)
            shared: Record = {"dataset": number}
            if landmarks:  # drawn by the problem's name alone, so its similarities share them
                labelled = Distribution(data["y"], data["p"], data["objects"])
                rng = random_stream(seed, "landmarks", problem)
                shared["landmarks"] = draw_landmarks(labelled, landmarks, rng)
                references = rows[shared["landmarks"]]
            for parameters in combinations(sweep):
                options = similarity | parameters
                unfitted = find_similarity(data["kind"], options.pop("name"), options)
                fitted = unfitted.fitted(rows, random_stream(seed, "matrix", problem, label))
                record = {
                    "similarity": similarity | parameters,
                    "parameters": parameters,
                    "setting": fitted.setting,
                    "matrix": _matrix(fitted, rows, references, kernel),
                }
                yield [shared | record]

    store.save(out, "matrices", problem, label, cases())


def _matrix(fitted: Similarity, rows: Rows, references: Rows, kernel: bool) -> Matrix:
    name = f"{fitted.name} ({fitted.setting})" if fitted.setting else fitted.name
    if isinstance(fitted, Own) and fitted.depends_on_block:
        raise InputError(" ".join(fitted.remarks))
    _say(f"Fitted {name}.", *fitted.remarks)
    S, rounding = in_blocks(fitted, rows, references), 0.0
    if not fitted.bounded:  # the user's own, which may also have been computed in float32
        rescaling = Rescaling(S)
        rounding = entry_error(S) / rescaling.scale if kernel else 0.0
        S = rescaling(S)
        _say(*rescaling.remarks)
    return _exact_kernel(S, name, rounding) if kernel else S


def _exact_kernel(S: Matrix, name: str, rounding: float) -> Matrix:
    """The later stages take the stored matrix to be a kernel as it stands."""
    K = as_kernel(S, rounding)
    if K is None:
        raise InputError(
            f"{name} is no kernel on this data, because {_fault(S)}; without kernel: true it is "
            "measured as a plain similarity"
        )
    if K is not S:
        _say(NEAREST_KERNEL.format(name=name))
    return np.ascontiguousarray(K)


def _fault(S: Matrix) -> str:
    if (asymmetry := np.abs(S - S.T).max()) > 1e-6 * np.abs(S).max():
        return f"it differs from its transpose by up to {asymmetry:.3g}"
    return "its matrix has a negative eigenvalue"


def _say(*sentences: str) -> None:
    if sentences:
        print(*sentences, file=sys.stderr)
