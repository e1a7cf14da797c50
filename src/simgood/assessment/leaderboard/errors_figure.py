"""Each assessment's candidates, best first."""

import pandas as pd
from matplotlib.figure import Figure

from simgood.assessment.report.figures import draw_errors
from simgood.reporting.theme import panels, plain

MOST_CANDIDATES = 8


def draw(table: pd.DataFrame) -> Figure:
    rankings = {str(name): rows for name, rows in table.groupby("assessment", sort=False)}
    columns = 1 if len(rankings) < 4 else 2
    height = 0.8 + 0.2 * min(max(map(len, rankings.values())), MOST_CANDIDATES)
    title = "Error on held-out rows; blue marks the best, and any that cannot be told from it"
    figure, axes = panels(-(-len(rankings) // columns), columns, title, height=height)
    for ax, (name, ranking) in zip(axes, rankings.items(), strict=False):
        draw_errors(ax, ranking.head(MOST_CANDIDATES))
        heading = name
        if len(ranking) > MOST_CANDIDATES:
            heading += f": the best {MOST_CANDIDATES} of {len(ranking)}"
        ax.set_title(plain(heading))
    for ax in axes[len(rankings) :]:
        ax.remove()
    return figure
