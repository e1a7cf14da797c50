"""Checksums of what each job wrote, so that a later change to it cannot pass for a result.

A job's list is in the format of `sha256sum`, with paths relative to the list itself.
"""

import hashlib
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from simgood.core.errors import InputError
from simgood.core.files import write_text

SUFFIX = ".sha256"


def sha256(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def sha256_when_planned(path: str) -> str:
    """For planning a run, which asks about one file many times."""
    return sha256(path)


def write_list(path: Path, files: Iterable[Path]) -> None:
    lines = (f"{sha256(file)}  {os.path.relpath(file, path.parent)}\n" for file in files)
    write_text(path, "".join(lines))


def damaged(lists: Iterable[str | Path]) -> list[str]:
    """The files that differ from their checksums. A missing one is simply made again."""
    found = []
    for path in filter(Path.exists, map(Path, lists)):
        entries = [line.partition("  ") for line in path.read_text("utf-8", "replace").splitlines()]
        if not entries or not all(name.isprintable() and name for _, _, name in entries):
            found.append(str(path))
            continue
        for digest, _, name in entries:
            file = os.path.normpath(path.parent / name)
            if Path(file).is_file() and sha256(file) != digest:
                found.append(file)
    return found


def lacks_a_file(path: Path) -> bool:
    """Whether a list names a file that is gone."""
    if not path.exists():
        return False
    names = (line.partition("  ")[2] for line in path.read_text("utf-8", "replace").splitlines())
    return not all(os.path.exists(os.path.normpath(path.parent / name)) for name in names)  # noqa: PTH110


def check_intact(lists: Iterable[str | Path]) -> None:
    if files := damaged(lists):
        listed = "".join(f"\n  {file}" for file in files)
        raise InputError(
            "These files are damaged: they have changed since the workflow wrote them. "
            f"Delete them and run again.{listed}"
        )
