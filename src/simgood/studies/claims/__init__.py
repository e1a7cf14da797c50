"""The paper's claims and this project's, each with a verdict computed from the tables."""

import pandas as pd

from simgood.reporting.mathematics import as_plain
from simgood.studies.claims import (
    answers,
    counter_examples,
    discussion,
    guarantees,
    sharp,
    tightness,
)
from simgood.studies.claims.claim import Claim, Outcome

OURS = [*sharp.CLAIMS, *answers.CLAIMS, *counter_examples.CLAIMS]
CLAIMS = [*guarantees.CLAIMS, *tightness.CLAIMS, *discussion.CLAIMS, *OURS]
BUILT_IN = "paper.*"
CLAIM_COLUMNS = [
    *("claim", "source", "stated", "measured", "verdict", "checks"),
    *("stated_marked", "measured_marked", "origin", "title", "correction"),
]
EVIDENCE = ["claim", "problem", "checks", "failed", "measured"]


def judge(tables: dict[str, pd.DataFrame]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The claims, and the evidence for each: on the built-in problems, and on each of the user's.

    Any failed check fails its claim. Otherwise `measured` and `checks` are those of the built-in
    problems alone, so that a new data set leaves the row as it was. A claim that nothing tests has
    no row. The `_marked` columns have their mathematics between dollar signs.
    """
    claims, evidence = [], []
    for claim in CLAIMS:
        outcomes = _outcomes(claim, tables)
        evidence += [
            {"claim": claim.name, "problem": problem, "checks": len(outcome.passed)}
            | {"failed": outcome.failures, "measured": as_plain(outcome.measured)}
            for problem, outcome in outcomes.items()
        ]
        if outcomes:
            problem, shown = max(outcomes.items(), key=lambda item: item[1].failures > 0)
            verdict, measured = shown.verdict, shown.measured
            if shown.failures:
                count = f"{shown.failures} of {len(shown.passed)} checks fail on {problem}"
                verdict, measured = "fails", f"{count}. {measured}"
            claims.append(
                {"claim": claim.name, "source": claim.source, "stated": as_plain(claim.stated)}
                | {"measured": as_plain(measured), "verdict": verdict, "checks": len(shown.passed)}
                | {"stated_marked": claim.stated, "measured_marked": measured}
                | {"origin": "project" if claim in OURS else "paper", "title": claim.title}
                | {"correction": as_plain(claim.correction) if verdict == "corrected" else ""}
            )
    return pd.DataFrame(claims, columns=CLAIM_COLUMNS), pd.DataFrame(evidence, columns=EVIDENCE)


def _outcomes(claim: Claim, tables: dict[str, pd.DataFrame]) -> dict[str, Outcome]:
    if not all(name in tables and len(tables[name]) for name in claim.reads):
        return {}
    first, *others = (tables[name] for name in claim.reads)
    first = first.query(claim.where) if claim.where else first
    owners = first.get("problem", pd.Series(BUILT_IN, first.index))
    owners = owners.where(~owners.str.startswith("paper."), BUILT_IN)
    outcomes = {
        owner: claim.check(first[owners == owner], *others)
        for owner in sorted(set(owners), key=lambda owner: (owner != BUILT_IN, owner))
    }
    return {owner: outcome for owner, outcome in outcomes.items() if len(outcome.passed)}
