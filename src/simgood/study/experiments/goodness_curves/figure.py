"""Hinge loss against margin, with one panel for each data set and similarity."""

import pandas as pd
from matplotlib.figure import Figure

from simgood.reporting.theme import (
    BLUE,
    INK,
    ORANGE,
    facets,
    loss_range,
    mean_and_range,
    shared_legend,
)
from simgood.study.report.names import middle_cases
from simgood.study.tables.rows import CASE

# The sharp guarantee is in the table alone. It bounds other weights than those drawn here.
CURVES = {
    "guarantee": ("Theorem 2's upper bound for the similarity", "0.5", "--", ""),
    "proof_weights": ("as a similarity, with the weights of its proof", ORANGE, "-", "s"),
    "best_weights": ("as a similarity, with the best weights", BLUE, "-", "o"),
    "kernel": ("as a kernel, from which the bound is computed", INK, "-", "o"),
}


def draw(table: pd.DataFrame) -> Figure:
    views = {}
    for name, own in middle_cases(table).groupby("name", sort=False):
        for definition in own["definition"].dropna().unique():
            heading = str(name)
            if definition != "balanced":
                heading += f"\n{definition} margin"
            if (own["basis"] == "estimate").any():
                heading += "\n(landmark estimate)"
            view = own[own["definition"].fillna(definition) == definition]
            if not (view["curve"] == "guarantee").any():
                heading += "\n(no bound applies)"
            views[heading] = view
    figure, axes = facets(list(views), _message(table), "margin", "hinge loss")
    for ax, view in zip(axes, views.values(), strict=True):
        for curve, (label, colour, style, marker) in CURVES.items():
            if len(losses := view[view["curve"] == curve].groupby("margin")["value"]):
                mean_and_range(
                    ax, losses, colour, ls=style, marker=marker, ms=2.5, mew=0, label=label
                )
        ax.set(xscale="log", ylim=loss_range(table["value"][table["curve"] == "best_weights"]))
    shared_legend(figure, columns=2)
    return figure


def _message(table: pd.DataFrame) -> str:
    keys = [*CASE, "definition", "margin"]
    losses = table.fillna({"case": ""}).pivot_table("value", keys, "curve")
    if "guarantee" in losses and not (losses["proof_weights"] > losses["guarantee"] + 1e-7).any():
        return "Wherever Theorem 2 applies, a kernel used as a similarity stays under its bound"
    return "The least hinge loss of each similarity, against the margin asked of it"
