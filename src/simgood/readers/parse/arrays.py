"""NumPy, MATLAB and MatrixMarket files. Nothing is ever unpickled."""

import io
import zipfile
from pathlib import Path
from typing import IO, Any

import numpy as np
import scipy.io
from scipy.sparse import load_npz

from simgood.core.errors import InputError
from simgood.readers.limits import check_shape
from simgood.readers.parse.contents import Arrays


def npy(path: Path) -> Arrays:
    with path.open("rb") as file:
        return Arrays({path.stem: _array(path.name, file)}, name=path.name, format="array")


def npz(path: Path) -> Arrays:
    arrays = {}
    with zipfile.ZipFile(path) as archive:
        for member in archive.namelist():
            with archive.open(member) as file:
                arrays[member.removesuffix(".npy")] = _array(f"{path.name} ({member})", file)
    if {"format", "shape", "data"} <= arrays.keys():
        check_shape(path.name, tuple(arrays["shape"].tolist()), arrays["data"].size)
        arrays = {path.stem: load_npz(path)}
    return Arrays(arrays, name=path.name, format="array")


def matlab(path: Path) -> Arrays:
    """The size of what a struct holds is not known until it is loaded, so none is opened."""
    if scipy.io.matlab.matfile_version(path)[0] == 2:
        raise InputError(f"{path.name} is in MATLAB's 7.3 format; save it with -v7")
    listed = scipy.io.whosmat(path)
    wanted = [key for key, _, kind in listed if kind != "struct"]
    structs = [key for key, _, kind in listed if kind == "struct"]
    if structs and not any(min(shape) > 1 for _, shape, _ in listed):
        raise InputError(
            f"{path.name} has no matrix outside the struct {structs[0]!r}, and structs are not "
            f"opened; save its fields with save('fields.mat', '-struct', '{structs[0]}')"
        )
    for key, shape, kind in listed:
        check_shape(f"{path.name} ({key})", shape, entries=0 if kind == "sparse" else None)
    found = scipy.io.loadmat(path, variable_names=wanted, squeeze_me=True)
    arrays = {key: found[key] for key in wanted if hasattr(found[key], "shape")}
    return Arrays(arrays, name=path.name, format="array")


def matrix_market(name: str, text: str) -> Arrays | None:
    if not text[:100].lstrip().lower().startswith("%%matrixmarket"):
        return None
    raw = text.strip().encode() + b"\n"
    rows, columns, entries, layout, *_ = scipy.io.mminfo(io.BytesIO(raw))
    if layout != "coordinate":  # it is dense
        entries = None
    check_shape(name, (rows, columns), entries)
    return Arrays({name: scipy.io.mmread(io.BytesIO(raw))}, name=name, format="array")


def _array(name: str, file: IO[bytes]) -> Any:
    if np.lib.format.read_magic(file) == (1, 0):
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    else:
        shape, _, dtype = np.lib.format.read_array_header_2_0(file)
    if dtype.hasobject:
        raise InputError(
            f"{name} holds pickled objects, and opening those can run code; "
            "save numbers with .astype(float), and text with .astype(str)"
        )
    check_shape(name, shape)
    file.seek(0)
    return np.lib.format.read_array(file, allow_pickle=False)
