"""The proof of Theorem 2 on points in the plane."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simgood.reporting.theme import INK, LABELS, panels, shared_legend

NAMES = {1: "y = +1", -1: "y = −1"}


def draw(table: pd.DataFrame) -> Figure:
    first = table.iloc[0]
    gamma, promised = first["gamma"], first["promised_margin"]
    title = "Theorem 2 at work: weights from the SVM's dual classify, at a far smaller margin"
    figure, (as_kernel, as_similarity, kernel, similarity) = panels(2, 2, title, height=2.3)

    _boundary(as_kernel, table, table["coefficient"] / gamma)
    as_kernel.set_title(f"As a kernel: a classifier with margin γ = {gamma:g}")
    # By (9), the weighted mean of the similarities is Σ α_i y_i K(x, x_i)/C.
    _boundary(as_similarity, table, table["alpha"] * table["label"] / first["C"] / promised)
    as_similarity.set_title("As a similarity: disc area is the weight w")
    sizes, colours = 90 * table["weight"] / table["weight"].max(), table["label"].map(LABELS)
    as_similarity.scatter(table["x1"], table["x2"], sizes, colours.tolist(), alpha=0.4, lw=0)

    loss = _histogram(kernel, table, "kernel_margin", gamma)
    kernel.set_title(f"Hinge loss ε₀ = {loss:.3f} at γ = {gamma:g}")
    loss = _histogram(similarity, table, "similarity_margin", promised)
    similarity.set_title(
        f"Hinge loss {loss:.3f} at 2ε₁γ² = {promised:.3g};\n"
        f"the theorem allows ε₀ + ε₁ = {first['epsilon0'] + first['epsilon1']:.3f}"
    )
    as_kernel.plot([], [], color=INK, lw=1, label="decision boundary")
    shared_legend(figure, columns=4)
    return figure


def _boundary(ax: Axes, table: pd.DataFrame, coefficients: "pd.Series[float]") -> None:
    """The points, and the lines where Σ c_i K(x, x_i) is 0 and ±1."""
    X = table[["x1", "x2"]].to_numpy()
    grid = np.meshgrid(*np.linspace(X.min(axis=0) - 0.15, X.max(axis=0) + 0.15, 120).T)
    squares = ((np.stack(grid, axis=-1)[:, :, None] - X) ** 2).sum(axis=-1)
    scores = np.exp(-squares / table["kernel_width"].iloc[0] ** 2) @ coefficients.to_numpy()
    styles, widths = ["--", "-", "--"], [0.5, 1, 0.5]
    ax.contour(*grid, scores, [-1, 0, 1], colors=INK, linestyles=styles, linewidths=widths)
    ax.scatter(X[:, 0], X[:, 1], s=7, c=table["label"].map(LABELS).tolist(), lw=0)
    ax.set(xlabel="first feature", ylabel="second feature")


def _histogram(ax: Axes, table: pd.DataFrame, column: str, margin: float) -> float:
    """Draws the margins of the points, and gives their hinge loss."""
    span = (min(table[column].min(), 0), table[column].max())
    for label, name in NAMES.items():
        rows = table[table["label"] == label]
        look = {"color": LABELS[label], "alpha": 0.4, "element": "step", "label": name}
        sns.histplot(rows, x=column, weights="mass", bins=25, binrange=span, ax=ax, **look)
    ax.axvline(margin, color=INK, ls="--", lw=0.9, label="the margin asked for")
    ax.set(xlabel=f"{column.replace('_', ' ')} of each point", ylabel="mass")
    ax.locator_params(axis="x", nbins=5)
    return float(table["mass"] @ (1 - table[column] / margin).clip(lower=0))
