"""The config's `assessments`, as one job for each candidate.

Which candidates there are depends on what is in the files. So those are read once, before any job,
and the answer is kept under a hash of the entry, the files and the code.
"""

import hashlib
import json
import re
import shlex
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from simgood.assessment.folder import TABLES
from simgood.core.errors import InputError
from simgood.core.files import write_text
from simgood.core.options import Options
from simgood.core.user_code import UserCode, is_user_code
from simgood.pipeline.checksums import sha256_when_planned
from simgood.pipeline.fingerprints import fingerprint

LINEUPS = Path(".snakemake/simgood-lineups")
FILE_KEYS = ("files", "labels", "ids", "test", "test_labels")


@dataclass(frozen=True)
class CandidateJob:
    """`options` are those of `simgood.assess`, less all that this candidate does not depend on."""

    name: str  # in the ranking
    input: str  # empty for a combination
    options: Options
    entries: int  # about how many numbers it holds at once
    programs: int  # how many it solves for each margin and split

    @property
    def label(self) -> str:
        """Its file's name, which stays the same when other candidates come and go."""
        entries = self.options["similarity"] if self.input else []
        names = [self.input or self.name, *(entry["name"] for entry in entries)]
        safe = re.sub(r"[^\w+-]+", ".", ".".join(names), flags=re.ASCII)[:80].strip(".-")
        return f"{safe}.{_hash([self.input, entries])[:6]}".lstrip(".")

    @property
    def files(self) -> list[str]:
        return files_in(self.options)

    @property
    def user_codes(self) -> list[UserCode]:
        return user_codes_in(self.options)


class PlannedAssessment:
    def __init__(self, entry: Options, seed: int) -> None:
        self.name = entry["name"]
        self.options: Options = {"seed": seed} | {
            key: value for key, value in entry.items() if key != "name"
        }
        self.files, self.user_codes = files_in(self.options), user_codes_in(self.options)
        self.jobs = {job.label: job for job in self._lineup()}

    @cached_property
    def checksums(self) -> dict[str, str]:
        return {file: sha256_when_planned(file) for file in self.files}

    @property
    def stored(self) -> list[str]:
        return [f"<results>/candidates/{self.name}/{label}.npz" for label in self.jobs]

    @property
    def published(self) -> list[str]:
        names = ["report.html", "model.npz", *(f"{table}.csv" for table in TABLES)]
        return [f"<results>/assessments/{self.name}/{name}" for name in names]

    @property
    def command(self) -> str:
        """The one that gives the same numbers."""
        words = ["simgood", "assess", *self.options["files"]]
        for key, value in self.options.items():
            flag = f"--{key.replace('_', '-')}"
            if key == "margins":
                words += [flag, *map(str, value)]
            elif key == "standardize" and not value:
                words.append("--no-standardize")
            elif value is True:
                words.append(flag)
            elif key != "files" and value is not False:
                words += [word for each in _listed(value) for word in (flag, _word(each))]
        return shlex.join([*words, "--out", self.name])

    def _lineup(self) -> list[CandidateJob]:
        code = fingerprint("simgood.pipeline.lineups", user_codes=self.user_codes)
        kept = LINEUPS / f"{_hash([self.options, self.checksums, code])}.json"
        if not kept.is_file():
            from simgood.pipeline.lineups import candidate_jobs

            try:
                write_text(kept, json.dumps([vars(job) for job in candidate_jobs(self.options)]))
            except InputError as error:
                raise InputError(f"config: the assessment {self.name}: {error}") from None
        return [CandidateJob(**job) for job in json.loads(kept.read_bytes())]


def files_in(options: Options) -> list[str]:
    given = [options[key] for key in FILE_KEYS if key in options]
    by_input = [list(each.values()) if isinstance(each, dict) else each for each in given]
    return [file for each in by_input for file in _listed(each)]


def user_codes_in(options: Options) -> list[UserCode]:
    entries = options.get("similarity") or []
    named = [
        each
        for entry in entries
        for key in ("name", "transform")
        for each in _listed(entry.get(key))
    ]
    return [UserCode(name) for name in named if is_user_code(name)]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _word(value: Any) -> str:
    if isinstance(value, dict):
        return str(value["name"]) if len(value) == 1 else json.dumps(value)
    return str(value)


def _hash(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]
