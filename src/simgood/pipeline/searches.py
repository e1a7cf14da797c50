"""The conjectures and certificates of one config, and their files."""

from dataclasses import asdict

from simgood.core.options import Options
from simgood.study.conjectures import built_in
from simgood.study.conjectures.conjecture import Conjecture
from simgood.study.conjectures.worked import worked_examples


class SearchPlan:
    def __init__(self, config: Options) -> None:
        self.conjectures: dict[str, Conjecture] = {}
        self.origins: dict[str, str] = {}
        for origin, entries in built_in.planned(config).items():
            for entry in entries:
                self.conjectures[entry["name"]] = Conjecture(**entry)
                self.origins[entry["name"]] = origin

        worked = [n for n, each in worked_examples().items() if each.study in config["studies"]]
        self.certificates = [f"<results>/certificates/{name}.json" for name in worked]
        self.verdicts = [f"<results>/verdicts/{name}.json" for name in self.conjectures]
        self.table = ["<results>/tables/conjectures.csv"] if self.conjectures else []
        self.figures = [f"conjecture_{n}" for n in self.origins if self.origins[n] != "guarantee"]

    def settings(self, name: str) -> Options:
        """Without the number of starts, so that raising it keeps the batches that are done."""
        settings = asdict(self.conjectures[name])
        del settings["starts"]
        return settings

    def searches(self, name: str) -> list[str]:
        batches = self.conjectures[name].batches
        return [f"<results>/searches/{name}/{batch}.json" for batch in batches]

    @property
    def published(self) -> list[str]:
        examples = [f"<results>/tables/conjecture_{name}.csv" for name in self.conjectures]
        return [*self.table, *examples, *self.certificates]

    @property
    def stored(self) -> list[str]:
        return [
            *(file for name in self.conjectures for file in self.searches(name)),
            *self.verdicts,
        ]

    @property
    def gathering_jobs(self) -> list[str]:
        jobs = {"conjectures": self.table, "certificates": self.certificates}
        return [job for job, files in jobs.items() if files]
