"""The problems that a study solves: the user's, and the paper's own."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from simgood.pipeline.config import Settings, is_kernel, kind_of, label_of
from simgood.pipeline.sizes import estimated_rows

DEFINITIONS = ["balanced", "unweighted", "signed"]
JUST_UNDER = 1 / (1 + 1e-6)
LINEAR = [{"name": "linear"}]
SECTION6 = [{"name": "linear"}, {"name": "square_root"}, {"name": "distance"}]
USUAL_ROWS = 600  # no source has more unless it is asked to


@dataclass(frozen=True)
class Problem:
    """A data set, or a sweep of them, with what to solve on it.

    Each combination of the `sweep` values is one case. With no `kernel_margins` a case uses the
    margin that it was built to have. A target asks for the best margin at the loss
    ε = plus + times × (the case's parameter `of`).
    """

    name: str
    data: Settings
    similarities: list[Settings]
    epsilon1: list[float]
    sweep: dict[str, list[float]] = field(default_factory=dict)
    kernel_margins: list[float] = field(default_factory=list)
    margins: list[float] = field(default_factory=list)
    definitions: list[str] = field(default_factory=lambda: ["balanced"])
    targets: dict[str, Settings] = field(default_factory=dict)
    landmarks: int | None = None  # compare with this many sampled rows, and not with all

    @cached_property
    def by_label(self) -> dict[str, Settings]:
        """Each similarity in full. Real features have units, so they are standardised."""
        real = self.data.keys() & {"builtin", "file"} and kind_of(self.data) == "features"
        return {label_of(s): ({"standardize": True} if real else {}) | s for s in self.similarities}

    def is_kernel(self, label: str) -> bool:
        """Whether it gets SVM duals, which need the whole matrix."""
        return not self.landmarks and is_kernel(self.data, self.by_label[label])

    @property
    def files(self) -> list[str]:
        return [self.data[key] for key in ("file", "labels") if key in self.data]

    @cached_property
    def rows(self) -> int:
        """About the rows of its largest case, before anything is read or drawn."""
        rows = max(self.sweep.get("rows", [self.data.get("rows", USUAL_ROWS)]))
        if "file" in self.data:
            rows = estimated_rows(Path(self.data["file"]), kind_of(self.data))
        return int(rows) * (2 if self.data.get("noise") or "noise" in self.sweep else 1)

    @property
    def entries(self) -> int:
        """About the entries of its matrix."""
        return self.rows * min(self.rows, self.landmarks or self.rows)


def configured_problems(config: Settings) -> list[Problem]:
    grids = {key: config["grids"][key] for key in ("epsilon1", "kernel_margins", "margins")}
    problems = []
    for entry in map(dict, config["problems"]):
        name, replicates = entry.pop("name"), entry.pop("replicates", 0)
        # Seeds follow names, so each replicate is drawn afresh.
        names = [f"{name}@{number + 1}" for number in range(replicates)] or [name]
        problems += [Problem(name, **entry, **grids) for name in names]
    return problems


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
            {"generator": "circle"},
            [{"name": "gaussian", "width": 0.7, "absolute": True}],
            epsilon1=[0.2],
            sweep={"rows": sorted(grids["refinements"])},
            kernel_margins=[0.2],
        ),
        Problem(
            "paper.section5",
            {"example": "section5"},
            LINEAR,
            epsilon1=grids["epsilon1"],
            sweep={"gamma": gammas, "epsilon": epsilons},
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
            {"example": "sharp"},
            LINEAR,
            epsilon1=grids["epsilon1"],
            sweep={"gamma": gammas, "mass": [2 * epsilon for epsilon in epsilons]},
            targets=sharp_targets,
        ),
        Problem(
            "paper.sharp_unequal",
            {"example": "sharp_unequal"},
            LINEAR,
            epsilon1=[0.05],
            sweep={"gamma": [min(gammas)], "mass": [0.1], "pi": [0.5, 0.6, 0.7, 0.8, 0.9, 0.99]},
            targets=sharp_targets,
        ),
        # A kernel that loses its short points. With a large ε₀, the terms in ε₀ can be tested.
        Problem(
            "paper.lossy",
            {"example": "sharp", "gamma": 0.001},
            LINEAR,
            epsilon1=[0.1, 0.01],
            sweep={"mass": [0.2, 0.6, 0.8]},
            kernel_margins=[0.5],
        ),
        Problem(
            "paper.worst_case",
            {"example": "section5"},
            LINEAR,
            epsilon1=grids["epsilon1"][:1],
            sweep={"gamma": [0.3, 0.1, 0.03], "epsilon": [0.1, 0.01, 0.001]},
            targets=no_loss,
        ),
        Problem(
            "paper.two_points",
            {"example": "section6_two_points"},
            SECTION6,
            epsilon1=grids["epsilon1"],
            sweep={"gamma": gammas},
            definitions=["balanced", "unweighted"],
            targets=no_loss,
        ),
        Problem(
            "paper.four_points",
            {"example": "section6_four_points"},
            SECTION6,
            epsilon1=grids["epsilon1"][:1],
            sweep={"gamma": gammas, "epsilon": epsilons},
            targets=no_loss,
        ),
        Problem(
            "paper.coin",
            {"example": "coin"},
            LINEAR,
            epsilon1=[0.1],
            sweep={"share": [0.5, 0.2]},
            margins=[0.2],
            definitions=DEFINITIONS,
        ),
        Problem(
            "paper.noisy_pair",
            {"example": "opposites"},
            LINEAR,
            epsilon1=[0.5],
            sweep={"noise": grids["noise"]},
            definitions=DEFINITIONS,
            targets={"promised": {"loss": "violation", "of": "noise", "times": 1, "plus": 0.5}},
        ),
        Problem(
            "paper.unequal_pair",
            {"example": "section6_two_points", "gamma": 0.3},
            LINEAR,
            epsilon1=[0.005],
            sweep={"positive_mass": grids["positive_mass"]},
            definitions=DEFINITIONS,
            targets={"promised": {"loss": "violation", "plus": 0.005}},
        ),
        *(
            Problem(
                name,
                generated,
                LINEAR,
                epsilon1=[0.2],
                sweep={parameter: grids[parameter]},
                margins=[0.3],
                definitions=DEFINITIONS,
            )
            for name, parameter in [("paper.noisy", "noise"), ("paper.unequal", "positive_mass")]
        ),
    ]
