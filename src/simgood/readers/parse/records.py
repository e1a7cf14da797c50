"""Formats of text with a simple line for each object, which no library that we use reads."""

import re

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from simgood.core.errors import InputError
from simgood.readers.cells import are_distinct, is_number
from simgood.readers.limits import check_limit
from simgood.readers.parse.contents import Arrays, Frame, Grid
from simgood.readers.table import BLOCK

SVMLIGHT_LINE = r"[^\s,;:]+\s+(qid:\d+\s+)?\d+:(\?|[-+.\d]+([eE][-+]?\d+)?)(\s+\d+:|$)"
PHYLIP_NAMES = (  # tried in this order
    r"[^\t]+",  # up to a tab
    r"\S+",  # one word
    r".{1,10}",  # ten characters, as the strict format has it
    r".+?(?=\s-?\d+\.\d|$)",  # all that precedes a fraction
)


def fasta(name: str, text: str) -> Frame | None:
    """The columns are id, sequence, and description: what follows the ID on its line."""
    if not re.match(r"\s*([;#].*\s+)*+>", text[:10_000]):
        return None
    titles = {}
    parts = []
    for number, line in _numbered(text).items():
        if line.startswith(">"):
            titles[number] = [*line[1:].split(maxsplit=1), "", ""][:2]
            parts.append([""])
        elif parts and not line.startswith((";", "#")):
            if ">" in line and re.match(r"[A-Za-z*\s-]+>\S", line):
                raise InputError(
                    f"{name}, line {number}: a record starts inside a sequence; put each > at the "
                    "start of a line"
                )
            parts[-1] += line.split()
    frame = pd.DataFrame(list(titles.values()), columns=["id", "description"])
    frame.insert(1, "sequence", ["".join(part).rstrip("*") for part in parts])
    return Frame(frame, name=name, format="FASTA", lines=[*titles])


def svmlight(name: str, text: str) -> Arrays | None:
    """A feature's index is its column. scikit-learn refuses unsorted ones, and names no line."""
    start = list(_numbered(re.sub("#.*", "", text[:2_000_000])).values())
    with_pairs = [line for line in start if len(line.split()) > 1][:20]
    if sum(bool(re.match(SVMLIGHT_LINE, line)) for line in with_pairs) <= len(with_pairs) / 2:
        return None
    check_limit(name, text.count(":"), "cells of text")
    lines = _numbered(re.sub("#.*", "", text))
    check_limit(name, len(lines), "rows")
    labels = []
    ends = [0]
    indices: list[int] = []
    values: list[float] = []
    for number, line in lines.items():
        label, *pairs = line.split()
        if ":" in label:
            raise InputError(f"{name}, line {number}: the label is missing; start the line with it")
        entries = _entries(f"{name}, line {number}", pairs)
        labels.append(label)
        indices += entries.keys()
        values += entries.values()
        ends.append(len(values))
    X = csr_array((values, indices, ends), shape=(len(labels), max(indices) + 1))
    arrays = {"label": np.array(labels), BLOCK: X}
    return Arrays(arrays, name=name, format="svmlight", lines=[*lines])


def _entries(place: str, pairs: list[str]) -> dict[int, float]:
    entries = {}
    for pair in pairs:
        key, _, value = pair.partition(":")
        if key == "qid" or pair == "0:?":  # LIBSVM's test rows have no serial number
            continue
        try:
            index, number = int(key), float(value)
        except ValueError:
            index, number = -1, np.nan
        if not (0 <= index < 2**62 and abs(number) < np.inf):
            raise InputError(f"{place}: {pair!r} is not index:number; correct it")
        if index in entries:
            raise InputError(f"{place}: index {index} is repeated; keep one value")
        entries[index] = number
    return entries


def phylip(name: str, text: str) -> Grid | None:
    """A count, then a name and scores for each object. Some programs give the count twice, as
    word2vec may, and then the zero on the diagonal tells them apart."""
    count = re.match(r"\s*(\d{1,9})([ \t]*\n|[ \t]+\1[ \t]*\n\s*\S+\s+0(\.0*)?\s)", text)
    if not count:
        return None
    check_limit(name, text.count("."), "cells of text")
    n = int(count[1])
    lines = _unwrapped(text, n)
    if n < 2 or len(lines) != n:
        return None
    for pattern in PHYLIP_NAMES:
        splits = (re.split(f"^({pattern})", line)[1:] for line in lines.values())
        rows = [[first.strip(), *rest.split()] for first, rest in splits]
        is_regular = len(set(np.diff([len(row) for row in rows]))) == 1
        has_scores = max(map(len, rows)) >= n and all(is_number(c) for r in rows for c in r[1:4])
        if is_regular and has_scores and are_distinct([row[0] for row in rows]):
            return _with_header(name, "PHYLIP", dict(zip(lines, rows, strict=True)))
    return None


def _unwrapped(text: str, n: int) -> dict[int, str]:
    """The lines after the count. If there are over n, indented numbers continue the line above."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()][1:]
    whole: dict[int, str] = {}
    for number, line in lines:
        if whole and len(lines) > n and line[0].isspace() and is_number(line.split()[0]):
            whole[next(reversed(whole))] += line
        else:
            whole[number] = line.strip()
    return whole


def clustal(name: str, text: str) -> Grid | None:
    """The percent identity matrix, whose lines are `1: name 100.00 66.87 …`."""
    if not re.match(r"\s*(#.*\s+)*+1: +\S+ +100\.0", text[:10_000]):
        return None
    lines = {number: line.split() for number, line in _numbered(text).items() if line[0] != "#"}
    return _with_header(name, "Clustal", {number: row[1:] or row for number, row in lines.items()})


def _with_header(name: str, format: str, rows: dict[int, list[str]]) -> Grid:
    header = ["", *(row[0] for row in rows.values())]
    cells = [header, *rows.values()]
    grid = Grid(cells, name=name, format=format, lines=[0, *rows], is_matrix=True)
    return grid.noting(f"{name} is in {format} format.")


def word2vec(name: str, text: str) -> Grid | None:
    """The numbers of rows and of features, and then a name and a vector on each line."""
    sizes = re.match(r"\s*(\d{1,9}) +(\d{1,9}) *\n\s*(.*)", text)
    if not (sizes and 2 < len(sizes[3].split()) == int(sizes[2]) + 1):
        return None
    check_limit(name, int(sizes[1]) * int(sizes[2]), "cells of text")
    lines = _numbered(text)
    rows = [re.split("[ \t]+", line) for line in lines.values()]
    rows[0] = ["id", *(f"entry {j + 1}" for j in range(int(sizes[2])))]
    return Grid(rows, name=name, format="word2vec", lines=[*lines])


def _numbered(text: str) -> dict[int, str]:
    """The lines that are not blank."""
    lines = enumerate(text.split("\n"), 1)
    return {number: line.strip() for number, line in lines if line.strip()}
