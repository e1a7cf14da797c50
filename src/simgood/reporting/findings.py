"""The findings as sentences, for the report and the README. Every number comes from a table.

Each function gives no sentence at all if this run has nothing to say.
"""

import numpy as np
import pandas as pd

from simgood.reporting.headlines import gap_steps
from simgood.reporting.names import named

PAIR = ["problem", "similarity"]
VERDICTS = ("holds", "sharpened", "corrected", "illustrated", "fails")
LEVEL = 0.01  # two learners whose errors differ by less than this, in the median, are level


def example_of_the_loss(answer: pd.DataFrame) -> "pd.Series[float]":
    """The row to quote, which is the one whose kernel margin is nearest 0.1."""
    return answer.iloc[int(np.abs(np.log(answer["gamma"] / 0.1)).argmin())]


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


def coverage(summary: pd.DataFrame, proofs: pd.DataFrame) -> str:
    """Which of the configured similarities the theorems were checked on, and why not the others."""
    kernels = proofs.drop_duplicates(PAIR).reindex(columns=[*PAIR, "consistent"])
    rows = named(summary.drop_duplicates(PAIR).merge(kernels, "left", on=PAIR))
    noisy, no_kernel = rows["consistent"].eq(False), rows["consistent"].isna()
    reasons = {
        "Some objects have both labels, so only the versions under (28) apply to": noisy,
        "They need a whole kernel matrix, and so do not apply to": no_kernel,
    }
    sentences = [
        f"Theorems 1 and 2 were checked under (1) on {rows['consistent'].eq(True).sum()} of the "
        f"{_counted(len(rows), 'configured pair')} of data and similarity."
    ]
    for reason, excluded in reasons.items():
        if excluded.any():
            sentences.append(f"{reason} these: {'; '.join(rows['name'][excluded].unique())}.")
    return " ".join(sentences)


def headroom(table: pd.DataFrame) -> str:
    """At the theorem's best split of the loss, with both controls."""
    if table.empty or not table["best_split"].any():
        return ""
    rows = table[table["best_split"]]
    loss = (rows["epsilon0"] + rows["epsilon1"]).max()
    both = rows.dropna(subset="shuffled_ratio")
    control = "With shuffled labels the theorem guarantees nothing measurable at that loss"
    if len(both):
        control = (
            f"On the {_counted(len(both), 'kernel')} where the theorem guarantees a measurable "
            f"margin for shuffled labels too, those give {span(both['shuffled_ratio'])}, against "
            f"{span(both['ratio'])} for the true ones"
        )
    return (
        f"On the config's grid of γ, the hinge loss falls to {table['good_loss'].iloc[0]:g} for "
        f"{_counted(len(rows), 'kernel')}, out of {len(table.drop_duplicates(PAIR))} with "
        f"consistent labels. There, the best similarity margin at a loss of {loss:.2f} is "
        f"{_span_and_median(rows['ratio'])} times the most that Theorem 2 guarantees at that loss. "
        f"The worst case is {span(rows['worst_ratio'])} times, and the identity matrix gets "
        f"{span(rows['identity_ratio'])}. {control}. The ratio says how loose the theorem is, and "
        "not how well a kernel suits its labels."
    )


def headroom_on_the_grid(table: pd.DataFrame) -> str:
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
        f"{good_loss:g} it is {_span_and_median(good)}, but those deny the theorem its best γ."
    )


def distance_ratios(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of the distance, each with its best margin over its own kernel's.

    There is no ratio at a loss that a constant vote achieves: it would measure the offset of 1 − d.
    """
    kernel = table[table["form"] == "inner_product"].set_index(PAIR)
    distance = table[table["form"] == "distance"].set_index(PAIR)
    informative = distance["hinge_loss"] < distance["constant_loss"]
    for ratio, column in [("ratio", "value"), ("stretched_ratio", "stretched_value")]:
        both_have_one = (distance[column] > 0) & (kernel[column] > 0)
        distance[ratio] = (distance[column] / kernel[column]).where(both_have_one & informative)
    return distance.reset_index()


def induced_distance(table: pd.DataFrame) -> str:
    if table.empty:
        return ""
    rows = named(distance_ratios(table))
    has_ratio = rows["ratio"].notna() & rows["stretched_ratio"].notna()
    compared, left_out, tested = rows[has_ratio], rows[~has_ratio], rows[rows["difference"].notna()]
    sentences = []
    if len(compared):
        sentences.append(
            f"Over {_counted(len(compared), 'kernel')}, the distance d, used as 1 − d, has "
            f"{_span_and_median(compared['ratio'], '.2f')} times the kernel's own best margin, at "
            f"equal hinge losses of {span(compared['hinge_loss'], '.2f')}. That depends on the "
            "scale: with both stretched to fill [−1, 1] it has "
            f"{_span_and_median(compared['stretched_ratio'], '.2f')} times."
        )
    if len(left_out):
        sentences.append(
            "Margins are not compared where one is 0, or where always voting for the larger class "
            f"would meet the loss: {'; '.join(left_out['name'].unique())}."
        )
    if len(tested):
        kernel_errors = tested["held_out_error"] - tested["difference"]
        sentences.append(
            "On the same splits, the distance's held-out error less the kernel's is "
            f"{_paired(tested['difference'])}. The errors themselves are "
            f"{span(tested['held_out_error'], '.0%')} for the distance and "
            f"{span(kernel_errors, '.0%')} for the kernel, where guessing gets 50%."
        )
    return " ".join(sentences)


def paired_learners(table: pd.DataFrame) -> pd.DataFrame:
    """Each kernel's mean errors at each number of examples, over the same splits for both."""
    errors = table[table["against"] == "examples"].pivot_table("error", [*PAIR, "size"], "learner")
    rows = errors.reindex(columns=["landmarks", "svm"]).dropna().reset_index()
    rows["difference"] = rows["landmarks"] - rows["svm"]
    rows["last"] = rows["size"] == rows.groupby(PAIR)["size"].transform("max")
    return named(rows)


def widest_gap(paired: pd.DataFrame) -> pd.DataFrame:
    """The rows at the number of examples where the landmark learner does worst, in the median."""
    return paired[paired["size"] == paired.groupby("size")["difference"].median().idxmax()]


def against_the_svm(paired: pd.DataFrame) -> str:
    """The landmark learner at the largest training size, in the median."""
    difference = paired.loc[paired["last"], "difference"].median()
    if abs(difference) < LEVEL:
        return "as accurate as the SVM"
    return "less accurate than the SVM" if difference > 0 else "more accurate than the SVM"


def in_practice(learning_curves: pd.DataFrame | None) -> str:
    if learning_curves is None or learning_curves.empty:
        return ""
    paired = paired_learners(learning_curves)
    if paired.empty:
        return ""
    kernels = _counted(paired["last"].sum(), "kernel")
    return (
        f"In this study's tests on {kernels}, a learner that sees only similarities is typically "
        f"{against_the_svm(paired)}."
    )


def learners(table: pd.DataFrame) -> str:
    paired = paired_learners(table) if len(table) else table
    if paired.empty:
        return ""
    last, widest = paired[paired["last"]], widest_gap(paired)
    return (
        "The landmark learner and a kernel SVM got the same rows and the same tuning, on "
        f"{_counted(len(last), 'kernel')}. At each data set's largest size "
        f"({span(last['size'], 'd')} examples), its balanced test error less the SVM's is "
        f"{_paired(last['difference'])}. It fares worst with {widest['size'].iloc[0]} "
        f"examples, where the difference is {_paired(widest['difference'])}. "
        f"The SVM ends with errors of {span(last['svm'], '.0%')}, and on shuffled labels the two "
        f"average {table['shuffled_error'].mean():.0%}."
    )


def span(values: "pd.Series[float]", form: str = ".1f") -> str:
    low, high = format(values.min(), form), format(values.max(), form)
    return low if low == high else f"{low} to {high}"


def points(difference: float) -> str:
    """A difference of two error rates, in percentage points."""
    return f"{100 * difference:+z.1f}".replace("-", "−").replace("+0.0", "0.0")


def _span_and_median(values: "pd.Series[float]", form: str = ".1f") -> str:
    if len(values) < 3:
        return span(values, form)
    return f"{span(values, form)} (median {values.median():{form}})"


def _paired(differences: "pd.Series[float]") -> str:
    if len(differences) == 1:
        return f"{points(differences.iloc[0])} percentage points"
    return (
        f"a median {points(differences.median())} percentage points (from "
        f"{points(differences.min())} to {points(differences.max())})"
    )


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
