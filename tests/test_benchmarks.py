"""The benchmark's contestants solve what they are timed on. Nothing here judges a time."""

import highspy
import pandas as pd
import pytest
from running import ROOT


@pytest.fixture
def speed(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    from benchmarks import speed

    monkeypatch.setattr(speed, "MOST_TRIES", 1)
    return speed


@pytest.mark.parametrize(
    ("instance", "work", "solver", "widest"),
    [
        ("digits-120", "similarity curve", "simgood", 1e-6),
        ("digits-120", "similarity curve", "HiGHS", 1e-6),
        ("noisy-120", "reasonable curve", "simgood", 1e-6),
        ("noisy-120", "reasonable curve", "HiGHS", 1e-6),
        ("moons-120", "SVM path", "simgood", 1e-6),
        ("moons-120", "SVM path", "LIBSVM", 1e-2),  # it keeps its kernel in float32
        ("separable-120", "kernel curve", "simgood", 1e-6),
    ],
)
def test_each_contestant_reaches_the_optimum(speed, instance, work, solver, widest):
    if solver == "HiGHS" and not hasattr(highspy.Highs, "changeRowsBounds"):
        pytest.skip("the benchmark's warm start needs highspy 1.13")
    row = speed.race(instance, work, solver)
    assert row["rows"] == 120
    assert abs(row["gap"]) <= widest


def test_small_instances_and_linear_kernels_stay_out_of_the_main_mean(speed):
    names = ["a-200", "a-2000", "b-2000", "c:linear"]
    table = pd.DataFrame({"instance": names, "rows": [200, 2000, 2000, 2000]})
    table = table.assign(work="SVM path", solver="LIBSVM", times_ours=[0.5, 2, 8, 50])
    means = speed.mean_ratios(table).loc["SVM path", "LIBSVM"]["geometric_mean"]
    assert means.to_dict() == pytest.approx({"small": 0.5, "large": 4, "linear": 50})
