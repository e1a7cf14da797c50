"""Recompute every number about one similarity from its stored matrix, duals and weights."""

from functools import partial
from pathlib import Path

from simgood.pipeline import store
from simgood.study.measurements.measure import measure


def run(dataset: Path, matrix: Path, solutions: list[Path], tol: float, out: Path) -> None:
    store.add_stage(out, "measurements", [dataset, matrix, *solutions], partial(measure, tol=tol))
