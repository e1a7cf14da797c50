"""The report of `simgood assess`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from simgood import __version__
from simgood.assessment.report import tables as shown
from simgood.assessment.report.figures import draw, png
from simgood.reporting.page import render_page

TEMPLATES = Path(__file__).parent / "templates/page"
CLASS_COLUMNS = 3


def assessment_page(tables: Mapping[str, pd.DataFrame], about: Mapping[str, Any]) -> str:
    summary = tables["summary"]
    leaders = shown.leaders(summary)
    names = leaders["similarity"].tolist()
    return render_page(
        TEMPLATES / "report.html",
        **about,
        version=__version__,
        best=names[0],
        beats_chance=summary["beats_chance"].any(),
        has_two_classes=summary["positive"].notna().all(),
        chance=f"{100 * summary['chance'].iloc[0]:.3g}%",
        leaders=shown.ranking_table(leaders),
        ranking=shown.ranking_table(summary),
        comparisons=shown.comparison_table(tables["comparisons"], names[0]),
        members=shown.member_table(tables["members"]) if "members" in tables else None,
        classes=shown.class_table(tables["classes"], names[:CLASS_COLUMNS]),
        suspects=shown.suspect_table(tables["rows"], names[0]),
        diagnosis=shown.diagnosis_table(tables["diagnosis"]),
        baselines=shown.baseline_table(tables["baselines"]) if "baselines" in tables else None,
        pictures={name: png(draw(name, tables)) for name in ("errors", "confusion", "curves")},
        sampled=not (tables["goodness"]["basis"] != "estimate").any(),
    )
