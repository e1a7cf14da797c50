"""What was written for release 6694af2 keeps its answers, and what that release stored opens.

That release ranked by the paper's vote, and its numbers are those of `--learner vote`. Only public
interfaces appear here, so no change to the internals is a reason to edit this file.
"""

import json
import os
import pickle
import shutil
import sys
from functools import partial

import pandas as pd
import pytest
import running
import yaml
from release.second import program
from test_release import CERTIFIED, assert_kept, assert_parameters_kept

import simgood
from simgood.cli import main

RELEASE = program.HERE
RECORDED = json.loads((RELEASE / "recorded.json").read_text())
HELD_OUT = 1e-4  # the folds' programs are solved to 1e-5


@pytest.fixture
def by_vote(monkeypatch):
    def main_by_vote(words):
        return main([*words, "--learner", "vote"] if words[0] == "assess" else words)

    monkeypatch.setattr(simgood, "assess", partial(simgood.assess, learner="vote"))
    monkeypatch.setattr(program, "main", main_by_vote)


def test_released_parameters_keep_their_names_order_and_defaults():
    now = program.signatures()
    for function, then in RECORDED["signatures"].items():
        assert_parameters_kept(now[function], then)


@pytest.mark.parametrize(
    ("part", "tolerance"),
    [
        ("optima", CERTIFIED),
        ("assessments", HELD_OUT),
        ("commands", HELD_OUT),
        ("classifiers", 1e-3),  # a separator is only as exact as the root of its duality gap
    ],
)
def test_a_program_for_the_release_gets_the_same_answers(part, tolerance, by_vote, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    assert_kept(getattr(program, part)(), RECORDED[part], tolerance)


def test_as_it_stands_it_keeps_every_column_and_the_papers_curves():
    for case, now in program.assessments().items():
        then = RECORDED["assessments"][case]
        for table in set(program.TABLES.split()) & then.keys():
            assert then[table].keys() <= now[table].keys(), (case, table)
        assert then["predictions"].keys() <= now["predictions"].keys()
        for table in ("goodness", "diagnosis"):
            found, expected = (by_candidate(tables[table]) for tables in (now, then))
            assert_kept(found, expected, HELD_OUT, f"{case}/{table}")


def by_candidate(table):
    return program.columns(pd.DataFrame(table).sort_values("similarity", kind="stable"))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_pickled_classifiers_give_the_same_scores():
    classifiers = pickle.loads((RELEASE / "classifiers.pickle").read_bytes())
    assert_kept(program.scores_of(classifiers), RECORDED["classifiers"], 1e-9)


def test_an_assessments_folder_predicts_the_same_and_can_be_written_again(tmp_path, by_vote):
    folder = shutil.copytree(RELEASE / "assessed", tmp_path / "assessed")
    expected = program.columns(pd.read_csv(RELEASE / "predictions.csv", dtype={"id": str}))
    assert_kept(program.columns(simgood.load(folder).predictions(program.TEST)), expected, 1e-9)

    options = {"similarity": "gaussian", "repeats": 1, "margins": [0.1], "jobs": 1}
    simgood.assess(program.INPUTS / "train.csv", **options).save(folder)
    assert_kept(program.tables_in(folder), program.tables_in(RELEASE / "assessed"), HELD_OUT)
    found = program.columns(simgood.load(folder).predictions(program.TEST))
    assert_kept(found, expected, HELD_OUT)


def test_a_config_for_the_release_runs_in_the_folder_that_the_release_wrote(tmp_path):
    then, now = RELEASE / "study", tmp_path / "study"
    config = yaml.safe_load((RELEASE / "config.yaml").read_text())
    for entry in config["assessments"]:
        entry["learner"] = "vote"
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    shutil.copytree(program.INPUTS, tmp_path / "inputs")
    shutil.copytree(then, now)
    for path in tmp_path.rglob("*"):
        os.utime(path, (1e9, 1e9))  # git keeps no dates, and Snakemake goes by them
    running.simgood(tmp_path, "run", "-c2", "--configfile", "config.yaml")

    for name in ("goodness_curves", "best_margins", "sweep_distances", "leaderboard"):
        found, expected = (pd.read_csv(folder / f"tables/{name}.csv") for folder in (now, then))
        expected = expected.drop(columns=["solver", "violations"], errors="ignore")
        assert_kept(program.columns(found), program.columns(expected), HELD_OUT, name)

    assessments = [folder / "assessments/both" for folder in (now, then)]
    assert_kept(*map(program.tables_in, assessments), HELD_OUT)
    new = {"distances": program.DISTANCES.to_numpy()[:5], "train": program.TRAIN[:5]}
    predictions = (simgood.load(folder).predictions(new).iloc[:, :3] for folder in assessments)
    assert_kept(*map(program.columns, predictions), HELD_OUT)
