"""As decisions.py, for labels that are numbers: real gaps found, false alarms, and coverage.

A row has a hidden value z, and its label is z plus noise. A view sees z through a blur of its own,
beside features that say nothing. The good views are equally good, so any difference found between
them is a false alarm. The true error is that of the refitted model on fresh rows, with the noise's
known variance in place of its draws, which heavy tails would leave unsettled.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import cpu_count

from benchmarks.decisions import FRESH_ROWS, OPTIONS, judged, ranked_only
from simgood.assessment.protocol import read
from simgood.assessment.workers import Workers
from simgood.core.seeds import random_stream
from simgood.core.types import Matrix, Record, Vector
from simgood.readers.options import Reading

NOISES: dict[str, Callable[[np.random.Generator, int], Vector]] = {  # each has the variance 1
    "normal": lambda rng, n: rng.normal(size=n),
    "t5": lambda rng, n: rng.standard_t(5, n) / np.sqrt(5 / 3),
    "t3": lambda rng, n: rng.standard_t(3, n) / np.sqrt(3),
    "lognormal": lambda rng, n: (rng.lognormal(size=n) - np.e**0.5) / np.sqrt(np.e**2 - np.e),
}


@dataclass(frozen=True)
class Scenario:
    rows: int = 150
    noise: str = "normal"
    signal: float = 2.0  # the spread of z, over that of the noise
    good: float = 0.3  # the blurs, over the spread of z
    poor: float = 0.6
    good_views: int = 2
    features: int = 5
    group_size: int = 1  # the rows of a group share half of the variance of everything
    has_test_rows: bool = False  # as many again


SCENARIOS = {
    "150 rows": Scenario(),
    "30 rows": Scenario(30),
    "600 rows": Scenario(600, poor=0.45),
    "30 groups of 5": Scenario(group_size=5),
    "8 groups of 20": Scenario(160, group_size=20),
    "150 test rows": Scenario(has_test_rows=True),
    "8 candidates": Scenario(good_views=7),
    "100 features": Scenario(features=100),
    "weak signal": Scenario(signal=0.4),
    "no signal": Scenario(signal=0),
    "heavy tails, t with 5": Scenario(noise="t5"),
    "heavy tails, t with 3": Scenario(noise="t3"),
    "skewed, lognormal": Scenario(noise="lognormal"),
    "no signal, t with 3": Scenario(noise="t3", signal=0),
}


def normal(shape: tuple[int, ...], group_size: int, rng: np.random.Generator) -> Matrix:
    own = rng.normal(size=shape)
    shared = rng.normal(size=(shape[0] // group_size, *shape[1:])).repeat(group_size, axis=0)
    return np.asarray((own + shared) / np.sqrt(2))


def rows_of(
    scenario: Scenario, rng: np.random.Generator
) -> tuple[dict[str, Matrix], Vector, Vector]:
    """The views, the labels, and those without their noise."""
    n, size = scenario.rows, scenario.group_size
    z = normal((n,), size, rng)
    blurs = {f"good {i + 1}": scenario.good for i in range(scenario.good_views)}
    views = {}
    for name, blur in (blurs | {"poor": scenario.poor}).items():
        views[name] = normal((n, scenario.features), size, rng)
        views[name][:, 0] = (z + blur * views[name][:, 0]) / np.hypot(1, blur)
    noise = normal((n,), size, rng) if size > 1 else NOISES[scenario.noise](rng, n)
    return views, scenario.signal * z + noise, scenario.signal * z


def one_row(name: str, number: int) -> Record:
    scenario, rng = SCENARIOS[name], random_stream(number, "number decisions", name)
    views, labels, _ = rows_of(scenario, rng)
    reading = Reading(labels=labels, target="numbers")
    if scenario.group_size > 1:
        reading = replace(reading, groups=np.arange(scenario.rows) // scenario.group_size)
    if scenario.has_test_rows:
        test, test_labels, _ = rows_of(scenario, rng)
        reading = replace(reading, test=test, test_labels=test_labels)
    options = replace(OPTIONS, seed=number)
    sample = read(views, reading, options)
    results, models = ranked_only(sample, options)
    fresh, _, clean = rows_of(replace(scenario, rows=FRESH_ROWS, group_size=1), rng)
    truth = {}
    for candidate, model in models.items():
        view = results[candidate].input
        truth[view] = float(np.sqrt(1 + np.mean((model.scores(fresh[view])[:, 0] - clean) ** 2)))
    by_view = {each.input: each for each in results.values()}
    return {"scenario": name, "draw": number} | judged(sample, by_view, truth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--draws", type=int, default=300)
    parser.add_argument("--first", type=int, default=0, help="the seed of the first draw")
    parser.add_argument("--jobs", type=int, default=cpu_count())
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.draws)
    calls = {(name, i): partial(one_row, name, i) for name in SCENARIOS for i in seeds}
    table = pd.DataFrame(row for _, row in Workers(options.jobs).run("decisions", calls))
    table.to_csv(options.table, index=False, float_format="%.4g")
    rates = table.set_index("scenario").drop(columns="draw").astype(float)
    print((100 * rates.groupby("scenario", sort=False).mean()).round(1).to_string())


if __name__ == "__main__":
    main()
