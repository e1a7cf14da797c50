"""The worst case of each transform, as a share of the kernel's own."""

import pandas as pd
from matplotlib.figure import Figure

from simgood.reporting.theme import BLUE, INK, RED, is_narrow, list_rows, panels
from simgood.study.tables.rows import at_the_limit

NAMES = {
    "identity": "the kernel K itself",
    "distance": "distance, 1 − d/√2",
    "angle": "angle, 1 − θ/90°",
    "gaussian": "Gaussian of d",
    "cube": "K³",
    "one_minus_distance": "1 − d",
    "square_root": "√K, with its sign",
    "fourth_root": "⁴√K, with its sign",
    "sign": "sign of K",
    "ramp": "ramp, about 2K − 1",
    "stairs": "that ramp in stairs",
    "tanh": "tanh 2K",
    "jagged": "random pieces",
}


def draw(table: pd.DataFrame) -> Figure:
    rows = at_the_limit(table[table["loss"] == "hinge"]).set_index("transform")
    worst = rows[["upper", "counter_upper"]].min(axis=1)
    rows["share"] = (worst / worst["identity"]).round(6)
    rows["has_counter"] = rows["counter_upper"].notna()
    rows = rows.sort_values(
        ["has_counter", "share", "counter_gamma"], ascending=[True, False, False]
    )

    title = "In the worst case, no fixed transform beats the kernel itself"
    figure, (ax,) = panels(1, 1, title, height=3.4)
    colours = [INK if name == "identity" else BLUE for name in rows.index]
    ax.barh(range(len(rows)), rows["share"], color=colours)
    for place, row in enumerate(rows.to_dict("records")):
        text, colour = f" {row['share']:.0%}", INK
        if row["has_counter"]:
            text, colour = f" 0%: no margin on {row['counter_points']:.0f} points", RED
            if not is_narrow():
                text += f" that the kernel separates with margin {row['counter_gamma']:.2f}"
        ax.text(row["share"], place, text, color=colour, va="center", fontsize="small")
    list_rows(ax, [NAMES.get(name, name) for name in rows.index])
    ax.grid(False)
    ax.set(xlim=(0, 1.25), xticks=[0, 0.5, 1])
    ax.set_xlabel("worst-case margin as a\nsimilarity, with K at 100%")
    ax.xaxis.set_major_formatter("{x:.0%}")
    return figure
