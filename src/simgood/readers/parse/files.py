"""Send an input to its parser. A file is known by what is in it, whatever it is called."""

import bz2
import gzip
import lzma
import os
import re
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from simgood.core.arguments import real_array
from simgood.core.errors import InputError
from simgood.core.text import decoded
from simgood.readers.limits import LIMITS, check_limit
from simgood.readers.parse import arrays, delimited, frames, records
from simgood.readers.parse.contents import Arrays, Contents, Frame

OPENERS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"": open,
}
REFUSED_FILES = {
    rb"\x80[\x02-\x05]": "a pickle, and opening one can run code; save it as .npy or CSV",
    rb"\x89HDF": "an HDF5 file; save its matrix as .npy or .npz",
    rb"\xd0\xcf\x11\xe0": "in Excel's old xls format; save it as xlsx or CSV",
    rb"ARROW1": "a Feather file; save it as Parquet",
}
REFUSED_TEXTS = {
    r"(?im)^@problemName\b": "a .ts file, which is not read; use the archive's .tsv, or save one "
    "series per row with its label first",
    r"(?im)^[ \t]*@attribute\s.*\srelational\s*$": "ARFF with relational attributes, which are not "
    "read; save one series per row, with its channels end to end",
    r"\A\s*\d+[ \t]+\d\d+.{0,9}\n\s*\S+[ \t]+[A-Za-z?-]{10}": "a PHYLIP alignment, which is not "
    "read; convert it to FASTA",
    r"\A\s*(CLUSTAL |# STOCKHOLM|#NEXUS|PileUp|!![AN]A_MULT)": "an alignment in blocks; convert "
    "it to FASTA",
    r"\A@.*\n[A-Za-z]+\n\+": "FASTQ; convert it to FASTA",
}
TEXT_PARSERS = (  # each gives None for a text of another format
    *(records.fasta, frames.arff, frames.json_lines, arrays.matrix_market),
    *(records.svmlight, records.phylip, records.clustal, records.word2vec),
)
INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\x1a]")


def parse(item: Any, name: str) -> Contents:
    """A path is opened. A DataFrame, an array or a list of strings is taken as it is."""
    if isinstance(item, str | os.PathLike):
        return _parse_file(Path(item))
    if isinstance(item, pd.Series) and item.index.nlevels > 1:  # pairs, as `stack` makes them
        item = item.reset_index()
    elif isinstance(item, pd.Series):
        item = item.to_frame("sequence")
    if isinstance(item, pd.DataFrame):
        return Frame(item, name=name, format="pandas")
    if isinstance(item, Sequence | np.ndarray) and len(item) and isinstance(item[0], str):
        return Frame(pd.DataFrame({"sequence": item}), name=name, format="list")
    if not issparse(item):
        item = real_array(item, name)
    return Arrays({name: item}, name=name, format="array")


def _parse_file(path: Path) -> Contents:
    if path.is_dir():
        raise InputError(f"{path} is a folder; check the path")
    if not path.is_file():
        raise InputError(f"{path} does not exist; check the path")
    try:
        with path.open("rb") as file:
            start = file.read(8)
        return _parse_binary(path, start) or _parse_text(path, start)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each library reports damage in ways of its own
        raise InputError(f"{path.name} cannot be read ({error}); save or copy it again") from error


def _parse_binary(path: Path, start: bytes) -> Contents | None:
    for magic, cause in REFUSED_FILES.items():
        if re.match(magic, start):
            raise InputError(f"{path.name} is {cause}")
    is_matlab_4 = path.suffix.lower() == ".mat" and b"\0\0" in start[:4]  # it has no signature
    if start.startswith(b"MATLAB ") or is_matlab_4:
        return arrays.matlab(path)
    if start.startswith(b"\x93NUMPY"):
        return arrays.npy(path)
    if start.startswith(b"PAR1"):
        return frames.parquet(path)
    if not start.startswith(b"PK\x03\x04"):
        return None
    with zipfile.ZipFile(path) as archive:
        members = archive.namelist()
    if all(member.endswith(".npy") for member in members):
        return arrays.npz(path)
    if "xl/workbook.xml" in members:
        return delimited.spreadsheet(path)
    raise InputError(f"{path.name} is a zip archive, but not xlsx or npz; unpack it")


def _parse_text(path: Path, start: bytes) -> Contents:
    name = path.name
    text, encoding = decoded(_unpacked(path, start), name)
    if not text.isascii() or "\x1a" in text:
        text = INVISIBLE.sub("", text)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if re.search("[\x00-\x08]", text[:10_000]):
        raise InputError(f"{name} is binary, in no format that simgood reads; save it as CSV")
    for pattern, cause in REFUSED_TEXTS.items():
        if re.search(pattern, text[:200_000]):
            raise InputError(f"{name} is {cause}")
    attempts = (parser(name, text) for parser in TEXT_PARSERS)
    contents = next(filter(None, attempts), None) or delimited.text_grid(name, text)
    if "1252" in encoding and not text.isascii():
        return replace(contents, notes=(f"{name} was read as Windows-1252.", *contents.notes))
    return contents


def _unpacked(path: Path, start: bytes) -> bytes:
    """Counted first, so that a huge one is refused without being held."""
    opener = next(opener for magic, opener in OPENERS.items() if re.match(magic, start))
    size = path.stat().st_size
    with opener(path, "rb") as file:
        while opener is not open and size <= LIMITS["bytes of text"] and file.read(1 << 24):
            size = file.tell()
        check_limit(path.name, size, "bytes of text")
        file.seek(0)
        return bytes(file.read())
