"""Label noise and imbalance under the three definitions."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from simgood.reporting.theme import BLUE, GREEN, INK, ORANGE, panels, shared_legend

DEFINITIONS = {
    "balanced": ("balanced margin, equation (1)", BLUE, "o", "-"),
    "unweighted": ("unweighted margin, (19)", ORANGE, "s", "-"),
    "signed": ("signed weights, no label, (28)", GREEN, "^", "--"),
}
TITLES = {
    "paper.noisy_pair": "Noisy labels: the margin on two points",
    "paper.unequal_pair": "Unequal classes: the margin on two points",
    "paper.noisy": "Noisy labels: the loss on 40 points",
    "paper.unequal": "Unequal classes: the loss on 40 points",
}
VARIABLES = {
    "noise": "probability η of a flipped label",
    "positive_mass": "mass of the positive class",
}


def draw(table: pd.DataFrame) -> Figure:
    title = "To keep the guarantee, noisy labels need signed weights; unequal classes do not"
    figure, axes = panels(2, 2, title, height=2.2)
    for ax, (problem, heading) in zip(axes, TITLES.items(), strict=True):
        panel = table[table["problem"] == problem]
        first = panel.iloc[0]
        for definition, (label, colour, marker, style) in DEFINITIONS.items():
            rows = panel[panel["definition"] == definition]
            size = 6 if definition == "unweighted" else 4.5  # the signed curve often lies on it
            look = {"color": colour, "marker": marker, "ms": size, "mew": 0, "ls": style}
            sns.lineplot(rows, x="x", y="value", label=label, ax=ax, **look)
        if first["quantity"] == "margin":
            label, style = "Theorem 1's formula", ":"
            ax.set(yscale="log", ylabel="best margin")
        else:
            label, style = "as a kernel", "-."
            ax.set(ylabel="least hinge loss")
        signed = panel[panel["definition"] == "signed"]
        sns.lineplot(signed, x="x", y="reference", color=INK, ls=style, label=label, ax=ax)
        scale = "linear" if first["variable"] == "noise" else "log"
        ax.set(title=heading, xlabel=VARIABLES[first["variable"]], xscale=scale)
    shared_legend(figure, columns=3)
    return figure
