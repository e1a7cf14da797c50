"""How often `assess` finds a real difference, raises a false alarm, and covers the true error.

Each draw has several views of the same rows. In a view, a class is a Gaussian cloud, and the noise
is independent between the views. The good views are equally good, so any difference found between
them is a false alarm. The true error is that of the refitted model, on fresh rows.

The peer is the usual practice: an SVM tuned by a nested search, under five folds drawn three times,
with Nadeau and Bengio's corrected t test on the errors of the folds.
"""

import argparse
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pandas as pd
from joblib import cpu_count
from scipy import special

from simgood.assessment.candidates import candidates_of
from simgood.assessment.measure import Result, held_out_errors, kept_model
from simgood.assessment.options import LearnerName, Measuring
from simgood.assessment.protocol import read
from simgood.assessment.ranking import Ranking
from simgood.assessment.report.measures import measure_of
from simgood.assessment.settings import prepared
from simgood.assessment.workers import Workers
from simgood.core.seeds import random_stream
from simgood.core.types import Indices, Matrix, Record, Vector
from simgood.learning.folds import splits
from simgood.learning.intervals import ALPHA
from simgood.learning.model import Model
from simgood.readers.options import Reading
from simgood.readers.sample import Sample

FRESH_ROWS = 5000
OPTIONS = Measuring(similarity={"name": "gaussian", "width": 1}, standardize=False, curves=False)
CS = (0.1, 1.0, 10.0)


@dataclass(frozen=True)
class Scenario:
    """`good` and `poor` are the distances between the classes, set for errors near 10% and 20%."""

    sizes: tuple[int, ...] = (75, 75)
    good: float = 2.68
    poor: float = 1.76
    good_views: int = 2
    features: int = 5
    group_size: int = 1  # the rows of a group share their class, and half of their noise's variance
    has_test_rows: bool = False  # as many again


SCENARIOS = {
    "150 rows": Scenario(),
    "5% positives of 300": Scenario((285, 15), good=2.85, poor=2.0),
    "30 groups of 5": Scenario(good=2.8, poor=1.95, group_size=5),
    "150 test rows": Scenario(has_test_rows=True),
    "5% positives of 300 test rows": Scenario((285, 15), 2.85, 2.0, has_test_rows=True),
    "8 candidates": Scenario(good_views=7),
    "5 classes of 30": Scenario((30,) * 5, good=3.9, poor=3.15),
    "100 features": Scenario(good=3.3, poor=2.4, features=100),
    "weak signal": Scenario(good=1.25, poor=0.7),
    "no signal": Scenario(good=0, poor=0),
}


def ranked_only(sample: Sample, options: Measuring) -> tuple[dict[str, Result], dict[str, Model]]:
    """The part of `assess` that decides, without the curves."""
    alone, results, models = Workers(1), {}, {}
    found, _ = candidates_of(sample, sample.views, options)
    candidates = {name: prepared(each, alone) for name, each in found.items()}
    for name, held_out in held_out_errors(candidates, alone)[0].items():
        candidate = candidates[name]
        setting = candidate.settings[held_out.choice.setting]
        models[name] = kept_model(setting, held_out, candidate.ranking)
        results[name] = Result(candidate.view.name, held_out, "", "", None, ())
    return results, models


def cloud(codes: Indices, distance: float, scenario: Scenario, rng: np.random.Generator) -> Matrix:
    features, group_size = scenario.features, scenario.group_size
    noise = rng.normal(size=(len(codes), features))
    if group_size > 1:
        shared = rng.normal(size=(len(codes) // group_size, features)).repeat(group_size, axis=0)
        noise = (noise + shared) / np.sqrt(2)
    return np.asarray(noise + np.eye(features)[codes] * distance / np.sqrt(2))


def draw(
    name: str, number: int, learner: LearnerName = "auto"
) -> tuple[Sample, dict[str, Result], dict[str, float]]:
    """A sample, its candidates, and the true error of each one's model."""
    scenario, rng = SCENARIOS[name], random_stream(number, "decisions", name)
    classes, size = np.arange(len(scenario.sizes)), scenario.group_size
    codes, fresh = classes.repeat(scenario.sizes), classes.repeat(FRESH_ROWS // len(classes))
    distances = {f"good {i + 1}": scenario.good for i in range(scenario.good_views)}
    distances["poor"] = scenario.poor
    views = {view: cloud(codes, distance, scenario, rng) for view, distance in distances.items()}
    reading = Reading(labels=codes)
    if size > 1:
        reading = replace(reading, groups=np.arange(len(codes)) // size)
    if scenario.has_test_rows:
        test = {view: cloud(codes, distance, scenario, rng) for view, distance in distances.items()}
        reading = replace(reading, test=test, test_labels=codes)
    options = replace(OPTIONS, seed=number, learner=learner)
    sample = read(views, reading, options)
    results, models = ranked_only(sample, options)
    truth = {}
    for name, model in models.items():
        view = results[name].input
        new = cloud(fresh, distances[view], replace(scenario, group_size=1), rng)
        truth[view] = float(np.mean(model.predict(new).clip(0) != fresh))
    return sample, {each.input: each for each in results.values()}, truth


def judged(sample: Sample, results: dict[str, Result], truth: dict[str, float]) -> Record:
    """No score depends on the other candidates, so any of them can be ranked on their own."""
    good = [name for name in results if name != "poor"]
    summary, _ = Ranking(sample, results).standings()
    _, among_good = Ranking(sample, {name: results[name] for name in good}).standings()
    rivals = [*good[:-1], "poor"] if len(good) == 2 else list(results)
    _, pairs = Ranking(sample, {name: results[name] for name in rivals}).standings()
    pair = pairs[pairs["better"].isin([good[0], "poor"]) & pairs["worse"].isin([good[0], "poor"])]
    better, worse, _, low, high, p_value, _ = pair.iloc[0]

    def covers(row: Any, error: float) -> bool:
        least, most = measure_of(summary).bounds(row)
        return bool(least <= error <= most)

    covered = {}
    for name in (good[0], "poor"):
        alone = Ranking(sample, {name: results[name]}).standings()[0].iloc[0]
        covered[name] = covers(alone, truth[name])
    best = summary.iloc[0]
    return {
        "true_good": truth[good[0]],
        "true_poor": truth["poor"],
        "found": worse == "poor" and p_value < ALPHA,
        "false_alarm": (among_good["p_value"] < ALPHA).any(),
        "covers_error": np.mean(list(covered.values())),
        "covers_winner": covers(best, truth[best["similarity"]]),
        "covers_difference": low <= truth[worse] - truth[better] <= high,
        "beats_chance": summary["beats_chance"].any(),
    }


def peer(sample: Sample, number: int) -> Record:
    rng, rows = random_stream(number, "peer"), np.arange(len(sample.target.labels))
    groups = rows if sample.groups is None else sample.groups
    outer = [
        split for _ in range(3) for split in splits(rows, sample.target.labels, groups, 5, rng)
    ]
    inner = [splits(train, sample.target.labels, groups, 3, rng) for train, _ in outer]
    errors = {}
    for view in (sample.views[0], sample.views[1], sample.views[-1]):
        error = partial(_svm_error, view.values, sample.target.labels)
        best = [min(CS, key=lambda C: sum(error(C, *split) for split in each)) for each in inner]
        errors[view.name] = np.array(
            [error(C, *split) for C, split in zip(best, outer, strict=True)]
        )
    gaps = errors["poor"] - errors["good 1"]
    return {
        "peer_found": gaps.mean() > 0 and _corrected_t_test(gaps) < ALPHA,
        "peer_false_alarm": _corrected_t_test(errors["good 2"] - errors["good 1"]) < ALPHA,
    }


def _svm_error(X: Matrix, codes: Indices, C: float, train: Indices, test: Indices) -> float:
    from sklearn.svm import SVC

    svm = SVC(C=C, class_weight="balanced").fit(X[train], codes[train])
    wrong = svm.predict(X[test]) != codes[test]
    return float(np.mean([wrong[codes[test] == code].mean() for code in np.unique(codes[test])]))


def _corrected_t_test(gaps: Vector) -> float:
    """The variance of the mean is (1/folds + test rows/training rows) times that of the folds."""
    spread = np.sqrt((1 / len(gaps) + 1 / 4) * gaps.var(ddof=1))
    return float(2 * special.stdtr(len(gaps) - 1, -abs(gaps.mean()) / spread)) if spread else 1.0


def one_row(name: str, number: int, learner: LearnerName, with_peer: bool) -> Record:
    sample, results, truth = draw(name, number, learner)
    row = {"scenario": name, "draw": number} | judged(sample, results, truth)
    has_peer = not SCENARIOS[name].has_test_rows and SCENARIOS[name].good_views == 2
    return row | peer(sample, number) if with_peer and has_peer else row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--draws", type=int, default=300)
    parser.add_argument("--jobs", type=int, default=cpu_count())
    parser.add_argument("--learner", choices=get_args(LearnerName), default="auto")
    parser.add_argument("--peer", action=argparse.BooleanOptionalAction, default=True)
    options = parser.parse_args()
    row_of = partial(one_row, learner=options.learner, with_peer=options.peer)
    calls = {(n, i): partial(row_of, n, i) for n in SCENARIOS for i in range(options.draws)}
    table = pd.DataFrame(row for _, row in Workers(options.jobs).run("decisions", calls))
    table.to_csv(options.table, index=False, float_format="%.4g")
    rates = table.set_index("scenario").drop(columns="draw").astype(float)
    print((100 * rates.groupby("scenario", sort=False).mean()).round(1).to_string())


if __name__ == "__main__":
    main()
