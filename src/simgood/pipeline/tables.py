"""Result tables on disk: UTF-8 CSV, with 12 significant digits."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from simgood.core.files import write_text
from simgood.reporting.spreadsheet import APOSTROPHE, csv_text

# These are text, even where a problem is called 1 or NA.
NAMES = dict.fromkeys(
    ("problem", "assessment", "similarity", "case", "option", "option_value"), str
)


def write_table(path: Path, table: pd.DataFrame) -> None:
    write_text(path, csv_text(table))


def read_tables(paths: Iterable[Path]) -> dict[str, pd.DataFrame]:
    """Each table under its file's stem."""
    return {path.stem: _read(path) for path in paths}


def _read(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, dtype=NAMES, keep_default_na=False, na_values=[""])
    for name in NAMES.keys() & set(table.columns):
        table[name] = table[name].replace(APOSTROPHE, "", regex=True)
    return table
