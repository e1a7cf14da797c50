"""Inner product, square root and distance on the examples of Section 6."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from simgood.reporting.theme import BLUE, GREEN, INK, ORANGE, panels, shared_legend
from simgood.study.tables.rows import USUAL_EPSILON, nearest_value

SIMILARITIES = {
    "linear": ("inner product", BLUE, "o"),
    "square_root": ("its square root", ORANGE, "s"),
    "distance": ("distance, as −d/2", GREEN, "^"),
}


def draw(table: pd.DataFrame) -> Figure:
    title = "On these few points the distance's margin falls as γ, and the square root's as γ²"
    figure, axes = panels(1, 3, title, height=2.4)
    is_shown = (table["definition"] == "balanced") & ~(table["epsilon"] > 1 / 4)
    table = table[is_shown].sort_values(["gamma", "epsilon"])
    two, four = (table[table["problem"] == f"paper.{n}_points"] for n in ("two", "four"))
    epsilon = nearest_value(four["epsilon"], USUAL_EPSILON)
    gamma = nearest_value(four["gamma"], 0.01)
    views = [
        (two, "gamma", "Two points", "square_root"),
        (four[four["epsilon"] == epsilon], "gamma", f"Four points, ε = {epsilon:g}", "distance"),
        (four[four["gamma"] == gamma], "epsilon", f"Four points, γ = {gamma:g}", "distance"),
    ]
    for ax, (view, x, heading, disputed) in zip(axes, views, strict=True):
        for similarity, (label, colour, marker) in SIMILARITIES.items():
            rows = view[view["similarity"] == similarity]
            ax.plot(rows[x], rows["closed_form"], color=colour, lw=1)
            sns.scatterplot(
                rows, x=x, y="value", color=colour, marker=marker, label=label, ax=ax, zorder=3
            )
            if similarity == disputed:
                label = f"the paper's formula for the {similarity.replace('_', ' ')}"
                ax.plot(rows[x], rows["printed"], color=colour, ls=":", lw=3, label=label)
        ax.set(title=heading, xlabel="kernel margin γ" if x == "gamma" else "light mass ε")
        ax.set_ylabel("solved best margin")
        if len(view):
            ax.set(xscale="log", yscale="log")
    axes[0].plot([], [], color=INK, lw=1, label="closed form, where known")
    shared_legend(figure, columns=3)
    return figure
