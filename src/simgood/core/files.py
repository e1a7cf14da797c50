"""Writing a file so that it is either whole or absent."""

import glob
import os
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

UNFINISHED = "UNFINISHED.simgood.txt"  # it stands in a folder whose files are partly old


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its name only once every byte is on the disk.

    A killed process leaves a hidden ".partial" file, which the next try removes.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    for stale in path.parent.glob(f".{glob.escape(path.name)}.*.partial"):
        stale.unlink(missing_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    write_together({path: text})


def write_through(path: Path, text: str) -> None:
    """To what a user's path leads to, which may be a link, a pipe or a device."""
    if path.exists() and not path.is_file():
        path.write_bytes(encoded(text))
    else:
        write_text(path.resolve(), text)


def write_together(files: Mapping[Path, str | bytes]) -> None:
    """No file is replaced until all have been written. The last is replaced first."""
    with ExitStack() as stack:
        for path, contents in files.items():
            file = stack.enter_context(whole_file(path))
            file.write(encoded(contents))
            file.flush()


def encoded(contents: str | bytes) -> bytes:
    return contents.encode(errors="replace") if isinstance(contents, str) else contents
