"""A kernel against its distance. There is no sentence if this run has nothing to say."""

import pandas as pd

from simgood.study.report.names import named
from simgood.study.report.wording import counted, paired_points, span, span_and_median
from simgood.study.tables.rows import PAIR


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


def comparison(table: pd.DataFrame) -> str:
    if table.empty:
        return ""
    rows = named(distance_ratios(table))
    has_ratio = rows["ratio"].notna() & rows["stretched_ratio"].notna()
    compared, left_out = rows[has_ratio], rows[~has_ratio]
    tested = rows[rows["difference"].notna()]
    sentences = []
    if len(compared):
        sentences.append(
            f"Over {counted(len(compared), 'kernel')}, the distance d, used as 1 − d, has "
            f"{span_and_median(compared['ratio'], '.2f')} times the kernel's own best margin, at "
            f"equal hinge losses of {span(compared['hinge_loss'], '.2f')}. That depends on the "
            "scale: with both stretched to fill [−1, 1] it has "
            f"{span_and_median(compared['stretched_ratio'], '.2f')} times."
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
            f"{paired_points(tested['difference'])}. The errors themselves are "
            f"{span(tested['held_out_error'], '.0%')} for the distance and "
            f"{span(kernel_errors, '.0%')} for the kernel, where guessing gets 50%."
        )
    return " ".join(sentences)
