"""Formats that give each column a type: Parquet, ARFF and JSON."""

import json
import re
from pathlib import Path

import pandas as pd

from simgood.core.errors import InputError
from simgood.readers.cells import is_number
from simgood.readers.limits import FIRST_ROWS, LIMITS, check_length, check_limit
from simgood.readers.parse.contents import Frame

ATTRIBUTE = r"""(?im)^[ \t]*@attribute[ \t]+('[^'\n]*'|"[^"\n]*"|\S+)[ \t]+"""


def parquet(path: Path) -> Frame:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path) as file:
        about = file.metadata
        groups = map(about.row_group, range(about.num_row_groups))
        values = sum(g.column(j).num_values for g in groups for j in range(about.num_columns))
        check_limit(path.name, values, "feature values")
        if about.num_rows > LIMITS["rows"]:
            first = next(file.iter_batches(FIRST_ROWS, columns=file.schema_arrow.names[:4]))
            check_length(path.name, about.num_rows, first.to_pandas().to_numpy(object).tolist())
        (table := file.read(use_pandas_metadata=True)).validate(full=True)
    return Frame(table.to_pandas(), name=path.name, format="Parquet")


def arff(name: str, text: str) -> Frame | None:
    """liac-arff cuts the fractions off an `integer`, and knows no ranges, dates or tabs. So it is
    given a text without them."""
    if not re.search(r"(?im)^[ \t]*@relation\s", text[:200_000]):
        return None
    import arff as liac

    head, *rest = re.split(r"(?im)^[ \t]*@data\b.*", text, maxsplit=1)
    head = re.sub(ATTRIBUTE + r"(integer|real|numeric)\b.*", r"@attribute \1 numeric", head)
    head = re.sub(ATTRIBUTE + r"date\b.*", r"@attribute \1 string", head).replace("\t", " ")
    body = "".join(rest)
    if not re.search(r"(?m)^[^%\n]*,", body):
        body = re.sub(r"(?<=\S) *\t\s*?(?=[^\s])", ",", re.sub(r"(?m)[ \t]+$", "", body))
    check_limit(name, len(re.findall(ATTRIBUTE, head)) * body.count("\n"), "cells of text")
    try:
        found = liac.loads(f"{head}@data{body}")
    except liac.ArffException as error:
        raise InputError(f"{name} is not valid ARFF: {error}") from None
    frame = pd.DataFrame(found["data"], columns=[title for title, _ in found["attributes"]])
    nominal = {title: "category" for title, kind in found["attributes"] if isinstance(kind, list)}
    for title, kind in found["attributes"]:
        if kind == "STRING" and len({*map(is_number, frame[title].dropna())}) == 2:
            nominal[title] = "category"  # as it says, though some of its cells are numbers
    return Frame(frame.astype(nominal), name=name, format="ARFF")


def json_lines(name: str, text: str) -> Frame | None:
    """One record on each line, or one list of records, or one list of labels."""
    if re.fullmatch(r"\s*\[[^][{]*,[^][{]*\]\s*", text):
        return Frame(pd.DataFrame({"column 1": json.loads(text)}), name=name, format="JSON")
    if not re.search(r'\A\s*\{\s*"|^\s?\[\s*\{\s*"|^\{".*\}$', text[:100_000], re.MULTILINE):
        return None
    check_limit(name, text.count(","), "cells of text")
    if text.lstrip().startswith("["):
        return Frame(pd.DataFrame(json.loads(text)), name=name, format="JSON")
    records = {}
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                records[number] = dict(json.loads(line))
        except (ValueError, TypeError):
            raise InputError(
                f"{name}, line {number}: this is not one whole JSON record; write one per line"
            ) from None
    if len(records) == 1:
        raise InputError(f"{name} is a single JSON object; write one record per line")
    return Frame(pd.DataFrame(list(records.values())), name=name, format="JSON", lines=[*records])
