"""Make the table of one experiment."""

from importlib import import_module
from pathlib import Path

from simgood.core.seeds import random_stream
from simgood.pipeline import store
from simgood.pipeline.tables import write_table


def run(stages: list[Path], module: str, seed: int, out: Path) -> None:
    table = import_module(f"simgood.studies.{module}").table
    write_table(out, table(store.load_cases(stages), random_stream(seed, "table", out.stem)))
