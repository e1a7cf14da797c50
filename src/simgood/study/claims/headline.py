"""The verdicts, for a paper."""

import pandas as pd

from simgood.study.report.headline import Headline

SHARES = {"Source": 0.2, "Stated": 0.38, "Measured": 0.42}


def headline(claims: pd.DataFrame) -> Headline:
    cells = {
        "Source": claims["source"],
        "Stated": claims["stated_marked"],
        "Measured": claims["measured_marked"],
        "Checks": claims["checks"].astype(str),
        "Verdict": claims["verdict"],
    }
    return Headline(pd.DataFrame(cells), ["Checks"], shares=SHARES, other_columns=12, is_long=True)
