"""The findings as sentences, for the report and the README. Every number comes from a table.

Each function gives no sentence at all if this run has nothing to say.
"""

import pandas as pd

from simgood.reporting.headlines import gap_steps
from simgood.reporting.names import named

PAIR = ["problem", "similarity"]
VERDICTS = ("holds", "sharpened", "corrected", "illustrated", "fails")


def verdict_counts(claims: pd.DataFrame) -> str:
    counts = claims["verdict"].value_counts()
    plural = {"holds": "hold", "fails": "fail"}
    return ", ".join(f"{counts.get(name, 0)} {plural.get(name, name)}" for name in VERDICTS)


def closing_the_gap(gap: pd.DataFrame) -> str:
    steps = gap_steps(gap).query("loss == 'hinge'").set_index(["example", "guarantee"])
    paper = steps["ratio"]["Theorem 4", "Theorem 2"]
    example, both = (steps["ratio"]["sharp example", key] for key in ("Theorem 2", "sharp bound"))
    return (
        f"The paper leaves a factor of {paper:.0f} between its guarantee and its worst case. With "
        f"equal classes, a tighter example brings that down to {example:.2f}, and the raised "
        f"guarantee then to {both:.6f}, at γ = {steps['gamma'].iloc[0]:g}."
    )


def headroom(table: pd.DataFrame) -> str:
    """At the matched points, with both controls."""
    if table.empty or not table["matched"].any():
        return ""
    rows = table[table["matched"]]
    kernels = len(table.drop_duplicates(PAIR))
    shuffled = rows["shuffled_ratio"].dropna()
    control = "With shuffled labels, none of them reaches that loss"
    if len(shuffled):
        control = (
            f"With shuffled labels, {len(shuffled)} of them still do, at {span(shuffled)} times"
        )
    return (
        f"Of {kernels} kernels, {len(rows)} reach a hinge loss of {rows['epsilon0'].max():.2f} at "
        f"a γ of at least {table['kernel_margin'].min():g}. At the largest such γ, and with "
        f"ε₁ = {rows['epsilon1'].iloc[0]:g}, their best similarity margin is "
        f"{span(rows['ratio'])} times Theorem 2's guarantee, with a median of "
        f"{rows['ratio'].median():.0f}. The worst case for their class masses is "
        f"{span(rows['worst_ratio'])} times, and the identity matrix gets "
        f"{span(rows['identity_ratio'])}. {control}."
    )


def headroom_on_the_grid(table: pd.DataFrame) -> str:
    """What the config's own grid of γ would have suggested."""
    if table.empty or not table["matched"].any():
        return ""
    grid, good_loss = table[~table["matched"]], table["epsilon0"][table["matched"]].max()
    closest = grid.loc[grid.groupby(PAIR)["ratio"].idxmin()]
    good = grid[grid["epsilon0"] <= good_loss].groupby(PAIR)["ratio"].min()
    if good.empty:
        return ""
    return (
        f"Over the config's whole grid of γ, the kernels' least ratios are "
        f"{span(closest['ratio'])}, but at kernel losses of {closest['epsilon0'].min():.2f} to "
        f"{closest['epsilon0'].max():.2f}. "
        f"Over its points with a loss of at most {good_loss:.2f} they are {span(good)}, with a "
        f"median of {good.median():.0f}; a γ below the largest good one inflates the ratio."
    )


def distance_ratios(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of the distance, each with its best margin over its own kernel's."""
    kernel = table[table["form"] == "inner_product"].set_index(PAIR)
    distance = table[table["form"] == "distance"].set_index(PAIR)
    for ratio, column in [("ratio", "value"), ("stretched_ratio", "stretched_value")]:
        both_have_one = (distance[column] > 0) & (kernel[column] > 0)
        distance[ratio] = (distance[column] / kernel[column]).where(both_have_one)
    return distance.reset_index()


def induced_distance(table: pd.DataFrame) -> str:
    rows = distance_ratios(table).dropna() if len(table) else table
    if rows.empty:
        return ""
    return (
        f"At equal hinge loss, a kernel's distance d, used as 1 − d, has a median "
        f"{rows['ratio'].median():.2f} times the kernel's own best margin (from "
        f"{rows['ratio'].min():.2f} to {rows['ratio'].max():.2f}, over {len(rows)} kernels). That "
        "figure depends on the scale: with both stretched to fill [−1, 1] it is "
        f"{rows['stretched_ratio'].median():.2f}. On the same splits, the distance's held-out "
        f"error less the kernel's is {_paired(rows['difference'])}."
    )


def paired_learners(table: pd.DataFrame) -> pd.DataFrame:
    """Each kernel's mean errors at its most examples, over the same splits for both learners."""
    rows = table[table["shuffled_error"].notna()]
    errors = (
        rows.pivot_table("error", PAIR, "learner").reindex(columns=["landmarks", "svm"]).dropna()
    )
    errors["difference"] = errors["landmarks"] - errors["svm"]
    errors["shuffled"] = rows.groupby(PAIR)["shuffled_error"].mean()
    return named(errors.reset_index())


def learners(table: pd.DataFrame) -> str:
    rows = paired_learners(table) if len(table) else table
    if rows.empty:
        return ""
    return (
        "With the same rows and the same tuning, the landmark learner's balanced test error less "
        f"the kernel SVM's is {_paired(rows['difference'])} over {len(rows)} kernels. The SVM's "
        f"own errors are {rows['svm'].min():.0%} to {rows['svm'].max():.0%}, and on shuffled "
        f"labels the two learners average {rows['shuffled'].mean():.0%}."
    )


def span(values: "pd.Series[float]") -> str:
    low, high = (f"{x:.1f}" if x < 100 else f"{x:.0f}" for x in (values.min(), values.max()))
    return low if low == high else f"{low} to {high}"


def points(difference: float) -> str:
    """A difference of two error rates, in percentage points."""
    return f"{100 * difference:+z.1f}".replace("-", "−").replace("+0.0", "0.0")


def _paired(differences: "pd.Series[float]") -> str:
    return (
        f"a median {points(differences.median())} percentage points (from "
        f"{points(differences.min())} to {points(differences.max())})"
    )
