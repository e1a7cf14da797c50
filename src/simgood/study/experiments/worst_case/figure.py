"""The landmarks that the Section 5 example needs."""

import pandas as pd
from matplotlib.figure import Figure

from simgood.reporting.theme import BLUE, INK, ORANGE, label_line, panels, shared_legend

SEPARATORS = {
    "theorem": ("what Hoeffding's bound asks", INK, "--"),
    "fixed_weights": ("a vote with one optimal set of weights", ORANGE, "-"),
    "refitted": ("a separator refitted on the landmarks", BLUE, "-"),
}
VIEWS = [("gamma", "epsilon", "kernel margin γ", "ε"), ("epsilon", "gamma", "light mass ε", "γ")]


def draw(table: pd.DataFrame) -> Figure:
    title = "Even on the paper's hardest example, a refitted separator needs few landmarks"
    figure, axes = panels(1, 2, title, height=2.8, sharey=True)
    for ax, (x, fixed, label, symbol) in zip(axes, VIEWS, strict=True):
        held = table[fixed].max()
        for separator, (name, colour, style) in SEPARATORS.items():
            rows = table[(table["separator"] == separator) & (table[fixed] == held)].sort_values(x)
            ax.plot(rows[x], rows["landmarks_per_class"], "o", color=colour, ls=style, label=name)
            first = rows.iloc[0]
            note = f"slope {first[f'slope_{x}']:z.1f}".replace("-", "−")
            label_line(ax, note, (first[x], first["landmarks_per_class"]), colour, xytext=(4, 3))
        ax.set(xscale="log", yscale="log", xlabel=label, ylabel="landmarks per class")
        ax.set_title(f"To keep a quarter of the margin\nin 9 draws of 10, at {symbol} = {held:g}")
        ax.set_xticks(ticks := table[x].unique(), map("{:g}".format, ticks))
        ax.set_xticks([], minor=True)
        ax.margins(y=0.1)
    shared_legend(figure, columns=3)
    return figure
