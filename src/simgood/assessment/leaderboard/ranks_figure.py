"""The mean ranks, beside each pair's wins and losses."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from simgood.assessment.leaderboard.answer import NO_RIVALS, has_rivals, headline
from simgood.assessment.leaderboard.standings import Standings
from simgood.assessment.report.figures import shortened
from simgood.reporting.theme import BLUE, GREY, INK, list_rows, nothing_to_draw, panels, plain

MOST_CANDIDATES = 10


def draw(table: pd.DataFrame) -> Figure:
    standings = Standings.of(table)
    if not has_rivals(standings):
        return nothing_to_draw(NO_RIVALS)
    shown = standings.ranks.head(MOST_CANDIDATES)
    title = plain(headline(standings))
    figure, (left, right) = panels(1, 2, title, height=0.9 + 0.3 * len(shown))
    _mean_ranks(left, shown, standings)
    _wins(right, shown["similarity"].tolist(), standings.pairs)
    return figure


def _mean_ranks(ax: Axes, shown: pd.DataFrame, standings: Standings) -> None:
    beaten, names = standings.beaten_by(standings.leader), []
    for place, row in enumerate(shown.to_dict("records")):
        is_everywhere = row["data_sets"] == len(standings.errors)
        colour = GREY if row["similarity"] in beaten else BLUE
        filling = colour if is_everywhere else "white"
        ax.plot(row["mean_rank"], place, "o", color=colour, mfc=filling, clip_on=False, zorder=3)
        name = f"{place + 1}. {shortened(row['similarity'])}"
        names.append(name if is_everywhere else f"{name} (on {row['data_sets']})")
    list_rows(ax, names)
    ax.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    ax.set(xlim=(0.8, len(standings.ranks) + 0.2), xlabel="mean rank; 1 is best")
    ax.set_title("Grey: the leader beats it" if beaten else "Mean ranks")


def _wins(ax: Axes, names: list[str], pairs: pd.DataFrame) -> None:
    for pair in pairs[pairs["data_sets"] > 0].to_dict("records"):
        if not {pair["better"], pair["worse"]} <= set(names):
            continue
        i, j = names.index(pair["better"]), names.index(pair["worse"])
        text = {
            "ha": "center",
            "va": "center",
            "fontsize": "x-small" if len(names) > 6 else "medium",
        }
        colour = "white" if pair["is_real"] else INK
        ax.text(j, i, f"{pair['wins']}:{pair['losses']}", text, color=colour)
        ax.text(i, j, f"{pair['losses']}:{pair['wins']}", text, color=INK)
        if pair["is_real"]:
            ax.add_patch(Rectangle((j - 0.46, i - 0.42), 0.92, 0.84, color=BLUE, lw=0))
    places = np.arange(len(names))
    ax.set_xticks(places, map(str, places + 1))
    ax.set_yticks(places, map(str, places + 1))
    ax.set(
        xlim=(-0.5, len(names) - 0.5), ylim=(len(names) - 0.4, -0.6), xlabel="rival, by its number"
    )
    ax.set_title("Wins and losses; blue if the lead is real")
