"""The folder of an assessment, its report, and the same from the workflow."""

import re
import shlex
import shutil
from dataclasses import replace
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from running import ROOT, planned
from running import simgood as run_simgood

import simgood
from simgood.assessment.folder import FIRST_RELEASE
from simgood.cli import main
from simgood.pipeline.config import resolve
from simgood.pipeline.plan import Plan

RNG = np.random.default_rng(0)
Y = np.tile([0, 1, 2], 10)
X = RNG.normal(size=(30, 3)) + 7 * np.eye(3)[Y]
LABELS = np.r_[1, Y[1:]]  # the first is wrong


@pytest.fixture(scope="module")
def result():
    options = {"similarity": "cosine", "baselines": True, "folds": 2, "repeats": 1, "seed": 7}
    return simgood.assess({"<b>x</b>": X}, np.minimum(LABELS, 1), margins=[0.1], jobs=1, **options)


def test_the_report(result, tmp_path):
    result.save(tmp_path)
    page = (tmp_path / "report.html").read_text()
    linked = set(re.findall(r'<a href="(.*?)"', page))
    assert linked == {path.name for path in tmp_path.glob("[!.]*")} - {"report.html"}
    assert f"simgood {simgood.__version__}, with the seed 7" in page
    assert "similarity='cosine', folds=2, repeats=1" in unescape(page)
    assert "--baselines" not in page
    assert "<b>x" not in page + result._repr_html_()
    assert re.search(r"(?s)may be mislabelled.*?<tbody>\s*<tr><td>1</td><td>1</td><td>0</td>", page)
    assert result.verdict[0] in repr(result)
    assert result.plot()._repr_png_().startswith(b"\x89PNG")


def test_only_what_simgood_wrote_is_replaced(result, tmp_path, monkeypatch):
    monkeypatch.setattr("simgood.assessment.report.page.assessment_page", lambda *_: "page")
    for name, start in FIRST_RELEASE.items():
        (tmp_path / name).write_bytes(start + b"as the release left it")
    (tmp_path / "notes.txt").write_text("mine")
    plain = replace(result, baselines=None)
    for each in (plain, result, plain):
        each.save(tmp_path)
        assert (tmp_path / "baselines.csv").exists() == (each is result)

    (tmp_path / "baselines.csv").write_text("mine")
    plain.save(tmp_path)
    with pytest.raises(ValueError, match=r"has baselines\.csv, which simgood did not write"):
        result.save(tmp_path)
    with (tmp_path / "weights.csv").open("a") as table:
        table.write("my remark")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(ValueError, match=r"weights\.csv"):
        plain.save(tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert before[tmp_path / "notes.txt"] == before[tmp_path / "baselines.csv"] == b"mine"


@pytest.mark.parametrize("name", ["summary.csv", "report.html", "model.npz", ".simgood.json"])
def test_the_command_refuses_before_it_reads(name, tmp_path, capsys):
    (tmp_path / name).write_text("mine")
    assert main(["assess", "absent.csv", "--out", str(tmp_path)]) == 2
    assert name in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


CONFIG = """
assessments:
  - {name: trees, files: [a.csv], similarity: [cosine], folds: 2, repeats: 1, margins: [0.1]}
"""


@pytest.fixture
def study(tmp_path, monkeypatch):
    assert main(["init", str(tmp_path)]) == 0
    monkeypatch.chdir(tmp_path)
    table = pd.DataFrame(X).assign(id=[f"r{row}" for row in range(30)])
    table.assign(label=LABELS).to_csv("a.csv", index=False)
    table.drop(columns=0).iloc[::-1].to_csv("b $1.csv", index=False)
    return tmp_path


def test_the_workflow_gives_the_commands_numbers_and_computes_only_what_is_new(study):
    Path("config/config.yaml").write_text(CONFIG)
    first = run_simgood(study, "run", "-c1", "results/assessments/trees/summary.csv")
    assert planned(first) == {"candidate": 1, "assessment": 1}
    more = CONFIG.replace("[a.csv]", "[a.csv, 'b $1.csv'], combine: true")
    Path("config/config.yaml").write_text(more)
    jobs = planned(run_simgood(study, "run", "-c1"))
    assert jobs == {"candidate": 2, "assessment": 1, "leaderboard": 1, "figure": 1, "provenance": 1}

    folder = Path("results/assessments/trees")
    (command,) = re.findall(
        "<code>(simgood assess .*)</code>", (folder / "report.html").read_text()
    )
    assert main([*shlex.split(unescape(command))[1:], "--jobs", "1"]) == 0
    for path in folder.glob("*.csv"):
        assert path.read_text() == Path("trees", path.name).read_text(), path.name
    new = ["a.csv", "b $1.csv"]
    assert simgood.load(folder).predictions(new).equals(simgood.load("trees").predictions(new))
    leaderboard = pd.read_csv("results/tables/leaderboard.csv")
    assert leaderboard.drop(columns="assessment").equals(pd.read_csv("trees/summary.csv"))
    assert Path("results/figures/leaderboard.png").stat().st_size > 5000

    shutil.copytree(ROOT / "src", "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("workflow", "profiles"):
        shutil.copytree(ROOT / name, name, dirs_exist_ok=True)
    with Path("src/simgood/assessment/report/figures.py").open("a") as file:
        file.write("X = 1\n")
    jobs = planned(run_simgood(study, "run", "-n", PYTHONPATH=str(study / "src")))
    assert jobs == {"assessment": 1, "leaderboard": 1, "figure": 1, "provenance": 1}


def test_a_second_config_of_assessments_alone_skips_the_study(study):
    shutil.copy(ROOT / "config/config.yaml", "config/config.yaml")
    Path("mine.yaml").write_text(CONFIG)
    jobs = planned(run_simgood(study, "run", "-n", "--configfile", "mine.yaml"))
    assert jobs.keys() == {"candidate", "assessment", "leaderboard", "figure", "provenance"}


def jobs_of(**entry):
    plan = Plan(resolve({"assessments": [{"name": "a", "files": ["a.csv"]} | entry]}))
    assert not plan.experiments
    return {label: job.settings for label, job in plan.assessments["a"].jobs.items()}


def test_another_similarity_leaves_the_other_jobs_as_they_were(study):
    usual, listed = jobs_of(), jobs_of(similarity=["cosine", {"name": "polynomial", "degree": "2"}])
    assert len(usual) == 5
    assert [usual.get(label) == options for label, options in listed.items()] == [True, False]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"files": ["absent.csv"]}, "no file 'absent.csv'"),
        ({"files": ["{a}.csv"]}, "braces"),
        ({"lables": "a.csv"}, "did you mean 'labels'"),
        ({"similarity": "dtw"}, "assessment a: there is no similarity 'dtw'"),
        ({"label_column": "colour"}, "no column 'colour'"),
        ({"similarity": ["cosine", "cosine"]}, "twice"),
        ({"folds": 99}, "more than the 30 rows"),
    ],
)
def test_a_bad_assessment_stops_the_run_before_any_job(entry, message, study):
    with pytest.raises(ValueError, match=message):
        jobs_of(**entry)
