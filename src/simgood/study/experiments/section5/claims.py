"""Section 5: no guarantee can be much better."""

import pandas as pd

from simgood.study.claims import (
    LARGEST_MARGIN,
    RELATIVE,
    ROUND_OFF,
    Outcome,
    checks,
    claim,
    holds_or_corrected,
    relative_error,
)
from simgood.study.report.mathematics import number
from simgood.study.tables.rows import nearest
from simgood.theory import formulas


@claim(
    "The margins of the four-point example are as written",
    "(22), (23)",
    "The margins of $x₂$ and $x₃$ are as written.",
    where="target == 'no_loss'",
)
def margins_of_the_light_points(section5: pd.DataFrame) -> Outcome:
    residual = section5["identity_residual"]
    return Outcome(
        checks(residual <= ROUND_OFF),
        f"On optimal and on random weights the largest residual is ${number(residual.max())}$.",
    )


@claim(
    "On the four points, the margin falls to γ²",
    "(24)",
    "The margin on all four points is at most $8εγ²$.",
    where="target == 'no_loss'",
)
def margin_on_all_four_points(solved: pd.DataFrame) -> Outcome:
    error = relative_error(solved, solved["closed_form"])
    ceiling = solved["gamma"].combine(solved["epsilon"], formulas.theorem3)
    return Outcome(
        checks((solved["upper"] <= ceiling * (1 + RELATIVE)) & (error <= RELATIVE)),
        f"The optimum is $8γ² min(ε, ½ − ε)$, to a relative ${number(error.max())}$. So the bound "
        "is attained for $ε ≤ ¼$.",
    )


@claim(
    "The four points prove Theorem 3",
    "Section 5.1, the proof of Theorem 3",
    "With $ε = ε₁$, the four points have no margin above $8ε₁γ²$ at error $ε₁$.",
    where="target.str.startswith('error') and epsilon <= 0.25",
    correction="That needs an error strictly below $ε₁$. "
    "Another example proves Theorem 3 as stated.",
)
def section5_proves_theorem3(section5: pd.DataFrame) -> Outcome:
    """Definition 3 allows an error of exactly ε₁, and that lets one light point go."""
    ceiling = section5["gamma"].combine(section5["epsilon"], formulas.theorem3)
    within = section5["upper"] <= ceiling * (1 + RELATIVE)
    exactly = section5["target"] == "error_at_epsilon"
    at = nearest(section5[exactly], gamma=0.1, epsilon=0.05)
    return Outcome(
        checks(within[~exactly]),
        "That is so for an error strictly below $ε₁$, but Definition 3 allows $ε₁$ itself. At "
        f"$γ = {at['gamma']:g}$ and $ε₁ = {at['epsilon']:g}$ the margin is then "
        f"${number(at['value'], 3)}$, against "
        f"${number(formulas.theorem3(at['gamma'], at['epsilon']), 3)}$.",
        holds_or_corrected(within[exactly]),
    )


@claim(
    "The fall to γ² cannot be avoided, in hinge loss",
    "Theorem 4, (26), (27)",
    "Some $(0, γ)$-good kernel has no similarity margin above $32ε₁γ²$ at hinge loss $ε₁$.",
    where="target.str.startswith('hinge')",
)
def theorem4(solved: pd.DataFrame) -> Outcome:
    """One check a case: it is under the ceiling, and on its closed form if it has one."""
    constant = solved["upper"] / (solved["allowed_loss"] * solved["gamma"] ** 2)
    ceiling = solved["gamma"].combine(solved["allowed_loss"], formulas.theorem4)
    papers_choice = solved["target"] == "hinge_at_half"
    under = (solved["upper"] <= ceiling) & (papers_choice | (constant <= 16 * (1 + RELATIVE)))
    known = solved["closed_form"].notna()
    on_form = ~known | (relative_error(solved, solved["closed_form"]) <= RELATIVE)
    return Outcome(
        checks((under & on_form)[known | (ceiling < LARGEST_MARGIN)]),
        "It is loose. With the paper's $ε = 2ε₁$ the optimum is at most "
        f"${constant[papers_choice].max():.2f} ε₁γ²$. With $ε = ε₁$, which also covers $ε₁ ≥ ¼$, "
        f"it is at most ${constant[~papers_choice].max():.2f} ε₁γ²$.",
    )
