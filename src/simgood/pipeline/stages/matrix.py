"""Fit a similarity on a data set, and store its matrix."""

import sys
from pathlib import Path
from typing import Any

import numpy as np

from simgood.core.distribution import Distribution
from simgood.core.errors import InputError
from simgood.core.seeds import random_stream
from simgood.core.types import Matrix, Record
from simgood.pipeline import store
from simgood.pipeline.sizes import check_size
from simgood.similarities.catalogue import fit_similarity, in_blocks
from simgood.similarities.definiteness import NEAREST_KERNEL, as_kernel
from simgood.theory.landmarks import draw_landmarks


def run(
    inputs: list[Path],
    outputs: list[Path],
    label: str,
    similarity: dict[str, Any],
    kernel: bool,
    landmarks: int | None,
    seed: int,
) -> None:
    stored = store.load(inputs[0])
    problem, cases = stored["problem"], []
    for (dataset,) in stored["cases"]:
        rows = references = dataset["rows"]
        check_size(problem, len(rows), landmarks)
        record: Record = {"similarity": similarity}
        if landmarks:  # drawn by the problem's name alone, so its similarities share them
            data = Distribution(dataset["y"], dataset["p"], dataset["objects"])
            drawn = draw_landmarks(data, landmarks, random_stream(seed, "landmarks", problem))
            record["landmarks"], references = drawn, rows[drawn]
        rng = random_stream(seed, "matrix", problem, label)
        fitted = fit_similarity(dataset["kind"], rows, rng, **similarity)
        S = in_blocks(fitted, rows, references)
        cases.append([record | {"matrix": _exact_kernel(S, label) if kernel else S}])
    store.save(outputs[0], "matrices", problem, label, cases)


def _exact_kernel(S: Matrix, label: str) -> Matrix:
    """The later stages take the stored matrix to be a kernel as it stands."""
    K = as_kernel(S, error=0.0)
    if K is None:
        raise InputError(f"{label} is asymmetric or indefinite on this data, so it is no kernel")
    if K is not S:
        print(NEAREST_KERNEL.format(name=label), file=sys.stderr)
    return np.ascontiguousarray(K)
