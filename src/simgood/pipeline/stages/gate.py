"""Fail the run if a claim fails or a stored file is damaged. Otherwise sum the run up.

It comes last, so that all the evidence is on disk by then.
"""

import json
import sys
from pathlib import Path
from shlex import quote

from simgood.core.files import write_text
from simgood.pipeline import checksums
from simgood.pipeline.tables import read_tables
from simgood.study.report.conjectures import in_words
from simgood.study.report.wording import verdict_counts


def run(
    claims: Path | None,
    evidence: Path | None,
    verdicts: list[Path],
    report: Path,
    checksum_lists: list[Path],
    out: Path,
) -> None:
    checksums.check_intact(checksum_lists)
    lines = []
    if claims and evidence:
        lines += _about_claims(claims, evidence)
    for row in (json.loads(file.read_bytes())["row"] for file in verdicts):
        if row["origin"] == "config":
            lines.append(f"The conjecture {row['name']} is {row['verdict']}. {in_words(row)}")
            if row["certificate"]:
                lines.append(
                    f"  To check it: simgood verify {quote(str(out.parent / row['certificate']))}"
                )
    write_text(out, "\n".join([*lines, f"Report: {report}"]) + "\n")


def _about_claims(claims: Path, evidence: Path) -> list[str]:
    verdicts, checks = read_tables([claims, evidence]).values()
    failed = verdicts[verdicts["verdict"] == "fails"]
    if len(failed):
        lines = [f"  {row.claim} ({row.source}): {row.measured}" for row in failed.itertuples()]
        sys.exit("\n".join([f"These claims fail; the evidence is in {claims.parent}:", *lines]))
    return [
        f"None of the {len(verdicts)} claims tested fails, in {checks['checks'].sum():,} checks.",
        f"Verdicts on the theory: {verdict_counts(verdicts)}.",
    ]
