"""Learning curves, with one panel for each data set and similarity."""

import pandas as pd
from matplotlib.figure import Figure

from simgood.reporting.theme import BLUE, INK, facets, mean_and_range, shared_legend
from simgood.study.experiments.learning_curves.findings import against_the_svm, paired_learners
from simgood.study.report.names import named
from simgood.study.report.wording import points

LEARNERS = {
    "svm": ("SVM, as a kernel", INK, "--"),
    "landmarks": ("landmark learner, as a similarity", BLUE, "-"),
}


def draw(table: pd.DataFrame) -> Figure:
    paired = paired_learners(table)
    differences = paired[paired["last"]].groupby("name")["difference"].mean()
    title = "Test error as examples grow"
    if len(paired):
        title = f"On these data, a learner on similarities is {against_the_svm(paired)}"
    views = dict(list(named(table[table["against"] == "examples"]).groupby("name", sort=False)))
    figure, axes = facets(list(map(str, views)), title, "training examples", "balanced test error")
    for ax, (name, own) in zip(axes, views.items(), strict=True):
        for learner, (label, colour, style) in LEARNERS.items():
            if len(errors := own[own["learner"] == learner].groupby("size")["error"]):
                mean_and_range(ax, errors, colour, alpha=0.15, ls=style, lw=1, label=label)
        if name in differences:
            text = f"ends {points(differences[name])} points\nfrom the SVM"
            ax.text(1, 1, text, transform=ax.transAxes, ha="right", va="top", fontsize="x-small")
        ax.set(xscale="log", ylim=(-0.02, 0.72))
        ax.xaxis.set_major_formatter("{x:.0f}")
        ax.xaxis.set_minor_formatter("")
        ax.yaxis.set_major_formatter("{x:.0%}")
    axes[0].fill_between([], [], color=INK, alpha=0.15, lw=0, label="range over random splits")
    shared_legend(figure, columns=3)
    return figure
