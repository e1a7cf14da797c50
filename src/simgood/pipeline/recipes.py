"""What each job's results were made from, kept beside them in recipes/.

Snakemake keeps its own record in .snakemake/, which a copied study lacks or has from another run.
A recipe travels with the results. It has a hash of the job's settings, and checksums of the files
that the job read and of its list of what it wrote. A job whose recipe differs is run again.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simgood.core.errors import InputError
from simgood.core.files import write_text
from simgood.pipeline.checksums import sha256, sha256_when_planned


def settings_hash(settings: Any) -> str:
    text = json.dumps(settings, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Recipe:
    path: str
    settings: str  # the hash of the job's params, which cover its code, and of its files' names

    def has_these_settings(self) -> bool:
        return bool(self._stored().get("settings") == self.settings)

    def is_current(self) -> bool:
        """A file that is missing does not count: a big matrix is removed once it is used."""
        if not self.has_these_settings():
            return False
        for name, checksum in self._stored()["files"].items():
            file = os.path.normpath(Path(self.path).parent / name)
            if Path(file).is_file() and sha256_when_planned(file) != checksum:
                return False
        return True

    @contextmanager
    def followed(self, files: Iterable[Path], users_files: dict[str, str]) -> Iterator[None]:
        """Around a job. `users_files` has the checksums that they had when the job was planned."""
        path = Path(self.path)
        path.unlink(missing_ok=True)
        _check_unchanged(users_files)
        yield
        _check_unchanged(users_files)
        present = filter(Path.exists, files)
        checksums = {os.path.relpath(file, path.parent): sha256(file) for file in present}
        write_text(path, json.dumps({"settings": self.settings, "files": checksums}, indent=1))

    def _stored(self) -> dict[str, Any]:
        try:
            stored = json.loads(Path(self.path).read_bytes())
            return {"settings": stored["settings"], "files": dict(stored["files"])}
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return {}


def _check_unchanged(users_files: dict[str, str]) -> None:
    for file, checksum in users_files.items():
        if sha256(file) != checksum:
            raise InputError(f"{file} changed while the workflow was running; run it again")
