"""Which experiments a config asks for, and which stored files each of them reads."""

from dataclasses import dataclass

from simgood.pipeline.assessments import PlannedAssessment
from simgood.pipeline.built_in_problems import paper_problems
from simgood.pipeline.config import Settings
from simgood.pipeline.fingerprints import users_sources
from simgood.pipeline.problems import Problem, configured_problems
from simgood.pipeline.sizes import check_size

STAGES = (
    "datasets",
    "matrices",
    "duals",
    "proof_weights",
    "best_weights",
    "transformed",
    "reasonable_weights",
    "trials",
    "held_out",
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


WORKED_EXAMPLES = ("paper.section5", "paper.sharp", "paper.lossy")
NOISY_EXAMPLES = ("paper.noisy_pair", "paper.noisy", "paper.coin")
COUNTER_EXAMPLES = ("paper.counter_examples", "paper.five_points")
WITH_MATRICES = ("measurements", "datasets", "matrices")
EXPERIMENTS = {
    "answer": Experiment("bounds", ("paper.sharp",)),
    "bound_comparison": Experiment("bounds", WORKED_EXAMPLES),
    "section5": Experiment("tightness", ("paper.section5",), (*WITH_MATRICES, "best_weights")),
    "gap": Experiment("tightness", ("paper.section5", "paper.sharp", "paper.sharp_unequal")),
    "goodness_curves": Experiment("bounds", ("*",)),
    "proof_at_work": Experiment(
        "bounds", ("paper.plane",), ("datasets", "matrices", "duals", "proof_weights")
    ),
    "section6": Experiment("discussion", ("paper.two_points", "paper.four_points")),
    "cloud": Experiment("discussion", ("paper.cloud", "paper.cloud_reduced", "paper.segments")),
    "transforms": Experiment(
        "discussion", (*WORKED_EXAMPLES, "paper.cloud", "paper.cloud_reduced", "*")
    ),
    "one_sided_cloud": Experiment("discussion", ("paper.one_sided_cloud",), figure=False),
    "three_points": Experiment("discussion", ("paper.three_points",), WITH_MATRICES),
    "counter_examples": Experiment("discussion", COUNTER_EXAMPLES, WITH_MATRICES, figure=False),
    "any_transform": Experiment(
        "discussion", ("paper.worst_cloud", *COUNTER_EXAMPLES), WITH_MATRICES
    ),
    "reasonable_points": Experiment("discussion", (*WORKED_EXAMPLES, "paper.reasonable", "*")),
    "noise": Experiment("discussion", (*NOISY_EXAMPLES, "paper.unequal_pair", "paper.unequal")),
    "ambiguous_removed": Experiment(
        "discussion", (*NOISY_EXAMPLES, "paper.noisy_sharp", "*"), figure=False
    ),
    "continuous": Experiment("bounds", ("paper.continuous",), (*WITH_MATRICES, "proof_weights")),
    "learning_curves": Experiment("learning", ("*",), ("measurements", "trials")),
    "landmark_theorem": Experiment("learning", ("paper.plane", "*"), ("trials",)),
    "worst_case": Experiment(
        "learning", ("paper.worst_case",), ("datasets", "matrices", "best_weights")
    ),
    "induced_distance": Experiment("learning", ("*",), ("measurements", "trials")),
    "headroom": Experiment("learning", ("*",), ("measurements", "trials")),
    "summary": Experiment("bounds", ("*",), figure=False),
}
TRIALS = [name for name, experiment in EXPERIMENTS.items() if "trials" in experiment.reads]
"""These experiments also have `trials`, the solves and draws that their tables are made from."""

SWEEP = Experiment("", (), ("measurements", "held_out"))  # one for each problem with a sweep
WITHOUT_STUDIES = ("goodness_curves", "summary")  # what `studies: []` makes, besides the sweeps
LEADERBOARD = "leaderboard"  # of the assessments
HEADLINES = ("claims", "gap", "summary")  # the tables that are also written as LaTeX


def module_of(experiment: str) -> str:
    """The name that its modules have, in `studies` and in `reporting.figures`."""
    return experiment if experiment in (*EXPERIMENTS, LEADERBOARD) else "sweep"


class Plan:
    """The experiments and problems of one resolved config."""

    def __init__(self, config: Settings) -> None:
        self.config = config
        configured = configured_problems(config)
        pools = {"*": configured} | {problem.name: [problem] for problem in paper_problems(config)}
        self.uses = {
            name: [problem for key in experiment.problems for problem in pools[key]]
            for name, experiment in EXPERIMENTS.items()
            if self._is_asked_for(name) and any(pools[key] for key in experiment.problems)
        }
        self.problems = {p.name: p for problems in self.uses.values() for p in problems}
        self.tried = {p.name for name in TRIALS for p in self.uses.get(name, [])}
        self.configured = {problem.name for problem in configured} & self.problems.keys()
        for problem in configured:
            if problem.name in self.configured and any(map(problem.sweep, problem.by_label)):
                self.uses.setdefault(f"sweep_{problem.name.partition('@')[0]}", []).append(problem)
        for problem in self.problems.values():
            rows = 0 if problem.files else problem.rows  # a file's are known once it is read
            check_size(
                problem.name, rows, problem.landmarks, max(map(problem.cases, problem.by_label))
            )

        self.assessments = {
            entry["name"]: PlannedAssessment(entry, config["seed"])
            for entry in config["assessments"]
        }
        self.experiments = list(self.uses)
        self.figures = [name for name in self.uses if EXPERIMENTS.get(name, SWEEP).figure]
        self.headlines = [name for name in HEADLINES if name == "claims" or name in self.uses]

    def _is_asked_for(self, name: str) -> bool:
        studies = self.config["studies"]
        return EXPERIMENTS[name].study in studies if studies else name in WITHOUT_STUDIES

    def _is_used_by(self, experiment: str, problem: Problem) -> bool:
        return any(other.name == problem.name for other in self.uses.get(experiment, []))

    def has(self, stage: str, problem: Problem, label: str) -> bool:
        """Only a kernel has duals. The learning study takes whole matrices that are not swept."""
        if stage in ("duals", "proof_weights"):
            return problem.is_kernel(label)
        if stage == "transformed":
            return problem.is_kernel(label) and self._is_used_by("transforms", problem)
        if stage == "reasonable_weights":
            is_asked = bool(problem.taus) and self._is_used_by("reasonable_points", problem)
            return problem.is_kernel(label) and is_asked
        if stage == "trials":
            return problem.name in self.tried and not problem.landmarks and not problem.sweep(label)
        if stage == "held_out":
            return problem.name in self.configured and bool(problem.sweep(label))
        return True

    def stored(self, problem: Problem, label: str, stages: tuple[str, ...]) -> list[str]:
        """The files that these stages store for one similarity."""
        files = {stage: f"{stage}/{problem.name}/{label}" for stage in stages}
        files["datasets"] = f"datasets/{problem.name}"
        if problem.stored_entries(label) > KEPT_ENTRIES:
            files["matrices"] = f"big_matrices/{problem.name}/{label}"
        wanted = [stage for stage in stages if self.has(stage, problem, label)]
        return [f"<results>/{files[stage]}.npz" for stage in wanted]

    def read_by(self, experiment: str) -> list[str]:
        return self.stored_for(self.uses[experiment], EXPERIMENTS.get(experiment, SWEEP).reads)

    def every(self, stage: str) -> list[str]:
        return self.stored_for(list(self.problems.values()), (stage,))

    def stored_for(self, problems: list[Problem], stages: tuple[str, ...]) -> list[str]:
        """The same for every similarity of several problems."""
        files = (self.stored(p, label, stages) for p in problems for label in p.by_label)
        return list(dict.fromkeys(file for some in files for file in some))

    @property
    def users_files(self) -> list[str]:
        """The data files, and the user's own code with what it imports."""
        files = []
        for problem in self.problems.values():
            files += problem.files
            codes = [code for entry in problem.by_label.values() for code in entry.user_codes]
            files += users_sources([*problem.source.user_codes, *codes])
        for assessment in self.assessments.values():
            files += assessment.files
            files += users_sources(assessment.user_codes)
        return list(dict.fromkeys(files))

    @property
    def other_formats(self) -> list[str]:
        """PNG is always written, because the report shows it."""
        return [name for name in self.config["figures"]["formats"] if name != "png"]

    @property
    def published(self) -> list[str]:
        """The reports, and every table and figure."""
        types, files = ["png", *self.other_formats], ["provenance.json"]
        tables, figures = [], list(self.figures)
        if self.experiments:
            tables += [*MEASUREMENTS, *self.experiments, "claims", "evidence"]
            files += ["verified.txt", "report.html", *(f"tables/{n}.tex" for n in self.headlines)]
        if self.assessments:
            tables.append(LEADERBOARD)
            figures.append(LEADERBOARD)
        files += [f"tables/{name}.csv" for name in tables]
        files += [f"figures/{name}.{type_}" for name in figures for type_ in types]
        assessed = [file for each in self.assessments.values() for file in each.published]
        return [*(f"<results>/{file}" for file in files), *assessed]

    @property
    def kept(self) -> list[str]:
        """Every stored stage that outlasts the run."""
        files = self.stored_for(list(self.problems.values()), STAGES)
        files += [file for each in self.assessments.values() for file in each.stored]
        return [file for file in files if not file.startswith("<results>/big_matrices/")]

    @property
    def checksums(self) -> list[str]:
        """The list of checksums of each job that stores a stage or a table."""
        stages = [file.removeprefix("<results>/").removesuffix(".npz") for file in self.kept]
        tables = [f"tables/{name}" for name in self.experiments]
        gathering = ["collect", "claims"] if self.experiments else []
        return [f"<results>/checksums/{job}.sha256" for job in [*stages, *tables, *gathering]]
