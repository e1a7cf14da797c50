"""The rankings of all the assessments in one table."""

from pathlib import Path

import pandas as pd

from simgood.core.files import write_text


def run(summaries: list[Path], out: Path) -> None:
    """The cells are copied as text, so that they stay exactly those of each summary."""
    tables = {path.parent.name: pd.read_csv(path, dtype=str, na_filter=False) for path in summaries}
    table = pd.concat(tables, names=["assessment"]).reset_index(level=0)
    write_text(out, table.to_csv(index=False, lineterminator="\n"))
