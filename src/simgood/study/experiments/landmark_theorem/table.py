"""The landmarks that kept the margin in the draws, and those that the theorem asks for."""

import pandas as pd

from simgood.study.case import Case
from simgood.study.tables.frames import tried
from simgood.study.tables.rows import PAIR
from simgood.theory.landmarks import landmarks_for_probability

USUALLY = 0.9


def table(cases: list[Case]) -> pd.DataFrame:
    """`needed` is the count of landmarks per class from which nine draws in ten keep the margin.

    It is an estimate, among the counts that were tried. `asked` is the theorem's count for that.
    """
    frame = tried(cases, "landmark_theorem")
    for _, own in frame.groupby(PAIR):
        counts = own["landmarks_per_class"]
        too_few = max(counts[own["kept"] < USUALLY], default=0)
        gamma, delta = own["margin"].iloc[0], own["delta"].iloc[0]
        frame.loc[own.index, "needed"] = counts[counts > too_few].min()
        frame.loc[own.index, "asked"] = landmarks_for_probability(gamma, delta, USUALLY)
    return frame
