import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from running import ROOT

from simgood.pipeline.config import resolve
from simgood.pipeline.config_file import plain_config, read_config
from simgood.pipeline.plan import Plan


def with_problem(**changes):
    problem = {"name": "a", "data": {"generator": "moons"}, "similarities": [{"name": "linear"}]}
    return {"problems": [problem | changes]}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"sede": 1}, "unknown key sede; did you mean 'seed'"),
        ({"seed": -1}, "seed: -1"),
        ({"seed": 1.5}, "seed: 1.5"),
        ({"solver": "fast"}, "solver: 'fast'"),
        ({"studies": ["bound"]}, r"studies\[0\]: 'bound'"),
        ({"grids": {"margins": [0.1, -1]}}, r"grids.margins\[1\]: -1"),
        ({"grids": {"margins": ["0,1"]}}, r"grids.margins\[0\]: '0,1'"),
        ({"grids": {"margins": [float("nan")]}}, r"grids.margins\[0\] must be a finite"),
        ({"grids": {"epsilon1": []}}, "grids.epsilon1"),
        ({"grids": [1]}, "grids"),
        ({"figures": {"formats": ["eps"]}}, r"figures.formats\[0\]: 'eps'"),
        ({"figures": {"width": 0.5}}, "figures.width: 0.5"),
        ({"figures": {"title": False}}, "did you mean 'titles'"),
        ({"figures": {"style": "mine.mplstyle"}}, "no file 'mine.mplstyle'"),
        ({"problems": None}, "problems"),
        (with_problem(name="../up"), r"problems\[0\].name is '../up'"),
        (with_problem(name="a\n"), r"problems\[0\].name"),
        (with_problem(data={"generater": "moons"}), "exactly one of.*generater"),
        (
            with_problem(data={"generator": "moon"}),
            "data: there is no generator 'moon'; choose from separable",
        ),
        (with_problem(data={"generator": "moons", "row": 9}), r"data.row; did you mean 'rows'"),
        (
            with_problem(data={"generator": "moons", "rows": 10**5}),
            "100,000 rows.*limit is 30,000.*landmarks",
        ),
        (with_problem(data={"generator": "markov"}), r"similarities\[0\].name: 'linear'"),
        (with_problem(similarities=[{"name": "gaussian", "width": 0}]), r"\[0\].width: 0"),
        (with_problem(similarities=[{"name": "linear"}] * 2), "'linear' twice"),
        (
            {"problems": with_problem()["problems"] + with_problem(name="A")["problems"]},
            "'A' twice",
        ),
    ],
)
def test_a_bad_key_or_value_is_named(config, message):
    with pytest.raises(ValueError, match=message):
        Plan(resolve(config))


def test_numbers_may_come_as_text():
    typed = with_problem(name=7, data={"generator": "moons", "rows": "4e1"})
    config = resolve(typed | {"seed": "3", "grids": {"margins": ["1e-3"]}})
    assert (config["seed"], config["grids"]["margins"]) == (3, [0.001])
    assert repr(config["problems"]) == repr(
        with_problem(name="7", data={"generator": "moons", "rows": 40})["problems"]
    )


@pytest.mark.parametrize("path", sorted(ROOT.glob("config/*.yaml")), ids=lambda path: path.name)
def test_the_shipped_configs_are_valid(path):
    assert any("/figures/" in file for file in Plan(resolve(read_config(path))).published)


@pytest.mark.parametrize(
    ("contents", "expected"),
    [
        (b"", {}),
        (b"# nothing yet\n", {}),
        ("seed: 3\r\n".encode("utf-8-sig"), {"seed": 3}),
        ("seed: 3\r\n".encode("utf-16"), {"seed": 3}),
        ("# étude\nseed: 3".encode("cp1252"), {"seed": 3}),
        (b"grids:\n\tmargins: [0.1]\n", {"grids": {"margins": [0.1]}}),
    ],
)
def test_a_config_as_editors_save_it(contents, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("c.yaml").write_bytes(contents)
    assert yaml.safe_load(Path(plain_config("c.yaml")).read_text()) == expected


def test_a_repeated_key_is_refused(tmp_path):
    (tmp_path / "c.yaml").write_text("seed: 1\nseed: 2\n")
    with pytest.raises(ValueError, match=r"(?s)'seed' is given twice.*line 2"):
        read_config(tmp_path / "c.yaml")


def test_the_snakefile_loads_no_large_library():
    code = (
        "import sys; from simgood.pipeline import config, plan\n"
        "plan.Plan(config.resolve({}))\n"
        "assert not {'pandas', 'scipy', 'sklearn', 'numba', 'matplotlib'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
