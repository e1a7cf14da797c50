"""The verdicts on all the conjectures in one table."""

import json
from pathlib import Path

import pandas as pd

from simgood.pipeline.tables import write_table


def run(verdicts: list[Path], out: Path) -> None:
    write_table(out, pd.DataFrame([json.loads(file.read_bytes())["row"] for file in verdicts]))
