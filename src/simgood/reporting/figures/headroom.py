"""Measured margin over guaranteed margin, where each kernel is good."""

import pandas as pd
from matplotlib.figure import Figure

from simgood.reporting.findings import span
from simgood.reporting.names import named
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

MARKS = {
    "ratio": ("the kernel", BLUE, "o", 30),
    "identity_ratio": ("control: the identity matrix", "0.45", "D", 14),
    "shuffled_ratio": ("control: shuffled labels", ORANGE, "x", 20),
    "worst_ratio": ("the worst case, 2/π", RED, "|", 80),
}


def draw(table: pd.DataFrame) -> Figure:
    rows = named(table[table["matched"]])
    if rows.empty:
        return nothing_to_draw("No configured kernel reaches a small hinge loss at these margins")
    names = rows["name"].unique().tolist()
    title = (
        f"The kernels that reach a loss of {rows['epsilon0'].max():.2f} keep "
        f"{span(rows['ratio'])} times the margin that Theorem 2 guarantees"
    )
    figure, (ax,) = panels(1, 1, title, height=1.2 + 0.24 * len(names))
    places = rows["name"].map(names.index)
    for column, (label, colour, marker, size) in MARKS.items():
        if rows[column].notna().any():
            ax.scatter(
                rows[column], places, size, color=colour, marker=marker, label=label, zorder=3
            )
    ax.axvline(1, color=INK, lw=0.8, label=f"the guarantee, at ε₁ = {rows['epsilon1'].iloc[0]:g}")
    ax.set(xscale="log", xlabel="best / guaranteed margin")
    ax.xaxis.set_major_formatter("{x:,.0f}")
    list_rows(ax, names)
    shared_legend(figure, columns=4)
    return figure
