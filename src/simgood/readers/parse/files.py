"""Send an input to its parser. A file is known by what is in it, whatever it is called."""

import bz2
import gzip
import io
import lzma
import os
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from simgood.core.arguments import real_array
from simgood.core.errors import WARNING, InputError
from simgood.core.progress import progress
from simgood.core.text import decoded
from simgood.readers.limits import LIMITS, check_limit
from simgood.readers.options import Dialect
from simgood.readers.parse import arrays, delimited, frames, prose, records
from simgood.readers.parse.contents import Arrays, Contents, Frame, Grid

OPENERS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"": open,
}
BIOM = "run biom convert -i FILE -o table.tsv --to-tsv, and read that with --transpose"
REFUSED_FILES = {
    rb"\x80[\x02-\x05]": "a pickle, and opening one can run code; save it as .npy or CSV",
    rb"\x89HDF": "an HDF5 file; save its matrix as .npy or .npz, or if it is BIOM, " + BIOM,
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
    r'"format":\s*"Biological Observation Matrix': f"a BIOM table; {BIOM}",
}
TEXT_PARSERS = (  # each gives None for a text of another format
    *(records.fasta, frames.arff, frames.json_lines, arrays.matrix_market),
    *(records.svmlight, records.phylip, records.clustal, records.word2vec),
)
INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\x1a]")
OTHER_ENCODING = "name its encoding with --encoding, or save it as UTF-8"
BLOCK_BYTES = 8_000_000


def parse(item: Any, name: str, dialect: Dialect) -> Contents:
    """A path is opened. A DataFrame, an array or a list of strings is taken as it is."""
    if isinstance(item, str | os.PathLike):
        return _parse_file(Path(item), dialect)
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


def parse_in_blocks(item: Any, name: str, dialect: Dialect) -> Iterator[Contents]:
    """A long file of delimited text, some megabytes at a time. Anything else comes whole."""
    is_file = isinstance(item, str | os.PathLike) and Path(item).is_file()
    first = None
    if is_file:
        with _opened(Path(item)) as file:
            first = _first_of_several(Path(item).name, file, dialect)
    if first is None:
        yield parse(item, name, dialect)
        return

    with _opened(Path(item)) as file:
        lengths = [block.count(b"\n") for block in _blocks(file, first.name)]
        check_limit(first.name, sum(lengths) - first.lines[0] - len(first.blanks), "rows")
        file.seek(0)
        line = 1
        with progress("reading", len(lengths)) as bar:
            for number, block in enumerate(_blocks(file, first.name)):
                name = f"{first.name} (block {number + 1} of {len(lengths)})"
                if block.strip():
                    text, notes = _text(name, block, dialect)
                    yield delimited.text_grid(name, text, first.delimiter, line).noting(*notes)
                line += lengths[number]
                bar.advance()


def _first_of_several(name: str, file: IO[bytes], dialect: Dialect) -> Grid | None:
    """Only bytes with no 0 among them can be cut at a line's end: no array, and no UTF-16."""
    if b"\0" in file.read(BLOCK_BYTES) or not file.read(1):
        return None
    file.seek(0)
    block = next(_blocks(file, name))
    with suppress(InputError):  # a part of another format may be invalid
        first = _parse_text(name, block, dialect)
        if isinstance(first, Grid) and first.format == "text" and file.read(1000).strip():
            return first
    return None


def _blocks(file: IO[bytes], name: str) -> Iterator[bytes]:
    """Each ends with a row that is not blank, and outside quotation marks."""
    while lines := file.readlines(BLOCK_BYTES):
        quotes = sum(line.count(b'"') for line in lines)
        while (quotes % 2 or not re.search(rb"\w", lines[-1])) and (line := file.readline()):
            lines.append(line)
            quotes += line.count(b'"')
        check_limit(name, file.tell(), "bytes of text")
        yield b"".join(lines)


def _parse_file(path: Path, dialect: Dialect) -> Contents:
    if path.is_dir():
        raise InputError(f"{path} is a folder; check the path")
    if not path.is_file():
        raise InputError(f"{path} does not exist; check the path")
    with _opened(path) as file:
        contents = _parse_binary(path, _start(path))
        return contents or _parse_text(path.name, _whole(path, file), dialect)


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    """Unpacked, if it is compressed."""
    try:
        start = _start(path)
        opener = next(opener for magic, opener in OPENERS.items() if re.match(magic, start))
        with opener(path, "rb") as file:
            yield file
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each library reports damage in ways of its own
        raise InputError(f"{path.name} cannot be read ({error}); save or copy it again") from error


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(8)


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
    if any(member.endswith("/data.pkl") for member in members):
        raise InputError(
            f"{path.name} is a PyTorch file, and opening one can run code; save the tensor with "
            "numpy.save('rows.npy', tensor.numpy())"
        )
    raise InputError(f"{path.name} is a zip archive, but not xlsx or npz; unpack it")


def _parse_text(name: str, raw: bytes, dialect: Dialect) -> Contents:
    text, notes = _text(name, raw, dialect)
    del raw
    if dialect.is_prose:
        frame = frames.arff(name, text) or frames.json_lines(name, text)
        return (frame or prose.prose_grid(name, text, dialect.delimiter)).noting(*notes)
    for pattern, cause in REFUSED_TEXTS.items():
        if re.search(pattern, text[:200_000]):
            raise InputError(f"{name} is {cause}")
    attempts = (parser(name, text) for parser in TEXT_PARSERS)
    contents = next(filter(None, attempts), None)
    return (contents or delimited.text_grid(name, text, dialect.delimiter)).noting(*notes)


def _text(name: str, raw: bytes, dialect: Dialect) -> tuple[str, list[str]]:
    """With plain line ends and nothing invisible; and a warning if the encoding is a guess."""
    text, encoding = decoded(raw, name, dialect.encoding, OTHER_ENCODING)
    if not text.isascii() or "\x1a" in text:
        text = INVISIBLE.sub("", text)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if re.search("[\x00-\x08]", text[:10_000]):
        raise InputError(f"{name} is binary, in no format that simgood reads; save it as CSV")
    if dialect.encoding or "1252" not in encoding or text.isascii():
        return text, []
    example = next(re.finditer(r"[A-Za-z]{0,9}[^\x00-\x7f][^\s,;]{0,9}", text))[0]
    guess = f"{name} is not UTF-8, and was read as Windows-1252, which gives {example!r}"
    return text, [f"{WARNING}{guess}. If that is wrong, {OTHER_ENCODING}."]


def _whole(path: Path, file: IO[bytes]) -> bytes:
    """Counted first, so that a huge one is refused without being held."""
    size = path.stat().st_size
    is_packed = not isinstance(file, io.BufferedReader)
    while is_packed and size <= LIMITS["bytes of text"] and file.read(1 << 24):
        size = file.tell()
    check_limit(path.name, size, "bytes of text")
    file.seek(0)
    return file.read()
