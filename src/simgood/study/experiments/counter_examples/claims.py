"""Functions of the kernel that have no guarantee at all."""

import pandas as pd

from simgood.study.claims import RELATIVE, Outcome, checks, claim, has_no_margin
from simgood.study.tables.rows import at_the_limit


@claim(
    "No fixed transform beats the kernel itself",
    "Section 6, answered here",
    "With equal classes and $ε₁ < ½$, no fixed continuous function of the kernel into "
    "$[−1, 1]$ has a better worst case in hinge loss than the kernel itself, as $γ$ falls. "
    "Only a constant plus a power series with non-negative coefficients can have any "
    "guarantee.",
    reads=["counter_examples", "any_transform"],
    where="problem == 'paper.counter_examples'",
    origin="project",
)
def kernel_is_best(against: pd.DataFrame, clouds: pd.DataFrame) -> Outcome:
    """Each transform is useless for some kernel with a margin, or is behind it on the cloud."""
    is_useless = (against["steepest"] < 0) & has_no_margin(against, against["epsilon1"])
    last = at_the_limit(clouds[clouds["loss"] == "hinge"]).set_index("transform")
    series = last.drop(index=["identity", *against["transform"]])
    shares = series["upper"] / last["lower"]["identity"]
    without_counter = shares[series["counter_upper"].isna()]
    return Outcome(
        checks(_kernel_has_a_margin(against) & is_useless, shares <= 1),
        f"Each of the {against['transform'].nunique()} transforms of another form is useless on at "
        f"most {against['points'].max()} points, whose kernel margin is "
        f"{against['gamma'].min():.2f} to {against['gamma'].max():.2f}. On the cloud, the "
        f"other power series have at most {without_counter.max():.0%} of what the kernel keeps.",
    )


@claim(
    "One minus the distance has no guarantee",
    "Section 6, answered here",
    "On five points that a kernel separates, the similarity $1 − d$ has no margin at a small "
    "hinge loss.",
    where="problem == 'paper.five_points'",
    origin="project",
)
def one_minus_distance_fails(five: pd.DataFrame) -> Outcome:
    rows = five.set_index("transform")
    plain, scaled = rows.loc[["one_minus_distance"]], rows.loc[["distance"]]
    return Outcome(
        checks(_kernel_has_a_margin(plain), has_no_margin(plain, plain["epsilon1"])),
        f"The kernel has no loss at the margin {plain['gamma'].item():.3f}. At a hinge loss of "
        f"{plain['epsilon1'].item():g}, the best margin is {plain['value'].item():g} for $1 − d$, "
        f"and {scaled['value'].item():.3f} for $1 − d/√2$.",
    )


def _kernel_has_a_margin(rows: pd.DataFrame) -> "pd.Series[bool]":
    """Both as a kernel and, untransformed, as a similarity."""
    return (rows["kernel_loss"] <= RELATIVE) & (rows["control"] > 0)
