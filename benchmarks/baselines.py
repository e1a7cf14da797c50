"""The landmark learner against the other baselines of `simgood assess`, on public data."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import simgood
from simgood.core.types import Record

WHOLE_FILES = ("sonar.csv", "ionosphere.csv", "AuraSonar.mat", "promoters.data")
GUN_POINT = ("GunPoint_TRAIN.txt", "GunPoint_TEST.txt")


def best_of_each(name: str, data: Any, **options: Any) -> Record:
    table = simgood.assess(data, baselines=True, **options).baselines
    assert table is not None
    table = table.sort_values("balanced_error", kind="stable")
    is_ours = table["method"] == "landmarks"
    ours, other = table[is_ours].iloc[0], table[~is_ours].iloc[0]
    return {
        "data": name,
        "landmark_error": ours["balanced_error"],
        "landmark_similarity": ours["similarity"],
        "baseline_error": other["balanced_error"],
        "baseline": other["method"],
        "baseline_similarity": other["similarity"],
        "points_behind": 100 * (ours["balanced_error"] - other["balanced_error"]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with the public files")
    parser.add_argument("table", type=Path)
    options = parser.parse_args()
    for name in (*WHOLE_FILES, *GUN_POINT):
        if not (options.data / name).is_file():
            parser.error(f"there is no file {options.data / name}")

    rows = [best_of_each(name, options.data / name) for name in WHOLE_FILES]
    joined = np.vstack([np.loadtxt(options.data / name) for name in GUN_POINT])
    rows.append(best_of_each("GunPoint", joined[:, 1:], labels=joined[:, 0], kind="series"))
    table = pd.DataFrame(rows)
    table.to_csv(options.table, index=False, float_format="%.4g")
    print(table.to_string(index=False, float_format="{:.3f}".format))


if __name__ == "__main__":
    main()
