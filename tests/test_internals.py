"""The undocumented parts of Snakemake and numba that we use still do what we need.

If one of these fails after an upgrade, mend the function that it names, in
workflow/functions/internals.smk or numerics/compiler.py.
"""

import json
import re

import numba
import numpy as np
import pytest
from running import ROOT, snakemake

from simgood.numerics import compiler

INTERNALS = ROOT / "workflow/functions/internals.smk"
PROBE = f"""
import json

include: "{INTERNALS}"

limit_resource("turn", 1)
found = dict(config_files=list(map(str, config_files())), results_folder=results_folder())

def note(wildcards):
    params, inputs, outputs = declared_by("probe")
    late = [params["late"](wildcards), inputs["late"](wildcards)]
    found.update(
        is_submitted_job=is_submitted_job(),
        submits_jobs=submits_jobs(),
        shows_reasons=shows_reasons(),
        declared_by=[params["fixed"], *late, outputs],
    )
    print("found", json.dumps(found))
    return []

onstart:
    drop_default_job_rate()
    found.update(has_job_rate=bool(workflow.scheduler.job_rate_limiter))
    print("found", json.dumps(found))

rule probe:
    input: note=note, late=lambda wildcards: ["a.yaml"]
    output: "<results>/out"
    params: fixed=1, late=lambda wildcards: 2
    resources: turn=5
    localrule: True
    shell: "echo {{resources.turn}} > {{output}}"
"""
AS_A_MODULE = """
module probe:
    snakefile: "probe.smk"
    pathvars: results="theirs"

use rule * from probe as their_*
"""


@pytest.fixture
def probe(tmp_path):
    """What each function of internals.smk answers, under these arguments of Snakemake's."""
    (tmp_path / "probe.smk").write_text(PROBE)
    (tmp_path / "module.smk").write_text(AS_A_MODULE)
    (tmp_path / "a.yaml").write_text("pathvars: {results: mine}")

    def answers(*arguments, snakefile="probe.smk"):
        printed = snakemake(tmp_path, "-s", snakefile, *arguments)
        return json.loads(re.findall("(?m)^found (.*)", printed)[-1])

    return answers


def test_snakemake_in_a_local_run(probe, tmp_path):
    assert probe("-c1", "--configfile", "a.yaml", "--quiet", "reason") == {
        "config_files": [str(tmp_path / "a.yaml")],
        "results_folder": "mine",
        "is_submitted_job": False,
        "submits_jobs": False,
        "shows_reasons": False,
        "declared_by": [1, 2, ["a.yaml"], ["mine/out"]],
        "has_job_rate": False,
    }
    assert (tmp_path / "mine/out").read_text() == "1\n", "limit_resource"


def test_a_users_limit_on_the_rate_of_jobs_stays(probe):
    assert probe("-c1", "--max-jobs-per-timespan", "5/1s")["has_job_rate"]


def test_snakemake_with_a_clusters_executor(probe):
    """The one rule is local, so nothing is submitted."""
    found = probe("-j1", "--executor", "slurm-jobstep")
    assert found["submits_jobs"]
    assert not found["is_submitted_job"]


def test_snakemake_on_a_clusters_node(probe):
    found = probe("-c1", "--mode", "remote")
    assert found["is_submitted_job"]
    assert found["shows_reasons"]


def test_snakemake_in_a_dry_run_of_a_module(probe):
    found = probe("-n", "their_probe", "--quiet", "reason", snakefile="module.smk")
    assert found["shows_reasons"]
    assert found["results_folder"] == "theirs"
    assert found["declared_by"] == [1, 2, ["a.yaml"], ["theirs/out"]]


def test_no_other_file_reaches_into_snakemake():
    files = {ROOT / "Snakefile", ROOT / "workflow/Snakefile", *ROOT.glob("workflow/**/*.smk")}
    reach = re.compile(r"\bworkflow\.(?!rst)\w|snakemake\.(?!utils|exceptions)|rules\.\w+\.params")
    assert {file for file in files if reach.search(file.read_text())} == {INTERNALS}


def one():
    return 1


def test_numba_keeps_the_code_in_our_folder_and_under_our_lock(tmp_path, monkeypatch):
    kept = []

    class Lock:
        def __init__(self, path, **options): ...

        def __enter__(self):
            kept.append(len(list(tmp_path.rglob("*.nbc"))))

        def __exit__(self, *error):
            self.__enter__()

    monkeypatch.setattr(compiler, "FileLock", Lock)
    monkeypatch.setattr(compiler, "cache_folder", lambda: tmp_path)
    users_folder = numba.config.CACHE_DIR
    assert compiler.compiled(one)() == 1
    assert list(tmp_path.rglob("*.nbc")), "_caching_in"
    assert users_folder == numba.config.CACHE_DIR, "_caching_in"
    assert kept == [0, 1], "_compile_in_turn"


def test_numba_counts_no_references_in_an_inner_function():
    """Without its runtime, which counts them, numba cannot make an array."""

    @compiler.inner
    def allocate():
        return np.empty(1)

    with pytest.raises(numba.TypingError, match="NRT"):
        numba.njit(lambda: allocate())()
