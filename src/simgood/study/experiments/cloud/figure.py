"""The distance's best margin against γ, as the points of three examples are multiplied."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simgood.reporting.theme import INK, RED, label_line, panels, shades, shared_legend
from simgood.study.report.mathematics import number

SOLVED: dict[str, Any] = {"marker": "o", "ms": 2.5, "lw": 1.1}
REAL: dict[str, Any] = {"marker": "o", "ms": 6.5, "mfc": "none", "mew": 0.7, "ls": ""}
TO_THE_LEFT = {"xytext": (-4, 0), "ha": "right", "va": "center", "fontsize": "x-small"}


def draw(table: pd.DataFrame) -> Figure:
    title = "Given enough points, the distance's margin falls to about γ² too"
    figure, (paired, unpaired, segments) = panels(1, 3, title, height=3.1, sharey=True)
    distance = table[table["transform"] == "distance"].sort_values("gamma")
    clouds = distance[(distance["target"] == "hinge_at_half") & (distance["offset"] == 0)]
    loss = f"at hinge loss {clouds['epsilon1'].iloc[0]:g}"
    _cloud(paired, clouds[clouds["paired"].eq(True)], f"Clouds of N close pairs,\n{loss}")
    _cloud(unpaired, clouds[clouds["paired"].eq(False)], f"Clouds of N lone points,\n{loss}")
    on_segments = distance[distance["problem"] == "paper.segments"]
    ceiling = on_segments.groupby("gamma")["dense_ceiling"].first()
    segments.plot(ceiling, color=RED, ls=":", label="ceiling for dense segments, 2γ² ln(1/γ) or so")
    _lines(segments, on_segments)
    segments.set_title("Two segments of N points,\nwith no loss")
    for ax in (paired, unpaired, segments):
        ax.set(xscale="log", yscale="log", xlabel="γ")
    paired.set_ylabel("best margin of the distance")
    paired.plot([], [], color=INK, label="solved; for a cloud, as a 4 × 4 matrix", **SOLVED)
    paired.plot([], [], color=INK, label="solved on the cloud's real points", **REAL)
    shared_legend(figure, columns=2)
    return figure


def _cloud(ax: Axes, rows: pd.DataFrame, heading: str) -> None:
    guarantee = rows.groupby("gamma")["guarantee"].first()
    ax.plot(guarantee, color=RED, lw=4, alpha=0.35, label="the guarantee, 2ε₁γ²/ρ")
    _lines(ax, rows)
    ax.set_title(heading)


def _lines(ax: Axes, rows: pd.DataFrame) -> None:
    """Each line is named at its left end, with its slope there."""
    for (copies, own), colour in zip(rows.groupby("copies"), reversed(shades(4)), strict=False):
        is_real = own["problem"] == "paper.cloud"
        line = own[~is_real]
        ax.plot(line["gamma"], line["value"], color=colour, **SOLVED)
        ax.plot(own.loc[is_real, "gamma"], own.loc[is_real, "value"], color=colour, **REAL)
        slopes = np.diff(np.log(line["value"])) / np.diff(np.log(line["gamma"]))
        name = f"N = {number(float(str(copies)))}"
        start = line["gamma"].iloc[0], line["value"].iloc[0]
        label_line(ax, f"{name}\nslope {slopes[0]:z.1f}", start, colour, **TO_THE_LEFT)
    ax.set_xlim(rows["gamma"].min() / 12, rows["gamma"].max() * 1.4)
