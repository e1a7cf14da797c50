"""What was written for release 735c306 keeps working, and keeps its answers.

Only public interfaces appear here, so no change to the internals is a reason to edit this file.
"""

import json
import os
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
import running
from release import program

import simgood
from simgood.cli import main

RELEASE = Path(__file__).parent / "release"
RECORDED = json.loads((RELEASE / "recorded.json").read_text())
CERTIFIED = 2e-6  # two brackets of 1e-6
DRAWN_OR_TUNED = (
    "pairs",
    "gaussian",
    "polynomial",
    "edit",
)  # landmarks or settings follow the folds
CURVES = "study/tables/goodness_curves.csv"
CASE = ["problem", "similarity", "case"]
KEYS = {
    "best_margins": [*CASE, "definition", "target", "loss"],
    "kernel_losses": [*CASE, "margin"],
    "similarity_losses": [*CASE, "definition", "margin"],
    "proofs": [*CASE, "proof", "definition", "kernel_margin", "epsilon1"],
}
MISCOUNTED = (  # the release took two rows that lie on the margin for violations
    "problem == 'strings' and similarity == 'fisher' and kernel_margin == 0.3"
    " and proof in ('theorem1', 'sharp_violation')"
)


def assert_as_sure(now, then, tolerance, where):
    """The second release's allowance for three or more candidates was wider than Tukey's."""
    assert now.keys() >= then.keys()
    for key in ("better", "worse", "difference"):
        assert_kept(now[key], then[key], tolerance, f"{where}/{key}")
    for key, sign, most in [("low", -1, 0.05), ("high", 1, 0.05), ("p_value", 1, 0.02)]:
        gains = [sign * (old - new) for old, new in zip(then[key], now[key], strict=True)]
        assert -tolerance <= min(gains) <= max(gains) <= most, f"{where}/{key}"


def assert_kept(now, then, tolerance=CERTIFIED, where=""):
    """A dictionary may have gained keys. Everything else is as it was."""
    if where.endswith("/comparisons") and len(then["p_value"]) > 1:
        assert_as_sure(now, then, tolerance, where)
    elif isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{where}/{key} is gone"
            assert_kept(now[key], value, tolerance, f"{where}/{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_kept(*pair, tolerance, f"{where}/{index}")
    elif isinstance(then, float):
        assert now == pytest.approx(then, abs=tolerance, rel=tolerance), where
    else:
        assert now == then, where


def assert_rows_kept(path, released, keys):
    """A table may have gained rows and columns, and its rows may be in another order."""
    now, then = pd.read_csv(path), pd.read_csv(released)
    if "proof" in keys:
        then = then.query(f"not ({MISCOUNTED})")
    now = then[keys].merge(now, how="left", on=keys)
    then = then.drop(columns=["solver", "violations"], errors="ignore")  # these follow the witness
    assert_kept(program.columns(now), program.columns(then))


def assert_parameters_kept(now, then):
    positional = [parameter for parameter in then if parameter["kind"] != "KEYWORD_ONLY"]
    assert now[: len(positional)] == positional
    released = {parameter["name"]: parameter["default"] for parameter in then}
    defaults = {parameter["name"]: parameter["default"] for parameter in now}
    assert released.items() <= defaults.items()
    required = {
        parameter["name"]
        for parameter in now
        if parameter["default"] == "<class 'inspect._empty'>" and "VAR" not in parameter["kind"]
    }
    assert required <= released.keys()


@pytest.mark.parametrize("function", RECORDED["signatures"])
def test_released_parameters_keep_their_names_order_and_defaults(function):
    assert_parameters_kept(program.signatures()[function], RECORDED["signatures"][function])


@pytest.mark.parametrize(
    ("part", "tolerance"),
    [
        ("package", 0),
        ("optima", CERTIFIED),
        ("classifiers", 1e-3),  # a separator is only as exact as the root of its duality gap
    ],
)
def test_a_program_for_the_release_gets_the_same_answers(part, tolerance, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())  # module:function adds its folder
    assert_kept(getattr(program, part)(), RECORDED[part], tolerance)


@pytest.mark.parametrize("part", ["assessments", "commands"])
def test_an_assessment_keeps_its_tables_and_its_certified_values(part, monkeypatch):
    """The release's held-out errors depended on the other candidates and on the diagonal, and were
    corrected. None may be worse than the interval that the release gave it allows."""
    monkeypatch.setattr(sys, "path", sys.path.copy())
    found = getattr(program, part)()
    for case, then in RECORDED[part].items():
        now = found[case]
        for name, value in then.items():
            if name in program.TABLES:
                assert kinds_of(value).items() <= kinds_of(now[name]).items(), (case, name)
            else:
                assert now[name] == value, (case, name)
        for name in then["summary"]["similarity"]:
            assert_candidate_kept(rows_of(now, name), rows_of(then, name), name in DRAWN_OR_TUNED)


def kinds_of(table):
    kinds = {name: column.dtype.kind for name, column in pd.DataFrame(table).items()}
    return {name: "number" if kind in "if" else kind for name, kind in kinds.items()}


def rows_of(tables, candidate):
    frames = {name: pd.DataFrame(tables[name]) for name in program.TABLES if name in tables}
    return {name: frame[frame["similarity"] == candidate] for name, frame in frames.items()}


def in_sample(tables):
    return program.columns(tables["goodness"].query("split == 'in_sample'"))


def assert_candidate_kept(now, then, is_drawn_or_tuned):
    assert {name: len(rows) for name, rows in now.items()} == {n: len(r) for n, r in then.items()}
    for table in {"summary", "baselines"} & then.keys():
        errors, old = now[table]["balanced_error"].to_numpy(), then[table]
        assert all(errors <= old["balanced_error_high"])
        assert all(now[table]["balanced_error_high"].to_numpy() >= old["balanced_error"])
    exact = {"summary": ["positive", "majority_error"], "weights": ["id", "label"]}
    for table, names in exact.items():
        assert_kept(program.columns(now[table]), program.columns(then[table][names]))
    if not is_drawn_or_tuned:
        assert_kept(in_sample(now), in_sample(then))
        assert_kept(program.columns(now["diagnosis"]), program.columns(then["diagnosis"]))


@pytest.mark.parametrize(
    ("case", "entry"),
    [
        ("features", {"name": "gaussian", "width": 0.6}),
        ("on request", {"name": "polynomial", "degree": 2}),
        ("sequences", {"name": "edit", "conversion": "laplacian", "width": 1}),
    ],
)
def test_the_setting_that_the_release_chose_keeps_its_certified_values(case, entry):
    rows = program.SEQUENCES if case == "sequences" else pd.concat([program.TRAIN, program.TEST])
    now = program.assessed(rows[:24], test=rows[24:], similarity=entry)
    then = RECORDED["assessments"][case]
    assert_kept(*(in_sample(rows_of(tables, entry["name"])) for tables in (now, then)))


def test_the_command_tells_its_version(capsys):
    with pytest.raises(SystemExit, match=r"^0$"):
        main(["--version"])
    assert capsys.readouterr().out.strip() == simgood.__version__


def test_a_config_for_the_release_runs_in_the_folder_that_the_release_wrote(tmp_path):
    """The old table is spoilt and is the newest file, so only solving again can mend it."""
    assert main(["init", str(tmp_path)]) == 0
    shutil.copy(RELEASE / "config.yaml", tmp_path)
    for name in ("inputs", "study"):
        shutil.copytree(RELEASE / name, tmp_path / name)
    for path in tmp_path.rglob("*"):
        os.utime(path, (1e9, 1e9))  # git keeps no dates, and Snakemake goes by them
    (tmp_path / CURVES).write_text("stale")
    running.simgood(tmp_path, "run", CURVES, "-c2", "--configfile", "config.yaml")
    keys = ["problem", "similarity", "definition", "curve", "margin"]
    assert_rows_kept(tmp_path / CURVES, RELEASE / CURVES, keys)
    assert len(list(tmp_path.glob("study/checksums/matrices/*/*"))) == len(
        list(RELEASE.glob("study/matrices/*/*"))
    )


def test_the_quick_study_keeps_its_tables_and_their_columns(quick):
    released = list((RELEASE / "quick").iterdir())
    assert len(released) == 23
    for path in released:
        table = pd.read_csv(quick / "results/quick/tables" / path.name)
        assert set(pd.read_csv(path)) <= set(table), path.name


@pytest.mark.parametrize("table", KEYS)
def test_the_quick_study_keeps_its_certified_values(table, quick):
    """Its breast_cancer rows also show that built-in data is still standardised by default."""
    name = f"{table}.csv"
    assert_rows_kept(quick / "results/quick/tables" / name, RELEASE / "quick" / name, KEYS[table])
