"""What the revised definition buys on the Section 5 example, and the margin against τ on data."""

from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simgood.reporting.names import middle_cases
from simgood.reporting.theme import BLUE, GREEN, RED, is_narrow, panels, plain

MOST_KERNELS = 12
NO_MARGIN = 1e-8
SOLVED: dict[str, Any] = {"marker": "o", "ms": 2.5}


def draw(table: pd.DataFrame) -> Figure:
    table = table[table["weights"] == "best"]
    example = table[table["problem"] == "paper.reasonable"]
    revised = example[example["definition"] == "reasonable"]
    configured = table[~table["problem"].str.startswith("paper.")]
    has_data = not configured.empty

    title = "Under the revised definition, a rare kind of point costs mass τ and not margin"
    figure, axes = panels(2 if has_data else 1, 2, title, height=2.7)
    _against_light_mass(axes[0], example[example["definition"] == "balanced"], revised)
    _example_against_tau(axes[1], revised)
    if has_data:
        _data_against_tau(axes[2], middle_cases(configured))
        axes[3].legend(*axes[2].get_legend_handles_labels(), loc="center left")
        axes[3].set_axis_off()
        if is_narrow():
            figure.set_figheight(figure.get_figheight() + 1)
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
    ax.set_title("Section 5 at γ = 0.1, with no loss")
    ax.legend(loc="lower right")


def _example_against_tau(ax: Axes, revised: pd.DataFrame) -> None:
    masses = np.unique(revised["light_mass"])
    shown = masses[:: -max(len(masses) // 3, 1)]
    for mass, colour in zip(
        shown, colormaps["viridis"](np.linspace(0.05, 0.8, len(shown))), strict=True
    ):
        line = revised[revised["light_mass"] == mass].sort_values("tau")
        ax.plot(line["tau"], line["value"], color=colour, label=f"ε = {mass:g}", **SOLVED)
    ax.set(xscale="log", yscale="log", xlabel="mass τ of reasonable points", ylabel="best margin")
    ax.set_title("The same: γ² holds up to τ = 4ε")
    ax.legend(loc="lower left")


def _data_against_tau(ax: Axes, rows: pd.DataFrame) -> None:
    """A line stops where no margin is left. Replicates are averaged."""
    names = rows["name"].unique()
    colours = sns.color_palette("colorblind")
    for place, name in enumerate(names[:MOST_KERNELS]):
        own, colour = rows[rows["name"] == name], colours[place // 2]
        line = own.groupby("tau")["value"].mean()
        label = plain(f"{name}, at loss {own['promised'].mean():.2f}")
        dashes = "--" if place % 2 else "-"
        ax.plot(
            line.where(line > NO_MARGIN),
            color=colour,
            ls=dashes,
            label=label.replace("\n", ", "),
            **SOLVED,
        )
    ax.set(xscale="log", yscale="log", xlabel="mass τ of reasonable points", ylabel="best margin")
    more = f" ({MOST_KERNELS} of {len(names)})" if len(names) > MOST_KERNELS else ""
    ax.set_title(f"The configured kernels{more}")
