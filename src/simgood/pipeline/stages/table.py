"""Make the table of one experiment."""

from functools import partial
from importlib import import_module
from inspect import signature
from pathlib import Path

from simgood.core.seeds import random_stream
from simgood.pipeline import store
from simgood.pipeline.tables import write_table


def run(stages: list[Path], module: str, seed: int, out: Path) -> None:
    """A `table` that draws random numbers takes an `rng` after its cases."""
    table = import_module(module).table
    if "rng" in signature(table).parameters:
        table = partial(table, rng=random_stream(seed, "table", out.stem))
    write_table(out, table(store.load_cases(stages)))
