"""The search finds the known worst cases with no hint, and refutes nothing that is true."""

import html
import json
import re
import shutil
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import running
import yaml
from running import ROOT, planned
from scipy.optimize import approx_fprime

import simgood
from simgood import verify
from simgood.pipeline import store
from simgood.pipeline.config import resolve
from simgood.pipeline.plan import Plan
from simgood.pipeline.stages import dataset, gate, matrix
from simgood.pipeline.tables import write_table
from simgood.similarities.transforms import Transform
from simgood.study.claims.judge import judge
from simgood.study.conjectures.certificates import refutes
from simgood.study.conjectures.conjecture import Conjecture
from simgood.study.conjectures.descent import QUICK, Descent
from simgood.study.conjectures.example import Question
from simgood.study.conjectures.search import search
from simgood.study.conjectures.starts import at_two_scales
from simgood.study.conjectures.verdict import findings
from simgood.study.report.conjectures import config_entry, ratio_text

SEED = 7  # not the study's


@cache
def searched(transform=None, gamma=0.1, definition="balanced", margin="sharp"):
    conjecture = Conjecture("c", f"bounds:{margin}", [gamma], [0.05], transform, 1.0, definition)
    return conjecture, search(conjecture, 0, SEED)


def judged(margin, *arguments):
    """Bounds that differ by a factor share their search."""
    conjecture, found = searched(*arguments)
    return findings(Conjecture(**settings_of(conjecture) | {"margin": f"bounds:{margin}"}), found)


def settings_of(conjecture):
    return {name: getattr(conjecture, name) for name in Conjecture.__dataclass_fields__}


@pytest.mark.parametrize(
    ("gamma", "definition"), [(0.1, "balanced"), (0.003, "unweighted"), (0.3, "signed")]
)
def test_the_sharp_bound_is_approached_and_not_refuted(gamma, definition):
    for margin in ("exact_worst_case", "sharp"):
        closest, shown = judged(margin, None, gamma, definition)
        assert shown is closest
        assert not refutes(shown.certificate)
    assert float(closest.ratio) == pytest.approx(1 / (1 - gamma**2), rel=1e-3)


def test_five_per_cent_more_is_refuted_by_three_round_points():
    closest, shown = judged("above")
    assert float(closest.ratio) == pytest.approx(1 / 0.99 / 1.05, rel=1e-3)
    assert verify.check(shown.certificate).startswith("On 3 points")
    numbers = [*shown.certificate["masses"], *np.ravel(shown.certificate["points"])]
    assert max(Fraction(number).denominator for number in numbers) <= 100


def test_five_per_cent_over_the_distances_bound_needs_a_cloud():
    _, shown = judged("above_half", "distance")
    assert refutes(shown.certificate)
    assert 1000 < shown.example.size < 100_000


def test_a_constant_in_the_transform_does_not_stall_the_search():
    closest, _ = judged("sharp", "gaussian", 0.01)
    assert float(closest.ratio) == pytest.approx(2 * np.exp(-2), rel=1e-3)


@pytest.mark.parametrize(
    "transform", ["bounds:signed_square", "simgood.similarities.monotone:one_minus_distance"]
)
def test_a_transform_with_no_guarantee_gets_a_ceiling_of_exactly_zero(transform):
    closest, shown = judged("sharp", transform)
    assert closest.ratio == shown.ratio == 0
    assert shown.example.size <= 16


@pytest.mark.parametrize("margin", ["only_for_unequal_classes", "too_much_for_unequal_classes"])
def test_a_bound_that_is_false_only_for_unequal_classes_is_refuted(margin):
    _, shown = findings(*searched(margin=margin))
    assert refutes(shown.certificate)
    assert shown.example.positive_mass >= 0.8


def test_a_bound_gets_its_arguments_by_name_if_it_has_those():
    conjecture = Conjecture("c", "bounds:reordered", [0.1], [0.05])
    assert conjecture.claimed(*conjecture.questions, 0.5) == pytest.approx(0.004)


@pytest.mark.parametrize("transform", [None, "angle"])
def test_the_derivatives_of_the_descent(transform):
    question = Question(0.2, 0.1, "signed", transform and Transform(transform))
    start = at_two_scales(question, 4, 0.6, np.random.default_rng(0))
    descent = Descent(start, question, QUICK)
    z = np.r_[0.9 * descent._packed(), np.ones(4)]
    slopes = descent._inequalities(z, np.eye(4), 1)[1]
    numerical = approx_fprime(z, lambda z: descent._inequalities(z, np.eye(4), 1)[0], 1e-7)
    np.testing.assert_allclose(slopes, numerical, atol=1e-4)


@pytest.mark.parametrize(
    "case", [("above",), ("above_half", "distance"), ("sharp", "bounds:signed_square")]
)
def test_the_entry_to_paste_has_the_certified_margin(case, tmp_path):
    certificate = judged(*case)[1].certificate
    config = resolve(yaml.safe_load(config_entry("c", certificate)))
    (problem,) = Plan(config).problems.values()
    files = tmp_path / "data.npz", tmp_path / "matrix.npz"
    dataset.run(problem.name, config["problems"][0]["data"], 0, files[0])
    label, entry = list(problem.by_label.items())[-1]
    matrix.run(files[0], label, entry.in_full, problem.is_kernel(label), None, 0, files[1])
    (stored,) = store.load_cases(files)
    best = simgood.best_margin(stored.matrix, stored.distribution.y, 0.05, p=stored.distribution.p)
    assert best.value == pytest.approx(float(Fraction(certificate["ceiling"])), rel=1e-4)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"margin": "4*epsilon1"}, "must be a function of gamma, epsilon1 and pi"),
        ({"margin": "bounds:absent"}, "defines no 'absent'"),
        ({"margin": "bounds:nothing"}, "claims no positive margin"),
        ({"margin": "bounds:no_number"}, "must return a finite number, and not None"),
        (
            {"margin": "bounds:fails"},
            r"(?s)\(0.3, 0.2, 0.5\) failed: ZeroDivision.*bounds.py, line",
        ),
        ({"margin": "bounds:two_arguments"}, "takes 2 positional arguments but 3"),
        ({"transform": "bounds:doubled"}, "reaches the size 2; divide it"),
        ({"transform": "numpy:sinh"}, "size 1.175201193644; divide it by 1.17521,"),
        ({"transform": "bounds:undefined"}, "(?s)it gave nan for -1.*every value from -1 to 1"),
        ({"transform": "bounds:by_rows"}, "must work entry by entry"),
        ({"transform": "bounds:without_diagonal"}, "must work entry by entry"),
        ({"transform": "bounds:for_one_number"}, "(?s)ambiguous.*numpy.vectorize"),
        ({"transform": "root"}, "there is no transform 'root'"),
        ({"transform_width": 2}, "needs transform: gaussian"),
        ({"gamma": [0.1, 0]}, r"gamma\[1\]: 0 is less"),
        ({"epsilon1": "1/0"}, "epsilon1: '1/0' is not"),
        ({"epsilon": 0.1}, "did you mean 'epsilon1'"),
        ({"definition": "reasonable"}, "definition: 'reasonable' is not one of"),
        ({"starts": 10**9}, "starts: 1000000000 is greater"),
        ({"name": "paper.kernel"}, "name is 'paper.kernel'"),
    ],
)
def test_a_bad_conjecture_is_refused_before_any_job(changes, message):
    with pytest.raises(ValueError, match=message):
        resolve({"conjectures": [{"name": "c", "margin": "bounds:sharp"} | changes]})


def test_a_config_takes_fractions():
    data = {"points": ["1/10", ["-3 / 4"]], "labels": [1, -1], "masses": ["1/100", "99/100"]}
    config = resolve(
        {
            "problems": [{"name": "a", "data": data, "targets": ["1/20"]}],
            "conjectures": [{"name": "c", "margin": "bounds:sharp", "gamma": "1/8"}],
        }
    )
    made = Plan(config).problems["a"].source.make(None, {})
    assert (made.rows.tolist(), made.distribution.p[0]) == ([[0.1], [-0.75]], pytest.approx(0.01))
    assert (config["problems"][0]["targets"], config["conjectures"][0]["gamma"]) == (
        [0.05],
        [0.125],
    )


@pytest.mark.parametrize(
    ("ratio", "text"), [(0, "0"), (1.0101, "1.010"), (0.999987, "0.99999"), (1234.5, "1234")]
)
def test_a_ratio_shows_its_side_of_one(ratio, text):
    assert ratio_text(ratio) == text


# In the workflow


def test_the_study_finds_the_sharp_case_and_the_transforms_without_a_guarantee(quick):
    results = quick / "results/quick"
    table = pd.read_csv(results / "tables/conjectures.csv", index_col="name")
    kernel = table.loc[["paper.kernel", "paper.kernel_small_gamma"]]
    np.testing.assert_allclose(kernel["ratio"], 1 / (1 - np.array([0.1, 0.03]) ** 2), rtol=1e-3)
    assert table.query("origin == 'hope'")["ratio"].tolist() == [0, 0, 0]
    assert set(table["basis"]) == {"certified"}
    files = sorted(results.glob("certificates/*"))
    assert (len(files), verify.main(files)) == (9, 0)
    linked = re.findall(r'href="(certificates/[^"]+)"', (results / "report.html").read_text())
    assert sorted({results / name for name in linked}) == files


def test_a_refuted_guarantee_fails_the_run(quick, tmp_path):
    table = pd.read_csv(quick / "results/quick/tables/conjectures.csv")
    table.loc[0, "verdict"] = "refuted"
    files = tmp_path / "claims.csv", tmp_path / "evidence.csv"
    for path, each in zip(files, judge({"conjectures": table}), strict=True):
        write_table(path, each)
    with pytest.raises(SystemExit, match="guarantees_not_refuted"):
        gate.run(*files, [], tmp_path / "report.html", [], tmp_path / "verified.txt")


@pytest.fixture(scope="session")
def refuted(once):
    """The folder that the tutorial leaves. Do not change it."""
    return once("refuted", lambda folder: running.follow("docs/conjectures.md", folder)) / "bounds"


def test_the_tutorial_gives_the_verdicts_that_it_shows(refuted):
    page = (ROOT / "docs/conjectures.md").read_text()
    table = pd.read_csv(refuted / "results/tables/conjectures.csv")
    for row in table.itertuples():
        (shown,) = re.findall(rf"\| {row.name} \| {row.verdict} \| about (\S+) \|", page)
        assert row.ratio == pytest.approx(float(shown), abs=0.01)
    assert table["starts"].tolist() == [32, 32]
    assert [path.name for path in refuted.glob("results/certificates/*")] == ["as_much.json"]
    assert not (refuted / "results/datasets").exists()

    report = (refuted / "results/report.html").read_text()
    assert report.count("data:image/png") == 2
    assert "holds" not in report.partition("<body>")[2]
    (entry,) = re.findall(r"(?s)<pre>(.*?)</pre>", report)
    config = yaml.safe_load(html.unescape(entry))
    assert resolve(config)["problems"][0]["name"] == "against_as_much"
    assert config["pathvars"] == {"results": "results/against_as_much"}, "this report is kept"


def test_a_lost_certificate_is_made_again_and_more_starts_keep_the_old(refuted, tmp_path):
    study = shutil.copytree(refuted, tmp_path / "study")
    assert "Nothing to be done" in running.simgood(study, "run", "-n")
    (study / "results/certificates/as_much.json").unlink()
    jobs = planned(running.simgood(study, "run", "-n"))
    assert (jobs["verdict"], jobs.get("search")) == (1, None)

    config = study / "config/config.yaml"
    config.write_text(config.read_text().replace("name: half,", "name: half, starts: 40,"))
    assert planned(running.simgood(study, "run", "-n"))["search"] == 1


def test_a_corrected_bound_loses_its_certificate_and_one_core_finds_the_same(refuted, tmp_path):
    study = shutil.copytree(refuted, tmp_path / "study")
    (study / "config/config.yaml").write_text(
        'conjectures: [{name: as_much, margin: "mine.py:half", transform: "mine.py:cubic", '
        "gamma: 0.1, epsilon1: 0.05, starts: 16}]"
    )
    printed = running.simgood(study, "run", "-c1")
    assert "as_much is not refuted" in printed
    assert "Exception" not in printed
    assert not list(study.glob("results/certificates/*"))
    batches = (Path(study, f"results/searches/{name}/0.json") for name in ("as_much", "half"))
    alone, beside_others = (json.loads(path.read_bytes()) for path in batches)
    assert alone == beside_others
