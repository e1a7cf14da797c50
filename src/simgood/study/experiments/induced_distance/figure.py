"""The inner product against the distance that it induces, in pairs."""

import pandas as pd
from matplotlib.figure import Figure

from simgood.reporting.theme import BLUE, GREEN, INK, list_rows, panels, shared_legend
from simgood.study.experiments.induced_distance.findings import distance_ratios
from simgood.study.report.names import named
from simgood.study.report.wording import LEVEL

SCALES = {
    "ratio": ("1 − d against K", GREEN, GREEN),
    "stretched_ratio": ("control: both stretched to fill [−1, 1]", GREEN, "white"),
}


def draw(table: pd.DataFrame) -> Figure:
    rows = named(distance_ratios(table)).groupby("name", sort=False).mean(numeric_only=True)
    figure, (error, margin) = panels(1, 2, _title(rows), height=1.1 + 0.2 * len(rows), sharey=True)
    places = range(len(rows))
    for column, (label, edge, fill) in SCALES.items():
        margin.plot(rows[column], places, "o", mec=edge, mfc=fill, mew=1, ms=4.5, label=label)
    margin.axvline(1, color=INK, lw=0.8)
    margin.set_xscale("log", base=2)
    margin.xaxis.set_major_formatter("{x:g}")
    margin.set(title="Best margin at equal loss", xlabel="distance / kernel")

    label = "mean and range over the same splits"
    error.plot(100 * rows["difference"], places, "s", color=BLUE, ms=4, label=label)
    error.hlines(places, 100 * rows["difference_low"], 100 * rows["difference_high"], BLUE, lw=0.8)
    error.axvline(0, color=INK, lw=0.8)
    error.set(title="Held-out error (estimate)", xlabel="distance − kernel, points")
    for ax in (margin, error):
        list_rows(ax, rows.index.tolist())
    shared_legend(figure, columns=3)
    return figure


def _title(rows: pd.DataFrame) -> str:
    """By the held-out error, which does not depend on the scale as the margin does."""
    differences = rows["difference"].dropna()
    if differences.empty:
        return "A kernel against its distance"
    if abs(differences.median()) < LEVEL:
        return "On these data, a kernel's distance learns about as well as the kernel"
    outcome = "better" if differences.median() < 0 else "worse"
    return f"On these data, a kernel's distance learns {outcome} than the kernel"
