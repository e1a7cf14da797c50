"""The landmark learner against the SVM. There is no sentence if this run has nothing to say."""

import pandas as pd

from simgood.study.report.names import named
from simgood.study.report.wording import LEVEL, counted, paired_points, span
from simgood.study.tables.rows import PAIR


def paired_learners(table: pd.DataFrame) -> pd.DataFrame:
    """Each kernel's mean errors at each number of examples, over the same splits for both."""
    if table.empty:
        return table
    errors = table[table["against"] == "examples"].pivot_table("error", [*PAIR, "size"], "learner")
    rows = errors.reindex(columns=["landmarks", "svm"]).dropna().reset_index()
    rows["difference"] = rows["landmarks"] - rows["svm"]
    rows["last"] = rows["size"] == rows.groupby(PAIR)["size"].transform("max")
    return named(rows)


def against_the_svm(paired: pd.DataFrame) -> str:
    """The landmark learner at the largest training size, in the median."""
    difference = paired.loc[paired["last"], "difference"].median()
    if abs(difference) < LEVEL:
        return "as accurate as the SVM"
    return "less accurate than the SVM" if difference > 0 else "more accurate than the SVM"


def in_practice(table: pd.DataFrame) -> str:
    paired = paired_learners(table)
    if paired.empty:
        return ""
    kernels = counted(paired["last"].sum(), "kernel")
    return (
        f"In this study's tests on {kernels}, a learner that sees only similarities is typically "
        f"{against_the_svm(paired)}."
    )


def learners(table: pd.DataFrame) -> str:
    paired = paired_learners(table)
    if paired.empty:
        return ""
    last = paired[paired["last"]]
    worst_size = paired.groupby("size")["difference"].median().idxmax()
    widest = paired[paired["size"] == worst_size]
    return (
        "The landmark learner and a kernel SVM got the same rows and the same tuning, on "
        f"{counted(len(last), 'kernel')}. At each data set's largest size "
        f"({span(last['size'], 'd')} examples), its balanced test error less the SVM's is "
        f"{paired_points(last['difference'])}. It fares worst with {worst_size} "
        f"examples, where the difference is {paired_points(widest['difference'])}. "
        f"The SVM ends with errors of {span(last['svm'], '.0%')}, and on shuffled labels the two "
        f"average {table['shuffled_error'].mean():.0%}."
    )
