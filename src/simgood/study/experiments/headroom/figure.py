"""Measured margin over guaranteed margin, where each kernel is good."""

import pandas as pd
from matplotlib.figure import Figure

from simgood.reporting.theme import (
    BLUE,
    INK,
    ORANGE,
    RED,
    list_rows,
    nothing_to_draw,
    panels,
    shared_legend,
)
from simgood.study.report.names import named

MARKS = {
    "ratio": ("the kernel", BLUE, "o", 45),
    "identity_ratio": ("control: the identity matrix", INK, "D", 9),
    "shuffled_ratio": ("control: shuffled labels", ORANGE, "x", 20),
    "worst_ratio": ("the worst case, 2 / mass of the larger class", RED, "|", 80),
}


def draw(table: pd.DataFrame) -> Figure:
    rows = named(table[table["best_split"]])
    if rows.empty:
        return nothing_to_draw("No configured kernel reaches a small hinge loss at these margins")
    names = rows["name"].unique().tolist()
    times = rows["ratio"].median()
    title = f"On these data, the paper's guarantee is about {times:.0f} times too cautious"
    figure, (ax,) = panels(1, 1, title, height=1.2 + 0.24 * len(names))
    places = rows["name"].map(names.index)
    for column, (label, colour, marker, size) in MARKS.items():
        if rows[column].notna().any():
            ax.scatter(
                rows[column], places, size, color=colour, marker=marker, label=label, zorder=3
            )
    ax.axvline(1, color=INK, lw=0.8, label="the guarantee, from its best γ")
    ax.set_xscale("log", base=2)
    ax.set_xlabel("best / guaranteed margin")
    ax.xaxis.set_major_formatter("{x:,.0f}")
    list_rows(ax, names)
    shared_legend(figure, columns=3)
    return figure
