"""Which experiments a config asks for, and which stored files each of them reads."""

from simgood.pipeline.assessments import PlannedAssessment
from simgood.pipeline.config import Settings
from simgood.pipeline.fingerprints import users_sources
from simgood.pipeline.searches import SearchPlan
from simgood.study.catalogue import EXPERIMENTS, experiment_of
from simgood.study.experiment import Experiment
from simgood.study.problems import Problem, configured_problems
from simgood.study.sizes import check_size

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
"""Tables over every problem, made by `study.measurements`."""

LEADERBOARD, MEAN_RANKS = "leaderboard", "mean_ranks"  # of the assessments


class Plan:
    """The experiments and problems of one resolved config."""

    def __init__(self, config: Settings) -> None:
        self.config = config
        self.problems: dict[str, Problem] = {}
        self.uses: dict[str, list[Problem]] = {}  # by the name of each experiment's table

        configured = configured_problems(config)
        for experiment in filter(self._is_asked_for, EXPERIMENTS.values()):
            self._add(experiment.name, experiment.built_in_problems(config["grids"]))
            if experiment.on_configured:
                self._add(experiment.name, configured)
        self.configured = {problem.name for problem in configured} & self.problems.keys()
        for problem in configured:
            if problem.name in self.configured and any(map(problem.sweep, problem.by_label)):
                self._add(f"sweep_{problem.name.partition('@')[0]}", [problem])
        for problem in self.problems.values():
            rows = 0 if problem.files else problem.rows  # a file's are known once it is read
            cases = max(map(problem.cases, problem.by_label))
            check_size(problem.name, rows, problem.landmarks, cases)

        self._requests = {
            (stage, problem.name)
            for name, problems in self.uses.items()
            for stage in (*experiment_of(name).reads, *experiment_of(name).solves)
            for problem in problems
        }
        self.assessments = {
            entry["name"]: PlannedAssessment(entry, config["seed"])
            for entry in config["assessments"]
        }
        self.search = SearchPlan(config)
        self.experiments = list(self.uses)
        self.figures = [name for name in self.uses if experiment_of(name).figure]
        self.figures += self.search.figures
        self.headlines = ["claims", *(n for n in self.uses if experiment_of(n).has("headline"))]

    def _is_asked_for(self, experiment: Experiment) -> bool:
        if not self.config["studies"]:
            return experiment.without_studies
        return experiment.study in self.config["studies"]

    def _add(self, experiment: str, problems: list[Problem]) -> None:
        """A problem that several experiments use is solved once."""
        for problem in problems:
            known = self.problems.setdefault(problem.name, problem)
            if known != problem:
                raise ValueError(f"{experiment} and another experiment differ on {problem.name}")
            self.uses.setdefault(experiment, []).append(known)

    def has(self, stage: str, problem: Problem, label: str) -> bool:
        """Only a kernel has duals. The learning study takes whole matrices that are not swept."""
        is_requested = (stage, problem.name) in self._requests
        if stage in ("duals", "proof_weights"):
            return problem.is_kernel(label)
        if stage == "transformed":
            return is_requested and problem.is_kernel(label)
        if stage == "reasonable_weights":
            return is_requested and problem.is_kernel(label) and bool(problem.taus)
        if stage == "trials":
            return is_requested and not problem.landmarks and not problem.sweep(label)
        if stage == "held_out":
            return is_requested and bool(problem.sweep(label))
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
        return self.stored_for(self.uses[experiment], experiment_of(experiment).reads)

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
        for conjecture in self.search.conjectures.values():
            files += users_sources(conjecture.user_codes)
        return list(dict.fromkeys(files))

    @property
    def other_formats(self) -> list[str]:
        """PNG is always written, because the report shows it."""
        return [name for name in self.config["figures"]["formats"] if name != "png"]

    @property
    def published(self) -> list[str]:
        """The reports, and every table and figure."""
        types = ["png", *self.other_formats]
        files = ["provenance.json"]
        tables = []
        figures = list(self.figures)
        if self.experiments:
            tables += [*MEASUREMENTS, *self.experiments, "claims", "evidence"]
            files += [f"tables/{name}.tex" for name in self.headlines]
        if self.experiments or self.search.conjectures:
            files += ["verified.txt", "report.html"]
        if self.assessments:
            tables.append(LEADERBOARD)
            figures.append(LEADERBOARD)
        if len(self.assessments) > 1:
            tables += [MEAN_RANKS, "rank_comparisons"]
            figures.append(MEAN_RANKS)
            files += ["leaderboard.txt", "leaderboard.html"]
        files += [f"tables/{name}.csv" for name in tables]
        files += [f"figures/{name}.{type_}" for name in figures for type_ in types]
        assessed = [file for each in self.assessments.values() for file in each.published]
        return [*(f"<results>/{file}" for file in files), *assessed, *self.search.published]

    @property
    def kept(self) -> list[str]:
        """Every stored stage that outlasts the run."""
        files = self.stored_for(list(self.problems.values()), STAGES)
        files += [file for each in self.assessments.values() for file in each.stored]
        files += self.search.stored
        return [file for file in files if not file.startswith("<results>/big_matrices/")]

    @property
    def checksums(self) -> list[str]:
        """The list of checksums of each job that stores a stage or a table."""
        stages = [file.removeprefix("<results>/").rpartition(".")[0] for file in self.kept]
        tables = [f"tables/{name}" for name in self.experiments]
        gathering = ["collect", "claims"] if self.experiments else []
        gathering += self.search.gathering_jobs
        return [f"<results>/checksums/{job}.sha256" for job in [*stages, *tables, *gathering]]
