"""Write the page that tells the findings."""

from pathlib import Path

from simgood.core.files import write_text
from simgood.pipeline.tables import read_tables
from simgood.reporting.study_page import study_page


def run(inputs: list[Path], outputs: list[Path], width: float) -> None:
    tables = read_tables(path for path in inputs if path.suffix == ".csv")
    figures = {path.stem: path.read_bytes() for path in inputs if path.suffix == ".png"}
    write_text(outputs[0], study_page(tables, figures, width))
