"""Gather the measurements of every problem into tidy tables."""

from pathlib import Path

from simgood.pipeline import store
from simgood.pipeline.tables import write_table
from simgood.study.tables.frames import by_case


def run(measurements: list[Path], out: list[Path]) -> None:
    cases = store.load_cases(measurements)
    for path in out:
        write_table(path, by_case(cases, path.stem))
