"""Fail the run if a claim fails or a stored file is damaged. Otherwise sum the run up.

It comes last, so that all the evidence is on disk by then.
"""

import sys
from pathlib import Path

from simgood.core.files import write_text
from simgood.pipeline import checksums
from simgood.pipeline.tables import read_tables
from simgood.study.report.wording import verdict_counts


def run(claims: Path, evidence: Path, report: Path, checksum_lists: list[Path], out: Path) -> None:
    checksums.check_intact(checksum_lists)
    verdicts, checks = read_tables([claims, evidence]).values()
    failed = verdicts[verdicts["verdict"] == "fails"]
    if len(failed):
        lines = [f"  {row.claim} ({row.source}): {row.measured}" for row in failed.itertuples()]
        sys.exit("\n".join([f"These claims fail; the evidence is in {claims.parent}:", *lines]))

    lines = [
        f"None of the {len(verdicts)} claims tested fails, in {checks['checks'].sum():,} checks.",
        f"Verdicts on the theory: {verdict_counts(verdicts)}.",
        f"Report: {report}",
    ]
    write_text(out, "\n".join(lines) + "\n")
