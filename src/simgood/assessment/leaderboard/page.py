"""The page of the leaderboard."""

from pathlib import Path

import pandas as pd

from simgood.assessment.leaderboard.answer import has_rivals
from simgood.assessment.leaderboard.standings import FEWEST_SHARED, Standings
from simgood.assessment.report.measures import p_text
from simgood.reporting.page import render_page

TEMPLATE = Path(__file__).parent / "templates/page/leaderboard.html"


def leaderboard_page(standings: Standings, sentences: list[str], pictures: dict[str, bytes]) -> str:
    pairs = standings.pairs[standings.pairs["data_sets"] > 1]
    shown = {
        "The test favours": pairs["better"],
        "Over": pairs["worse"],
        "Data sets": pairs["data_sets"],
        "Wins": pairs["wins"],
        "Losses": pairs["losses"],
        "p alone": pairs["p_value"].map(p_text),
        "p among all": pairs["p_holm"].map(p_text, na_action="ignore").fillna("–"),
        "Real": pairs["is_real"].map({True: "yes", False: "not shown"}),
    }
    return render_page(
        TEMPLATE,
        answer=sentences,
        has_rivals=has_rivals(standings),
        pictures=pictures,
        pairs=pd.DataFrame(shown),
        fewest=FEWEST_SHARED,
        assessments=standings.errors.index,
    )
