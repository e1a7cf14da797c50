"""One entry of the config's `assessments`, or the part of it that one job needs."""

import json
import re
import shlex
from dataclasses import dataclass
from typing import Any, Self

from simgood.assessment.options import Measuring
from simgood.core.forms import flag_of
from simgood.core.options import Options, listed
from simgood.core.user_code import UserCode, is_user_code
from simgood.pipeline.recipes import settings_hash
from simgood.readers.options import Reading

FORMS = Reading.forms() | Measuring.forms()


@dataclass(frozen=True)
class AssessmentEntry:
    data: list[str] | dict[str, str]  # its files, which may be under the names of their inputs
    reading: Reading
    options: Measuring

    @classmethod
    def of(cls, entry: Options) -> Self:
        return cls(entry["files"], Reading.of_config(entry), Measuring.of_config(entry))

    @property
    def as_in_config(self) -> Options:
        """In this form it is a param of the jobs."""
        return {"files": self.data} | self.reading.given() | self.options.given()

    @property
    def data_files(self) -> list[str]:
        return list(self.data.values() if isinstance(self.data, dict) else self.data)

    @property
    def files(self) -> list[str]:
        return [*self.data_files, *self.reading.files()]

    @property
    def user_codes(self) -> list[UserCode]:
        named = []
        for entry in self.options.entries:
            named += [entry.choice, *listed(entry.options.get("transform"))]
        return [UserCode(name) for name in named if isinstance(name, str) and is_user_code(name)]

    def command(self, out: str) -> str:
        """The one that gives the same numbers."""
        words = ["simgood", "assess", *self.data_files]
        for name, value in (self.reading.given() | self.options.given()).items():
            if value is True:
                words.append(flag_of(name))
            elif value is False:
                words.append(flag_of(f"no_{name}"))
            elif "nargs" in FORMS[name].flag:
                words += [flag_of(name), *map(str, value)]
            else:
                for each in listed(value):
                    words += [flag_of(name), _word(each)]
        return shlex.join([*words, "--out", out])


@dataclass(frozen=True)
class CandidateJob:
    name: str  # in the ranking
    input: str  # empty for a combination
    settings: Options  # the entry as in a config, less all that this candidate does not depend on
    entries: int  # about how many numbers it holds at once
    programs: int  # how many it solves for each margin and split

    @property
    def entry(self) -> AssessmentEntry:
        return AssessmentEntry.of(self.settings)

    @property
    def label(self) -> str:
        """Its file's name, which stays the same when other candidates come and go."""
        similarities = self.settings["similarity"] if self.input else []
        names = [self.input or self.name, *(each["name"] for each in similarities)]
        safe = re.sub(r"[^\w+-]+", ".", ".".join(names), flags=re.ASCII)[:80].strip(".-")
        return f"{safe}.{settings_hash([self.input, similarities])[:6]}".lstrip(".")


def _word(value: Any) -> str:
    if not isinstance(value, dict):
        return str(value)
    return str(value["name"]) if len(value) == 1 else json.dumps(value)
