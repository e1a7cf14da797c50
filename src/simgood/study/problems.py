"""The problems that a study solves: a data set with its similarities, and what to solve on it."""

from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from pathlib import Path
from typing import Any

from simgood.core.options import Options, value_text
from simgood.study.datasets.catalogue import DataSource
from simgood.study.similarity_entry import SimilarityEntry
from simgood.study.sizes import estimated_rows

USUAL_ROWS = 600  # no source has more unless it is asked to
EXAMPLE_ROWS = 100  # near enough for a worked example


@dataclass(frozen=True)
class Problem:
    """A data set with its similarities, and what to solve on it.

    An option with a list of values is swept, and each combination of values is one case. With no
    `kernel_margins`, a case uses the margin that it was built to have. A target asks for the best
    margin at the loss ε = plus + times × (the case's parameter `of`).
    """

    name: str
    data: Options
    similarities: list[Options] = field(default_factory=lambda: [{"name": "linear"}])
    epsilon1: list[float] = field(default_factory=list)
    kernel_margins: list[float] = field(default_factory=list)
    margins: list[float] = field(default_factory=list)
    definitions: list[str] = field(default_factory=lambda: ["balanced"])
    targets: dict[str, Options] = field(default_factory=dict)
    landmarks: int | None = None  # compare with this many sampled rows, and not with all
    tau: float | None = None  # for the definition "reasonable"
    taus: list[float] = field(default_factory=list)  # for the experiment on that definition
    reasonable_loss: float | None = None  # its hinge loss; by default, the one that is promised

    @cached_property
    def source(self) -> DataSource:
        return DataSource(self.data)

    @cached_property
    def by_label(self) -> dict[str, SimilarityEntry]:
        entries = (SimilarityEntry(entry, self.source) for entry in self.similarities)
        return {entry.label: entry for entry in entries}

    @property
    def files(self) -> list[str]:
        return self.source.files

    def is_kernel(self, label: str) -> bool:
        """Whether it gets SVM duals, which need the whole matrix."""
        return not self.landmarks and self.by_label[label].is_kernel

    def sweep(self, label: str) -> dict[str, list[Any]]:
        return self.source.sweep | self.by_label[label].sweep

    def cases(self, label: str) -> int:
        return prod(map(len, self.sweep(label).values()))

    @cached_property
    def rows(self) -> int:
        """About the rows of its largest case, before anything is read or drawn."""
        if self.source.key == "file":
            rows = estimated_rows(Path(self.data["file"]), self.source.kind)
        elif self.source.key in ("points", "matrix"):
            rows = len(self.data["labels"])
        else:
            asked = self.source.sweep.get("rows", [self.source.options.get("rows")])
            usual = EXAMPLE_ROWS if self.source.key == "example" else USUAL_ROWS
            rows = max((size for size in asked if isinstance(size, int)), default=usual)
        return 2 * rows if self.source.is_noisy else rows

    @property
    def entries(self) -> int:
        """About the entries of one of its matrices."""
        return self.rows * min(self.rows, self.landmarks or self.rows)

    def stored_entries(self, label: str) -> int:
        """The same over all the cases of one similarity."""
        return self.entries * self.cases(label)


def configured_problems(config: Options) -> list[Problem]:
    grids = {key: config["grids"][key] for key in ("epsilon1", "kernel_margins", "margins")}
    grids["taus"] = config["grids"]["tau"]
    problems = []
    for entry in map(dict, config["problems"]):
        name = entry.pop("name")
        replicates = entry.pop("replicates", 0)
        targets = dict(map(_target, entry.pop("targets", [])))
        # Seeds follow names, so each replicate is drawn afresh.
        names = [f"{name}@{number + 1}" for number in range(replicates)] or [name]
        problems += [Problem(name, **entry, **grids, targets=targets) for name in names]
    return problems


def _target(entry: float | dict[str, float]) -> tuple[str, Options]:
    """A number is a hinge loss, and {violation: ε} a mass of violations."""
    if not isinstance(entry, dict):
        entry = {"hinge": entry}
    ((loss, epsilon),) = entry.items()
    return f"{loss}_{value_text(epsilon)}", {"loss": loss, "plus": epsilon}
