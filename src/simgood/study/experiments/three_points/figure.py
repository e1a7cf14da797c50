"""The three points on which the square root of the kernel is useless, and their hinge curves."""

from math import sqrt

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simgood.reporting.theme import GREEN, GREY, INK, LABELS, ORANGE, panels

CURVES = {
    ("square_root", "balanced"): ("√K: no better than no weights", ORANGE, "-"),
    ("square_root", "signed"): ("√K with signed weights, (28)", GREEN, "--"),
    ("linear", "balanced"): ("K itself", INK, "-"),
}


def draw(table: pd.DataFrame) -> Figure:
    title = "On three points, the square root of the kernel is useless"
    figure, (points, curves) = panels(1, 2, title, height=2.7)
    entries = table[table["quantity"] == "entry"]
    _points(points, entries.pivot_table("value", ["first", "second"], "similarity"))
    gamma = table.loc[table["quantity"] == "kernel_loss", "margin"].item()
    points.set_title(f"The kernel separates them with margin {gamma:.2f}")

    losses = table[table["quantity"] == "similarity_loss"]
    for (similarity, definition), (label, colour, style) in CURVES.items():
        rows = losses[(losses["similarity"] == similarity) & (losses["definition"] == definition)]
        curves.plot(rows["margin"], rows["value"], ".", color=colour, ls=style, label=label)
    curves.set(xscale="log", xlabel="margin", ylabel="least hinge loss", ylim=(-0.04, 1.5))
    curves.set(title="As a similarity", yticks=[0, 0.5, 1])
    curves.legend(loc="upper left")
    return figure


def _points(ax: Axes, entries: pd.DataFrame) -> None:
    """In their own plane, at their true distances √(2 − 2K)."""
    (between, root_between), (across, root_across) = entries.to_numpy()[:2]
    half = sqrt(2 - 2 * between) / 2
    height = sqrt(2 - 2 * across - half**2)
    ax.plot([-half, half, 0, -half], [0, 0, height, 0], color=GREY, lw=1, zorder=1)
    for x, y, label in [(-half, 0, 1), (half, 0, 1), (0, height, -1)]:
        ax.scatter(x, y, 260, color=LABELS[label], zorder=2)
        ax.text(x, y, "+" if label > 0 else "−", color="white", ha="center", va="center_baseline")

    ax.text(0, -0.07, f"K = {between:g}, √K = {root_between:g}", ha="center", va="top")
    text = f"K = {across:g}\n√K = {root_across:.2f}"
    ax.text(-half / 2 - 0.06, height / 2 + 0.04, text, ha="right")
    ax.text(half / 2 + 0.06, height / 2 + 0.04, text, ha="left")
    ax.set(xlim=(-1.05, 1.05), ylim=(-0.35, height + 0.3), aspect="equal", anchor="N")
    ax.set_axis_off()
