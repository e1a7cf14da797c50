"""One look for every figure: sized for a page's text width, and safe for colour-blind readers."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import matplotlib.style
import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

BLUE, ORANGE, GREEN, RED, PURPLE, BROWN, PINK, GREY, YELLOW, SKY = sns.color_palette("colorblind")
INK = "0.15"
WIDTH = 7.2  # inches
NARROW = 5.5  # inches; below this, panels go one under another
PAGE = 7.6  # inches; stacked panels shrink to fit this height, as far as they stay readable
LABELS = {1: BLUE, -1: RED}
FONT = "DejaVu Sans"  # ships with Matplotlib, and has Greek and subscripts
PARAMETERS: Any = {
    **sns.axes_style("ticks"),
    **sns.plotting_context("paper", font_scale=0.85),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "font.family": FONT,
    # Relative sizes, so that a style's font.size moves them all.
    **dict.fromkeys(["axes.labelsize", "axes.titlesize"], "medium"),
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], "small"),
    "legend.title_fontsize": "small",
    "figure.titlesize": "large",
    "figure.titleweight": "bold",
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "savefig.dpi": 200,
    "svg.hashsalt": "simgood",  # or the IDs inside an SVG would be random
}


@contextmanager
def themed(width: float = WIDTH, style: str | None = None) -> Iterator[None]:
    """A user's style goes on top of ours. Our font stays behind theirs, for symbols it lacks."""
    with mpl.rc_context(PARAMETERS), matplotlib.style.context(style or {}):
        mpl.rcParams["font.family"] = [*mpl.rcParams["font.family"], FONT]
        mpl.rcParams["figure.figsize"] = (width, width)
        mpl.rcParams["text.usetex"] = False  # the labels are Unicode, which LaTeX refuses
        yield


def is_narrow() -> bool:
    return bool(mpl.rcParams["figure.figsize"][0] < NARROW)


def panels(
    rows: int, columns: int, title: str, height: float = 2.5, **share: Any
) -> tuple[Figure, list[Axes]]:
    """A figure whose title is its message, and its axes in reading order."""
    if is_narrow():
        rows, columns = rows * columns, 1
    return _grid(rows, columns, title, height, **share)


def facets(
    headings: Sequence[str], title: str, xlabel: str, ylabel: str
) -> tuple[Figure, list[Axes]]:
    """One small panel for each heading. Only the outer axes are labelled."""
    count = len(headings)
    columns = min(count, 2 if is_narrow() else 3)
    if count > 6 and not is_narrow():
        columns = 4
    height = 1.75 if count > 6 or is_narrow() else 2.3
    figure, axes = _grid(-(-count // columns), columns, title, height, sharey=True)
    for index, (ax, heading) in enumerate(zip(axes, headings, strict=False)):
        ax.set_title(plain(heading.replace(", ", ",\n", 1)), fontsize="small")
        if index + columns >= count:
            ax.set_xlabel(xlabel)
        if index % columns == 0:
            ax.set_ylabel(ylabel)
    for ax in axes[count:]:
        ax.remove()
    return figure, axes[:count]


def _grid(
    rows: int, columns: int, title: str, height: float, **share: Any
) -> tuple[Figure, list[Axes]]:
    width = mpl.rcParams["figure.figsize"][0]
    if is_narrow() and rows > 1:
        height = min(height, max(PAGE / rows, 1.25))
    figure = Figure(figsize=(width, rows * height + 0.5), layout="constrained")
    figure.suptitle(title, x=0.01, ha="left", wrap=True)
    return figure, list(figure.subplots(rows, columns, squeeze=False, **share).flat)


def nothing_to_draw(
    reason: str = "None of the configured problems suits this experiment",
) -> Figure:
    figure, (ax,) = panels(1, 1, "", height=0.1)
    ax.remove()
    figure.text(0.01, 0.5, reason, va="center", wrap=True)
    return figure


def list_rows(ax: Axes, names: Sequence[str]) -> None:
    """One named row for each thing compared, from the top down."""
    ax.set_yticks(range(len(names)), map(plain, names))
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.grid(axis="y", lw=0.3)


def loss_range(losses: Iterable[float]) -> tuple[float, float]:
    """From 0 to 1. Only reasonable points can lose more, and are then shown up to a loss of 2."""
    return -0.03, min(max([1, *losses]), 2) + 0.03


def label_line(ax: Axes, text: str, at: tuple[float, float], colour: Any, **place: Any) -> None:
    """A line's name, just above it unless `place` says otherwise."""
    place = {"xytext": (0, 3), "va": "bottom", "fontsize": "small"} | place
    ax.annotate(text, at, color=colour, textcoords="offset points", **place)


def mean_and_range(ax: Axes, groups: Any, colour: Any, alpha: float = 0.2, **line: Any) -> None:
    """A line through the mean of each group of a Series, in a band from its least to its most."""
    ax.plot(groups.mean(), color=colour, **line)
    least, most = groups.min(), groups.max()
    ax.fill_between(least.index, least, most, color=colour, alpha=alpha, lw=0)


def shades(count: int) -> list[Any]:
    """Colours for lines that have an order, from dark to light."""
    return list(mpl.colormaps["viridis"](np.linspace(0.05, 0.8, count)))


def shared_legend(figure: Figure, columns: int) -> None:
    """Replace the panels' legends with one below them all."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
        if legend := ax.get_legend():
            legend.remove()
    if is_narrow():
        columns = 1
        figure.set_figheight(figure.get_figheight() + 0.15 * len(entries))
    figure.legend(list(entries.values()), list(entries), loc="outside lower center", ncols=columns)


def plain(text: str) -> str:
    """A user's text, kept from being read as mathematics."""
    return text.replace("$", r"\$")


def render(figure: Figure, file_type: str) -> bytes:
    """PNG, PDF or SVG, with no date inside, so that the same figure gives the same bytes."""
    buffer = io.BytesIO()
    no_date = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
    _fix_layout(figure)
    figure.savefig(buffer, format=file_type, metadata=no_date.get(file_type))
    return buffer.getvalue()


def _fix_layout(figure: Figure) -> None:
    """Once for all formats. A figure that still has a layout engine is drawn twice for each."""
    if figure.axes and (engine := figure.get_layout_engine()):
        on_screen, in_file = figure.dpi, mpl.rcParams["savefig.dpi"]
        figure.set_dpi(on_screen if in_file == "figure" else in_file)
        engine.execute(figure)
        figure.set_dpi(on_screen)
        with mpl.rc_context({"figure.autolayout": False, "figure.constrained_layout.use": False}):
            figure.set_layout_engine(None)
