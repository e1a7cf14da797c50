"""Each transform's best margin over its guarantee, on the examples and the configured kernels."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simgood.reporting.theme import BLUE, GREEN, INK, ORANGE, RED, list_rows, panels, shared_legend
from simgood.study.report.names import middle_cases
from simgood.study.tables.rows import is_built_in

MARKS = {
    "identity": ("the kernel at unit length, c₁ = 1", INK, "|", 70),
    "distance": ("distance, c₁ = ½", BLUE, "o", 34),
    "angle": ("angle, c₁ = 0.64", ORANGE, "s", 12),
    "gaussian": ("Gaussian of the distance", GREEN, "x", 18),
}
EXAMPLES = {
    "paper.cloud_reduced": "clouds, reduced",
    "paper.cloud": "clouds, as real points",
    "paper.section5": "Section 5",
    "paper.sharp": "the sharp example",
}


def draw(table: pd.DataFrame) -> Figure:
    best = table[(table["weights"] == "best") & (table["loss"] == "hinge")]
    best = best.assign(ratio=best["value"] / best["guarantee"])
    built_in = is_built_in(best)
    examples = best[built_in].assign(name=best["problem"].map(EXAMPLES)).dropna(subset="name")
    tightest = examples.groupby(["name", "transform"], as_index=False)[["ratio"]].min()
    views = {"Examples, at their tightest": tightest.sort_values("ratio")}
    if not built_in.all():
        configured = middle_cases(best[~built_in])
        configured.loc[configured["definition"] == "signed", "name"] += " (signed)"
        configured["name"] = configured["name"].str.replace("\n", ", ")
        views["The configured kernels"] = configured

    counts = [view["name"].nunique() for view in views.values()]
    title = "Each transform keeps its guarantee, with no room to spare on the cloud"
    if (best["ratio"] < 1 - 1e-5).any():
        title = "The best margin of each transform over its guarantee"
    figure, axes = panels(len(views), 1, title, sharex=True, height_ratios=[n + 1 for n in counts])
    figure.set_figheight(1.9 + 0.22 * sum(counts))
    for ax, (heading, view) in zip(axes, views.items(), strict=True):
        _panel(ax, view)
        ax.set_title(heading)
    axes[-1].set_xlabel("best / guaranteed margin")
    shared_legend(figure, columns=3)
    return figure


def _panel(ax: Axes, rows: pd.DataFrame) -> None:
    names = rows["name"].unique().tolist()
    for transform, (label, colour, marker, size) in MARKS.items():
        own = rows[rows["transform"] == transform]
        places = own["name"].map(names.index)
        ax.scatter(own["ratio"], places, size, color=colour, marker=marker, label=label, zorder=3)
    ax.axvline(1, color=RED, lw=1, label="the guarantee, 4c₁ε₁γ²/ρ")
    ax.set_xscale("log", base=2)
    ax.xaxis.set_major_formatter("{x:,.0f}")
    list_rows(ax, names)
