"""Write the page that tells the findings."""

from pathlib import Path

from simgood.core.files import write_text
from simgood.pipeline.tables import read_tables
from simgood.study.report.page import study_page


def run(tables: list[Path], figures: list[Path], width: float, out: Path) -> None:
    pictures = {path.stem: path.read_bytes() for path in figures}
    write_text(out, study_page(read_tables(tables), pictures, width))
