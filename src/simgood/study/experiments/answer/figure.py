"""The answer in one picture: the margin that is left, against the margin of the kernel."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simgood.reporting.theme import BLUE, INK, ORANGE, is_narrow, panels
from simgood.study.tables.rows import nearest

SMALLEST_SHOWN = 0.01  # over more decades, the paper's band would look like a line


def draw(table: pd.DataFrame) -> Figure:
    shown = table[table["gamma"] >= SMALLEST_SHOWN]
    rows = shown if len(shown) > 1 else table
    gamma = rows["gamma"]
    example = nearest(rows, gamma=0.1)
    title = "Used as a plain similarity, a kernel can lose most of its margin"
    figure, (ax,) = panels(1, 1, title, height=3.3 if is_narrow() else 2.6)

    ax.plot(gamma, gamma, color=INK, ls="--", lw=1, label="if nothing were lost")
    apart = (rows["theorem4"] / rows["theorem2"]).iloc[0]
    label = f"the paper's bounds on the worst case, {apart:.0f} times apart"
    ax.fill_between(
        gamma, rows["theorem2"], rows["theorem4"], color=ORANGE, alpha=0.3, lw=0, label=label
    )
    ax.plot(gamma, rows["sharp_hinge"], color=BLUE, label="our bound: every kernel keeps this much")
    label = "our example, solved: it keeps hardly more"
    ax.plot(gamma, rows["value"], "o", color=BLUE, mec="white", ms=6, label=label)
    if example["value"] < example["gamma"] / 2:
        _point_out(ax, example["gamma"], example["value"])

    ax.set(xscale="log", yscale="log", xlabel="margin γ as a kernel, in an SVM")
    ax.set_ylabel(f"margin as a similarity,\nat an extra loss ε = {example['epsilon1']:g}")
    ax.set_xticks(gamma, map("{:g}".format, gamma))
    ax.yaxis.set_major_formatter(lambda margin, _: np.format_float_positional(margin, 9, trim="-"))
    ax.minorticks_off()
    if is_narrow():
        figure.legend(loc="outside lower center")
    else:
        ax.set_ylim(bottom=rows["theorem2"].min() / 4)
        ax.legend(loc="lower right", fontsize="medium", borderaxespad=0, labelspacing=0.3)
    return figure


def _point_out(ax: Axes, before: float, after: float) -> None:
    arrow = {"arrowstyle": "->", "color": INK, "lw": 1.2, "shrinkA": 0, "shrinkB": 4}
    ax.annotate("", (before, after), (before, before), arrowprops=arrow)
    text = f"{before:g} can become {after:.1g}"
    ax.annotate(
        text, (before, before), (0, 5), textcoords="offset points", ha="right", size="large"
    )
