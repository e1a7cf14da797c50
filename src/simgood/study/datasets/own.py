"""A generator of the user's own: `NAME(rng, **options)` returns X, y or X, y, p."""

from dataclasses import replace
from typing import Any, cast

import numpy as np
from numpy.random import Generator

from simgood.core.arguments import finite_array
from simgood.core.errors import InputError
from simgood.core.options import Options
from simgood.core.rows import dense, is_sparse
from simgood.core.types import Rows
from simgood.core.user_code import UserCode, explained
from simgood.study.datasets.dataset import Dataset


def from_own_generator(code: UserCode, rng: Generator, options: Options, kind: str) -> Dataset:
    state = rng.bit_generator.state
    with explained(f"{code.name} failed"):
        found = code.target(rng, **options)
        if not isinstance(found, tuple) or len(found) not in (2, 3):
            raise InputError("it must return X, y or X, y, p")
        X, y, *p = found
        dataset = Dataset.of(_rows(X, kind), y, *p)
    notes = [f"{code.name} gave {dataset.rows.shape[0]} rows."]
    if rng.bit_generator.state == state:
        notes.append("It drew nothing from rng, so neither the seed nor the replicate affects it.")
    return replace(dataset, kind=kind, notes=tuple(notes))


def _rows(X: Any, kind: str) -> Rows:
    if is_sparse(X) and kind == "features":
        from scipy.sparse import csr_array

        finite_array(X.tocsr().data, "X")
        return cast(Rows, csr_array(X, dtype=np.float64))
    rows = np.asarray(dense(X))
    are_strings = rows.ndim == 1 and all(isinstance(row, str) for row in rows)
    if are_strings and kind != "sequences":
        raise InputError("X holds strings; add kind: sequences to the problem's data")
    if kind == "sequences":
        if not are_strings:
            raise InputError("with kind: sequences, X must be a list of strings")
        return rows.astype(str)
    if rows.ndim not in (1, 2) or not rows.size:
        raise InputError(f"X must have one row per object, but its shape is {rows.shape}")
    return finite_array(rows, "X").reshape(len(rows), -1)
