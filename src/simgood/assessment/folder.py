"""An assessment's folder. Only what simgood wrote there is ever replaced or removed.

A list in the folder has the checksum of each such file. The first release kept no list, so its
files are known by how they start.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from simgood.assessment.options import Measuring
from simgood.core.errors import InputError
from simgood.core.files import UNFINISHED, encoded, write_together

LIST, KEY = ".simgood.json", "sha256 of the files that simgood wrote"
TABLES = (
    "summary",
    "comparisons",
    "classes",
    "confusion",
    "rows",
    "goodness",
    "weights",
    "diagnosis",
    "learners",
)
ALWAYS = (*(f"{name}.csv" for name in TABLES), "model.npz", "report.html")
ON_REQUEST = {"baselines": "baselines.csv", "combine": "members.csv"}
EVERY_FILE = (*ALWAYS, *ON_REQUEST.values())
ERRORS = b"balanced_error,balanced_error_low,balanced_error_high,error"
FIRST_RELEASE = {
    "summary.csv": b"similarity,rank,positive," + ERRORS + b",majority_error,beats_chance,"
    b"tied_with_best,setting,margin\n",
    "goodness.csv": b"similarity,view,definition,loss,split,margin,value,lower,upper,basis,"
    b"guarantee\n",
    "weights.csv": b"id,label,similarity,weight,held_out_error\n",
    "diagnosis.csv": b"similarity,kernel,asymmetry,negative_eigenvalues,negative_share,"
    b"smallest_eigenvalue,minimum,maximum,duplicate_rows,conflicting_objects,positive_mass,"
    b"alignment\n",
    "baselines.csv": b"similarity,method," + ERRORS + b",enough_landmarks,most_landmarks\n",
    "report.html": b'<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
    b'<meta name="viewport" content="width=device-width, initial-scale=1">\n'
    b'<link rel="icon" href="data:,">\n'
    b"<title>How good is the similarity for these labels?</title>\n",
}


def files_for(options: Measuring) -> list[str]:
    """Those that an assessment with these options writes."""
    return [*ALWAYS, *(name for option, name in ON_REQUEST.items() if getattr(options, option))]


def check_folder(folder: Path, names: Iterable[str]) -> None:
    """That files of these names can be written, with nothing lost."""
    existing = next(path for path in (folder.resolve(), *folder.resolve().parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(
            f"cannot write to {folder}: {existing} is not a writable folder; change --out"
        )
    ours = _ours(folder)
    if others := [name for name in names if os.path.lexists(folder / name) and name not in ours]:
        raise InputError(
            f"{folder} has {', '.join(others)}, which simgood did not write, or which changed "
            "since; move such files away, or choose another folder with --out"
        )


def write_folder(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """The list is written first, with the old checksums too, in case the rest is interrupted. From
    the first file that is replaced until the last, a file in the folder says that it is mixed."""
    check_folder(folder, files)
    old, new = _ours(folder), {name: _sha256(encoded(each)) for name, each in files.items()}
    both = {name: [each[name] for each in (old, new) if name in each] for name in old | new}
    write_together({folder / LIST: json.dumps({KEY: both}, indent=1)})
    marked = {**files, UNFINISHED: "simgood was stopped while it wrote here. Assess again.\n"}
    write_together({folder / name: contents for name, contents in marked.items()})
    for stale in old.keys() - new.keys():
        (folder / stale).unlink()
    (folder / UNFINISHED).unlink()
    now = {name: [checksum] for name, checksum in new.items()}
    write_together({folder / LIST: json.dumps({KEY: now}, indent=1)})


def _ours(folder: Path) -> dict[str, str]:
    """The files that are as simgood left them, with their checksums."""
    listed, ours = _listed(folder / LIST), {}
    for name in EVERY_FILE:
        if (path := folder / name).is_file() and not path.is_symlink():
            contents = path.read_bytes()
            is_unlisted = name not in listed and name in FIRST_RELEASE
            is_first_releases = is_unlisted and contents.startswith(FIRST_RELEASE[name])
            if is_first_releases or _sha256(contents) in listed.get(name, ()):
                ours[name] = _sha256(contents)
    return ours


def _listed(path: Path) -> dict[str, list[str]]:
    try:
        return dict(json.loads(path.read_bytes())[KEY]) if path.exists() else {}
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is not simgood's list of its files; move it away") from None


def _sha256(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()
