"""The continuous case: refinement, and fresh draws."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from simgood.reporting.theme import BLUE, GREY, INK, ORANGE, SKY, panels


def draw(table: pd.DataFrame) -> Figure:
    title = "On ever finer cells of a circle, Theorem 2's weights settle, and work on new draws"
    figure, (function, objective, loss) = panels(1, 3, title, height=2.3)
    levels = table.drop_duplicates("cells")
    cells = levels["cells"].to_numpy()
    for count, colour in zip(cells[[0, (len(cells) - 1) // 2, -1]], (GREY, SKY, INK), strict=True):
        weights = table.loc[table["cells"] == count, "weight"]
        edges = np.linspace(0, 360, count + 1)
        function.stairs(weights, edges, baseline=None, color=colour, lw=1, label=f"{count}")
    function.set(title="The weight function", xlabel="angle (labels flip every 90°)", ylabel="w(x)")
    function.set(xticks=range(0, 361, 90), ylim=(-0.02, 0.68))
    function.legend(title="cells", ncols=3, loc="upper center", columnspacing=0.8, handlelength=1.2)

    sns.lineplot(levels, x="cells", y="objective_lower", color=BLUE, marker="o", ax=objective)
    objective.set(title="The SVM optimum (16)", ylabel="objective")

    sns.lineplot(
        levels, x="cells", y="promised", color=INK, ls="-.", label="promised on the cells", ax=loss
    )
    sns.lineplot(levels, x="cells", y="loss", color=BLUE, marker="o", label="on the cells", ax=loss)
    errors = 2 * levels["fresh_standard_error"]
    label = "on fresh draws\n(estimate ± 2 s.e.)"
    loss.errorbar(cells, levels["fresh_loss"], errors, color=ORANGE, marker="s", ms=3, label=label)
    loss.set(title=f"Hinge loss at margin {levels['margin'].iloc[0]:g}", ylabel="hinge loss")
    loss.legend(loc="lower right", fontsize="x-small")
    for ax in (objective, loss):
        ax.set_xscale("log", base=2)
        ax.set_xticks(cells, map(str, cells))
    return figure
