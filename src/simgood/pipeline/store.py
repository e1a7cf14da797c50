"""The files between the stages.

Each is an uncompressed .npz archive, which `numpy.load` opens. Its member `header.json` has the
format version, the stage, the problem, the similarity, and one list of records for each case.
A record's arrays are the members CASE/RECORD/FIELD. Large arrays are memory-mapped. Sparse rows
are stored as the parts of a CSR matrix: rows.data, rows.indices, rows.indptr and rows.shape.
"""

import io
import json
import struct
import zipfile
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, Literal

import numpy as np

from simgood.core.errors import InputError
from simgood.core.files import whole_file
from simgood.core.rows import is_sparse
from simgood.core.types import Record
from simgood.pipeline.formats import FORMAT_VERSION, check_format
from simgood.study.case import Case

MAPPED_BYTES = 1 << 24  # an array larger than this is memory-mapped
ALIGNMENT = 64
SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def save(
    path: Path, stage: str, problem: str, similarity: str, cases: Iterable[list[Record]]
) -> None:
    """Each case is written as it comes, so a sweep need not hold all its matrices at once."""
    header = {
        "format": FORMAT_VERSION,
        "stage": stage,
        "problem": problem,
        "similarity": similarity,
    }
    scalars: list[list[Record]] = []
    with whole_file(path) as file, zipfile.ZipFile(file, "w") as archive:
        for i, records in enumerate(cases):
            scalars.append([{} for _ in records])
            for j, record in enumerate(records):
                for key, value in _with_rows_in_parts(record).items():
                    if isinstance(value, np.ndarray):
                        member = _aligned(f"{i}/{j}/{key}.npy", file.tell())
                        with archive.open(member, "w", force_zip64=True) as stream:
                            np.lib.format.write_array(stream, value, allow_pickle=False)
                    else:
                        scalars[i][j][key] = value
        text = json.dumps(header | {"cases": scalars}, default=lambda number: number.item())
        archive.writestr(zipfile.ZipInfo("header.json"), text)


def add_stage(
    path: Path, stage: str, earlier: Iterable[Path | None], make: Callable[[Case], Iterable[Record]]
) -> None:
    """Store the records that `make` gives for each case in the `earlier` files of a similarity."""
    cases = load_cases(earlier)
    save(path, stage, cases[0].problem, cases[0].similarity, [list(make(case)) for case in cases])


def load(path: Path) -> dict[str, Any]:
    """The header, with the arrays put back into its records."""
    try:
        with zipfile.ZipFile(path) as archive:
            header: dict[str, Any] = json.loads(archive.read("header.json"))
            check_format(header["format"], path)
            for member in archive.infolist():
                if member.filename.endswith(".npy"):
                    i, j, key = member.filename.removesuffix(".npy").split("/")
                    header["cases"][int(i)][int(j)][key] = _array(path, archive, member)
    except (zipfile.BadZipFile, KeyError, json.JSONDecodeError) as error:
        raise InputError(f"{path} is damaged ({error}); delete it and run again") from None
    header["cases"] = [list(map(_with_rows_joined, records)) for records in header["cases"]]
    return header


def _with_rows_in_parts(record: Record) -> Record:
    if not is_sparse(record.get("rows")):
        return record
    parts = {f"rows.{part}": np.asarray(getattr(record["rows"], part)) for part in SPARSE_PARTS}
    return {key: value for key, value in record.items() if key != "rows"} | parts


def _with_rows_joined(record: Record) -> Record:
    if "rows.data" not in record:
        return record
    from scipy.sparse import csr_array

    *parts, shape = (record.pop(f"rows.{part}") for part in SPARSE_PARTS)
    return record | {"rows": csr_array(tuple(parts), shape=tuple(shape), copy=True)}


def load_cases(paths: Iterable[Path | None]) -> list[Case]:
    """Join the files of each problem and similarity, case by case. None stands for no file."""
    files = [load(path) for path in paths if path]
    datasets = {f["problem"]: f["cases"] for f in files if f["stage"] == "datasets"}
    pairs: dict[tuple[str, str], dict[str, list[list[Record]]]] = {}
    for f in files:
        if f["stage"] != "datasets":
            pairs.setdefault((f["problem"], f["similarity"]), {})[f["stage"]] = f["cases"]
    cases = []
    for (problem, similarity), stages in pairs.items():
        for number, records in enumerate(zip(*stages.values(), strict=True)):
            stored = dict(zip(stages, records, strict=True))
            if problem in datasets:
                # A swept similarity has several matrices on each data set, and each says on which.
                (matrix,) = stored.get("matrices", [{}])
                stored["datasets"] = datasets[problem][matrix.get("dataset", number)]
            cases.append(Case(problem, similarity, stored))
    return cases


def _aligned(name: str, offset: int) -> zipfile.ZipInfo:
    """A member padded so that its array starts on a boundary; BLAS needs that of a mapped one."""
    member = zipfile.ZipInfo(name)
    padding = -(offset + 30 + len(name) + 4 + 20) % ALIGNMENT  # header, name, padding, zip64 sizes
    member.extra = struct.pack("<HH", 0xD935, padding) + bytes(padding)
    return member


def _array(path: Path, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Any:
    if member.file_size <= MAPPED_BYTES or member.compress_type != zipfile.ZIP_STORED:
        stream = io.BytesIO(archive.read(member))
        shape, order, dtype = _layout(_npy_header(stream))
        return np.ndarray(shape, dtype, stream.getvalue(), stream.tell(), order=order).copy(order)
    with path.open("rb") as file:
        file.seek(member.header_offset + 26)
        file.seek(sum(struct.unpack("<HH", file.read(4))), 1)  # past the name and the extra field
        shape, order, dtype = _layout(_npy_header(file))
        return np.asarray(np.memmap(path, dtype, "r", file.tell(), shape, order))


def _npy_header(stream: BinaryIO) -> bytes:
    start = stream.read(10)  # the magic string, the version, and the length of the rest
    return start + stream.read(int.from_bytes(start[-2:], "little"))


@lru_cache
def _layout(header: bytes) -> tuple[tuple[int, ...], Literal["C", "F"], np.dtype[Any]]:
    """A sweep has thousands of small arrays of a few shapes, and parsing a header is slow."""
    np.lib.format.read_magic(stream := io.BytesIO(header))
    shape, by_columns, dtype = np.lib.format.read_array_header_1_0(stream)
    if dtype.hasobject:
        raise zipfile.BadZipFile("it holds Python objects")
    return shape, "F" if by_columns else "C", dtype
