"""Recompute every number about one similarity from its stored matrix, duals and weights."""

from pathlib import Path

from simgood.pipeline import store
from simgood.study.measurements.measure import measure


def run(dataset: Path, matrix: Path, solutions: list[Path], tol: float, out: Path) -> None:
    cases = store.load_cases([dataset, matrix, *solutions])
    store.save_beside(out, "measurements", cases, [measure(case, tol) for case in cases])
