"""The time of a clean study, as after an install: the solvers are compiled during it."""

import argparse
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.clean_run import clean_run
from simgood.pipeline.config_file import read_config


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("table", type=Path)
    parser.add_argument("--cores", type=int, required=True)
    options = parser.parse_args()
    with TemporaryDirectory(dir=options.table.parent) as name:
        config, folder = read_config(options.config), Path(name).resolve()
        start = time.perf_counter()
        jobs = clean_run(config, folder, options.cores, NUMBA_CACHE_DIR=str(folder / "compiled"))
        wall = time.perf_counter() - start
    cpu = os.times().children_user + os.times().children_system

    table = jobs.groupby("stage", sort=False).agg(
        jobs=("stage", "size"), cpu_seconds=("cpu_seconds", "sum"), peak_mb=("peak_mb", "max")
    )
    table.loc["outside the jobs", "cpu_seconds"] = cpu - jobs["cpu_seconds"].sum()
    total = {"jobs": len(jobs), "cpu_seconds": cpu, "peak_mb": jobs["peak_mb"].max()}
    for column, value in (total | {"wall_seconds": wall}).items():
        table.loc["total", column] = value
    table.round(1).to_csv(options.table, float_format="%g")
    print(table.round(1).to_string(na_rep="", float_format="{:g}".format))


if __name__ == "__main__":
    main()
