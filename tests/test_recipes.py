"""No run reports a result that was made from other settings, data or code."""

import json
import os
import shutil
import time

import pandas as pd
import pytest
import running
from running import planned

from simgood.core.errors import InputError
from simgood.pipeline import store
from simgood.pipeline.checksums import sha256, write_list
from simgood.pipeline.recipes import Recipe
from simgood.pipeline.tables import read_tables

KERNEL = """
import pathlib
import numpy as np

def bell(A, B, note=""):
    if pathlib.Path("edit during the job").exists():
        pathlib.Path("edit during the job").unlink()
        pathlib.Path("mine.py").write_text(pathlib.Path("mine.py").read_text() + "X = 1")
    return np.exp(-((A[:, None] - B) ** 2).sum(axis=2))
"""
AWKWARD = "=1+1 US$ 5% <a>"
CONFIG = f"""
studies: []
problems:
  - name: moons
    data: {{generator: moons, rows: 30}}
    similarities: [{{name: "mine.py:bell", note: ["{AWKWARD}", b]}}]
  - {{name: file, data: {{file: "d<v2>.csv"}}, similarities: [{{name: distance}}]}}
assessments:
  - {{name: a, files: ["d<v2>.csv"], similarity: [cosine], repeats: 1}}
grids: {{margins: [0.1], kernel_margins: [0.5], epsilon1: [0.1]}}
figures: {{formats: [png]}}
"""
TABLE = "x,z,label\n" + "".join(f"{i % 7}.5,{i % 2 + i / 9:.2f},{'ab'[i % 2]}\n" for i in range(24))
MATRIX = "results/matrices/moons/mine.bell_note-swept.npz"


@pytest.fixture(scope="session")
def study(once):
    def build(folder):
        running.simgood(folder, "init", ".")
        for name, text in {"mine.py": KERNEL, "config/config.yaml": CONFIG}.items():
            (folder / name).write_text(text)
        (folder / "d<v2>.csv").write_text(TABLE)
        (folder / "printed.txt").write_text(running.simgood(folder, "run", "-c2"))

    return once("recipes", build)


@pytest.fixture
def moved(study, tmp_path):
    """Without Snakemake's record of the jobs."""
    return shutil.copytree(study, tmp_path / "new", ignore=shutil.ignore_patterns("metadata*"))


def edit(path, old, new):
    """The file keeps its date."""
    before = path.stat()
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def jobs(folder):
    return planned(running.simgood(folder, "run", "-n"))


def rows_of_moons(folder):
    ((record,), _) = store.load(folder / MATRIX)["cases"]
    return len(record["matrix"])


def test_a_moved_study_with_nothing_changed_has_nothing_to_do(moved):
    shutil.rmtree(moved / ".snakemake")
    assert "Nothing to be done" in running.simgood(moved, "run", "-c2")


def test_a_moved_study_with_more_rows_is_solved_again_even_if_dated_in_the_future(moved):
    shutil.rmtree(moved / ".snakemake")
    edit(moved / "config/config.yaml", "rows: 30", "rows: 60")
    tomorrow = time.time() + 86_400
    edit(moved / "config/config.yaml", "margins: [0.1]", "margins: [0.2]")
    for path in moved.glob("results/**/*.*"):
        os.utime(path, (tomorrow, tomorrow))
    before = (moved / "results/tables/similarity_losses.csv").read_text()
    assert planned(running.simgood(moved, "run", "-c2"))["dataset"] == 1
    assert rows_of_moons(moved) == 60
    assert (moved / "results/tables/similarity_losses.csv").read_text() != before


def test_changed_code_and_data_rerun_what_depends_on_them(moved):
    edit(moved / "mine.py", "np.exp(-", "np.exp(-2 * ")
    edit(moved / "d<v2>.csv", "0.5", "0.6")
    found = jobs(moved)
    assert [found[rule] for rule in ("dataset", "matrix", "candidate", "provenance")] == [
        1,
        2,
        1,
        1,
    ]


def test_a_dropped_problem_and_a_new_width_solve_nothing(moved):
    edit(moved / "config/config.yaml", "  - {name: file", "#")
    edit(moved / "config/config.yaml", "[png]", "[png], width: 5")
    found = jobs(moved)
    assert [found.get(rule, 0) for rule in ("matrix", "collect", "table", "figure")] == [0, 1, 2, 3]


def test_results_from_elsewhere_are_not_trusted(study, tmp_path):
    """Snakemake's own record, and the dates, say that all is well."""
    home = shutil.copytree(study, tmp_path / "home")
    recipes = home / "results/recipes"
    edit(recipes / "matrix/file/distance.json", '"settings": "', '"settings": "other')
    dataset = sha256(home / "results/datasets/moons.npz")
    edit(recipes / "held_out/moons/mine.bell_note-swept.json", dataset, "that of another")
    (recipes / "assessment/a.json").unlink()
    replaced = home / "results/best_weights/moons/mine.bell_note-swept.npz"
    shutil.copy(home / "results/best_weights/file/distance.npz", replaced)
    write_list(
        home / "results/checksums/best_weights/moons/mine.bell_note-swept.sha256", [replaced]
    )
    found = jobs(home)
    rules = ("dataset", "matrix", "best_weights", "held_out", "candidate", "assessment")
    assert [found.get(rule, 0) for rule in rules] == [0, 1, 2, 1, 0, 1]


def test_a_figure_in_a_format_that_was_left_out_is_drawn_again(moved):
    for path in moved.glob("results/figures/*.png"):
        path.with_suffix(".pdf").write_text("from an earlier config")
    edit(moved / "config/config.yaml", "[png]", "[pdf]")
    assert jobs(moved)["figure"] == 3


def test_the_tables_of_a_dropped_sweep_are_named_as_old(study, moved):
    assert "earlier config" not in (study / "printed.txt").read_text()
    edit(moved / "config/config.yaml", f'["{AWKWARD}", b]', "b")
    printed = running.simgood(moved, "run", "results/provenance.json", "-c1")
    assert "not results of this one: sweep_moons.csv, sweep_moons.png." in printed
    covered = json.loads((moved / "results/provenance.json").read_text())["covers"]
    assert "tables/summary.csv" in covered
    assert "tables/sweep_moons.csv" not in covered


def test_a_kernel_that_is_edited_during_the_run_leaves_no_matrix(moved):
    (moved / "edit during the job").touch()
    printed = running.simgood(moved, "run", MATRIX, "-fc1", status=1)
    assert "mine.py changed while the workflow was running" in printed
    assert not (moved / MATRIX).exists()


def test_a_file_that_was_edited_before_its_job_stops_the_job(tmp_path):
    (file := tmp_path / "mine.py").write_text("as planned")
    as_planned = {str(file): sha256(file)}
    file.write_text("edited")
    recipe = Recipe(str(tmp_path / "recipe.json"), "settings")
    with pytest.raises(InputError, match="changed while"), recipe.followed([], as_planned):
        file.write_text("as planned")
    assert not recipe.is_current()


@pytest.mark.parametrize("text", ["", "[]", '{"settings": "s"}', '{"settings": "s", "files": 1}'])
def test_a_damaged_recipe_is_not_current(text, tmp_path):
    (tmp_path / "recipe.json").write_text(text)
    assert not Recipe(str(tmp_path / "recipe.json"), "s").is_current()


def test_problems_beside_assessments_print_no_traceback(study):
    printed = (study / "printed.txt").read_text()
    assert "Report on a:" in printed
    assert "KeyError" not in printed
    provenance = json.loads((study / "results/provenance.json").read_text())
    assert provenance["input_sha256"]["d<v2>.csv"] == sha256(study / "d<v2>.csv")


def test_a_swept_value_stays_text(study):
    path = study / "results/tables/sweep_moons.csv"
    assert set(pd.read_csv(path)["option_value"]) == {f"'{AWKWARD}", "b"}
    assert set(read_tables([path])["sweep_moons"]["option_value"]) == {AWKWARD, "b"}
    assert "note==1+1 US$ 5% &lt;a&gt;" in (study / "results/report.html").read_text()
    latex = (study / "results/tables/summary.tex").read_text()
    assert r"US\$ 5\% \textless{}a" in latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_a_users_text_compiles_and_fits_in_latex(study, tmp_path):
    assert running.overfull_boxes([study / "results/tables/summary.tex"], tmp_path) == []
