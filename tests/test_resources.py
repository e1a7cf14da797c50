"""What jobs ask of a cluster, and what they do with their cores."""

import gc
import json
import os
import re
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from running import QUICK, ROOT, copy_checkout, snakemake

from simgood.numerics import threads
from simgood.pipeline import resources
from simgood.pipeline.runtime.job import run_job

SIZES = """
studies: [discussion]
problems:
  - name: tiny
    data: {generator: moons, rows: 40}
    similarities: &one [{name: gaussian}]
    replicates: 10
  - {name: medium, data: {generator: moons, rows: 2000}, similarities: *one}
  - {name: large, data: {generator: moons, rows: 10000}, similarities: *one}
"""


@pytest.fixture
def study(tmp_path):
    copy_checkout(tmp_path)
    (tmp_path / "config/config.yaml").write_text(SIZES)
    return tmp_path


def requests(study, problems, *arguments):
    """The threads and minutes of each job on the way to the measurements of these problems."""
    targets = [f"results/measurements/{name}/gaussian.npz" for name in problems]
    printed = snakemake(study, *targets, "-n", "--profile", "profiles/slurm", *arguments)
    rows = [
        {
            "stage": job.partition(":")[0],
            "threads": int(found[1]) if (found := re.search(r"threads: (\d+)", job)) else 1,
            "minutes": int(re.search(r"runtime=(\d+)", job)[1]),
        }
        for job in re.split(r"(?m)^ *(?:local)?rule ", printed)[1:]
    ]
    return pd.DataFrame(rows).query("stage != 'dataset'"), printed.count("Group job")


def test_ten_tiny_similarities_ask_for_minutes_and_not_hours(study):
    """Slurm is asked for the sum, because the members of a group run in turn."""
    tiny = [f"tiny@{number + 1}" for number in range(10)]
    jobs, groups = requests(study, tiny)
    assert (groups, len(jobs)) == (1, 70)
    assert 10 <= jobs["minutes"].sum() <= 20
    assert set(jobs["threads"]) == {1}
    slow, _ = requests(study, tiny, "--config", "solver=cvxpy")
    assert slow["minutes"].sum() > 100


def test_only_a_large_matrix_gets_several_cores(study):
    jobs, groups = requests(study, ["medium", "large"])
    assert groups == 0
    assert jobs["minutes"].min() >= 5
    assert jobs["threads"].value_counts().to_dict() == {1: 7, 4: 7}


def test_other_core_counts_rerun_nothing(quick_copy):
    more = ("--set-threads", "matrix=3", "svm_dual=3", "best_weights=3")
    assert "Nothing to be done" in snakemake(quick_copy, "-n", "-c3", *QUICK, *more)
    forced = snakemake(quick_copy, "-npR", "svm_dual", "-c3", *QUICK, *more)
    assert "svm_dual --threads 3" in forced


def test_shared_work_gives_the_same_tables(tmp_path, monkeypatch):
    """The matrix is large enough for its Cholesky factor and its products to be shared."""
    pools = []

    def pool(size):
        pools.append(size)
        return ThreadPoolExecutor(size)

    monkeypatch.setattr(threads, "ThreadPoolExecutor", pool)
    monkeypatch.setattr(os, "environ", os.environ.copy())  # a job sets up its process
    monkeypatch.setattr(gc, "set_threshold", lambda _: None)
    given, solving = "--dataset dataset.npz --matrix matrix.npz", "--tol 1e-6 --solver auto"
    stages = {
        "dataset": '--problem a --data {"generator":"moons","rows":2200,"spread":0.3} --seed 0',
        "matrix": '--dataset dataset.npz --label s --similarity {"name":"gaussian"} --kernel true'
        " --seed 0",
        "svm_dual": f"{given} --kernel-margins 0.3 --epsilon1 0.2 --margins 0.1 {solving}",
        "best_weights": f"{given} --definitions balanced --margins 0.1 --targets {{}} {solving}",
        "measurements": f"{given} --solutions svm_dual.npz best_weights.npz --tol 1e-6",
    }
    tables = ["kernel_losses.csv", "duals.csv", "similarity_losses.csv"]
    written, shared = {}, {}
    for count in ("1", "3"):
        (folder := tmp_path / count).mkdir()
        monkeypatch.chdir(folder)
        for stage, words in stages.items():
            pools.clear()
            run_job(stage, *words.split(), "--threads", count, "--out", f"{stage}.npz")
            shared[count, stage] = bool(pools)
        run_job("collect", "--measurements", "measurements.npz", "--out", *tables)
        written[count] = {path.name: path.read_bytes() for path in folder.iterdir()}

    assert not any(shared["1", stage] for stage in stages)
    assert all(shared["3", stage] for stage in ("matrix", "svm_dual", "best_weights"))
    assert all(len(pd.read_csv(name)) for name in tables)
    assert written["1"] == written["3"]


def test_the_cost_of_a_study_is_scaled_from_one_replicate(study):
    problem = {"name": "a", "data": {"generator": "moons", "rows": 300}, "replicates": 1000}
    config = {"studies": [], "problems": [problem | {"similarities": [{"name": "gaussian"}]}]}
    (study / "mine.yaml").write_text(json.dumps(config))
    printed = snakemake(study, "large_study", "-c2", "--config", "benchmark={study: mine.yaml}")
    jobs = pd.read_csv(study / "results/benchmarks/large_study.csv").query("problem == 'a'")
    assert jobs["stage"].is_unique
    assert set(jobs["stage"]) > {"matrix", "svm_dual", "best_weights"}
    assert (jobs["peak_mb"] > 10).all()
    assert (jobs["requested_mb"] >= 600).all()
    gigabytes = float(re.search(r"(?m)^total .* (\S+)$", printed)[1])
    assert 1 < gigabytes / (1000 * 300**2 * 8e-9) < 2  # most of it is the matrices


def test_every_submitted_rule_doubles_its_memory_and_time_on_a_retry():
    rules = "".join(path.read_text() for path in ROOT.glob("workflow/rules/*.smk")).split("\nrule ")
    submitted = [rule for rule in rules[1:] if "localrule: True" not in rule]
    assert len(submitted) > 8
    assert not [rule for rule in submitted if re.search(r"(runtime|mem_mb)=.*BASE_", rule)]
    assert resources.assessment_minutes(3) == 4 * resources.assessment_minutes(1)
