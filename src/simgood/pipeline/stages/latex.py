"""Write the headline tables as LaTeX."""

from pathlib import Path

from simgood.core.files import write_text
from simgood.pipeline.tables import read_tables
from simgood.reporting.latex import latex_table


def run(tables: list[Path], out: list[Path]) -> None:
    frames = read_tables(tables)
    for path in out:
        write_text(path, latex_table(path.stem, frames[path.stem]))
