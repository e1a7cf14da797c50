"""The problems that a study solves: the user's, and the paper's own."""

from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from pathlib import Path
from typing import Any

from simgood.core.options import value_text
from simgood.datasets.catalogue import DataSource
from simgood.pipeline.config import Settings
from simgood.pipeline.similarity_entry import SimilarityEntry
from simgood.pipeline.sizes import estimated_rows

DEFINITIONS = ["balanced", "unweighted", "signed"]
JUST_UNDER = 1 / (1 + 1e-6)
LINEAR = [{"name": "linear"}]
SECTION6 = [{"name": "linear"}, {"name": "square_root"}, {"name": "distance"}]
USUAL_ROWS = 600  # no source has more unless it is asked to


@dataclass(frozen=True)
class Problem:
    """A data set with its similarities, and what to solve on it.

    An option with a list of values is swept, and each combination of values is one case. With no
    `kernel_margins`, a case uses the margin that it was built to have. A target asks for the best
    margin at the loss ε = plus + times × (the case's parameter `of`).
    """

    name: str
    data: Settings
    similarities: list[Settings]
    epsilon1: list[float]
    kernel_margins: list[float] = field(default_factory=list)
    margins: list[float] = field(default_factory=list)
    definitions: list[str] = field(default_factory=lambda: ["balanced"])
    targets: dict[str, Settings] = field(default_factory=dict)
    landmarks: int | None = None  # compare with this many sampled rows, and not with all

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
            rows = max((size for size in asked if isinstance(size, int)), default=USUAL_ROWS)
        return 2 * rows if self.source.is_noisy else rows

    @property
    def entries(self) -> int:
        """About the entries of one of its matrices."""
        return self.rows * min(self.rows, self.landmarks or self.rows)

    def stored_entries(self, label: str) -> int:
        """The same over all the cases of one similarity."""
        return self.entries * self.cases(label)


def configured_problems(config: Settings) -> list[Problem]:
    grids = {key: config["grids"][key] for key in ("epsilon1", "kernel_margins", "margins")}
    problems = []
    for entry in map(dict, config["problems"]):
        name, replicates = entry.pop("name"), entry.pop("replicates", 0)
        targets = dict(map(_target, entry.pop("targets", [])))
        # Seeds follow names, so each replicate is drawn afresh.
        names = [f"{name}@{number + 1}" for number in range(replicates)] or [name]
        problems += [Problem(name, **entry, **grids, targets=targets) for name in names]
    return problems


def _target(entry: float | dict[str, float]) -> tuple[str, Settings]:
    """A number is a hinge loss, and {violation: ε} a mass of violations."""
    ((loss, epsilon),) = entry.items() if isinstance(entry, dict) else [("hinge", entry)]
    return f"{loss}_{value_text(epsilon)}", {"loss": loss, "plus": epsilon}


def paper_problems(config: Settings) -> list[Problem]:
    """Their names start with "paper.", which a user's cannot."""
    grids = config["grids"]
    gammas, epsilons = grids["example_gammas"], grids["example_epsilons"]
    no_loss = {"no_loss": {"loss": "hinge"}}
    sharp_targets: dict[str, Settings] = {
        "error_under_mass": {"loss": "violation", "of": "mass", "times": JUST_UNDER},
        "hinge_at_half": {"loss": "hinge", "of": "mass", "times": 0.5},
    }
    generated = {"generator": "separable", "rows": 40, "margin": 0.3, "skew": 1}
    return [
        Problem(
            "paper.plane",
            {"generator": "moons", "rows": 120, "spread": 0.2, "positive_mass": 0.6},
            [{"name": "gaussian", "width": 0.6}],
            epsilon1=[0.2],
            kernel_margins=[0.2, 0.1, 0.05],
            margins=[0.1, 0.01, 0.001],
            definitions=DEFINITIONS,
        ),
        Problem(
            "paper.continuous",
            {"generator": "circle", "rows": sorted(grids["refinements"])},
            [{"name": "gaussian", "width": 0.7, "absolute": True}],
            epsilon1=[0.2],
            kernel_margins=[0.2],
        ),
        Problem(
            "paper.section5",
            {"example": "section5", "gamma": gammas, "epsilon": epsilons},
            LINEAR,
            epsilon1=grids["epsilon1"],
            targets=no_loss
            | {
                "error_under_epsilon": {"loss": "violation", "of": "epsilon", "times": JUST_UNDER},
                "error_at_epsilon": {"loss": "violation", "of": "epsilon", "times": 1},
                "hinge_at_epsilon": {"loss": "hinge", "of": "epsilon", "times": 1},
                "hinge_at_half": {"loss": "hinge", "of": "epsilon", "times": 0.5},
            },
        ),
        Problem(
            "paper.sharp",
            {"example": "sharp", "gamma": gammas, "mass": [2 * epsilon for epsilon in epsilons]},
            LINEAR,
            epsilon1=grids["epsilon1"],
            targets=sharp_targets,
        ),
        Problem(
            "paper.sharp_unequal",
            {
                "example": "sharp_unequal",
                "gamma": [min(gammas)],
                "mass": [0.1],
                "pi": [0.5, 0.6, 0.7, 0.8, 0.9, 0.99],
            },
            LINEAR,
            epsilon1=[0.05],
            targets=sharp_targets,
        ),
        # A kernel that loses its short points. With a large ε₀, the terms in ε₀ can be tested.
        Problem(
            "paper.lossy",
            {"example": "sharp", "gamma": 0.001, "mass": [0.2, 0.6, 0.8]},
            LINEAR,
            epsilon1=[0.1, 0.01],
            kernel_margins=[0.5],
        ),
        Problem(
            "paper.worst_case",
            {"example": "section5", "gamma": [0.3, 0.1, 0.03], "epsilon": [0.1, 0.01, 0.001]},
            LINEAR,
            epsilon1=grids["epsilon1"][:1],
            targets=no_loss,
        ),
        Problem(
            "paper.two_points",
            {"example": "section6_two_points", "gamma": gammas},
            SECTION6,
            epsilon1=grids["epsilon1"],
            definitions=["balanced", "unweighted"],
            targets=no_loss,
        ),
        Problem(
            "paper.four_points",
            {"example": "section6_four_points", "gamma": gammas, "epsilon": epsilons},
            SECTION6,
            epsilon1=grids["epsilon1"][:1],
            targets=no_loss,
        ),
        Problem(
            "paper.coin",
            {"example": "coin", "share": [0.5, 0.2]},
            LINEAR,
            epsilon1=[0.1],
            margins=[0.2],
            definitions=DEFINITIONS,
        ),
        Problem(
            "paper.noisy_pair",
            {"example": "opposites", "noise": grids["noise"]},
            LINEAR,
            epsilon1=[0.5],
            definitions=DEFINITIONS,
            targets={"promised": {"loss": "violation", "of": "noise", "times": 1, "plus": 0.5}},
        ),
        Problem(
            "paper.unequal_pair",
            {
                "example": "section6_two_points",
                "gamma": 0.3,
                "positive_mass": grids["positive_mass"],
            },
            LINEAR,
            epsilon1=[0.005],
            definitions=DEFINITIONS,
            targets={"promised": {"loss": "violation", "plus": 0.005}},
        ),
        *(
            Problem(
                name,
                generated | {parameter: grids[parameter]},
                LINEAR,
                epsilon1=[0.2],
                margins=[0.3],
                definitions=DEFINITIONS,
            )
            for name, parameter in [("paper.noisy", "noise"), ("paper.unequal", "positive_mass")]
        ),
    ]
