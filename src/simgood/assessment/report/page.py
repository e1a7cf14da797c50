"""The report of `simgood assess`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from simgood import __version__
from simgood.assessment.report import tables as shown
from simgood.assessment.report.figures import available, draw, png
from simgood.assessment.report.measures import measure_of
from simgood.assessment.tables import Tables
from simgood.reporting.page import render_page

TEMPLATES = Path(__file__).parent / "templates/page"
CLASS_COLUMNS = 3


def assessment_page(result: Tables, files: Sequence[str], is_model_saved: bool) -> str:
    """`result` is an `Assessment`, from which the template also takes its sentences."""
    summary, members, measure = result.summary, result.members, measure_of(result.summary)
    best = summary["similarity"].iloc[0]
    if result._is_of_numbers:
        template, own = "numbers.html", {"misses": shown.miss_table(result.rows, best)}
    else:
        template, own = "classes.html", _of_classes(result)
    return render_page(
        TEMPLATES / template,
        result=result,
        files=files,
        version=__version__,
        best=best,
        smallest=measure.smallest,
        is_worth_using=is_model_saved and summary["beats_chance"].any(),
        leaders=shown.ranking_table(shown.leaders(summary)),
        ranking=shown.ranking_table(summary),
        comparisons=shown.comparison_table(result.comparisons, best, measure),
        members=None if members is None else shown.member_table(members, measure),
        diagnosis=shown.diagnosis_table(result.diagnosis),
        pictures={name: png(draw(name, result)) for name in available(result)},
        **own,
    )


def _of_classes(result: Tables) -> dict[str, Any]:
    summary, baselines = result.summary, result.baselines
    names = shown.leaders(summary)["similarity"].tolist()
    return {
        "has_two_classes": summary["positive"].notna().all(),
        "chance": f"{100 * summary['chance'].iloc[0]:.3g}%",
        "search": shown.search_table(summary),
        "classes": shown.class_table(result.classes, names[:CLASS_COLUMNS]),
        "suspects": shown.suspect_table(result.rows, names[0]),
        "calibration": shown.calibration_table(result.rows, names[0]),
        "baselines": None if baselines is None else shown.baseline_table(baselines),
        "sampled": (result.goodness["basis"] == "estimate").all(),
    }
