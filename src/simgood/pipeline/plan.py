"""Which experiments a config asks for, and which stored files each of them reads."""

from dataclasses import dataclass

from simgood.pipeline.config import Settings
from simgood.pipeline.problems import Problem, configured_problems, paper_problems
from simgood.pipeline.sizes import check_size

STAGES = (
    "datasets",
    "matrices",
    "duals",
    "proof_weights",
    "best_weights",
    "trials",
    "measurements",
)
KEPT_ENTRIES = 10_000_000  # a larger matrix is removed once it has been measured

MEASUREMENTS = (
    "duals",
    "kernel_losses",
    "path_weights",
    "proofs",
    "similarity_losses",
    "best_margins",
    "identities",
    "trial_margins",
)
"""Tables over every problem, made by `studies.measurements`."""


@dataclass(frozen=True)
class Experiment:
    """`simgood.studies.NAME.table` makes its table, `simgood.reporting.figures.NAME` its figure."""

    study: str
    problems: tuple[str, ...]  # "*" stands for the problems in the config
    reads: tuple[str, ...] = ("measurements",)
    figure: bool = True


EXPERIMENTS = {
    "bound_comparison": Experiment("bounds", ("paper.section5", "paper.sharp", "paper.lossy")),
    "section5": Experiment(
        "tightness", ("paper.section5",), ("measurements", "datasets", "matrices", "best_weights")
    ),
    "gap": Experiment("tightness", ("paper.section5", "paper.sharp", "paper.sharp_unequal")),
    "goodness_curves": Experiment("bounds", ("*",)),
    "proof_at_work": Experiment(
        "bounds", ("paper.plane",), ("datasets", "matrices", "duals", "proof_weights")
    ),
    "section6": Experiment("discussion", ("paper.two_points", "paper.four_points")),
    "noise": Experiment(
        "discussion",
        ("paper.noisy_pair", "paper.unequal_pair", "paper.noisy", "paper.unequal", "paper.coin"),
    ),
    "continuous": Experiment(
        "bounds", ("paper.continuous",), ("measurements", "datasets", "matrices", "proof_weights")
    ),
    "learning_curves": Experiment("learning", ("*",), ("measurements", "trials")),
    "landmark_theorem": Experiment("learning", ("paper.plane", "*"), ("trials",)),
    "worst_case": Experiment(
        "learning", ("paper.worst_case",), ("datasets", "matrices", "best_weights")
    ),
    "induced_distance": Experiment("learning", ("*",), ("measurements", "trials")),
    "headroom": Experiment("learning", ("*",), ("measurements", "trials")),
    "summary": Experiment("bounds", ("*",), figure=False),
}
HEADLINES = ("claims", "gap", "summary")  # the tables that are also written as LaTeX


class Plan:
    """The experiments and problems of one resolved config."""

    def __init__(self, config: Settings) -> None:
        self.config = config
        pools = {"*": configured_problems(config)} | {p.name: [p] for p in paper_problems(config)}
        self.uses = {
            name: [problem for key in experiment.problems for problem in pools[key]]
            for name, experiment in EXPERIMENTS.items()
            if experiment.study in config["studies"] and any(map(pools.get, experiment.problems))
        }
        self.problems = {p.name: p for problems in self.uses.values() for p in problems}
        for problem in self.problems.values():
            if not problem.files:  # their rows are known only once they are read
                check_size(problem.name, problem.rows, problem.landmarks)
        self.tried = {
            problem.name
            for name, problems in self.uses.items()
            for problem in problems
            if "trials" in EXPERIMENTS[name].reads and not problem.landmarks
        }
        self.experiments = list(self.uses)
        self.figures = [name for name in self.uses if EXPERIMENTS[name].figure]
        self.headlines = [name for name in HEADLINES if name == "claims" or name in self.uses]

    def stored(self, problem: Problem, label: str, stages: tuple[str, ...]) -> list[str]:
        """The files that these stages store for one similarity. Only a kernel has a dual,
        and only a whole matrix in the learning study has trials."""
        own = f"{problem.name}/{label}"
        files = {"datasets": f"datasets/{problem.name}"}
        files |= {"matrices": f"big_matrices/{own}"} if problem.entries > KEPT_ENTRIES else {}
        return [
            f"<results>/{files.get(stage, f'{stage}/{own}')}.npz"
            for stage in stages
            if (stage not in ("duals", "proof_weights") or problem.is_kernel(label))
            and (stage != "trials" or problem.name in self.tried)
        ]

    def stored_for(self, problems: list[Problem], stages: tuple[str, ...]) -> list[str]:
        """The same for every similarity of several problems."""
        files = (self.stored(p, label, stages) for p in problems for label in p.by_label)
        return list(dict.fromkeys(file for some in files for file in some))

    @property
    def published(self) -> list[str]:
        """The report, and every table and figure."""
        types = dict.fromkeys(["png", *self.config["figures"]["formats"]])
        tables = [*MEASUREMENTS, *self.experiments, "claims", "evidence"]
        files = ["report.html", "provenance.json"]
        files += [f"tables/{name}.csv" for name in tables]
        files += [f"tables/{name}.tex" for name in self.headlines]
        files += [f"figures/{name}.{type_}" for name in self.figures for type_ in types]
        return [f"<results>/{file}" for file in files]

    @property
    def kept(self) -> list[str]:
        """Every stored stage that outlasts the run."""
        files = self.stored_for(list(self.problems.values()), STAGES)
        return [file for file in files if not file.startswith("<results>/big_matrices/")]

    @property
    def checksums(self) -> list[str]:
        """The list of checksums of each job that stores a stage or a table."""
        stages = [file.removeprefix("<results>/").removesuffix(".npz") for file in self.kept]
        tables = [f"tables/{name}" for name in self.experiments]
        return [
            f"<results>/checksums/{job}.sha256" for job in [*stages, *tables, "collect", "claims"]
        ]
