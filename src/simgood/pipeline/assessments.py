"""The config's `assessments`, as one job for each candidate.

Which candidates there are depends on what is in the files. So those are read once, before any job,
and the answer is kept under a hash of the entry, the files and the code.
"""

import json
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

from simgood.assessment.folder import ALWAYS
from simgood.core.errors import InputError
from simgood.core.files import write_text
from simgood.core.options import Options
from simgood.pipeline.assessment_entry import AssessmentEntry, CandidateJob
from simgood.pipeline.builtin_tables import builtin_entry
from simgood.pipeline.checksums import sha256_when_planned
from simgood.pipeline.fingerprints import fingerprint
from simgood.pipeline.recipes import settings_hash

KEPT_JOBS = Path(".snakemake/simgood-candidates")


class PlannedAssessment:
    def __init__(self, entry: Options, seed: int) -> None:
        self.name = entry["name"]
        if "builtin" in entry:
            entry = builtin_entry(entry["builtin"]) | entry
        self.entry = AssessmentEntry.of({"seed": seed} | entry)
        self.files, self.user_codes = self.entry.files, self.entry.user_codes
        self.jobs = {job.label: job for job in self._jobs()}

    @cached_property
    def checksums(self) -> dict[str, str]:
        return {file: sha256_when_planned(file) for file in self.files}

    @property
    def stored(self) -> list[str]:
        return [f"<results>/candidates/{self.name}/{label}.npz" for label in self.jobs]

    @property
    def published(self) -> list[str]:
        return [f"<results>/assessments/{self.name}/{name}" for name in ALWAYS]

    def _jobs(self) -> list[CandidateJob]:
        code = fingerprint("simgood.pipeline.candidate_jobs", user_codes=self.user_codes)
        key = settings_hash([self.entry.as_in_config, self.checksums, code])
        kept = KEPT_JOBS / f"{key}.json"
        if not kept.is_file():
            from simgood.pipeline.candidate_jobs import candidate_jobs

            try:
                write_text(kept, json.dumps([asdict(job) for job in candidate_jobs(self.entry)]))
            except InputError as error:
                raise InputError(f"config: the assessment {self.name}: {error}") from None
        return [CandidateJob(**job) for job in json.loads(kept.read_bytes())]
