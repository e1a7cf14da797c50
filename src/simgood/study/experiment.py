"""What an experiment is: a folder of `experiments`, whose `__init__.py` has its `EXPERIMENT`.

The folder's other files are its parts. Each is imported only by the jobs that need it, so that
editing one reruns no more than that. docs/extending.md lists them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from simgood.core.options import Options
from simgood.study.problems import Problem

FOLDER = Path(__file__).parent / "experiments"
WITH_MATRICES = ("measurements", "datasets", "matrices")


@dataclass(frozen=True)
class Experiment:
    about: str  # one sentence, which is its figure's caption in Snakemake's own report
    study: Literal["bounds", "tightness", "discussion", "learning"] | None
    problems: Sequence[Problem | Callable[[Options], Problem]] = ()  # a function gets the grids
    on_configured: bool = False  # whether it also takes the problems in the config
    without_studies: bool = False  # whether `studies: []` makes it too
    reads: tuple[str, ...] = ("measurements",)  # the stages that its table is made from
    solves: tuple[str, ...] = ()  # stages that it needs measured, and that run only on request
    optima: str = ""  # a query for the rows of its table that are optima found in no other table
    name: str = ""  # that of its folder, which the catalogue fills in

    def built_in_problems(self, grids: Options) -> list[Problem]:
        """Their names start with "paper.", which a user's cannot."""
        problems = [each(grids) if callable(each) else each for each in self.problems]
        for problem in problems:
            if not problem.name.startswith("paper."):
                raise ValueError(f"{self.name} must call its problem paper.{problem.name}")
        return problems

    def has(self, part: str) -> bool:
        return (FOLDER / self.name / f"{part}.py").is_file()

    def module(self, part: str) -> str:
        return f"simgood.study.experiments.{self.name}.{part}"

    @property
    def figure(self) -> bool:
        return self.has("figure")
