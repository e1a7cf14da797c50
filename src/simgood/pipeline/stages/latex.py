"""Write the headline tables as LaTeX."""

from importlib import import_module
from pathlib import Path

from simgood.core.files import write_text
from simgood.pipeline.tables import read_tables


def run(tables: list[Path], modules: list[str], out: list[Path]) -> None:
    for table, module, path in zip(read_tables(tables).values(), modules, out, strict=True):
        write_text(path, import_module(module).headline(table).latex())
