"""Write the page that tells the findings."""

import json
from pathlib import Path

from simgood.core.files import write_text
from simgood.pipeline.tables import read_tables
from simgood.study.report.page import conjectures_page, study_page


def run(
    tables: list[Path],
    figures: list[Path],
    verdicts: list[Path],
    certificates: list[Path],
    width: float,
    out: Path,
) -> None:
    pictures = {path.stem: path.read_bytes() for path in figures}
    conjectures = [json.loads(path.read_bytes()) for path in verdicts]
    if not tables:
        write_text(out, conjectures_page(conjectures, pictures, width))
        return
    proved = [path.stem for path in certificates]
    write_text(out, study_page(read_tables(tables), pictures, width, conjectures, proved))
