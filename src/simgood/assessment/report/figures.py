"""The pictures of an assessment, each drawn from its tables."""

import warnings

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simgood.assessment.report.measures import amount, measure_of, r2_text
from simgood.assessment.report.tables import leaders
from simgood.assessment.tables import Tables, is_of_numbers
from simgood.core.errors import InputError
from simgood.reporting import theme
from simgood.reporting.theme import BLUE, GREY, INK, ORANGE, panels, plain, shared_legend

CURVES = [
    ("kernel", "in_sample", "as a kernel, on the sample", INK),
    ("similarity", "in_sample", "as a similarity, on the sample", BLUE),
    ("similarity", "held_out", "as a similarity, held out (estimate)", ORANGE),
]
NEEDS = {"curves": "curves=True", "learners": "curves=True, and another learner than the vote"}
MOST_POINTS = 5000
MOST_PANELS = 12
SIDE_BY_SIDE, MOST_CLASSES = 12, 30  # with more classes: one panel; and only the hardest classes


def draw(what: str, tables: Tables) -> Figure:
    """It shows itself in a notebook, whether or not pyplot is in use there."""
    pictures = {
        "errors": _errors,
        "learners": _learners,
        "confusion": _confusion,
        "curves": _curves,
        "predictions": _predictions,
    }
    if what not in pictures:
        raise InputError(f"there is no picture {what!r}; choose from {', '.join(pictures)}")
    if what not in available(tables):
        needs = "classes" if tables._is_of_numbers else NEEDS.get(what, "numbers")
        raise InputError(f"the picture {what!r} needs {needs}")
    with theme.themed():
        figure = pictures[what](tables)
    figure._repr_png_ = lambda: png(figure)  # type: ignore[attr-defined]
    return figure


def available(tables: Tables) -> list[str]:
    if tables._is_of_numbers:
        return ["errors", "predictions"]
    names = ["errors", "confusion"]
    if len(tables.learners) > len(tables.summary):
        names.append("learners")
    if len(tables.goodness):
        names.append("curves")
    return names


def png(figure: Figure) -> bytes:
    with theme.themed(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the tables spell such names in full
        return theme.render(figure, "png")


def draw_errors(ax: Axes, summary: pd.DataFrame) -> None:
    """Blue for the best and those that cannot be told from it, unless nothing beats chance."""
    is_blue = summary["tied_with_best"] & bool(summary["beats_chance"].any())
    colours = [BLUE if good else GREY for good in is_blue]
    measure = measure_of(summary)
    places, chance = np.arange(len(summary)), summary["chance"].iloc[0]
    low, high = measure.bounds(summary)
    ax.hlines(places, low, high, colours)
    ax.scatter(summary[measure.column], places, color=colours, zorder=3, clip_on=False)
    theme.list_rows(ax, [shortened(name) for name in summary["similarity"]])
    if is_of_numbers(summary):
        error, guess, level = "RMSE", "that of the mean", amount(chance)
        end = 1.05 * min(max(chance, high.max()), 3 * max(chance, summary["rmse"].max()))
    else:
        error, guess, level = "balanced error", "chance", f"{100 * chance:.3g}%"
        end = min(max(chance, high.max()) + 0.03, 1.005)
        ax.xaxis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
    if high.max() > chance / 2:
        ax.axvline(chance, color=INK, ls="--", lw=0.8)
        ax.set(xlim=(0, end), xlabel=f"{error}; the dashed line is {guess}, {level}")
    else:
        ax.set(xlim=(0, 1.1 * high.max() or None), xlabel=f"{error}; {guess} is {level}")


def _errors(tables: Tables) -> Figure:
    summary, title = tables.summary, "Error on held-out rows; lower is better"
    figure, (ax,) = panels(1, 1, title, height=0.6 + 0.24 * len(summary))
    draw_errors(ax, summary)
    return figure


def _predictions(tables: Tables) -> Figure:
    """Of the two best inputs, or with one input, of its two best candidates."""
    shown = leaders(tables.summary).head(2)
    title = "Predicted against true, on held-out rows; a perfect model lies on the line"
    figure, axes = panels(1, len(shown), title, height=3.3, sharex=True, sharey=True)
    for ax, best in zip(axes, shown.to_dict("records"), strict=True):
        rows = tables.rows[tables.rows["similarity"] == best["similarity"]]
        worst = rows.nlargest(MOST_POINTS // 50, "error").index
        rows = rows.loc[worst.union(rows.index[:: len(rows) // MOST_POINTS + 1])]
        alpha = float(np.clip(12 / np.sqrt(len(rows)), 0.2, 0.9))
        ax.scatter(rows["label"], rows["predicted"], s=9, color=BLUE, alpha=alpha, lw=0)
        ends = rows["label"].min(), rows["label"].max()
        ax.plot(ends, ends, color=INK, lw=0.8)
        errors = f"RMSE {amount(best['rmse'])}, R² {r2_text(best['r2'])}"
        ax.set(title=f"{shortened(best['similarity'])}: {errors}", xlabel="true", box_aspect=1)
    axes[0].set_ylabel("predicted")
    return figure


def _learners(tables: Tables) -> Figure:
    is_vote = tables.learners["learner"] == "vote"
    kept, vote = tables.learners[~is_vote], tables.learners[is_vote]
    title = "Each candidate under the learner that won, and as a plain similarity"
    figure, (ax,) = panels(1, 1, title, height=0.9 + 0.3 * len(kept))
    for rows, offset, colour, marker, label in [
        (kept, -0.14, BLUE, "o", "under the learner that won"),
        (vote, 0.14, ORANGE, "s", "under the paper's vote"),
    ]:
        places = np.arange(len(rows)) + offset
        ax.hlines(places, rows["balanced_error_low"], rows["balanced_error_high"], colour, lw=1)
        ax.plot(rows["balanced_error"], places, marker, color=colour, label=label, clip_on=False)
    named = zip(kept["similarity"], kept["learner"], strict=True)
    theme.list_rows(ax, [f"{shortened(name)} ({learner})" for name, learner in named])
    ax.set(xlim=(0, None), xlabel="balanced error on held-out rows; lower is better")
    ax.xaxis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
    shared_legend(figure, columns=2)
    return figure


def _confusion(tables: Tables) -> Figure:
    """Only the mistakes are coloured, so that the right answers do not drown them."""
    names, classes = leaders(tables.summary)["similarity"].tolist(), tables.classes
    best = classes[classes["similarity"] == names[0]]
    hardest = best.nlargest(MOST_CLASSES // 2, "error")
    shown = best["label"].tolist()
    if len(shown) > MOST_CLASSES:
        involved = {*hardest["label"], *hardest["confused_with"]}
        shown = [label for label in shown if label in involved]
    names = names[: 2 if len(shown) <= SIDE_BY_SIDE else 1]
    title = "The share of each class that is taken for another, in percent"
    if len(shown) < len(best):
        title += f", for {len(shown)} of the {len(best)}"
    height = min(1.3 + 0.3 * len(shown), 3.7 if len(names) > 1 else 7)
    figure, axes = panels(1, len(names), title, height=height, sharey=True)

    squares = []
    for name in names:
        own = tables.confusion[tables.confusion["similarity"] == name]
        shares = own.pivot_table("share", "label", "predicted").reindex(index=shown, columns=shown)
        squares.append(np.where(np.eye(len(shown)), np.nan, 100 * shares.fillna(0)))
    top, ticks = max(np.nanmax(squares), 20), [shortened(label, 20) for label in shown]
    for ax, name, square in zip(axes, names, squares, strict=True):
        ax.set_facecolor("0.85")
        ax.imshow(square, cmap="Oranges", vmin=0, vmax=top)
        for i, j in np.argwhere(square >= 0.5):
            colour = "white" if square[i, j] > 0.6 * top else INK
            text = f"{square[i, j]:.0f}"
            ax.text(j, i, text, ha="center", va="center", color=colour, fontsize="x-small")
        ax.set_xticks(range(len(shown)), ticks, rotation=90 if max(map(len, ticks)) > 2 else 0)
        ax.set_yticks(range(len(shown)), ticks)
        ax.set(title=shortened(name), xlabel="taken for")
    axes[0].set_ylabel("class")
    return figure


def _curves(tables: Tables) -> Figure:
    goodness, summary = tables.goodness, tables.summary
    summary = summary[summary["similarity"].isin(goodness["similarity"])]
    summary = leaders(summary).head(MOST_PANELS)
    columns = min(len(summary), 2 if len(summary) < 5 else 3)
    title = "Hinge loss against margin; lower and further right is better"
    figure, axes = panels(-(-len(summary) // columns), columns, title, height=2.3)
    for ax, name, chosen in zip(axes, summary["similarity"], summary["margin"], strict=False):
        own = goodness[goodness["similarity"] == name]
        for view, split, label, colour in CURVES:
            _curve(ax, own[(own["view"] == view) & (own["split"] == split)], label, colour)
        if own["label"].nunique() == 1 and len(promised := own.dropna(subset="guarantee")):
            label = "guaranteed on the sample (upper bound)"
            ax.plot(promised["margin"], promised["guarantee"], "--", color=GREY, label=label)
        ax.axvline(chosen, color=ORANGE, ls=":", lw=1, label="margin chosen in the folds")
        ax.set(title=shortened(name), xscale="log", ylim=(-0.03, 1.3))
        ax.set(xlabel="margin", ylabel="hinge loss")
    for ax in axes[len(summary) :]:
        ax.remove()
    shared_legend(figure, columns=2)
    return figure


def _curve(ax: Axes, rows: pd.DataFrame, label: str, colour: object) -> None:
    """Of two classes, with its bounds. Of more, the median class, in the range of them all."""
    if rows.empty:
        return
    by_margin = rows.groupby("margin")
    if rows["label"].nunique() == 1:
        low, high = by_margin["lower"].min(), by_margin["upper"].max()
    else:
        low, high = by_margin["value"].min(), by_margin["value"].max()
    ax.plot(low.index, by_margin["value"].median(), "o-", ms=3, color=colour, label=label)
    ax.fill_between(low.index, low, high, color=colour, alpha=0.15, lw=0)


def shortened(name: str, most: int = 32) -> str:
    half = most // 2 - 1
    return plain(name if len(name) <= most else f"{name[:half]}…{name[-half:]}")
