"""Section 6: other similarities, and noisy labels."""

import pandas as pd

from simgood.reporting.mathematics import number
from simgood.studies.claims.claim import (
    RELATIVE,
    ROUND_OFF,
    Claim,
    Outcome,
    checks,
    has_no_margin,
    holds_or_corrected,
    nearest,
    relative_error,
)
from simgood.studies.claims.guarantees import SAYS_SOMETHING, identity_holds, promise_kept


def two_points(solved: pd.DataFrame) -> Outcome:
    error = relative_error(solved, solved["closed_form"])
    return Outcome(
        checks(error <= RELATIVE),
        f"Under (19) the inner product has $γ²$ and $−d$ has $γ$, to a relative "
        f"${number(error.max())}$. Under (1) both are twice that.",
    )


def square_root(solved: pd.DataFrame) -> Outcome:
    shown = nearest(solved.query("definition == 'balanced'"), gamma=0.1)
    return Outcome(
        checks(relative_error(solved, solved["closed_form"]) <= RELATIVE),
        "Under (1) it has $1 − √(1 − 2γ²)$, about $γ²$, which is below $γ$ for all $γ < 2/3$: "
        f"${number(shown['value'], 3)}$ at $γ = {shown['gamma']:g}$. The distance is $√(2 − 2K)$, "
        "not $√K$.",
        holds_or_corrected(solved["upper"] >= solved["printed"]),
    )


def four_points(solved: pd.DataFrame) -> Outcome:
    error, shown = (
        relative_error(solved, solved["closed_form"]),
        nearest(solved, gamma=0.1, epsilon=0.05),
    )
    return Outcome(
        checks(error <= RELATIVE),
        "For $−d/2$ under (1) and $ε ≤ ¼$ it is $2εγ + (1 − 2ε)(√(1 − γ²) − √(1 − 2γ²))$, to a "
        f"relative ${number(error.max())}$. At $γ = {shown['gamma']:g}$ and "
        f"$ε = {shown['epsilon']:g}$ that is ${number(shown['value'], 3)}$, not "
        f"${number(shown['printed'], 3)}$. The dependence on $ε$ is real.",
        holds_or_corrected(relative_error(solved, solved["printed"]) <= RELATIVE),
    )


def coin(identities: pd.DataFrame) -> Outcome:
    unequal = identities["identity"] == "coin_balanced_unequal_classes"
    nothing, something = identities["residual"][~unequal], identities["residual"][unequal]
    return Outcome(
        checks(nothing <= ROUND_OFF),
        f"Under (19), or with equal classes, it adds ${number(nothing.max())}$ to a margin. "
        f"Under (1) with unequal classes the largest that was measured is "
        f"{max(something, default=0):.3g}.",
        holds_or_corrected(something <= ROUND_OFF),
    )


def cost_of_noise(noise: pd.DataFrame) -> Outcome:
    worst = noise.sort_values("x").iloc[-1]
    return Outcome(
        checks(relative_error(noise, 2 * (1 - 2 * noise["x"])) <= RELATIVE),
        "On $x = ±1$ with labels flipped at the rate $η$, the best margin at error $η + ½$ is "
        f"$2(1 − 2η)$. At $η = {worst['x']:g}$ that is {worst['value']:.4g}, where Theorem 1 would "
        f"promise {worst['reference']:.4g}.",
        "illustrated",
    )


def more_flexible(best: pd.DataFrame) -> Outcome:
    """On the three points, √K has a margin under (28) and none under (1)."""
    signed, balanced = (best[best["definition"] == name] for name in ("signed", "balanced"))
    return Outcome(
        checks(signed["lower"] > RELATIVE, has_no_margin(balanced, balanced["allowed_loss"])),
        f"On three points, $√K$ has the margin ${number(signed['value'].min(), 2)}$ with no loss "
        f"under (28), and at most ${number(balanced['upper'].max())}$ under (1).",
    )


CLAIMS = [
    Claim(
        "two_points_distance",
        "On two points, the distance keeps the margin",
        "Section 6, two points",
        "The inner product has margin $γ²$, and the distance has $γ$.",
        two_points,
        ("section6",),
        "problem == 'paper.two_points' and similarity != 'square_root'",
    ),
    Claim(
        "two_points_square_root",
        "On two points, the square root keeps the margin",
        "Section 6, two points",
        "The square root of the inner product also has margin $γ$.",
        square_root,
        ("section6",),
        "problem == 'paper.two_points' and similarity == 'square_root'",
        correction="It has $1 − √(1 − 2γ²)$, which is about $γ²$.",
    ),
    Claim(
        "four_points_distance",
        "On four points, the distance has the printed margin",
        "Section 6, four points",
        "The best margin of the distance is $2(εγ + 2γ²)$.",
        four_points,
        ("section6",),
        "problem == 'paper.four_points' and similarity == 'distance' and epsilon <= 0.25",
        correction="For $−d/2$ it is $2εγ + (1 − 2ε)(√(1 − γ²) − √(1 − 2γ²))$, for $ε ≤ ¼$.",
    ),
    Claim(
        "ambiguous_object",
        "An object with a random label adds nothing",
        "Section 6, noise",
        "An object with $Pr(1|x) = ½$ contributes nothing to the margin.",
        coin,
        ("identities",),
        "identity.str.startswith('coin')",
        correction="Under the paper's main definition, that needs classes of equal mass.",
    ),
    Claim(
        "cost_of_noise",
        "Noisy labels cost margin",
        "Section 6, noise",
        "Under (1), noise costs a factor that depends on the ambiguity allowed.",
        cost_of_noise,
        ("noise",),
        "problem == 'paper.noisy_pair' and definition == 'balanced'",
    ),
    Claim(
        "signed_weights",
        "Signed weights lose at most the smaller class's mass as a factor",
        "(28)",
        "Signed weights lose at most a factor $min p(y)$ against (1).",
        identity_holds,
        ("identities",),
        "identity == 'signed_from_balanced'",
    ),
    Claim(
        "signed_is_more_flexible",
        "Signed weights can have a margin where others have none",
        "(28)",
        "Signed weights give a strictly more flexible definition than (1), up to that factor.",
        more_flexible,
        ("three_points",),
        "similarity == 'square_root' and allowed_loss == 0",
    ),
    Claim(
        "signed_theorems",
        "With signed weights, the theorems allow noisy labels",
        "(29)",
        "Under (28), Theorems 1 and 2 hold with noisy labels and any imbalance.",
        promise_kept,
        ("proofs",),
        f"proof.str.startswith('theorem') and definition == 'signed' and {SAYS_SOMETHING}",
    ),
]
