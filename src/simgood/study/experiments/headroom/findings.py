"""How loose the guarantee is on data. There is no sentence if this run has nothing to say."""

import pandas as pd

from simgood.study.report.wording import counted, span, span_and_median
from simgood.study.tables.rows import PAIR


def at_best_split(table: pd.DataFrame) -> str:
    """At the theorem's best split of the loss, with both controls."""
    if table.empty or not table["best_split"].any():
        return ""
    rows = table[table["best_split"]]
    loss = (rows["epsilon0"] + rows["epsilon1"]).max()
    both = rows.dropna(subset="shuffled_ratio")
    control = "With shuffled labels the theorem guarantees nothing measurable at that loss"
    if len(both):
        control = (
            f"On the {counted(len(both), 'kernel')} where the theorem guarantees a measurable "
            f"margin for shuffled labels too, those give {span(both['shuffled_ratio'])}, against "
            f"{span(both['ratio'])} for the true ones"
        )
    return (
        f"On the config's grid of γ, the hinge loss falls to {table['good_loss'].iloc[0]:g} for "
        f"{counted(len(rows), 'kernel')}, out of {len(table.drop_duplicates(PAIR))} with "
        f"consistent labels. There, the best similarity margin at a loss of {loss:.2f} is "
        f"{span_and_median(rows['ratio'])} times the most that Theorem 2 guarantees at that loss. "
        f"The worst case is {span(rows['worst_ratio'])} times, and the identity matrix gets "
        f"{span(rows['identity_ratio'])}. {control}. The ratio says how loose the theorem is, and "
        "not how well a kernel suits its labels."
    )


def on_the_grid(table: pd.DataFrame) -> str:
    """What the config's own grid of γ would have suggested."""
    if table.empty:
        return ""
    grid = table[~table["best_split"]]
    good_loss = table["good_loss"].iloc[0]
    good = grid[grid["epsilon0"] <= good_loss].groupby(PAIR)["ratio"].min()
    if good.empty:
        return ""
    closest = grid.loc[grid.groupby(PAIR)["ratio"].idxmin()]
    return (
        f"On the config's own grid of γ, with ε₁ = {grid['epsilon1'].iloc[0]:g}, a kernel's least "
        f"ratio is {span(closest['ratio'])}, and its loss there is "
        f"{span(closest['epsilon0'], '.2f')}. Among the grid's points with a loss of at most "
        f"{good_loss:g} it is {span_and_median(good)}, but those deny the theorem its best γ."
    )
