"""A sweep: one row of panels for each similarity and swept option, with bands over replicates."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simgood.reporting.theme import (
    BLUE,
    is_narrow,
    loss_range,
    mean_and_range,
    panels,
    plain,
    shades,
)
from simgood.study.report.names import problem_name, similarity_name

T = TypeVar("T")

QUANTITIES = {  # the heading of each panel, and its vertical axis
    "kernel_loss": ("as a kernel", "least hinge loss"),
    "similarity_loss": ("as a similarity", "least hinge loss"),
    "best_margin": ("as a similarity", "best margin"),
    "held_out_error": ("on held-out rows (estimate)", "balanced error"),
}
DASHES = ("-", "--", "-.", ":")  # one for each line of a panel
LETTERS_PER_INCH, AXIS_INCHES, HANDLE_LETTERS = 15, 0.6, 5
UNDER_THE_AXIS: dict[str, Any] = {
    "loc": "upper center",
    "bbox_to_anchor": (0.5, 0),
    "borderaxespad": 4,
}
VISIBLE_LOSS = 0.1
MOST_MARKERS = 15
LOG_SPAN = 8  # an axis is logarithmic if its values span at least this factor


def draw(table: pd.DataFrame) -> Figure:
    table = table.fillna({"other_options": "", "definition": ""})
    keys = table.loc[table["definition"] != "", ["similarity", "option", "definition"]]
    rows = keys.drop_duplicates().to_numpy().tolist()
    quantities = [name for name in QUANTITIES if name in set(table["quantity"])]
    columns = 2 if len(quantities) == 4 else len(quantities)
    height = len(rows) * len(quantities) // columns
    figure, axes = panels(height, columns, _title(table), height=2.5)
    if is_narrow():  # each panel keeps room for its legend, however many there are
        figure.set_figheight(2.1 * len(axes) + 0.6)

    places = iter(axes)
    for similarity, option, definition in rows:
        own = table[(table["similarity"] == similarity) & (table["option"] == option)]
        own = own[own["definition"].isin([definition, ""])]
        name = similarity_name(str(similarity))
        if definition != "balanced":
            name += f", {definition} margin"
        for quantity in quantities:
            ax, results = next(places), own[own["quantity"] == quantity]
            if results.empty:
                _empty_panel(ax, quantity, name)
            else:
                _panel(ax, results, name)
    return figure


def _title(table: pd.DataFrame) -> str:
    problem = problem_name(table["problem"].iloc[0].partition("@")[0])
    *others, last = table["option"].unique()
    options = f"{', '.join(others)} and {last}" if others else last
    title = f"{problem}, against {options}"
    if (replicates := table["problem"].nunique()) > 1:
        title += f": the mean of {replicates} replicates, and their range"
    return plain(title)


def _room(ax: Axes) -> int:
    """About how many letters fit across a panel."""
    place = ax.get_subplotspec()
    assert place
    inches = ax.figure.bbox.width / ax.figure.dpi / place.get_gridspec().ncols
    return int(LETTERS_PER_INCH * (inches - AXIS_INCHES))


def _head(ax: Axes, *lines: str) -> None:
    ax.set_title(
        plain("\n".join(fill(line, _room(ax)) for line in lines if line)), fontsize="small"
    )


def _empty_panel(ax: Axes, quantity: str, name: str) -> None:
    reason = "It is not solved as a kernel." if quantity == "kernel_loss" else "Too few objects."
    _head(ax, name, QUANTITIES[quantity][0])
    ax.text(0, 0.9, reason, transform=ax.transAxes, color="0.4", fontsize="small")
    ax.set_axis_off()


def _panel(ax: Axes, rows: pd.DataFrame, name: str) -> None:
    quantity = rows["quantity"].iloc[0]
    heading, label = QUANTITIES[quantity]
    if quantity != "held_out_error" and (rows["basis"] != "certified").any():
        heading += " (estimate)" if (rows["basis"] == "estimate").any() else " (some are bounds)"
    rows = rows.assign(x=_positions(ax, rows["option_value"].astype(str)))
    level, lines = _lines(rows)
    _head(ax, name, heading, level)
    ax.set(xlabel=plain(rows["option"].iloc[0]), ylabel=label)

    # The dashes differ, so that lines which coincide can still be told apart.
    colours = [BLUE] if len(lines) == 1 else shades(len(lines))
    for (text, line), colour, dashes in zip(lines.items(), colours, DASHES, strict=False):
        values = line.groupby("x")["value"]
        marker = "o" if len(values) <= MOST_MARKERS else ""
        mean_and_range(ax, values, colour, ls=dashes, marker=marker, ms=2.5, label=plain(text))
    if any(lines):
        two_fit = 2 * (max(map(len, lines)) + HANDLE_LETTERS) <= _room(ax)
        columns = 2 if two_fit else 1
        ax.legend(ncols=columns, columnspacing=0.8, **UNDER_THE_AXIS)

    if quantity == "held_out_error":
        ax.axhline(0.5, color="0.5", ls=":", lw=0.8)
        along = ax.get_yaxis_transform()
        ax.annotate(
            "chance", (1, 0.5), xycoords=along, size="x-small", color="0.4", ha="right", va="bottom"
        )
        ax.set_ylim(-0.015, max(0.56, rows["value"].max() + 0.02))
        ax.yaxis.set_major_formatter("{x:.0%}")
    elif quantity != "best_margin":
        ax.set_ylim(loss_range(rows["value"]))
    elif _is_wide(pd.concat(lines.values())["value"]):
        ax.set_yscale("log")


def _positions(ax: Axes, values: "pd.Series[str]") -> "pd.Series[float]":
    """Numbers stand at their values, and anything else at even steps. Sets up the axis."""
    numbers = pd.to_numeric(values, errors="coerce")
    if numbers.isna().any():
        names = values.unique().tolist()
        ax.set_xticks(range(len(names)), map(plain, names))
        ax.tick_params("x", labelrotation=30 if len("".join(names)) > 24 else 0)
        return values.map(names.index)
    distinct = np.unique(numbers)
    evenly_spaced = len(distinct) > 2 and np.allclose(np.diff(distinct, 2), 0)
    if _is_wide(numbers) and not evenly_spaced:
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:g}")
        ax.xaxis.set_minor_formatter("")
        if distinct[-1] < 100 * distinct[0]:  # too few powers of ten to read it by
            ax.set_xticks(_spread_out(distinct.tolist(), 5))
            ax.xaxis.set_major_formatter("{x:.3g}")
    return numbers


def _lines(rows: pd.DataFrame) -> tuple[str, dict[str, pd.DataFrame]]:
    """What the lines share, for the heading, and a few of the possible lines by their labels.

    Lines differ in their margin or loss. If other options are swept too, they differ in those, at
    one margin or loss.
    """
    quantity = rows["quantity"].iloc[0]
    if quantity == "held_out_error":
        levels = pd.Series("", rows.index)
    elif quantity == "best_margin":
        levels = rows["loss"] + rows["at"].map(" loss {:g}".format)
    else:
        rows = _informative(rows).sort_values("at", ascending=False, kind="stable")
        levels = rows["at"].map("margin {:g}".format)

    shared = ""
    if rows["other_options"].any():
        middle = levels.unique()[levels.nunique() // 2]
        rows = rows[levels == middle]
        if middle:
            shared = f"at {middle}"
        levels = rows["other_options"]
        if levels.nunique() > len(DASHES):
            shared = f"{shared} ({len(DASHES)} of {levels.nunique()} lines)".lstrip()
    shown = _spread_out(levels.unique().tolist(), len(DASHES))
    return shared, {level: rows[levels == level] for level in shown}


def _informative(rows: pd.DataFrame) -> pd.DataFrame:
    """Without the margins at which little is ever lost, unless those are all that there is."""
    loses = rows.groupby("at")["value"].transform("max") > VISIBLE_LOSS
    return rows[loses] if loses.any() else rows[rows["at"] == rows["at"].max()]


def _spread_out(items: Sequence[T], most: int) -> list[T]:
    places = np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(int)
    return [items[place] for place in places]


def _is_wide(values: "pd.Series[float]") -> bool:
    return bool(values.min() > 0 and values.max() >= LOG_SPAN * values.min())
