"""Judge one conjecture on what its searches found. A refutation is a result, and not an error."""

import json
from pathlib import Path

from simgood.core.files import write_text
from simgood.core.options import Options
from simgood.pipeline.tables import write_table
from simgood.study.conjectures.certificates import as_text
from simgood.study.conjectures.conjecture import Conjecture
from simgood.study.conjectures.tables import example_table, verdict_row
from simgood.study.conjectures.verdict import findings


def run(conjecture: Options, origin: str, searches: list[Path], out: list[Path]) -> list[Path]:
    """It also writes and returns the certificate, if there is one."""
    record, table = out
    claimed = Conjecture(**conjecture)
    searched = [each for file in searches for each in json.loads(file.read_bytes())]
    closest, shown = findings(claimed, searched)
    row = verdict_row(claimed, closest, shown, sum(each["starts"] for each in searched))
    write_text(
        record, json.dumps({"row": row | {"origin": origin}, "certificate": shown.certificate})
    )
    write_table(table, example_table(shown))

    certificate = record.parent.with_name("certificates") / record.name
    if row["verdict"] == "not refuted":
        certificate.unlink(missing_ok=True)  # that of an earlier claim under this name
        return []
    write_text(certificate, as_text(shown.certificate))
    return [certificate]
