"""One data set with one similarity, and what the stages have stored about it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from simgood.core.distribution import Distribution
from simgood.core.options import value_text
from simgood.core.types import Matrix, Record
from simgood.theory.landmarks import landmark_distribution


@dataclass(frozen=True, eq=False)
class Case:
    problem: str
    similarity: str
    stored: dict[str, list[Record]]  # the records of each stage that was loaded

    @property
    def dataset(self) -> Record:
        return self.stored["datasets"][0]

    @property
    def parameters(self) -> Record:
        """Its place in the sweep: the values of the data's options, and of the similarity's."""
        return {**self.dataset["parameters"], **self.stored["matrices"][0].get("parameters", {})}

    @property
    def about(self) -> Record:
        """Its `parameters`, `setting` and `size`, from its measurements."""
        return self.measured("case")[0]

    @property
    def pair(self) -> Record:
        return {"problem": self.problem, "similarity": self.similarity}

    @property
    def place(self) -> Record:
        """The columns that tell it from every other case in a table."""
        return self.pair | {"case": case_name(self.about["parameters"])}

    @property
    def description(self) -> tuple[str, str, Record]:
        """The arguments with which `find_similarity` gives the similarity of its matrix."""
        options = dict(self.stored["matrices"][0]["similarity"])
        return self.dataset["kind"], options.pop("name"), options

    @cached_property
    def distribution(self) -> Distribution:
        return Distribution(self.dataset["y"], self.dataset["p"], self.dataset["objects"])

    @property
    def matrix(self) -> Matrix:
        matrix: Matrix = self.stored["matrices"][0]["matrix"]
        return matrix

    @cached_property
    def references(self) -> Distribution:
        """What the matrix's columns stand for: the rows themselves, or a sample of landmarks."""
        drawn = self.stored["matrices"][0].get("landmarks")
        return (
            self.distribution if drawn is None else landmark_distribution(self.distribution, drawn)
        )

    @property
    def sampled(self) -> bool:
        """In landmark mode a loss is an estimate of the loss with all rows as references."""
        return self.references is not self.distribution

    def records(self, stage: str, **wanted: Any) -> list[Record]:
        """The records of a stage whose fields have the wanted values."""
        return [
            record
            for record in self.stored.get(stage, [])
            if all(record.get(key) == value for key, value in wanted.items())
        ]

    def measured(self, table: str, **wanted: Any) -> list[Record]:
        return self.records("measurements", table=table, **wanted)


def case_name(parameters: Record) -> str:
    return " ".join(f"{key}={value_text(value)}" for key, value in parameters.items())
