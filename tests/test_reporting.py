"""What the study says, and how it is drawn and typeset."""

import re
from importlib import import_module

import numpy as np
import pandas as pd
import pytest

import simgood
from simgood.pipeline import store
from simgood.pipeline.config import resolve
from simgood.pipeline.plan import MEASUREMENTS, Plan
from simgood.pipeline.stages import figure
from simgood.pipeline.tables import read_tables
from simgood.reporting.theme import themed
from simgood.study.catalogue import EXPERIMENTS
from simgood.study.claims.judge import judge
from simgood.study.experiments.induced_distance.findings import comparison
from simgood.study.experiments.learning_curves.findings import learners
from simgood.study.experiments.summary.findings import coverage
from simgood.study.report.mathematics import as_latex, number
from simgood.study.report.names import similarity_name
from simgood.study.report.page import study_page

FIGURES = [name for name, experiment in EXPERIMENTS.items() if experiment.figure]


@pytest.fixture
def tables(quick):
    return read_tables((quick / "results/quick/tables").glob("*.csv"))


@pytest.fixture
def moons(quick):
    """The kernel and the labels of the quick study's moons."""
    results = quick / "results/quick"
    (case,) = store.load_cases(
        [results / "datasets/moons.npz", results / "matrices/moons/gaussian.npz"]
    )
    return case.matrix, case.distribution.y


def test_headroom_gives_the_theorem_its_best_split(tables, moons):
    (row,) = tables["headroom"].query("problem == 'moons' and best_split").itertuples()
    gammas = row.kernel_margin * np.geomspace(0.5, 2, 21)
    losses = simgood.kernel_goodness(*moons, gammas, solver="cvxpy").value
    assert row.epsilon0 == pytest.approx(losses[10], abs=2e-6)
    assert row.guaranteed == pytest.approx(np.max(2 * (0.25 - losses) * gammas**2), rel=0.005)
    best = simgood.best_margin(*moons, 0.25, solver="cvxpy").value
    assert row.ratio == pytest.approx(best / row.guaranteed, rel=1e-5)

    # The identity is guaranteed 2 × 0.25/n, from γ = 1/√n, and has the margin 2/(0.75 n).
    assert row.identity_ratio == pytest.approx(16 / 3, rel=0.005)
    assert row.worst_ratio == pytest.approx(4)


def test_a_transform_starts_from_the_kernels_best_split(tables):
    split = tables["headroom"].query("problem == 'moons' and best_split").iloc[0]
    rows = tables["transforms"].query("problem == 'moons' and weights == 'best'")
    assert len(rows) == 4
    assert np.allclose(rows["kernel_margin"], split["kernel_margin"])
    assert np.allclose(rows["promised"], 0.25)


def test_similarities_that_the_theorems_skip_are_named():
    summary = pd.DataFrame({"problem": ["a", "b", "c"], "similarity": "linear"})
    said = coverage(summary, summary[:2].assign(consistent=[True, False]))
    assert re.search("on 1 of the 3.*both labels.*: b, linear.*whole kernel.*: c, linear", said)


def test_the_distance_is_on_the_kernels_scale(tables, moons):
    K, y = moons
    (row,) = (
        tables["induced_distance"].query("problem == 'moons' and form == 'distance'").itertuples()
    )
    d = np.sqrt(np.maximum(2 - 2 * K, 0))
    for S, solved in [(1 - d, row.value), (1 - 2 * d / d.max(), row.stretched_value)]:
        assert simgood.best_margin(S, y, row.hinge_loss, solver="cvxpy").value == pytest.approx(
            solved, rel=1e-5
        )


@pytest.mark.parametrize("study", ["bounds", "tightness", "discussion", "learning"])
def test_the_report_of_one_study(study, tables):
    plan = Plan(resolve({"studies": [study]}))
    own = {name: tables[name] for name in [*MEASUREMENTS, *plan.experiments]}
    own["claims"], own["evidence"] = judge(own)
    figures = set(plan.figures) - set(plan.search.figures)
    page = study_page(own, dict.fromkeys(figures, b""), width=7.2)
    assert page.count("<figure>") == len(figures)
    assert all(f'id="{claim}"' in page for claim in own["claims"]["claim"])
    assert not re.search(r"\bnan\b", page)


def test_no_margins_are_compared_at_the_loss_of_a_constant_vote(tables):
    table = tables["induced_distance"]
    assert table.query("problem == 'moons'")["constant_loss"].tolist() == pytest.approx([1, 1])
    assert "not compared" not in comparison(table)
    unequal = table.assign(constant_loss=np.where(table["problem"] == "moons", 0.1, 1))
    assert re.search("Over 2 kernels.*not compared.*: moons, Gaussian", comparison(unequal))
    figure_of = import_module(EXPERIMENTS["induced_distance"].module("figure")).draw
    figure_of(table.assign(constant_loss=0.1)).draw_without_rendering()


def test_learners_are_compared_in_pairs():
    """The two medians are 8 points apart, and the median difference is 1."""
    errors = {"landmarks": [0.01, 0.1, 0.11], "svm": [0, 0.02, 0.1]}
    table = pd.DataFrame(
        {
            "problem": name,
            "similarity": "linear",
            "learner": learner,
            "error": error,
            "shuffled_error": 0.5,
            "against": "examples",
            "size": 100,
        }
        for learner, some in errors.items()
        for name, error in zip("abc", some, strict=True)
    )
    assert "a median +1.0 percentage points (from +1.0 to +8.0)" in learners(table)


def test_both_learners_are_tuned_and_fail_on_shuffled_labels(tables):
    by_learner = tables["learning_curves"].query("against == 'examples'").groupby("learner")
    assert (by_learner["C"].nunique() > 1).all()
    assert by_learner["shuffled_error"].mean().between(0.35, 0.65).tolist() == [True, True]


def test_a_slope_is_that_of_its_own_line(tables):
    refitted = tables["worst_case"].query("separator == 'refitted' and epsilon == 0.1")
    assert refitted["landmarks_per_class"].nunique() == 1
    assert (refitted["slope_gamma"] == 0).all()


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_fits_a_column(name, tables):
    with themed(width=3.3):
        drawn = import_module(EXPERIMENTS[name].module("figure")).draw(tables[name])
        drawn.draw_without_rendering()
        box = drawn.get_tightbbox()
    assert drawn.get_figwidth() == 3.3
    assert drawn.get_figheight() < 9.2
    assert box.x0 > -0.02
    assert box.x1 < 3.32


def test_svg_with_a_style_and_no_title(quick, tmp_path):
    (tmp_path / "mine.mplstyle").write_text(
        "svg.fonttype: none\nfont.family: serif\ntext.usetex: True\n"
    )

    def svg(titles=True):
        table, style = quick / "results/quick/tables/headroom.csv", str(tmp_path / "mine.mplstyle")
        module = EXPERIMENTS["headroom"].module("figure")
        figure.run(table, module, 3.3, titles, style, [tmp_path / "f.svg"])
        return (tmp_path / "f.svg").read_text()

    assert "On these data" in svg()
    bare = svg(titles=False)
    assert "On these data" not in bare
    assert 'width="237.6pt"' in bare
    assert "DejaVu Serif" in bare
    assert bare == svg(titles=False)


@pytest.mark.parametrize(
    ("sentence", "latex"),
    [
        ("$(ε₀ + ε₁, 2ε₁γ²)$-good", r"$(\epsilon_{0}+\epsilon_{1},2\epsilon_{1}\gamma^{2})$-good"),
        ("$1 − √(1 − 2γ²)$, not $√K$", r"$1-\sqrt{1-2\gamma^{2}}$, not $\sqrt{K}$"),
        ("$min p(y)$ of 5% a_b", r"$\min p(y)$ of 5\% a\_b"),
        (f"${number(1.6e-16)}$ or ${number(9.9e-12)}$", r"$2\times10^{-16}$ or $10^{-11}$"),
    ],
)
def test_mathematics_in_latex(sentence, latex):
    assert as_latex(sentence) == latex


def test_no_mathematics_is_left_outside_its_dollars(quick):
    for path in quick.glob("results/quick/tables/*.tex"):
        text = path.read_text()
        assert text.isascii()
        assert "$$" not in text
        assert not re.search(r"\de[-+]\d", text)


def test_names_for_people():
    assert (
        similarity_name("gaussian_absolute-true_width-0.5") == "Gaussian (absolute true, width 0.5)"
    )
    assert similarity_name("square_root") == "square root"
