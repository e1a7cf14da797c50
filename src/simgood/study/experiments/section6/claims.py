"""Section 6: other similarities, on two points and on four."""

import pandas as pd

from simgood.study.claims import (
    RELATIVE,
    Outcome,
    checks,
    claim,
    holds_or_corrected,
    relative_error,
)
from simgood.study.report.mathematics import number
from simgood.study.tables.rows import nearest


@claim(
    "On two points, the distance keeps the margin",
    "Section 6, two points",
    "The inner product has margin $γ²$, and the distance has $γ$.",
    where="problem == 'paper.two_points' and similarity != 'square_root'",
)
def two_points_distance(solved: pd.DataFrame) -> Outcome:
    error = relative_error(solved, solved["closed_form"])
    return Outcome(
        checks(error <= RELATIVE),
        f"Under (19) the inner product has $γ²$ and $−d$ has $γ$, to a relative "
        f"${number(error.max())}$. Under (1) both are twice that.",
    )


@claim(
    "On two points, the square root keeps the margin",
    "Section 6, two points",
    "The square root of the inner product also has margin $γ$.",
    where="problem == 'paper.two_points' and similarity == 'square_root'",
    correction="It has $1 − √(1 − 2γ²)$, which is about $γ²$.",
)
def two_points_square_root(solved: pd.DataFrame) -> Outcome:
    shown = nearest(solved.query("definition == 'balanced'"), gamma=0.1)
    return Outcome(
        checks(relative_error(solved, solved["closed_form"]) <= RELATIVE),
        "Under (1) it has $1 − √(1 − 2γ²)$, about $γ²$, which is below $γ$ for all $γ < 2/3$: "
        f"${number(shown['value'], 3)}$ at $γ = {shown['gamma']:g}$. The distance is $√(2 − 2K)$, "
        "not $√K$.",
        holds_or_corrected(solved["upper"] >= solved["printed"]),
    )


@claim(
    "On four points, the distance has the printed margin",
    "Section 6, four points",
    "The best margin of the distance is $2(εγ + 2γ²)$.",
    where="problem == 'paper.four_points' and similarity == 'distance' and epsilon <= 0.25",
    correction="For $−d/2$ it is $2εγ + (1 − 2ε)(√(1 − γ²) − √(1 − 2γ²))$, for $ε ≤ ¼$.",
)
def four_points_distance(solved: pd.DataFrame) -> Outcome:
    error = relative_error(solved, solved["closed_form"])
    shown = nearest(solved, gamma=0.1, epsilon=0.05)
    return Outcome(
        checks(error <= RELATIVE),
        "For $−d/2$ under (1) and $ε ≤ ¼$ it is $2εγ + (1 − 2ε)(√(1 − γ²) − √(1 − 2γ²))$, to a "
        f"relative ${number(error.max())}$. At $γ = {shown['gamma']:g}$ and "
        f"$ε = {shown['epsilon']:g}$ that is ${number(shown['value'], 3)}$, not "
        f"${number(shown['printed'], 3)}$. The dependence on $ε$ is real.",
        holds_or_corrected(relative_error(solved, solved["printed"]) <= RELATIVE),
    )
