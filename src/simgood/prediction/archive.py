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


class NotStorableError(InputError):
    pass


def archive_bytes(header: dict[str, Json], arrays: Sequence[NDArray[Any]]) -> bytes:
    """The header is strict JSON, and gets the checksum of each array."""
    checksums = []
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number, array in enumerate(arrays):
            with archive.open(f"{number}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
            checksums.append(_sha256(array))
        with archive.open("header.json", "w") as member:
            member.write(json.dumps(header | {"sha256": checksums}, allow_nan=False).encode())
    return buffer.getvalue()


class Archive:
    def __init__(self, members: zipfile.ZipFile) -> None:
        self.members = members
        self.header = json.loads(members.read("header.json"))
        self.array = cache(self._array)

    def _array(self, number: int) -> NDArray[Any]:
        with self.members.open(f"{number}.npy") as member:
            array: NDArray[Any] = np.lib.format.read_array(member, allow_pickle=False)
        has_checksums = self.header["format"] > 1
        if has_checksums and _sha256(array) != self.header["sha256"][number]:
            raise ValueError(f"{number}.npy has changed since it was saved")
        return array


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
            yield archive
    except (InputError, MemoryError, FileNotFoundError):
        raise
    except Exception as error:  # zipfile, zlib, json and NumPy each report damage their own way
        raise InputError(f"{path} is damaged, or is no {kind} ({error})") from error


def _sha256(array: NDArray[Any]) -> str:
    return hashlib.sha256(array.tobytes()).hexdigest()
