"""The version of the stored formats."""

import json
from contextlib import suppress
from pathlib import Path

from simgood.core.errors import InputError

FORMAT_VERSION = 2


def check_format(version: int, path: Path) -> None:
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, which is newer than this simgood reads "
            f"({FORMAT_VERSION}); upgrade simgood, or write to another results folder"
        )


def check_results(provenance: Path) -> None:
    """Refuse a results folder that a newer simgood wrote, before any job can overwrite it."""
    with suppress(FileNotFoundError, json.JSONDecodeError, KeyError):
        check_format(json.loads(provenance.read_bytes())["format"], provenance)
