"""The cost of a study with many replicates, from a real run of one replicate of each problem."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.clean_run import clean_run
from simgood.pipeline.config import Settings, resolve
from simgood.pipeline.config_file import read_config
from simgood.pipeline.plan import KEPT_ENTRIES
from simgood.pipeline.resources import MEGABYTES_PER_ENTRY
from simgood.pipeline.runtime.server import SWITCH
from simgood.study.problems import configured_problems


def first_replicates(config: Settings, folder: Path, cores: int) -> pd.DataFrame:
    """One row for each job. `replicates` is how many such jobs the whole study has."""
    counts = {entry["name"]: entry.get("replicates", 1) for entry in config["problems"]}
    once = config | {"problems": [entry | {"replicates": 1} for entry in config["problems"]]}
    jobs = clean_run(once, folder, cores, **{SWITCH: "0"})  # each job by itself, as on a cluster
    jobs["problem"] = jobs["problem"].str.removesuffix("@1")
    jobs.insert(3, "replicates", [counts.get(name, 1) for name in jobs["problem"]])
    return jobs.sort_values(["problem", "similarity"], kind="stable")


def totals(jobs: pd.DataFrame, config: Settings) -> str:
    whole = pd.DataFrame(
        {
            "core-hours": jobs["wall_seconds"] * jobs["threads"] / 3600,
            "CPU hours": jobs["cpu_seconds"] / 3600,
            "GB kept": jobs["kept_mb"] / 1000,
        }
    ).mul(jobs["replicates"], axis=0)
    names = jobs["problem"].replace({r"^paper\..*|^$": "the rest"}, regex=True)
    table = whole.groupby(names).sum().rename_axis(None)
    table.loc["total"] = table.sum()

    largest = jobs.sort_values("peak_mb").iloc[-1]
    entries = [p.stored_entries(label) for p in configured_problems(config) for label in p.by_label]
    big = [count * MEGABYTES_PER_ENTRY / 1000 for count in entries if count > KEPT_ENTRIES]
    return (
        f"Scaled to all the replicates:\n{table.to_string(float_format='{:.3f}'.format)}\n"
        f"The largest job, {largest['stage']} of {largest['problem']}, used "
        f"{largest['peak_mb']:,.0f} MB and requests {largest['requested_mb']:,} MB.\n"
        f"A big matrix takes up to {max(big, default=0):.1f} GB of disk while it is in use, and "
        f"all {len(big)} at once would take {sum(big):.1f} GB."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("table", type=Path)
    parser.add_argument("--cores", type=int, required=True)
    options = parser.parse_args()
    config = resolve(read_config(options.config))
    with TemporaryDirectory(dir=options.table.parent) as folder:
        jobs = first_replicates(config, Path(folder), options.cores)
    jobs.round(2).to_csv(options.table, index=False)
    print(totals(jobs, config))


if __name__ == "__main__":
    main()
