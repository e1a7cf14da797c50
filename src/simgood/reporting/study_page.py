"""The study's report. Its numbers and verdicts all come from the tables."""

from pathlib import Path

import pandas as pd

from simgood.reporting import findings
from simgood.reporting.headlines import NUMERIC, USERS_TEXT, headline
from simgood.reporting.mathematics import as_plain
from simgood.reporting.page import render_page

BRACKETED = ("kernel_losses", "similarity_losses", "best_margins", "trial_margins")
FINDINGS = {
    "gap": ("gap", findings.closing_the_gap),
    "headroom": ("headroom", findings.headroom),
    "grid": ("headroom", findings.headroom_on_the_grid),
    "distance": ("induced_distance", findings.induced_distance),
    "learners": ("learning_curves", findings.learners),
}


def study_page(tables: dict[str, pd.DataFrame], figures: dict[str, bytes], width: float) -> str:
    """`width` is that of the figures, in inches."""
    claims, evidence = tables["claims"], tables["evidence"]
    is_built_in = evidence["problem"] == "paper.*"
    own = evidence[~is_built_in]
    totals = {
        "all_checks": claims["claim"].map(evidence.groupby("claim")["checks"].sum()),
        "own_checks": claims["claim"].map(own.groupby("claim")["checks"].sum()).fillna(0),
    }
    return render_page(
        Path(__file__).parent / "templates/study_page/report.html",
        claims={row["claim"]: row for row in claims.assign(**totals).to_dict("records")},
        ours=claims.loc[claims["origin"] == "project", "claim"].tolist(),
        counts=claims["verdict"].value_counts().to_dict(),
        figures=figures,
        width=width,
        tables=tables,
        headlines={
            name: _shown(name, tables[name]) for name in ("gap", "summary") if name in tables
        },
        numeric=set(map(as_plain, NUMERIC)),
        found={
            key: sentence(tables[name]) if name in tables else ""
            for key, (name, sentence) in FINDINGS.items()
        },
        coverage=findings.coverage(tables["summary"], tables["proofs"])
        if "summary" in tables
        else "",
        bases=_bases(tables),
        in_practice=findings.in_practice(tables.get("learning_curves")),
        own=own,
        only_configured=not is_built_in.any(),
    )


def _bases(tables: dict[str, pd.DataFrame]) -> list[str]:
    """The basis of each optimum. Those of the reduced clouds stand in two tables."""
    bases = [basis for name in BRACKETED for basis in tables[name].get("basis", [])]
    if "transforms" in tables:
        bases += list(
            tables["transforms"].query("weights == 'best' and problem != 'paper.cloud_reduced'")[
                "basis"
            ]
        )
        bases += list(tables["reasonable_points"].query("weights == 'best' and tau > 0")["basis"])
    return bases


def _shown(name: str, table: pd.DataFrame) -> pd.DataFrame:
    shown = headline(name, table)
    ours = [column for column in shown.columns if column not in USERS_TEXT]
    shown[ours] = shown[ours].map(as_plain)
    return shown.rename(columns=as_plain)
