"""The report of `simgood assess`."""

from collections.abc import Sequence
from pathlib import Path

from simgood import __version__
from simgood.assessment.report import tables as shown
from simgood.assessment.report.figures import available, draw, png
from simgood.assessment.tables import Tables
from simgood.reporting.page import render_page

TEMPLATES = Path(__file__).parent / "templates/page"
CLASS_COLUMNS = 3


def assessment_page(result: Tables, files: Sequence[str], is_model_saved: bool) -> str:
    """`result` is an `Assessment`, from which the template also takes its sentences."""
    summary, members, baselines = result.summary, result.members, result.baselines
    leaders = shown.leaders(summary)
    names = leaders["similarity"].tolist()
    return render_page(
        TEMPLATES / "report.html",
        result=result,
        files=files,
        version=__version__,
        best=names[0],
        is_worth_using=is_model_saved and summary["beats_chance"].any(),
        has_two_classes=summary["positive"].notna().all(),
        chance=f"{100 * summary['chance'].iloc[0]:.3g}%",
        leaders=shown.ranking_table(leaders),
        ranking=shown.ranking_table(summary),
        comparisons=shown.comparison_table(result.comparisons, names[0]),
        members=None if members is None else shown.member_table(members),
        classes=shown.class_table(result.classes, names[:CLASS_COLUMNS]),
        suspects=shown.suspect_table(result.rows, names[0]),
        calibration=shown.calibration_table(result.rows, names[0]),
        diagnosis=shown.diagnosis_table(result.diagnosis),
        baselines=None if baselines is None else shown.baseline_table(baselines),
        pictures={name: png(draw(name, result)) for name in available(result)},
        sampled=(result.goodness["basis"] == "estimate").all(),
    )
