"""An experiment is one folder, and editing one of its parts reruns just what depends on it."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pandas as pd
import pytest
from running import QUICK, ROOT, planned, snakemake

from simgood.pipeline.config import resolve
from simgood.pipeline.plan import Plan
from simgood.pipeline.stages import svm_dual
from simgood.study import catalogue, examples
from simgood.study.claims import judge
from simgood.study.claims.guarantees import theorem2

FOLDER = "src/simgood/study/experiments"
EVERY_EDIT = {"page": 1, "provenance": 1, "gate": 1}


def test_the_recipe_for_a_new_experiment_needs_no_other_edit(quick, quick_copy):
    page = (ROOT / "docs/extending.md").read_text("utf-8").partition("### An example")[2]
    (folder := quick_copy / FOLDER / "short_pair").mkdir()
    for name, text in re.findall(r"(?s)\n\n`(\w+\.\w+)` .*?```\w+\n(.*?)```", page):
        (folder / name).write_text(text, "utf-8")

    printed = snakemake(quick_copy, "-c2", *QUICK, PYTHONPATH=str(quick_copy / "src"))
    jobs = planned(printed)
    assert (jobs["dataset"], jobs["best_weights"], jobs["table"], jobs["figure"]) == (1, 1, 1, 1)
    results = quick_copy / "results/quick"
    table = pd.read_csv(results / "tables/short_pair.csv")
    assert table["value"].tolist() == pytest.approx([0.02, 0.18, 1.62])
    assert (results / "figures/short_pair.pdf").read_bytes().startswith(b"%PDF")

    before = pd.read_csv(quick / "results/quick/tables/claims.csv", index_col="claim")
    after = pd.read_csv(results / "tables/claims.csv", index_col="claim")
    assert after.loc["short_pair_margin", "verdict"] == "holds"
    assert after["verdict"].drop("short_pair_margin").equals(before["verdict"])
    report = (results / "report.html").read_text("utf-8")
    section = 'pair at 3 lengths.*id="short_pair_margin".*tables/short_pair.csv.*How far to trust'
    assert re.search(section, report, re.DOTALL)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["noise/section.html"], {}),
        (["headroom/findings.py"], {}),
        (["summary/headline.py"], {"latex": 1}),
        (["cloud/claims.py"], {"claims": 1, "latex": 1}),
        (
            [f"{name}/table.py" for name in ("headroom", "cloud", "counter_examples")],
            {"table": 3, "figure": 2, "claims": 1, "latex": 1},
        ),
    ],
)
def test_an_edit_reruns_its_own_part_and_solves_nothing(files, expected, quick_copy):
    for name in files:
        with (quick_copy / FOLDER / name).open("a") as file:
            file.write("X = 1\n")
    jobs = planned(snakemake(quick_copy, "-n", *QUICK, PYTHONPATH=str(quick_copy / "src")))
    assert jobs == expected | EVERY_EDIT


def test_an_edit_to_an_experiments_trials_repeats_them(quick_copy):
    with (quick_copy / FOLDER / "headroom/trials.py").open("a") as file:
        file.write("X = 1\n")
    jobs = planned(snakemake(quick_copy, "-n", *QUICK, PYTHONPATH=str(quick_copy / "src")))
    assert jobs["trials"] == len(list(quick_copy.glob("results/quick/trials/*/*.npz")))
    assert "best_weights" not in jobs


def test_the_orders_name_only_what_there_is():
    assert set(catalogue.ORDER) <= catalogue.EXPERIMENTS.keys()
    assert set(judge.ORDER) <= {claim.name for claim in judge.all_claims()}


@pytest.mark.parametrize(
    ("name", "message"), [("paper.sharp", "differ on paper.sharp"), ("mine", "paper.mine")]
)
def test_a_built_in_problem_needs_a_name_of_its_own(name, message, monkeypatch):
    problems = [replace(examples.PLANE, name=name)]
    added = replace(catalogue.EXPERIMENTS["answer"], name="added", problems=problems)
    monkeypatch.setitem(catalogue.EXPERIMENTS, "added", added)
    with pytest.raises(ValueError, match=message):
        Plan(resolve({}))


def test_a_claim_needs_a_name_of_its_own(monkeypatch):
    module = SimpleNamespace(__name__="added", theorem2=replace(theorem2))
    monkeypatch.setattr(judge, "remarks", module)
    with pytest.raises(ValueError, match="two claims are called theorem2"):
        judge.all_claims()


def test_a_kernel_whose_data_has_no_margin_needs_kernel_margins(quick, tmp_path):
    files = [
        quick / "results/quick" / name
        for name in ("datasets/moons.npz", "matrices/moons/gaussian.npz")
    ]
    with pytest.raises(ValueError, match="moons needs kernel_margins"):
        svm_dual.run(*files, [], [0.1], [], 1e-6, "auto", tmp_path / "duals.npz")
