"""The bounds side by side, in units of ε₁γ², so that a bound of that order is a level line."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simgood.reporting.theme import BLUE, GREEN, GREY, INK, RED, label_line, panels, shared_legend

# The name, colour and style of each line, from the bottom up.
BOUNDS = {
    "violation": {
        "theorem1": ("Theorem 1 guarantees", BLUE, "-"),
        "sharp_violation": ("sharp guarantee:", GREEN, "-"),
        "theorem3": ("Theorem 3's ceiling:", RED, "--"),
    },
    "hinge": {
        "theorem2": ("Theorem 2 guarantees", BLUE, "-"),
        "sharp_hinge": ("sharp guarantee:", GREEN, "-"),
        "theorem4": ("Theorem 4's ceiling:", RED, "--"),
    },
}
EXAMPLES = {
    "section5": ("solved optimum, the paper's Section 5 example", "s", "white"),
    "sharp_example": ("solved optimum, the sharp example", "o", INK),
}


def draw(table: pd.DataFrame) -> Figure:
    title = "Our guarantee lies between the paper's bounds, and our example meets it"
    figure, (violation, hinge) = panels(1, 2, title, height=3.6)
    table = table[(table["variable"] == "gamma") & (table["quantity"] != "sample_size")]
    table = table.assign(multiple=table["value"] / (table["epsilon1"] * table["gamma"] ** 2))

    _panel(violation, table, "violation")
    violation.set(title="At a violation rate of ε₁, equal classes", ylim=(8e-6, 40))
    theirs = table[table["bound"] == "balcan_blum"]
    violation.plot(theirs["gamma"], theirs["multiple"], color=GREY)
    middle = theirs.iloc[len(theirs) * 2 // 3]
    text = f"Balcan and Blum guarantee\nabout ε₁γ³/96 (ε₁ = {middle['epsilon1']:g})"
    label_line(violation, text, (middle["gamma"], middle["multiple"]), "0.35", ha="right")

    _panel(hinge, table, "hinge")
    hinge.set(title="At a hinge loss of ε₁, equal classes", ylim=(1, 50))
    hinge.set_yticks(ticks := [1, 2, 4, 8, 16, 32], map(str, ticks))
    hinge.set_yticks([], minor=True)
    note = "Balcan and Blum have no bound in hinge loss."
    hinge.text(0.04, 0.03, note, color="0.35", fontsize="small", transform=hinge.transAxes)
    shared_legend(figure, columns=2)
    return figure


def _panel(ax: Axes, table: pd.DataFrame, loss: str) -> None:
    for bound, (name, colour, style) in BOUNDS[loss].items():
        line = table[table["bound"] == bound]
        ax.plot(line["gamma"], line["multiple"], color=colour, ls=style)
        start = line.iloc[0]
        text = f"{name} {start['multiple']:g} ε₁γ²"
        label_line(ax, text, (start["gamma"], start["multiple"]), colour)
    for example, (label, marker, fill) in EXAMPLES.items():
        solved = table[table["bound"] == f"{example}_{loss}"]
        ax.plot(solved["gamma"], solved["multiple"], marker, ms=4, mec=INK, mfc=fill, label=label)
    ax.set(xscale="log", yscale="log", xlabel="kernel margin γ, with no loss")
    ax.set_ylabel("similarity margin / ε₁γ²")
