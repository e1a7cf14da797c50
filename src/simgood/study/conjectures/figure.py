"""One example's points, and its hinge loss beside the claimed margin."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simgood.reporting.theme import GREEN, GREY, INK, LABELS, ORANGE, panels

MOST_COUNTED = 10**5  # more copies than this are "a cloud"


def draw(table: pd.DataFrame) -> Figure:
    points, losses, claimed, ceiling = (
        table[table["quantity"] == quantity]
        for quantity in ("point", "similarity_loss", "claimed", "ceiling")
    )
    claim, best = claimed["margin"].item(), ceiling["margin"].item()
    title = f"The closest example found has {best / claim:#.4g} times the claimed margin"
    if best == 0:
        title = "On this example, no weights have any margin at the loss allowed"
    elif table["refutes"].iloc[0]:
        title = f"On this example, the best margin is only {best / claim:.3g} of the claimed one"
    figure, (left, right) = panels(1, 2, title, height=2.7)
    _points(left, _merged(points.dropna(axis=1)), table["gamma"].iloc[0])
    _losses(right, losses, claim, best, claimed["value"].item())
    return figure


def _merged(points: pd.DataFrame) -> pd.DataFrame:
    """A search leaves some points on top of each other."""
    coordinates = points.filter(regex=r"^x\d")
    same = [points["label"], *(coordinates[name].round(2) for name in coordinates)]
    how = dict.fromkeys(["label", "copies", *coordinates], "first") | {"mass": "sum"}
    return points.groupby(same).agg(how).reset_index(drop=True)


def _points(ax: Axes, points: pd.DataFrame, gamma: float) -> None:
    """The first coordinate only separates the classes. If there are two more, they are drawn."""
    if "x3" in points and points["x3"].abs().max() > gamma:
        across, up = points["x2"], points["x3"]
        ax.set(xlabel="second coordinate", ylabel="third coordinate", xlim=(-1.7, 1.7))
        ax.set_title(f"The first coordinate, not shown, has the margin {gamma:g}")
    else:
        across, up = points["x1"], points.get("x2", 0 * points["x1"])
        reach = max(4 * gamma, 2 * across.abs().max())
        ax.axvspan(-gamma, gamma, color=GREY, alpha=0.15, lw=0)
        ax.set(xlabel="first coordinate", ylabel="second coordinate", xlim=(-reach, reach))
        ax.set_title(f"The kernel separates them with the margin {gamma:g}")
    ax.set_ylim(-1.25, 1.25)

    heights: dict[bool, list[float]] = {True: [], False: []}  # of the texts on each side
    placed = zip(across, up, points.to_dict("records"), strict=True)
    for x, y, point in sorted(placed, key=lambda each: -abs(each[1])):  # so that no lines cross
        colour, area = LABELS[point["label"]], 60 + 260 * point["mass"]
        ax.scatter(x, y, area, color=colour, edgecolor="white", zorder=2)
        sign = "+" if point["label"] > 0 else "−"
        ax.text(x, y, sign, color="white", ha="center", va="center_baseline", size="small")
        is_right = bool(x >= across.mean())
        height = y
        while any(abs(height - other) < 0.27 for other in heights[is_right]):
            height -= 0.07 * (np.sign(y) or 1)
        heights[is_right].append(height)
        side = 0.06 * np.ptp(ax.get_xlim()) * (1 if is_right else -1)
        ax.annotate(
            _about(point["mass"], point["copies"]),
            (x, y),
            (x + side, height),
            color=colour,
            size="small",
            ha="left" if is_right else "right",
            va="center",
            arrowprops={"arrowstyle": "-", "color": colour, "lw": 0.5, "shrinkB": 7},
        )


def _about(mass: float, copies: float) -> str:
    if copies > MOST_COUNTED:
        return f"mass {mass:.2g},\na cloud"
    if copies > 1:
        return f"mass {mass:.2g},\n{copies:,.0f} copies"
    return f"mass {mass:.2g}"


def _losses(ax: Axes, losses: pd.DataFrame, claimed: float, best: float, epsilon: float) -> None:
    ax.axhline(epsilon, color=GREY, lw=0.8, ls=":", label=f"the loss allowed, {epsilon:g}")
    ax.plot(losses["margin"], losses["value"], color=INK, label="least loss of any weights")
    ax.plot(claimed, epsilon, "X", color=ORANGE, ms=7, label=f"claimed margin, {claimed:.4g}")
    if best > 0:
        ax.plot(best, epsilon, "o", color=GREEN, ms=4, label=f"best margin, {best:.4g}")
    top = 1.9 * max(losses["value"].max(), epsilon)
    ax.set(xlabel="margin", ylabel="hinge loss", xlim=(0, None), ylim=(-0.03 * top, top))
    ax.set_yticks([tick for tick in ax.get_yticks() if 0 <= tick <= min(top, 1)])
    ax.locator_params(axis="x", nbins=4)
    ax.set_title("As a similarity")
    ax.legend(loc="upper left")
