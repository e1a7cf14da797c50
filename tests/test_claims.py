"""The checks can fail: with one constant wrong, the stored solutions refute the claim."""

import re
from copy import deepcopy
from dataclasses import replace
from functools import cache
from unittest import mock

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from running import stage_files

from simgood.pipeline import store
from simgood.pipeline.config import resolve
from simgood.pipeline.stages import collect, figure, measurements, table
from simgood.pipeline.tables import read_tables
from simgood.similarities.transforms import BUILT_IN, GUARANTEED
from simgood.study.catalogue import EXPERIMENTS
from simgood.study.claims.judge import all_claims, judge
from simgood.study.experiments.transforms.table import COLUMNS
from simgood.study.measurements.measure import measure
from simgood.study.tables.frames import measured
from simgood.theory import formulas

GRIDS = resolve({})["grids"]


def verdicts(tables):
    return judge(tables)[0].set_index("claim")["verdict"]


def verdict(claim, tables):
    """That of one claim, without the time that the others take."""
    only = [each for each in all_claims() if each.name == claim]
    with mock.patch("simgood.study.claims.judge.all_claims", return_value=only):
        return verdicts(tables)[claim]


@cache
def read_once(quick):
    return read_tables((quick / "results/quick/tables").glob("*.csv"))


def stored_tables(quick):
    return deepcopy(read_once(quick))


def times(factor):
    return lambda true: lambda *arguments: factor * true(*arguments)


def without_epsilon0(true):
    return lambda gamma, epsilon0, epsilon1: true(gamma, 0, epsilon1)


def excess_times(factor):
    """The excess in (7) can be halved, by the sharp proof, but no more."""
    return lambda true: lambda gamma, epsilon0, C: true(gamma, epsilon0, C / factor)


@pytest.mark.parametrize(
    ("formula", "mistake", "problem", "claim"),
    [
        ("theorem1", times(5), "sharp", "theorem1"),
        ("theorem1", without_epsilon0, "lossy", "theorem1"),
        ("theorem2", times(5), "sharp", "theorem2"),
        ("svm_hinge_loss", times(0.7), "lossy", "svm_hinge_loss"),
        ("svm_hinge_loss", times(0.98), "lossy", "svm_hinge_loss"),
        ("svm_hinge_loss", excess_times(0.49), "sharp", "svm_hinge_loss"),
        ("sharp_hinge", times(1.01), "sharp", "sharp_hinge_bound"),
        ("sharp_hinge", times(0.99), "sharp", "sharp_for_any_class_masses"),
        ("sharp_violation", times(1.01), "sharp", "sharp_violation_bound"),
        ("sharp_violation", times(0.99), "sharp", "sharp_for_any_class_masses"),
        ("theorem3", times(0.99), "sharp", "section5_proves_theorem3"),
        ("theorem3", times(0.99), "sharp", "margin_on_all_four_points"),
        ("theorem3", times(0.24), "sharp", "theorem3"),
        ("theorem4", times(0.65), "sharp", "theorem4"),
        ("section5_margin", times(1.00001), "sharp", "margin_on_all_four_points"),
        ("balcan_blum", times(1e3), "sharp", "improves_on_balcan_blum"),
    ],
)
def test_a_wrong_formula_fails_its_claim(
    formula, mistake, problem, claim, quick, tmp_path, monkeypatch
):
    tables = stored_tables(quick)
    assert verdict(claim, tables) != "fails"

    monkeypatch.setattr(formulas, formula, mistake(getattr(formulas, formula)))
    results, remeasured = quick / "results/quick", tmp_path / "measured.npz"
    dataset, matrix, *solutions = stage_files(results, f"paper.{problem}", "linear")
    measurements.run(dataset, matrix, solutions, 1e-6, remeasured)
    collect.run([remeasured], [tmp_path / "proofs.csv", tmp_path / "duals.csv"])
    files = stage_files(results, "paper.section5", "linear")
    table.run(files, EXPERIMENTS["section5"].module("table"), 0, tmp_path / "section5.csv")
    assert verdict(claim, tables | read_tables(tmp_path.glob("*.csv"))) == "fails"


def judged_again(claim, experiment, quick, tmp_path, again=()):
    """Its verdict, with that table made afresh, and the measurements of the problems `again`."""
    results, files = quick / "results/quick", []
    declared = EXPERIMENTS[experiment]
    for problem in (each.name for each in declared.built_in_problems(GRIDS)):
        for path in results.glob(f"measurements/{problem}/*.npz"):
            if problem in again:
                dataset, matrix, *solutions = stage_files(results, problem, path.stem)
                measurements.run(
                    dataset, matrix, solutions, 1e-6, path := tmp_path / f"{len(files)}.npz"
                )
            files.append(path)
            if "matrices" in declared.reads:
                files += stage_files(results, problem, path.stem)[:1]
                files.append(results / f"matrices/{problem}/{path.stem}.npz")
    table.run(files, declared.module("table"), 0, made := tmp_path / f"{experiment}.csv")
    return verdict(claim, stored_tables(quick) | read_tables([made]))


@pytest.fixture(scope="module")
def unspoilt(quick, tmp_path_factory):
    """`judged_again` before any formula is changed, once for each claim."""
    return cache(lambda *names: judged_again(*names, quick, tmp_path_factory.mktemp("unspoilt")))


@pytest.mark.parametrize(
    ("formula", "factor", "experiment", "claim"),
    [
        ("transform_hinge", 1.01, "transforms", "distance_guarantee"),
        ("transform_hinge", 0.99, "cloud", "distance_ceiling"),
        ("transform_violation", 1.01, "transforms", "distance_guarantee"),
        ("transform_violation", 0.99, "cloud", "distance_ceiling"),
        *(
            (f"transform_{loss}", factor, "one_sided_cloud", "distance_ceiling_unequal")
            for loss in ("hinge", "violation")
            for factor in (0.99, 1.01)
        ),
        ("ambiguous_removed", 1.01, "ambiguous_removed", "ambiguous_removed"),
        ("removed_mass", 0.1, "ambiguous_removed", "ambiguous_removed"),
        *(
            (f"any_transform_{loss}", factor, "any_transform", "no_transform_helps")
            for loss in ("hinge", "violation")
            for factor in (0.99, 1.01)
        ),
        *(
            (f"reasonable_{part}", factor, "reasonable_points", "reasonable_points")
            for part in ("margin", "product")
            for factor in (0.99, 1.01)
        ),
    ],
)
def test_a_wrong_constant_on_section_6_fails_its_claim(
    formula, factor, experiment, claim, unspoilt, quick, tmp_path, monkeypatch
):
    again = {
        "reasonable_points": ("paper.sharp", "paper.reasonable"),
        "ambiguous_removed": ("paper.noisy_sharp",),
    }.get(claim, ())
    assert unspoilt(claim, experiment) == "holds"
    monkeypatch.setattr(formulas, formula, times(factor)(getattr(formulas, formula)))
    assert judged_again(claim, experiment, quick, tmp_path, again) == "fails"


@pytest.mark.parametrize("factor", [0.99, 1.01])
def test_a_wrong_term_in_the_kernels_loss_fails_reasonable_points(
    factor, quick, tmp_path, monkeypatch
):
    true = formulas.reasonable_margin
    monkeypatch.setattr(formulas, "reasonable_margin", lambda g, e0, e1: true(g, factor * e0, e1))
    name = "reasonable_points"
    assert judged_again(name, name, quick, tmp_path, again=["paper.reasonable"]) == "fails"


@pytest.mark.parametrize("name", GUARANTEED)
@pytest.mark.parametrize(
    ("factor", "experiment", "claim"),
    [(1.01, "transforms", "distance_guarantee"), (0.99, "cloud", "distance_ceiling")],
)
def test_a_wrong_slope_fails_its_claim(
    name, factor, experiment, claim, quick, tmp_path, monkeypatch
):
    true = BUILT_IN[name]
    monkeypatch.setitem(BUILT_IN, name, replace(true, slope=times(factor)(true.slope)))
    assert judged_again(claim, experiment, quick, tmp_path) == "fails"


def test_a_certified_zero_at_a_loss_near_one_is_no_margin(quick):
    tables = stored_tables(quick)
    three = tables["three_points"]
    three.loc[(three["allowed_loss"] == 0.999) & (three["value"] == 0), "upper"] = 1.1e-12
    assert verdicts(tables)["square_root_fails"] == "holds"


def test_a_transform_that_beats_the_kernel_needs_its_counter_example(quick):
    tables = stored_tables(quick)
    tables["counter_examples"] = tables["counter_examples"].query("transform != 'ramp'")
    assert verdicts(tables)["kernel_is_best"] == "fails"


def test_a_wrong_dual_of_a_transformed_kernel_fails_the_guarantee(quick):
    (case,) = store.load_cases(stage_files(quick / "results/quick", "moons", "gaussian"))
    for record in case.records("transformed", transform="distance", role="sharp_hinge"):
        record["alpha"] = record["alpha"] / 2
    case.stored["measurements"] = measure(case, 1e-6)
    tables = {"transforms": measured([case], "transforms").reindex(columns=COLUMNS)}
    assert verdicts(tables)["distance_guarantee"] == "fails"


@pytest.mark.parametrize("factor", [0, 0.9, np.nan])
@pytest.mark.parametrize(
    ("stage", "field"),
    [
        ("best_weights", "weights"),
        ("best_weights", "u"),
        ("best_weights", "margins"),
        ("duals", "coefficients"),
        ("duals", "u"),
        ("trials", "weights"),
        ("trials", "coefficients"),
        ("trials", "u"),
        ("transformed", "weights"),
        ("transformed", "u"),
        ("transformed", "coefficients"),
        ("reasonable_weights", "u"),
    ],
)
def test_a_damaged_witness_is_noticed_without_its_checksum(stage, field, factor, quick):
    (case,) = store.load_cases(stage_files(quick / "results/quick", "moons", "gaussian"))
    for record in case.records(stage):
        if field in record:
            record[field] = factor * record[field]
    with pytest.raises(ValueError, match=f"{stage}/moons/gaussian.npz is damaged"):
        measure(case, 1e-6)


def test_no_check_is_vacuous(quick):
    tables = stored_tables(quick)
    counted = tables["evidence"].groupby("claim")["checks"].sum()
    promised = tables["landmark_theorem"]["promised"]
    assert 0 < counted["landmark_map"] <= (promised > 0).sum() < len(promised)
    bounds = tables["duals"]["loss_bound"]
    assert counted["svm_hinge_loss"] == (bounds < 1).sum() < bounds.notna().sum()
    built_in = tables["evidence"].query("problem == 'paper.*'").set_index("claim")["checks"]
    assert tables["claims"].set_index("claim")["checks"].to_dict() == built_in.to_dict()
    page = (quick / "results/quick/report.html").read_text()
    assert re.search(
        rf'(?s)id="landmark_map">(?:(?!</div>).)*>{counted["landmark_map"]} checks', page
    )


@pytest.mark.parametrize(
    "damage", [lambda numbers: 3 * numbers + 1, lambda numbers: numbers * np.nan]
)
def test_every_claim_fails_on_wrong_numbers(damage, quick):
    tables = stored_tables(quick)
    results = {"upper", "gap", "residual", "identity_residual", "achieved", "svm_loss"}
    results |= {"margin_mismatch", "fresh_loss"}
    for frame in tables.values():
        for column in results.intersection(frame.columns):
            frame[column] = damage(frame[column])
    tables["landmark_theorem"]["kept"] /= damage(tables["landmark_theorem"]["kept"])
    searched = tables["conjectures"]
    searched["upper"] = searched["claimed"] / damage(searched["ratio"])
    assert verdicts(tables).to_dict() == {claim.name: "fails" for claim in all_claims()}


def test_a_failure_on_a_configured_data_set_fails_the_claim_and_is_named(quick):
    tables = stored_tables(quick)
    tables["proofs"].loc[tables["proofs"]["problem"] == "moons", "achieved"] = 1
    claims, evidence = judge(tables)
    assert "checks fail on moons" in claims.set_index("claim")["measured"]["theorem2"]
    assert set(evidence.query("failed > 0")["problem"]) == {"moons"}


def test_a_claim_that_nothing_tests_has_no_verdict(quick):
    tables = stored_tables(quick)
    del tables["section6"]
    tables["section5"] = tables["section5"].query("epsilon > 0.25")
    tables["gap"] = tables["gap"].query("loss == 'hinge'")
    assert not {"four_points_distance", "theorem3"} & set(verdicts(tables).index)


def test_rows_on_the_margin_are_not_counted_as_violations(quick):
    results = quick / "results/quick"
    (case,) = store.load_cases(
        [results / "datasets/strings.npz", results / "matrices/strings/fisher.npz"]
    )
    y, p = case.distribution.y, case.distribution.p
    values, vectors = np.linalg.eigh(case.matrix)
    beta = cp.Variable(len(y))
    margins = (y[:, None] * vectors * np.sqrt(values.clip(0))) @ beta / 0.3
    cp.Problem(cp.Minimize(p @ cp.pos(1 - margins)), [cp.norm(beta) <= 1]).solve("CLARABEL")
    assert p @ (margins.value < 0.9) == p @ (margins.value < 1 - 1e-5) == pytest.approx(5 / 30)
    proofs = pd.read_csv(results / "tables/proofs.csv")
    proofs = proofs.query(
        "problem == 'strings' and similarity == 'fisher' and kernel_margin == 0.3"
    )
    proofs = proofs.query("proof in ('theorem1', 'sharp_violation')")
    assert len(proofs) >= 6
    assert np.allclose(proofs["epsilon0"], 5 / 30)
    assert (proofs["achieved"] <= proofs["promised"]).all()


def test_an_experiment_with_no_rows_still_has_a_figure(tmp_path):
    (tmp_path / "headroom.csv").write_text("problem,similarity\n")
    module = EXPERIMENTS["headroom"].module("figure")
    figure.run(tmp_path / "headroom.csv", module, 7.2, True, None, [tmp_path / "f.png"])
    assert (tmp_path / "f.png").read_bytes().startswith(b"\x89PNG")


def test_large_arrays_are_mapped_and_numpy_reads_the_archive(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "MAPPED_BYTES", 200)
    matrix = np.arange(100.0).reshape(10, 10)
    store.save(tmp_path / "a.npz", "matrices", "p", "s", [[{"x": np.ones(3), "matrix": matrix.T}]])
    loaded = store.load(tmp_path / "a.npz")["cases"][0][0]["matrix"]
    assert isinstance(loaded.base, np.memmap)
    assert loaded.ctypes.data % 64 == 0
    assert np.array_equal(loaded, matrix.T)
    assert np.array_equal(np.load(tmp_path / "a.npz")["0/0/matrix"], matrix.T)
