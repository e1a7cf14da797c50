"""What each rule needs to know: its inputs, its slice of the config, its memory and its time.

A job's `params` hold its stage, its settings and a fingerprint of its code. Snakemake reruns it
when any of them changes, so each stage is given only the settings that it uses.
"""

import json
from collections.abc import Callable
from typing import Any

from simgood.pipeline.checksums import damaged, sha256
from simgood.pipeline.figure_style import style_checksum
from simgood.pipeline.fingerprints import fingerprint
from simgood.pipeline.plan import EXPERIMENTS, Plan
from simgood.pipeline.problems import Problem
from simgood.pipeline.software import software

Wildcards = Any
SMALL_ROWS = 1500  # up to here a solve takes less time than submitting it


def job(stage: str, *also_runs: str, watches: object = None, **settings: Any) -> str:
    """The argument of `python -m simgood.pipeline`. A change in what it `watches` reruns it."""
    code = fingerprint("simgood.pipeline.__main__", f"simgood.pipeline.stages.{stage}", *also_runs)
    return json.dumps({"stage": stage, "settings": settings, "code": code, "watches": watches})


class Jobs(Plan):
    """Functions of the wildcards, for the rules to name."""

    def dataset(self, w: Wildcards) -> str:
        problem, seed = self.problems[w.problem], self.config["seed"]
        if problem.files:
            contents = [sha256(file) for file in problem.files]  # a new file may have an old date
            return job("user_dataset", problem=w.problem, data=problem.data, watches=contents)
        return job("dataset", problem=w.problem, data=problem.data, sweep=problem.sweep, seed=seed)

    def files(self, w: Wildcards) -> list[str]:
        return self.problems[w.problem].files

    def matrix(self, w: Wildcards) -> str:
        problem, seed = self.problems[w.problem], self.config["seed"]
        similarity = {"label": w.similarity, "similarity": problem.by_label[w.similarity]}
        kernel = problem.is_kernel(w.similarity)
        return job("matrix", **similarity, kernel=kernel, landmarks=problem.landmarks, seed=seed)

    def duals(self, w: Wildcards) -> str:
        return job("duals", **self._solving(w, "kernel_margins", "epsilon1", "margins"))

    def best_weights(self, w: Wildcards) -> str:
        return job("best_weights", **self._solving(w, "definitions", "margins", "targets"))

    def trials(self, w: Wildcards) -> str:
        return job("trials", seed=self.config["seed"], **self._solving(w))

    def measurements(self, w: Wildcards) -> str:
        return job("measurements", tol=self.config["tol"])

    def table(self, w: Wildcards) -> str:
        module = f"simgood.studies.{w.experiment}"
        return job("table", module, module=module, seed=self.config["seed"])

    def figure(self, w: Wildcards) -> str:
        module = f"simgood.reporting.figures.{w.experiment}"
        look = {key: self.config["figures"][key] for key in ("width", "titles", "style")}
        return job("figure", module, module=module, **look, watches=style_checksum(look["style"]))

    @property
    def other_formats(self) -> list[str]:
        """PNG is always written, because the report shows it."""
        return [name for name in self.config["figures"]["formats"] if name != "png"]

    def provenance(self, w: Wildcards) -> str:
        return job("provenance", config=self.config, software=software())

    @staticmethod
    def gate(lists: list[str]) -> Callable[[Wildcards], str]:
        """Damage that leaves a file's date alone must still give the run something to do."""
        return lambda w: job("gate", watches=damaged(lists))

    def group(self, w: Wildcards) -> str | None:
        """On a cluster, small problems share submissions, and a large one has one a stage."""
        return "small" if self.problems[w.problem].entries <= SMALL_ROWS**2 else None

    @staticmethod
    def fixed(stage: str, **settings: Any) -> Callable[[Wildcards], str]:
        """For a stage whose settings do not depend on the wildcards."""
        return lambda w: job(stage, **settings)

    def stages(self, *stages: str) -> Callable[[Wildcards], list[str]]:
        """The stored files of these stages, for the job's own problem and similarity."""
        return lambda w: self.stored(self.problems[w.problem], w.similarity, stages)

    def everything(self, stage: str) -> list[str]:
        return self.stored_for(list(self.problems.values()), (stage,))

    def inputs(self, w: Wildcards) -> list[str]:
        """What the provenance has checksums of: the user's files, and every data set."""
        files = dict.fromkeys(file for problem in self.problems.values() for file in problem.files)
        return [*files, *self.everything("datasets")]

    def table_inputs(self, w: Wildcards) -> list[str]:
        return self.stored_for(self.uses[w.experiment], EXPERIMENTS[w.experiment].reads)

    def memory(self, copies: float) -> Callable[[Wildcards, int], int]:
        """MB for the interpreter and `copies` of the matrix, doubled on each retry."""

        def megabytes(wildcards: Wildcards, attempt: int) -> int:
            return int(600 + copies * self._entries(wildcards) * 8e-6) * int(2 ** (attempt - 1))

        return megabytes

    def minutes(self, per_million: float) -> Callable[[Wildcards, int], int]:
        """A time limit that grows with the entries of the matrix, doubled on each retry."""

        def limit(wildcards: Wildcards, attempt: int) -> int:
            return int(5 + per_million * self._entries(wildcards) / 1e6) * int(2 ** (attempt - 1))

        return limit

    def _entries(self, w: Wildcards) -> int:
        problem: Problem | None = self.problems.get(w.get("problem"))
        return problem.entries if problem else 0

    def _solving(self, w: Wildcards, *fields: str) -> dict[str, Any]:
        problem = self.problems[w.problem]
        settings = {field: getattr(problem, field) for field in fields}
        return settings | {"tol": self.config["tol"], "solver": self.config["solver"]}
