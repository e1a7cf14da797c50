"""The gap between guarantee and worst case."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simgood.reporting.theme import BLUE, GREY, INK, RED, panels
from simgood.study.experiments.gap.headline import at_usual_epsilon, gap_steps

LOSSES = {"hinge": ("Hinge loss", BLUE, "o"), "violation": ("Violations", RED, "x")}
RATIO = "worst case / guarantee"


def draw(table: pd.DataFrame) -> Figure:
    title = "A tighter example and a higher guarantee close the paper's factor of 16"
    figure, (hinge, violation, by_gamma, by_pi) = panels(2, 2, title, height=2.1)
    steps = gap_steps(table)
    for ax, loss in [(hinge, "hinge"), (violation, "violation")]:
        _bars(ax, steps[steps["loss"] == loss], loss)

    sharp = at_usual_epsilon(table[table["guarantee"] == "sharp bound"], ["loss", "gamma"])
    gammas = np.geomspace(sharp["gamma"].min(), sharp["gamma"].max(), 100)
    by_gamma.plot(gammas, 1 / (1 - gammas**2), color=INK, lw=0.8, label="1/(1 − γ²)")
    _solved(by_gamma, sharp, "gamma")
    by_gamma.set(title="Sharp example over\nsharp bound", xscale="log", xlabel="kernel margin γ")

    masses = np.linspace(0.5, 1, 50)
    by_pi.plot(masses, 2 / masses, color=INK, lw=0.8, label="2/ρ")
    _solved(by_pi, table[table["example"] == "unequal classes"], "pi")
    by_pi.set(title="Sharp example over\nTheorems 1 and 2", xlabel="mass ρ of the larger class")
    return figure


def _bars(ax: Axes, steps: pd.DataFrame, loss: str) -> None:
    name, colour, _ = LOSSES[loss]
    is_formula = steps["basis"] == "formula"
    shades = [GREY if formula else colour for formula in is_formula]
    drawn = ax.barh(steps["example"] + "\nover " + steps["guarantee"], steps["ratio"], color=shades)
    texts = steps["ratio"].map(" {:.2f}".format)
    ax.bar_label(drawn, texts.mask(is_formula, texts + "\n (formula)"), fontsize="small")
    ax.invert_yaxis()
    ax.set(xlim=(0, 23), xticks=[1, 4, 8, 16], xlabel=RATIO)
    ax.set_title(f"{name}, γ = {steps['gamma'].iloc[0]:g}, ρ = ½")


def _solved(ax: Axes, rows: pd.DataFrame, x: str) -> None:
    for loss, (name, colour, marker) in LOSSES.items():
        own = rows[rows["loss"] == loss]
        label, size = f"solved, {name.lower()}", 7 if marker == "o" else 3.5
        ax.plot(own[x], own["ratio"], marker, color=colour, mfc="none", mew=1, ms=size, label=label)
    ax.set_ylabel(RATIO)
    ax.legend()
