"""What a release stored keeps opening. formats/N holds files of format N, and never changes."""

import shutil
from pathlib import Path

import pytest
from running import copy_checkout, snakemake, stage_files

from simgood.pipeline import store
from simgood.pipeline.config import resolve
from simgood.pipeline.config_file import read_config
from simgood.pipeline.formats import FORMAT_VERSION
from simgood.pipeline.plan import Plan
from simgood.study.measurements.measure import measure


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_an_earlier_config_and_its_results_open_whole(version):
    folder = Path(__file__).parent / "formats" / str(version)
    assert "moons" in Plan(resolve(read_config(folder / "config.yaml"))).problems
    (case,) = store.load_cases(folder.glob("*.npz"))
    assert len(case.stored) == 7
    rows = case.records("measurements")[1:]
    tables = {row["table"] for row in rows}  # more may have been added since
    remeasured = [row for row in measure(case, 1e-6) if row["table"] in tables]
    for stored, again in zip(rows, remeasured, strict=True):
        assert {key: again[key] for key in stored} == pytest.approx(stored, abs=1e-9)


def test_a_folder_of_format_1_is_solved_again_to_the_same_values(tmp_path):
    old, results = Path(__file__).parent / "formats/1", tmp_path / "results/stored"
    copy_checkout(tmp_path)
    for path in old.glob("*.npz"):
        name = "moons.npz" if path.stem == "datasets" else "moons/gaussian_width-1.npz"
        (results / path.stem / name).parent.mkdir(parents=True)
        shutil.copy(path, results / path.stem / name)
    lists = [
        f"{stage}/moons/gaussian_width-1" for stage in ("duals", "best_weights", "measurements")
    ]
    targets = [f"results/stored/checksums/{name}.sha256" for name in ["datasets/moons", *lists]]
    snakemake(tmp_path, *targets, "-c2", "--configfile", old / "config.yaml")

    (before,) = store.load_cases(old.glob("*.npz"))
    (after,) = store.load_cases(stage_files(results, "moons", "gaussian_width-1"))
    assert after.records("trials", role="best_margin")
    for table in ("kernel_losses", "similarity_losses", "proofs"):
        pairs = (case.records("measurements", table=table) for case in (before, after))
        for stored, again in zip(*pairs, strict=True):
            assert again == pytest.approx(stored, abs=1e-6)
