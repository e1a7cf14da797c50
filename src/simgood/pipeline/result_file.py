"""A candidate's result, on its way to the job that ranks it. Any other version measures again."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any, cast

from simgood.assessment.held_out import HeldOut, OfClasses
from simgood.assessment.measure import Result
from simgood.core.files import write_together
from simgood.prediction.archive import archive_bytes, opened
from simgood.prediction.fields import ANY, Arrays, Field, Place, Record, or_null
from simgood.prediction.own_code import without_code
from simgood.prediction.schema import MODEL

KIND, FORMAT = "simgood candidate", 2


def _whole(cls: Any, **special: Field) -> Record:
    keys: dict[str, Any] = {field.name: ANY for field in fields(cls)} | special
    return Record(cls.__name__, cls, **keys)


HELD_OUT = _whole(HeldOut, of_classes=or_null(_whole(OfClasses)))
RESULT = _whole(Result, held_out=HELD_OUT, model=or_null(MODEL))


def save_result(path: Path, result: Result) -> None:
    if result.model:
        result = replace(result, model=without_code(result.model))
    arrays: Arrays = []
    header = {"kind": KIND, "format": FORMAT, "result": RESULT.write(result, arrays)}
    write_together({path: archive_bytes(header, arrays)})


def load_result(path: Path) -> Result:
    with opened(path, KIND, FORMAT) as archive:
        return cast(Result, RESULT.read(archive.header["result"], Place(archive, "result")))
