"""The landmarks that keep the margin, against those that the theorem asks for."""

import pandas as pd
from matplotlib.figure import Figure

from simgood.reporting.theme import BLUE, INK, list_rows, panels, shared_legend
from simgood.study.report.names import named
from simgood.study.tables.rows import PAIR


def draw(table: pd.DataFrame) -> Figure:
    rows = named(table.drop_duplicates(PAIR))
    rows = rows.groupby("name", sort=False)[["needed", "asked"]].max()
    times = float(f"{(rows['asked'] / rows['needed']).median():.1g}")
    title = f"The theory typically asks for {times:,.0f} times the landmarks that these data need"
    figure, (ax,) = panels(1, 1, title, height=1.3 + 0.22 * len(rows))
    places = range(len(rows))
    ax.hlines(places, rows["needed"], rows["asked"], "0.7", lw=1)
    label = f"enough in nine draws of ten (estimate from {table['draws'].iloc[0]} draws)"
    ax.plot(rows["needed"], places, "o", color=BLUE, label=label)
    label = "what the bound asks for nine in ten"
    ax.plot(rows["asked"], places, "s", mec=INK, mfc="white", mew=1, label=label)
    ax.set(xscale="log", xlabel="landmarks per class,\ndrawn with replacement")
    list_rows(ax, rows.index.tolist())
    shared_legend(figure, columns=2)
    return figure
