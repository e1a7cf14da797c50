"""Judge every claim on the tables. A claim that fails is a result here, and not an error."""

from pathlib import Path

from simgood.pipeline.tables import read_tables, write_table
from simgood.study.claims.judge import judge


def run(tables: list[Path], out: list[Path]) -> None:
    for path, table in zip(out, judge(read_tables(tables)), strict=True):
        write_table(path, table)
