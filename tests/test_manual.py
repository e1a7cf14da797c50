"""The manual's examples, run as they are written, and its tables against the code."""

import os
import re
import shutil
import sys

import numpy as np
import pandas as pd
import pytest
import running
import warm
from running import ROOT, blocks, copy_checkout, planned, run
from scipy.spatial.distance import cdist

import simgood
from simgood.pipeline import store
from simgood.pipeline.config import resolve
from simgood.pipeline.config_file import read_config
from simgood.pipeline.plan import Plan

WIDTHS = [0.01, 0.1, 0.3, 1, 3, 10]
PAGES = [*sorted(ROOT.glob("docs/*.md")), ROOT / "config/README.md", ROOT / "results/README.md"]


@pytest.fixture(scope="session")
def tutorial(once):
    """The folder that the tutorial leaves. Do not change it."""
    return once("tutorial", lambda folder: running.follow("docs/tutorial.md", folder)) / "rings"


def test_the_tutorial_ends_with_its_figure(tutorial):
    named = re.findall(r"`(results/[\w/.]+)`", (ROOT / "docs/tutorial.md").read_text())
    assert "results/figures/sweep_rings.png" in named
    assert all((tutorial / name).stat().st_size > 1000 for name in named)
    assert "Data: tables/sweep_rings.csv" in (tutorial / "results/report.html").read_text()


def test_what_the_tutorial_says_of_its_figure(tutorial):
    table = pd.read_csv(tutorial / "results/tables/sweep_rings.csv").fillna({"at": 0})
    values = table.groupby(["quantity", "at", "option_value"])["value"]
    assert set(values.size()) == {5}
    mean = values.mean()
    assert mean["best_margin", 0.1].idxmax() == 1
    assert mean["kernel_loss", 0.2, 1] == pytest.approx(0.1, abs=0.03)
    assert mean["similarity_loss", 0.05, 1] == pytest.approx(0.1, abs=0.03)
    assert mean["held_out_error", 0, 0.01] > 0.3 > 0.1 > mean["held_out_error", 0, 1]


def test_each_point_of_the_sweep_is_its_own_width_on_its_own_draw(tutorial):
    table = pd.read_csv(tutorial / "results/tables/sweep_rings.csv")
    losses = table.query("quantity == 'similarity_loss' and at == 0.1")
    losses = losses.set_index(["problem", "option_value"])["value"]
    assert losses.nunique() == 5 * len(WIDTHS)
    ((data,),) = store.load(tutorial / "results/datasets/rings@4.npz")["cases"]
    for width in WIDTHS:
        K = np.exp(-cdist(data["rows"], data["rows"]) / width)
        oracle = simgood.similarity_goodness(K, data["y"], [0.1], solver="cvxpy").to_frame()
        assert losses["rings@4", width] == pytest.approx(oracle["upper"].item(), abs=2e-6)


def test_fifty_widths_take_no_more_jobs_than_six(tutorial, tmp_path):
    study = shutil.copytree(tutorial, tmp_path / "study")
    six = planned(running.simgood(study, "run", "-n", "--forceall"))
    config = study / "config/config.yaml"
    fifty = np.geomspace(0.01, 10, 50).round(4).tolist()
    config.write_text(config.read_text().replace(str(WIDTHS), str(fifty)))
    assert planned(running.simgood(study, "run", "-n", "--forceall")) == six
    jobs = planned(running.simgood(study, "run", "-n"))
    assert (jobs["matrix"], jobs.get("dataset")) == (5, None)


def test_section_5_typed_by_hand(tmp_path):
    running.simgood(tmp_path, "init", ".")
    (tmp_path / "config/config.yaml").write_text(blocks("docs/your-own.md", "yaml")[1])
    running.simgood(tmp_path, "run", "-c2", "results/tables/best_margins.csv")
    margins = pd.read_csv(tmp_path / "results/tables/best_margins.csv", index_col="loss")
    losses = pd.read_csv(tmp_path / "results/tables/similarity_losses.csv", index_col="margin")
    gamma, epsilon = 0.1, 0.05
    assert margins.loc["hinge", "value"] == pytest.approx(8 * epsilon * gamma**2, abs=1e-9)
    assert margins.loc["violation", "value"] >= margins.loc["hinge", "value"]
    assert losses.loc[0.1, "value"] == pytest.approx(0.672, abs=1e-6)
    logs = "".join(path.read_text() for path in tmp_path.glob("results/logs/*/by_hand*/*.log"))
    assert "standardize false" in logs
    assert "standardised" not in logs


def test_the_fitted_class_is_the_kernel_that_it_says():
    namespace = {}
    exec(blocks("docs/your-own.md", "python")[0], namespace)
    X = np.random.default_rng(0).normal(size=(60, 2))
    y = np.abs(X[:, 0]) > 0.7  # only the score of the variance tells these apart
    wanted = [{"name": namespace["GaussianFisher"], "ridge": 0.1}, "linear"]
    result = simgood.assess(X, y, similarity=wanted, jobs=1)
    best, worst = result.summary.to_dict("records")
    assert (best["similarity"], best["setting"]) == ("GaussianFisher", "ridge 0.1")
    assert best["balanced_error"] < 0.25 < worst["balanced_error"]
    assert result.diagnosis["kernel"].all()


@pytest.mark.parametrize("page", ["docs/tutorial.md", "docs/your-own.md"])
def test_the_configs_in_the_manual_are_valid(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    squash = "def squash(K): return np.tanh(3 * K)"
    (tmp_path / "mine.py").write_text(blocks("docs/tutorial.md", "python")[0] + squash)
    configs = blocks(page, "yaml")
    assert configs
    for text in configs:
        (tmp_path / "c.yaml").write_text(text)
        config = read_config(tmp_path / "c.yaml")
        planned_problems = {name.partition("@")[0] for name in Plan(resolve(config)).problems}
        assert config["problems"][0]["name"] in planned_problems


def test_the_recipe_for_a_new_similarity_needs_no_other_edit(tmp_path):
    copy_checkout(tmp_path)
    with (tmp_path / "src/simgood/similarities/vectors.py").open("a") as module:
        module.write(blocks("docs/extending.md", "python")[0])
    (tmp_path / "config/config.yaml").write_text("""
        studies: []
        problems:
          - name: three
            data: {points: [0, 1, 3], labels: [1, 1, -1]}
            similarities: [{name: cauchy, width: 2}]
          - {name: real, data: {builtin: digits, rows: 20}, similarities: [{name: cauchy}]}
    """)
    (tmp_path / "use.py").write_text("""if True:
        import numpy as np, simgood
        X, y = np.arange(20.0)[:, None], np.arange(20) < 10
        print(simgood.assess(X, y, similarity="cauchy", jobs=1).summary["setting"][0])
        print(simgood.LandmarkClassifier("cauchy").fit(X, y).score(X, y))
        simgood.LandmarkClassifier("cauchy", similarity_params={"width": 0}).fit(X, y)
    """)
    edited = {"PYTHONPATH": os.pathsep.join([str(tmp_path / "src"), str(tmp_path)])}
    matrices = ["results/matrices/three/cauchy_width-2.npz", "results/matrices/real/cauchy.npz"]
    # The job server would compile this copy's solvers, which a matrix does not need.
    running.snakemake(tmp_path, "-c2", *matrices, **edited, SIMGOOD_PRELOAD="0")
    ((record,),) = store.load(tmp_path / matrices[0])["cases"]
    assert record["matrix"][0] == pytest.approx([1, 4 / 5, 4 / 13])
    printed = run([warm.python(), "-m", "use"], tmp_path, status=1, **edited)
    assert re.search(r"(?m)^width (0.5|2)\n1.0$", printed)
    assert "similarity_params.width: 0" in printed


def test_the_tables_of_options_are_current():
    tool = running.tool("option_tables")
    assert tool.PAGE.read_text("utf-8") == tool.page(), "run: python tools/option_tables.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_a_cell_holds_a_phrase(page):
    rows = [line for line in page.read_text("utf-8").splitlines() if line.startswith("|")]
    cells = [cell for row in rows for cell in re.split(r"\||<br>", row)]
    words = [
        re.findall("[A-Za-z]{2,}", re.sub(r"`.*?`|\$.*?\$|\]\(.*?\)", "", cell)) for cell in cells
    ]
    assert [" ".join(each) for each in words if len(each) > 20] == []


def test_the_first_jobs_run_as_they_are_written(tmp_path):
    classes, numbers = blocks("docs/jobs.md", "sh")[:2]
    quicker = "--similarity linear --repeats 1 --no-curves --jobs 1 --out"
    for name, script in [("wine", classes), ("diabetes", numbers)]:
        script = script.replace(f"--out {name}", f"{quicker} {name}")
        script = script.replace("python", sys.executable)
        run(
            ["bash", "-ec", f'simgood() {{ "{warm.python()}" -m simgood "$@"; }}\n{script}'],
            tmp_path,
        )
        assert pd.read_csv(tmp_path / name / "summary.csv")["beats_chance"].all()
