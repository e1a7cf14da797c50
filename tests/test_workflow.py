"""The quick study, end to end: what it makes, what it redoes, and how it fails."""

import hashlib
import json
import os
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from running import QUICK, ROOT, overfull_boxes, planned, snakemake, stage_files

from simgood.pipeline import checksums, store
from simgood.pipeline.stages import gate
from simgood.study.catalogue import EXPERIMENTS
from simgood.study.claims.judge import ORDER, all_claims
from simgood.study.conjectures.built_in import HOPES

FIGURES = [name for name, experiment in EXPERIMENTS.items() if experiment.figure]
FIGURES += [f"conjecture_{entry['name']}" for entry in HOPES["discussion"]]
CORRECTED = {
    "two_forms_of_the_margin",
    "section5_proves_theorem3",
    "two_points_square_root",
    "four_points_distance",
    "ambiguous_object",
}


def test_the_verdicts(quick):
    claims = pd.read_csv(quick / "results/quick/tables/claims.csv")
    assert claims["claim"].tolist() == [claim.name for claim in all_claims()]
    assert not claims["measured"].str.contains(r"\bnan\b").any()
    claims = claims[claims["claim"].isin(ORDER)]
    verdicts = claims.groupby("verdict")["claim"].agg(set)
    assert verdicts.pop("corrected") == CORRECTED
    assert verdicts.pop("sharpened") == {
        "sharp_hinge_bound",
        "sharp_violation_bound",
        "sharp_for_any_class_masses",
    }
    assert verdicts.pop("illustrated") == {"continuous_distributions", "cost_of_noise"}
    assert len(verdicts.pop("holds")) == len(claims) - 10 == 28
    assert verdicts.empty
    ours = claims.query("origin == 'project' and verdict == 'holds'")["claim"].tolist()
    assert ours == [
        "distance_guarantee",
        "distance_ceiling",
        "distance_ceiling_unequal",
        "no_transform_helps",
        "ambiguous_removed",
        "reasonable_points",
        "kernel_is_best",
        "square_root_fails",
        "one_minus_distance_fails",
        "guarantees_not_refuted",
    ]


def test_every_optimum_is_certified(quick):
    for name in ("kernel_losses", "similarity_losses", "best_margins", "trial_margins"):
        table = pd.read_csv(quick / f"results/quick/tables/{name}.csv")
        assert (
            table["basis"] == np.where(table["problem"] == "sampled", "estimate", "certified")
        ).all()
        assert (table["upper"] - table["lower"]).between(0, 1e-6).all()
        assert set(table["solver"]) <= {"simplex", "newton"}
    for name in ("transforms", "reasonable_points"):
        best = pd.read_csv(quick / f"results/quick/tables/{name}.csv").query("weights == 'best'")
        assert set(best["basis"]) == {"certified"}
        assert {"moons", "strings", "breast_cancer"} < set(best["problem"])


def test_figures_and_the_offline_report(quick):
    results = quick / "results/quick"
    for name in FIGURES:
        assert (results / f"figures/{name}.pdf").read_bytes().startswith(b"%PDF")
        assert (results / f"figures/{name}.png").read_bytes().startswith(b"\x89PNG")
        assert len(pd.read_csv(results / f"tables/{name}.csv")) > 1
    page = (results / "report.html").read_text()
    assert page.count("data:image/png") == len(FIGURES)
    assert not re.search(r'(src|href)="(?!data:|#|certificates/)', page)
    assert "π" not in page
    opening = re.sub(r"(?s)<style>.*</style>|<[^>]*>", "", page.partition("<figure>")[0])
    assert len(opening.split()) < 200
    assert page.index("<figure>") < page.index("Printed") < page.index("The paper&#39;s claims")
    for claim in pd.read_csv(results / "tables/claims.csv")["claim"]:
        assert f'id="{claim}"' in page


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_tables_compile(quick, tmp_path):
    tables = list(quick.glob("results/quick/tables/*.tex"))
    assert len(tables) == 1 + sum(each.has("headline") for each in EXPERIMENTS.values())
    assert overfull_boxes(tables, tmp_path) == []


def test_snakemakes_own_report(quick_copy):
    snakemake(quick_copy, "--report", "out.html", *QUICK)
    assert "factor of 16" in (quick_copy / "out.html").read_text()


def test_provenance(quick):
    record = json.loads((quick / "results/quick/provenance.json").read_text())
    assert record["config"]["solver"] == "auto"
    assert record["config"]["problems"][0]["data"]["rows"] == 40
    assert record["packages"]["numpy"] == np.__version__
    assert re.fullmatch("[0-9a-f]{16}", record["code"]["source"])
    assert len(record["input_sha256"]) > 3
    for path, digest in record["input_sha256"].items():
        assert hashlib.sha256((quick / path).read_bytes()).hexdigest() == digest


def test_a_second_call_does_nothing(quick_copy):
    assert "Nothing to be done" in snakemake(quick_copy, "-c4", *QUICK)


def planned_with_its_own_source(copy):
    return planned(snakemake(copy, "-n", *QUICK, PYTHONPATH=str(copy / "src")))


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("config/quick.yaml", "moons, rows: 40", "moons, rows: 42", {"dataset": 1, "svm_dual": 1}),
        ("config/quick.yaml", "[0.3, 0.1, 0.03]", "[0.3]", {"svm_dual": 3, "best_weights": 0}),
        (
            "config/quick.yaml",
            "seed: 0",
            "figures: {width: 3.3, formats: [svg]}",
            {"figure": len(FIGURES)},
        ),
        (
            "src/simgood/study/experiments/gap/figure.py",
            "\ndef ",
            "\nX = 1\ndef ",
            {"figure": 1, "table": 0},
        ),
        ("src/simgood/reporting/templates/page/base.html", "17px", "9px", {"page": 1, "figure": 0}),
        (
            "src/simgood/solvers/oracle.py",
            "\ndef ",
            "\nX = 1\ndef ",
            {"svm_dual": None, "matrix": 0},
        ),
    ],
)
def test_a_change_reruns_what_depends_on_it(quick_copy, file, old, new, expected):
    (quick_copy / file).write_text((quick_copy / file).read_text().replace(old, new, 1))
    if file.startswith("src/"):
        jobs = planned_with_its_own_source(quick_copy)
    else:
        jobs = planned(snakemake(quick_copy, "-n", *QUICK))
    kernels = len(list(quick_copy.glob("results/quick/duals/*/*.npz")))
    for rule, count in expected.items():
        assert jobs.get(rule, 0) == (kernels if count is None else count), jobs
    if "figure" in expected:
        assert set(jobs) <= {"figure", "page", "provenance", "gate"}


def test_a_reinstall_with_other_comments_and_docstrings_solves_nothing(quick_copy):
    for path in quick_copy.glob("src/**/*.py"):
        path.write_text("# A remark.\n\n" + path.read_text().replace('"""', '"""Reworded. ', 1))
    for path in quick_copy.glob("workflow/*/*.smk"):
        path.write_text(path.read_text().replace("    params:\n", "    params:\n        # Why.\n"))
    assert planned_with_its_own_source(quick_copy) == {"provenance": 1, "gate": 1}


def test_a_wrong_dual_fails_the_run_and_keeps_the_evidence(quick_copy):
    results = quick_copy / "results/quick"
    stored = store.load(path := results / "duals/paper.two_points/linear.npz")
    for record in stored["cases"][1]:
        if "alpha" in record:
            record["alpha"] = record["alpha"] / 2
    store.save(path, "duals", "paper.two_points", "linear", stored["cases"])
    # As if the solver itself had been wrong
    listed = results / "checksums/duals/paper.two_points/linear.sha256"
    recipe, before = (
        results / "recipes/svm_dual/paper.two_points/linear.json",
        checksums.sha256(listed),
    )
    checksums.write_list(listed, [path])
    recipe.write_text(recipe.read_text().replace(before, checksums.sha256(listed)))

    assert "These claims fail" in snakemake(quick_copy, "-c2", *QUICK, status=1)
    verdicts = pd.read_csv(results / "tables/claims.csv", index_col="claim")["verdict"]
    assert verdicts["no_duality_gap"] == verdicts["theorem2"] == "fails"
    assert verdicts["theorem4"] == "holds"
    assert len(pd.read_csv(results / "tables/duals.csv").query("gap > 0.1")) == 4
    assert "These checks failed" in (results / "report.html").read_text()
    assert not (results / "verified.txt").exists()


def test_damage_to_any_stage_fails_the_run_and_deleting_it_mends_it(quick, quick_copy):
    """The files keep their dates, so Snakemake alone would find nothing to do."""
    results = quick_copy / "results/quick"
    files = [*stage_files(results, "moons", "gaussian"), results / "tables/headroom.csv"]
    assert len(files) == 10
    for path in files:
        before, contents = path.stat(), bytearray(path.read_bytes())
        contents[len(contents) // 2] ^= 1
        path.write_bytes(contents)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    printed = snakemake(quick_copy, "-c2", *QUICK, status=1)
    assert "Delete them and run again" in printed
    assert "Traceback" not in printed
    assert all(f"  {path.relative_to(quick_copy)}\n" in printed for path in files)
    assert not (results / "verified.txt").exists()
    with pytest.raises(ValueError, match="damaged"):  # as a module, only the gate looks
        gate.run(None, None, [], None, list(results.rglob("*.sha256")), results / "verified.txt")

    for path in files:
        path.unlink()
    assert planned(snakemake(quick_copy, "-n", *QUICK))["dataset"] == 1
    snakemake(quick_copy, "results/quick/tables/headroom.csv", "-c2", *QUICK)
    assert not checksums.damaged(results.rglob("*.sha256"))
    for path in files:
        assert path.read_bytes() == (quick / path.relative_to(quick_copy)).read_bytes()


def test_the_run_ends_with_its_verdicts(quick):
    ending = (quick / "printed.txt").read_text().splitlines()[-8:]
    count = pd.read_csv(quick / "results/quick/tables/claims.csv")["verdict"].tolist().count
    assert (
        f"Verdicts on the theory: {count('holds')} hold, {count('sharpened')} sharpened, "
        f"{count('corrected')} corrected, {count('illustrated')} illustrated, 0 fail."
    ) in ending
    assert "Report: results/quick/report.html" in ending


def test_the_run_shows_its_progress_briefly(quick):
    printed = (quick / "printed.txt").read_text()
    assert "Solving the SVM duals of moons, gaussian" in printed
    assert "(100%) done" in printed
    assert max(map(len, printed.splitlines())) < 300
    assert len(printed) < 60_000


def test_any_deleted_file_is_made_again(quick_copy):
    deleted = {
        "best_weights/paper.coin/linear.npz": "best_weights",
        "checksums/trials/moons/gaussian.sha256": "trials",
        "tables/gap.tex": "latex",
    }
    for name in deleted:
        (quick_copy / "results/quick" / name).unlink()
    jobs = planned(snakemake(quick_copy, "-n", *QUICK))
    assert [jobs.get(rule) for rule in deleted.values()] == [1, 1, 1]
    assert "svm_dual" not in jobs


def test_a_big_matrix_is_removed_and_not_missed(quick_copy):
    problem = "{name: big, data: {generator: moons, rows: 3200}, similarities: [{name: distance}]}"
    settings = ("--config", f"problems=[{problem}]", "grids={margins: [0.5]}")
    command = ("results/quick/measurements/big/distance.npz", "-c2", *QUICK, *settings)
    assert "big_matrices/big/distance.npz" in snakemake(quick_copy, *command, "--quiet", "host")
    assert not list(quick_copy.glob("results/quick/*matrices/big/*"))
    assert "Nothing to be done" in snakemake(quick_copy, *command)

    shutil.rmtree(quick_copy / ".snakemake")
    assert "Nothing to be done" in snakemake(quick_copy, *command)
    recipe = quick_copy / "results/quick/recipes/matrix/big/distance.json"
    recipe.write_text(recipe.read_text() + " ")  # still current, but not the one that was used
    jobs = planned(snakemake(quick_copy, *command, "-n"))
    assert jobs["big_matrix"] == jobs["best_weights"] == 1


def test_a_bad_config_stops_the_run_before_any_job(quick_copy):
    shutil.rmtree(quick_copy / "results")
    printed = snakemake(quick_copy, "-c1", "--config", "grids={margin: [0.1]}", status=1)
    assert "unknown key grids.margin; did you mean 'margins'?" in printed
    assert "Traceback" not in printed
    assert not (quick_copy / "results").exists()


def test_results_of_a_newer_format_are_refused_and_left_alone(quick_copy, monkeypatch):
    path = quick_copy / "results/quick/provenance.json"
    path.write_text(newer := json.dumps(json.loads(path.read_text()) | {"format": 99}))
    assert "format version 99" in snakemake(quick_copy, "-c1", "-F", *QUICK, status=1)
    assert path.read_text() == newer

    monkeypatch.setattr(store, "FORMAT_VERSION", 99)
    store.save(quick_copy / "newer.npz", "duals", "a", "b", [])
    with pytest.raises(ValueError, match=r"format version 99.*upgrade simgood"):
        store.load(quick_copy / "newer.npz")


def test_a_deployment_without_the_package_says_what_to_install(tmp_path):
    (tmp_path / "simgood").mkdir()
    (tmp_path / "simgood/__init__.py").touch()  # it hides the installed package
    (tmp_path / "Snakefile").write_text(
        f"module simgood:\n    snakefile: '{ROOT}/workflow/Snakefile'\nuse rule * from simgood\n"
    )
    printed = snakemake(tmp_path, "-n", status=1, PYTHONPATH=str(tmp_path))
    assert "-m pip install git+URL" in printed
    assert "Traceback" not in printed
