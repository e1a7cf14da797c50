"""How often `simgood assess` says that something beats chance when the labels are shuffled."""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import cpu_count

from benchmarks.decisions import ranked_only
from simgood.assessment.options import Measuring
from simgood.assessment.ranking import Ranking
from simgood.assessment.workers import Workers
from simgood.core.target import with_classes
from simgood.core.types import Rows, Vector
from simgood.readers.options import Reading
from simgood.readers.sample import read_sample


def shuffled(rows: Rows, y: Vector, seed: int) -> pd.DataFrame:
    """The ranking of the default candidates. The curves play no part in it, and are left out."""
    labels = np.random.default_rng(seed).permutation(y)
    sample = read_sample(rows, Reading(labels=labels), to_compare=True)
    results, _ = ranked_only(sample, Measuring(curves=False))
    summary, _ = Ranking(sample, results).standings()
    return summary.assign(shuffle=seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a table of features with its labels")
    parser.add_argument("table", type=Path)
    parser.add_argument("--shuffles", type=int, default=100)
    options = parser.parse_args()
    sample = read_sample(options.data, Reading())
    calls = {
        seed: partial(
            shuffled, sample.views[0].values, with_classes(sample.target).signed().y, seed
        )
        for seed in range(options.shuffles)
    }
    table = pd.concat(dict(Workers(cpu_count()).run("shuffles", calls)).values())
    table.to_csv(options.table, index=False, float_format="%.4g")
    fooled = table.groupby("shuffle")["beats_chance"].any()
    print(f"Some candidate was said to beat chance in {fooled.sum()} of {len(fooled)} shuffles.")


if __name__ == "__main__":
    main()
