"""Each transform's best margin on the cloud that is worst for it."""

import pandas as pd
from matplotlib.figure import Figure

from simgood.reporting.theme import BLUE, GREY, RED, list_rows, panels

NAMES = {
    "identity": "the kernel itself",
    "distance": "distance, 1 − d/√2",
    "angle": "angle, 1 − θ/90°",
    "gaussian": "Gaussian of the distance",
    "square_root": "square root, with its sign",
    "fourth_root": "fourth root, with its sign",
    "ramp": "ramp, about 2K − 1",
    "stairs": "that ramp in stairs",
    "tanh": "tanh 2K, rescaled",
    "jagged": "random straight pieces",
}


def draw(table: pd.DataFrame) -> Figure:
    hinge = table[(table["loss"] == "hinge") & (table["copies"] == table["copies"].max())]
    middle = hinge["gamma"].drop_duplicates().median()
    rows = hinge[hinge["gamma"] == middle].sort_values("ratio", ascending=False)
    title = (
        "With equal classes and small γ, no non-decreasing function of the kernel can more than "
        "double its worst case in hinge loss"
    )
    figure, (ax,) = panels(1, 1, title, height=3.1)
    colours = [GREY if name == "identity" else BLUE for name in rows["transform"]]
    bars = ax.barh(range(len(rows)), rows["ratio"], color=colours)
    ax.bar_label(bars, fmt="%.2f", label_type="edge", padding=3, fontsize="small")
    list_rows(ax, [NAMES.get(name, name) for name in rows["transform"]])
    ax.grid(False)

    first = rows.iloc[0]
    ceiling = first["ceiling"] / first["value"] * first["ratio"]
    ax.axvline(ceiling, color=RED, lw=1)
    ax.text(ceiling, len(rows) - 1, "the proved ceiling ", color=RED, ha="right", fontsize="small")
    ax.set_xlim(0, 1.15 * ceiling)
    ax.set_xlabel(f"best margin on its worst cloud,\nover ε₁γ²/π, at γ = {middle:g}")
    return figure
