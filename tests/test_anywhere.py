"""The same tables from installed copies, on a cluster, and after interruptions."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import numpy as np
import pandas as pd
import pytest
import warm
from running import (
    QUICK,
    ROOT,
    SNAKEMAKE,
    blocks,
    copy_checkout,
    pip_install,
    planned,
    run,
    snakemake,
    tables,
)
from scipy.spatial.distance import cdist
from sklearn.datasets import load_linnerud

from simgood import assess, similarity_goodness
from simgood.pipeline import store
from simgood.pipeline.config_file import read_config
from simgood.pipeline.runtime.server import SWITCH

TIGHTNESS = (*QUICK, "--config", "studies=[tightness]")
BOTH = "[{name: gaussian}, {name: 'mine.py:laplace', width: [0.5, 2]}]"
MOONS = f"{{name: moons, data: {{generator: moons, rows: 40}}, similarities: {BOTH}}}"
LEARNING = (*QUICK, "--config", "studies=[learning]", f"problems=[{MOONS}]")  # has every stage
CONFIGURED = {"moons.npz", "strings.npz", "breast_cancer.npz", "sampled.npz", "tables"}
EXTRA = "  - {name: été, data: {generator: mixture, rows: 20}, similarities: [{name: linear}]}\n"


def works(*command):
    return (
        bool(shutil.which(command[0]))
        and not subprocess.run(command, capture_output=True).returncode
    )


def wait_for(condition, process):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert process.poll() is None, "the run ended first"
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


@contextmanager
def started(command, folder):
    """A run in the background, whose every process is killed at the end."""
    with (folder / "run.log").open("a") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, process_group=0)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def whole_files(results):
    """The contents of each file that has its final name. Every stored stage must open."""
    for path in results.rglob("*.npz"):
        assert store.load(path)["cases"]
    paths = [*results.glob("tables/[!.]*"), *results.glob("figures/[!.]*"), *results.glob("*.html")]
    return {path.relative_to(results): path.read_bytes() for path in paths}


def assert_same_rows(results, quick, *names):
    """A part of the quick study has, to the byte, rows of the whole."""
    for name in names:
        part, whole = (
            (folder / f"tables/{name}.csv").read_text().splitlines()
            for folder in (results, quick / "results/quick")
        )
        assert len(part) > 1
        assert set(part) <= set(whole), name


@pytest.mark.skipif(not works("sbatch", "--test-only", "--wrap=true"), reason="needs Slurm")
def test_slurm_with_a_users_kernel_and_a_cancelled_job(installed, request, tmp_path):
    run([installed, "init", "mon étude"], tmp_path)
    study = tmp_path / "mon étude"
    (study / "mine.py").write_text(blocks("docs/tutorial.md", "python")[0])
    X, y = np.random.default_rng(0).normal(size=(24, 2)), np.arange(24) % 3
    pd.DataFrame({"a": X[:, 0] + y, "b": X[:, 1], "label": y}).to_csv(study / "a.csv", index=False)

    def ours(states):
        """The ID, the megabytes and the comment of each submission."""
        listed = run(["squeue", "--me", "-h", "-t", states, "-o", "%i|%m|%k|%Z"], study)
        rows = [line.split("|") for line in listed.splitlines() if line.endswith(str(study))]
        return [(job, int(memory.rstrip("M")), comment) for job, memory, comment, _ in rows]

    def group_among(jobs):
        (group,) = (job for job in jobs if job[2].startswith("rule_small"))
        return group

    compared = ("moons/gaussian", "paper.worst_case/linear")
    measured = [f"results/quick/measurements/{name}.npz" for name in compared]
    targets = [f"results/quick/tables/{name}.csv" for name in ("sweep_moons", "mean_ranks")]
    profile = ("--profile", "profiles/slurm", "--slurm-init-seconds-before-status-checks", "2")
    options = "similarity: [cosine], repeats: 1"
    assessments = (
        f"assessments=[{{name: a, files: a.csv, {options}}}, "
        f"{{name: b, builtin: linnerud, {options}}}]"
    )
    command = [installed, "run", *measured, *targets, *profile, *LEARNING, assessments]
    with started(command, study) as process:
        wait_for(lambda: any(study.glob("results/quick/matrices/*/*.npz")), process)
        cancelled = group_among(ours("running"))
        run(["scancel", cancelled[0]], study)
        assert process.wait(500) == 0, (study / "run.log").read_text()[-6000:]

    assert ours("cancelled") == [cancelled]
    assert group_among(ours("completed"))[1] > 1.8 * cancelled[1], "the retry asks for more"

    quick = request.getfixturevalue("quick")
    solved = ("duals", "proofs", "similarity_losses", "best_margins", "trial_margins")
    collect = [warm.python(), "-m", "simgood.pipeline", "collect", "--measurements", *measured]
    run([*collect, "--out", *(f"results/quick/tables/{name}.csv" for name in solved)], study)
    assert_same_rows(study / "results/quick", quick, *solved)
    for stage in ("matrices", "duals", "proof_weights", "best_weights", "trials"):
        stored = f"results/quick/{stage}/moons/gaussian.npz"
        assert (study / stored).read_bytes() == (quick / stored).read_bytes(), stage

    ((data,),) = store.load(study / "results/quick/datasets/moons.npz")["cases"]
    K = np.exp(-cdist(data["rows"], data["rows"]) / 2)
    expected = similarity_goodness(K, data["y"], [0.1]).to_frame()["upper"].item()
    sweep = pd.read_csv(study / "results/quick/tables/sweep_moons.csv")
    found = sweep.query("quantity == 'similarity_loss' and option_value == 2 and at == 0.1")
    assert found["value"].item() == pytest.approx(expected, abs=2e-6)

    local = assess(study / "a.csv", similarity="cosine", repeats=1, jobs=1).summary
    leaderboard = pd.read_csv(study / "results/quick/tables/leaderboard.csv")
    assert leaderboard["auc"][0] == pytest.approx(local["auc"].item(), abs=1e-9)
    assert leaderboard["chance"][1] == pytest.approx(load_linnerud().target[:, 1].std())
    assert pd.read_csv(study / "results/quick/tables/mean_ranks.csv")["data_sets"].item() == 2


def test_one_core_killed_at_every_stage(request, tmp_path, monkeypatch):
    monkeypatch.setenv(SWITCH, "1")  # the run's own server is killed with it
    folder = tmp_path / "à un cœur"
    folder.mkdir()
    copy_checkout(folder)
    results, seen = folder / "results/quick", []
    stages = ["datasets", "matrices", "duals", "proof_weights", "best_weights", "measurements"]
    waiting = {*stages, "tables", "claims.log", "figures", "page.log"}

    def begun():
        """A stage's log appears as its first job starts."""
        return {stage for stage in waiting if (results / "logs" / stage).exists()}

    while waiting:
        command = [warm.python(), "-m", "snakemake", "-c1", *TIGHTNESS]
        if seen:  # the first run leaves its lock behind
            command.append("--nolock")
        with started(command, folder) as process:
            waiting -= wait_for(begun, process)
            time.sleep(0.05)
        assert not (results / "verified.txt").exists()
        seen.append(whole_files(results))
    snakemake(folder, "--unlock", *TIGHTNESS)
    snakemake(folder, "-c1", *TIGHTNESS)
    assert seen[-1]
    assert all(files.items() <= whole_files(results).items() for files in seen)
    assert_same_rows(results, request.getfixturevalue("quick"), "gap", "section5", "duals")


def test_killed_in_the_middle_of_a_write(tmp_path):
    code = (
        "import os, pathlib; from simgood.core.files import whole_file\n"
        "with whole_file(pathlib.Path('a.csv')) as file:\n"
        "    file.write(b'half'); file.flush(); os.kill(os.getpid(), 9)"
    )
    (tmp_path / "a.csv").write_text("old")
    run([sys.executable, "-c", code], tmp_path, status=-9)
    assert (tmp_path / "a.csv").read_text() == "old"
    run([sys.executable, "-c", code.replace("os.kill(os.getpid(), 9)", "")], tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


@pytest.mark.skipif(not works("unshare", "-Urm", "true"), reason="needs a private mount")
def test_out_of_disk(quick, tmp_path):
    copy_checkout(tmp_path)
    script = """
        mkdir results && mount -t tmpfs -o size=100k none results || exit 9
        "$@" >full.log 2>&1 && exit 8
        cp -a results when_full && mount -o remount,size=100m results || exit 7
        "$@" && cp -a results resumed
    """
    command = [*SNAKEMAKE, "results/quick/tables/section5.csv", "-c2", *QUICK]
    run(["unshare", "-Urm", "sh", "-c", script, "sh", *command], tmp_path)
    assert "No space left on device" in (tmp_path / "full.log").read_text()
    assert not whole_files(tmp_path / "when_full/quick")
    assert_same_rows(tmp_path / "resumed/quick", quick, "section5")


@pytest.mark.skipif(not works("unshare", "-Urm", "true"), reason="needs a private mount")
def test_a_full_disk_is_named_when_the_log_has_no_room_either(tmp_path):
    script = """
        mkdir results && mount -t tmpfs -o size=4k none results || exit 9
        head -c 4096 /dev/zero >results/filler
        "$@" 2>results/job.log || exit 1
    """
    job = [sys.executable, "-m", "simgood.pipeline", "provenance", "--inputs", "--covers"]
    job += ["--config", "{}", "--software", "{}", "--out", "results/provenance.json"]
    printed = run(["unshare", "-Urm", "sh", "-c", script, "sh", *job], tmp_path, status=1)
    assert "simgood: [Errno 28] No space left on device" in printed


def test_the_wheel_with_one_more_data_set(installed, quick, tmp_path):
    run([installed, "init", "study"], tmp_path)
    study = tmp_path / "study"
    config = (study / "config/quick.yaml").read_text()
    (study / "config/config.yaml").write_text(config.replace("problems:\n", "problems:\n" + EXTRA))
    # The paper's own problems are taken over, to save time. The configured ones are solved afresh.
    shutil.copytree(
        quick / "results", study / "results", ignore=lambda _, names: CONFIGURED & set(names)
    )
    run([installed, "run", "-c4", "results/quick/tables/claims.tex"], study)

    new = tables(study / "results/quick")
    assert "été".encode() in new["summary.csv"]
    for name, old in tables(quick / "results/quick").items():
        kept = [line for line in new[name].splitlines(True) if "été".encode() not in line]
        assert b"".join(kept) == old, name
    assert "already exists" in run([installed, "init", "study"], tmp_path, status=2)
    assert "été" in (study / "config/config.yaml").read_text()


def test_a_git_url_with_an_empty_config(tmp_path):
    (repository := tmp_path / "repository").mkdir()
    copy_checkout(repository)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "all"]):
        run(["git", *command], repository)
    pip_install(tmp_path / "env", f"git+{repository.as_uri()}")
    simgood, study = tmp_path / "env/bin/simgood", tmp_path / "study"
    run([simgood, "init", study], tmp_path)
    (study / "config/config.yaml").write_text("")

    assert planned(run([simgood, "run", "-n"], study))["figure"] >= 8
    settings = ("--config", "studies=[]", "problems=[{name: a, data: {generator: moons}}]")
    command = [simgood, "run", "results/provenance.json", "-c2", *settings]
    run(command, study, SIMGOOD_PRELOAD="0")  # or the solvers would be compiled for nothing
    commit = json.loads((study / "results/provenance.json").read_text())["code"]["commit"]
    assert commit == run(["git", "rev-parse", "HEAD"], repository).strip()


def test_as_a_module_of_another_workflow(quick, tmp_path):
    config = read_config(ROOT / "config/quick.yaml") | {"pathvars": {"results": "theirs"}}
    (tmp_path / "Snakefile").write_text(f"""
import simgood

module study:
    snakefile: simgood.snakefile()
    config: {config}

use rule * from study as simgood_*

use rule dataset from study as simgood_dataset with:
    log: "my_logs/{{problem}}.log"

rule mine:
    default_target: True
    input: "theirs/tables/proof_at_work.csv"
    output: "mine.csv"
    shell: "cp {{input}} {{output}}"
""")
    snakemake(tmp_path, "-c2")
    assert (tmp_path / "mine.csv").read_bytes() == tables(quick / "results/quick")[
        "proof_at_work.csv"
    ]
    assert planned(snakemake(tmp_path, "-n", "simgood_all"))["simgood_gate"] == 1
