"""The study's report. Its numbers and verdicts all come from the tables.

The outline includes each experiment's section where the story needs it. A section that it does not
name comes after the others.
"""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pandas as pd
from jinja2 import Environment, meta

from simgood.core.types import Record
from simgood.reporting.page import render_page
from simgood.study import catalogue
from simgood.study.conjectures.worked import worked_examples
from simgood.study.experiment import FOLDER
from simgood.study.report import conjectures as words
from simgood.study.tables.rows import ALL_BUILT_IN

OUTLINE = Path(__file__).parent / "templates/page/report.html"
BRACKETED = ("kernel_losses", "similarity_losses", "best_margins", "trial_margins")


def conjectures_page(conjectures: list[Record], figures: dict[str, bytes], width: float) -> str:
    template = OUTLINE.with_name("only_conjectures.html")
    return render_page(template, conjectures=conjectures, words=words, figures=figures, width=width)


def study_page(
    tables: dict[str, pd.DataFrame],
    figures: dict[str, bytes],
    width: float,
    conjectures: Sequence[Record] = (),
    certificates: Sequence[str] = (),
) -> str:
    """`width` is that of the figures, in inches. `certificates` names the worked examples."""
    claims, evidence = tables["claims"], tables["evidence"]
    own = evidence[evidence["problem"] != ALL_BUILT_IN]
    totals = {
        "all_checks": claims["claim"].map(evidence.groupby("claim")["checks"].sum()),
        "own_checks": claims["claim"].map(own.groupby("claim")["checks"].sum()).fillna(0),
    }
    return render_page(
        OUTLINE,
        FOLDER,
        claims={row["claim"]: row for row in claims.assign(**totals).to_dict("records")},
        ours=claims.loc[claims["origin"] == "project", "claim"].tolist(),
        counts=claims["verdict"].value_counts().to_dict(),
        figures=figures,
        width=width,
        tables=tables,
        findings=_imported("findings"),
        headlines=_imported("headline"),
        further_sections=_further_sections(tables),
        bases=_bases(tables),
        conjectures=conjectures,
        words=words,
        certificates={name: worked_examples()[name].claims for name in certificates},
        own=own,
        only_configured=len(own) == len(evidence),
    )


def _imported(part: str) -> dict[str, ModuleType]:
    return {name: import_module(module) for name, module in catalogue.modules(part).items()}


def _further_sections(tables: dict[str, pd.DataFrame]) -> list[str]:
    """Those of this run's experiments that the outline does not include by name."""
    placed = set(meta.find_referenced_templates(Environment().parse(OUTLINE.read_text("utf-8"))))
    sections = [f"{name}/section.html" for name in catalogue.sections() if name in tables]
    return [section for section in sections if section not in placed]


def _bases(tables: dict[str, pd.DataFrame]) -> list[str]:
    """The basis of each optimum, counted once."""
    bases = [basis for name in BRACKETED for basis in tables[name].get("basis", [])]
    for name, experiment in catalogue.EXPERIMENTS.items():
        if experiment.optima and name in tables:
            bases += list(tables[name].query(experiment.optima)["basis"])
    return bases
