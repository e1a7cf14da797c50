"""Every experiment, found by its folder."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

from simgood.study.experiment import FOLDER, Experiment

ORDER = """
    answer bound_comparison section5 gap goodness_curves proof_at_work section6 cloud transforms
    one_sided_cloud three_points counter_examples any_transform reasonable_points noise
    ambiguous_removed continuous learning_curves landmark_theorem worst_case induced_distance
    headroom summary
""".split()  # noqa: SIM905
"""It decides the order of the problems in the tables. Any other experiment follows, by name."""


def _declared(name: str) -> Experiment:
    experiment: Experiment = import_module(f"simgood.study.experiments.{name}").EXPERIMENT
    return replace(experiment, name=name)


def _names() -> list[str]:
    found = {file.parent.name for file in FOLDER.glob("*/__init__.py")}
    return [name for name in ORDER if name in found] + sorted(found.difference(ORDER))


DECLARED = {name: _declared(name) for name in _names()}
EXPERIMENTS = {name: each for name, each in DECLARED.items() if each.study}  # all but the sweep


def experiment_of(table: str) -> Experiment:
    """The tables sweep_NAME, one for each problem with a sweep, share one folder."""
    return EXPERIMENTS.get(table, DECLARED["sweep"])


def modules(part: str) -> dict[str, str]:
    """The module of that part, for each experiment that has one."""
    return {name: each.module(part) for name, each in DECLARED.items() if each.has(part)}


def sections() -> dict[str, Path]:
    """The template of its part of the report, for each experiment that has one."""
    files = {name: FOLDER / name / "section.html" for name in DECLARED}
    return {name: file for name, file in files.items() if file.is_file()}
