"""Fail the run if a claim fails or a stored file is damaged. Otherwise sum the run up.

It comes last, so that all the evidence is on disk by then.
"""

import sys
from pathlib import Path

from simgood.core.files import write_text
from simgood.pipeline import checksums
from simgood.pipeline.tables import read_tables
from simgood.reporting.findings import verdict_counts


def run(inputs: list[Path], outputs: list[Path]) -> None:
    checksums.check_intact(path for path in inputs if path.suffix == checksums.SUFFIX)
    tables = read_tables(path for path in inputs if path.suffix == ".csv")
    claims, evidence = tables["claims"], tables["evidence"]
    failed = claims[claims["verdict"] == "fails"]
    if len(failed):
        lines = [f"  {row.claim} ({row.source}): {row.measured}" for row in failed.itertuples()]
        sys.exit("\n".join([f"These claims fail; the evidence is in {inputs[0].parent}:", *lines]))

    (report,) = (path for path in inputs if path.suffix == ".html")
    lines = [
        f"None of the {len(claims)} claims tested fails, in {evidence['checks'].sum():,} checks.",
        f"Verdicts: {verdict_counts(claims)}.",
        f"Report: {report}",
    ]
    write_text(outputs[0], "\n".join(lines) + "\n")
