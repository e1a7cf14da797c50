"""The four points of Section 5, and their best margins."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simgood.reporting.theme import BLUE, GREEN, INK, LABELS, ORANGE, label_line, panels

TARGETS = {
    "no_loss": ("no violations: 8εγ²", BLUE, "o"),
    "hinge_at_epsilon": ("hinge loss ε: 16εγ²", ORANGE, "s"),
    "hinge_at_half": ("hinge loss ε/2: (32/3)εγ²", GREEN, "^"),
}


def draw(table: pd.DataFrame) -> Figure:
    title = "The four points of Section 5 keep a margin of order εγ² (marks solved, lines formulas)"
    figure, (sketch, by_gamma, violations, hinge) = panels(2, 2, title, height=2.3)
    _sketch(sketch)
    epsilon = table["epsilon"].iloc[np.abs(table["epsilon"] - 0.05).argmin()]
    gamma = table["gamma"].iloc[np.abs(table["gamma"] - 0.1).argmin()]
    for target in TARGETS:
        rows = table[table["target"] == target]
        _solved_on_formula(by_gamma, rows[rows["epsilon"] == epsilon], "gamma", target)
        ax = violations if target == "no_loss" else hinge
        _solved_on_formula(ax, rows[rows["gamma"] == gamma], "epsilon", target)
    at = table[(table["target"] == "error_at_epsilon") & (table["gamma"] == gamma)]
    label = "error exactly ε: one light point may go"
    sns.scatterplot(at, x="epsilon", y="value", color=INK, marker="X", label=label, ax=violations)
    axes = {"xscale": "log", "yscale": "log", "ylabel": "best similarity margin"}
    by_gamma.set(title=f"Against γ, at ε = {epsilon:g}", xlabel="kernel margin γ", **axes)
    violations.set(title=f"In violations, at γ = {gamma:g}", xlabel="mass ε of x₂ and x₃", **axes)
    hinge.set(title=f"In hinge loss, at γ = {gamma:g}", xlabel="mass ε of x₂ and x₃", **axes)
    for ax in (by_gamma, violations, hinge):
        ax.legend(loc="lower right", fontsize="x-small")
    return figure


def _solved_on_formula(ax: Axes, rows: pd.DataFrame, x: str, target: str) -> None:
    label, colour, marker = TARGETS[target]
    if target == "no_loss" and rows["epsilon"].max() > 1 / 4:
        label = "no violations: 8γ² min(ε, ½ − ε)"
    known = rows.dropna(subset="closed_form").sort_values(x)
    ax.plot(known[x], known["closed_form"], color=colour, lw=1)
    sns.scatterplot(rows, x=x, y="value", color=colour, marker=marker, label=label, zorder=3, ax=ax)


def _sketch(ax: Axes) -> None:
    """Seen along the third axis, on which all four points have the same large coordinate."""
    for name, x, y in [("x₁", 1, 1), ("x₂", 1, -1), ("x₃", -1, 1), ("x₄", -1, -1)]:
        heavy = x == y
        ax.scatter(x, y, s=260 if heavy else 35, color=LABELS[x])
        text = f"{name}, y = {'+' if x > 0 else '−'}1\nmass {'½ − ε' if heavy else 'ε'}"
        label_line(ax, text, (x, y), colour=None, xytext=(0, -11), ha="center", va="top")
    ax.axvline(0, color=INK, ls="--", lw=0.8)
    ax.annotate("", (0, 1), (0.85, 1), arrowprops={"arrowstyle": "<->", "color": INK, "lw": 0.7})
    ax.text(0.42, 1.1, "γ", ha="center")
    ax.set_xticks([-1, 0, 1], ["−γ", "0", "γ"])
    ax.set_yticks([-1, 0, 1], ["−γ", "0", "γ"])
    ax.set(xlim=(-1.9, 1.9), ylim=(-1.9, 1.5), title="The points, all at height √(1 − 2γ²)")
    ax.set(xlabel="first coordinate", ylabel="second coordinate")
