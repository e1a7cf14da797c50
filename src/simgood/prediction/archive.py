"""A zip file of one header.json and numbered NumPy arrays. It is never a pickle."""

import hashlib
import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simgood.core.errors import InputError

Json = Any
CHECKSUMS = "SHA256SUMS"


class NotStorableError(InputError):
    pass


def archive_bytes(header: dict[str, Json], arrays: Sequence[NDArray[Any]]) -> bytes:
    """The header is strict JSON. One more member has the checksum of each of the others."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as members:
        with members.open("header.json", "w") as member:
            member.write(json.dumps(header, allow_nan=False).encode())
        for number, array in enumerate(arrays):
            with members.open(f"{number}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
        lines = [_checksum_line(members, name) for name in members.namelist()]
        with members.open(CHECKSUMS, "w") as member:
            member.write("".join(lines).encode())
    return buffer.getvalue()


class Archive:
    def __init__(self, members: zipfile.ZipFile) -> None:
        self.members = members
        self.header = json.loads(members.read("header.json"))
        self.array = cache(self._array)

    def check_unchanged(self) -> None:
        listed = set(self.members.read(CHECKSUMS).decode().splitlines(keepends=True))
        for name in self.members.namelist():
            if name != CHECKSUMS and _checksum_line(self.members, name) not in listed:
                raise ValueError(f"{name} has changed since it was saved")

    def _array(self, number: int) -> NDArray[Any]:
        with self.members.open(f"{number}.npy") as member:
            return np.asarray(np.lib.format.read_array(member, allow_pickle=False))


@contextmanager
def opened(path: Path, kind: str, newest: int) -> Iterator[Archive]:
    """Whatever goes wrong while it is open is reported as damage to the file."""
    try:
        with zipfile.ZipFile(path) as members:
            archive = Archive(members)
            if archive.header["kind"] != kind:
                raise InputError(f"{path} is no {kind}")
            if archive.header["format"] > newest:
                raise InputError(
                    f"{path} has format {archive.header['format']}, and this simgood reads up to "
                    f"{newest}; upgrade simgood"
                )
            if archive.header["format"] > 1:  # the first had no checksums
                archive.check_unchanged()
            yield archive
    except (InputError, MemoryError, FileNotFoundError):
        raise
    except Exception as error:  # zipfile, zlib, json and NumPy each report damage their own way
        raise InputError(f"{path} is damaged, or is no {kind} ({error})") from error


def _checksum_line(members: zipfile.ZipFile, name: str) -> str:
    """As the command sha256sum writes it."""
    return f"{hashlib.sha256(members.read(name)).hexdigest()}  {name}\n"
