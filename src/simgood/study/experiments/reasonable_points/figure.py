"""What the revised definition buys on the Section 5 example, and the margin against τ on data."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simgood.reporting.theme import BLUE, GREEN, RED, panels, shades
from simgood.study.report.names import middle_cases
from simgood.study.tables.rows import is_built_in

SOLVED: dict[str, Any] = {"marker": "o", "ms": 2.5}


def draw(table: pd.DataFrame) -> Figure:
    table = table[table["weights"] == "best"]
    example = table[table["problem"] == "paper.reasonable"]
    revised = example[example["definition"] == "reasonable"]
    configured = table[~is_built_in(table)]
    has_data = not configured.empty

    title = "The revised definition keeps the margin at γ², by using fewer reference points"
    figure, axes = panels(1, 3 if has_data else 2, title, height=2.8)
    _against_light_mass(axes[0], example[example["definition"] == "balanced"], revised)
    _example_against_tau(axes[1], revised)
    if has_data:
        _data_against_tau(axes[2], middle_cases(configured))
    return figure


def _against_light_mass(ax: Axes, papers: pd.DataFrame, revised: pd.DataFrame) -> None:
    """For each ε, the largest solved τ at which the margin is still its widest."""
    widest = revised.groupby("light_mass")["value"].transform("max")
    kept = revised[revised["value"] >= widest * (1 - 1e-5)].sort_values("tau")
    kept = kept.drop_duplicates("light_mass", keep="last").set_index("light_mass").sort_index()
    ax.plot(kept["value"], color=BLUE, label="revised margin", **SOLVED)
    ax.plot(kept["tau"], color=GREEN, ls="--", label="its mass τ", **SOLVED)
    by_mass = papers.set_index("light_mass").sort_index()
    ax.plot(by_mass["value"], color=RED, label="the paper's margin (1)", **SOLVED)
    ax.set(xscale="log", yscale="log", xlabel="light mass ε", ylabel="margin, or mass")
    ax.set_title("Rare points no longer\nshrink the margin")
    ax.set_ylim(top=100 * ax.get_ylim()[1])  # room for the legend
    ax.legend(loc="upper left")


def _example_against_tau(ax: Axes, revised: pd.DataFrame) -> None:
    masses = np.unique(revised["light_mass"])
    shown = masses[:: -max(len(masses) // 3, 1)]
    for mass, colour in zip(shown, shades(len(shown)), strict=True):
        line = revised[revised["light_mass"] == mass].sort_values("tau")
        ax.plot(line["tau"], line["value"], color=colour, label=f"ε = {mass:g}", **SOLVED)
    ax.set(xscale="log", yscale="log", xlabel="mass τ of reasonable points", ylabel="best margin")
    ax.set_title("It stays γ² while τ\nis at most 4ε")
    ax.legend(loc="lower left")


def _data_against_tau(ax: Axes, rows: pd.DataFrame) -> None:
    """Each kernel's margin over its own at the smallest τ. Replicates are averaged."""
    margins = rows.pivot_table("value", "tau", "name")
    shares = (margins / margins.iloc[0]).dropna(axis=1)
    least, most = shares.min(axis=1), shares.max(axis=1)
    label = f"range over {shares.shape[1]} kernels"
    ax.fill_between(shares.index, least, most, alpha=0.2, lw=0, label=label, color=BLUE)
    ax.plot(shares.median(axis=1), color=BLUE, label="median", **SOLVED)
    ax.set(xscale="log", xlabel="mass τ of reasonable points", ylabel="share of the widest margin")
    ax.yaxis.set_major_formatter("{x:.0%}")
    ax.set_title("On data too, a smaller τ\ngives more margin")
    ax.legend(loc="lower left")
