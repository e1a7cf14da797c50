"""Sections 1 to 4: the definitions, the steps of the proofs, and the guarantees."""

import numpy as np
import pandas as pd

from simgood.reporting.mathematics import number
from simgood.studies.claims.claim import (
    LOSS_SLACK,
    ROUND_OFF,
    Claim,
    Outcome,
    checks,
    holds_or_corrected,
)
from simgood.theory import formulas

SAYS_SOMETHING = "applies and promised < 1"  # zero weights already have a loss of 1


def two_forms(identities: pd.DataFrame) -> Outcome:
    printed = identities.query("identity == 'first_form_as_printed'")["residual"]
    mended = identities.query("identity == 'first_form_without_label'")["residual"]
    return Outcome(
        checks(mended <= ROUND_OFF),
        f"As printed the two forms differ by up to {printed.max():.3g}. Without the $Y′$ in the "
        f"first they agree to ${number(mended.max())}$.",
        holds_or_corrected(printed <= ROUND_OFF),
    )


def no_duality_gap(duals: pd.DataFrame) -> Outcome:
    return Outcome(
        checks(duals["feasible"] & (duals["gap"] <= duals["allowed_gap"])),
        f"The largest relative gap is ${number(duals['gap'].max())}$, with $β*$ summed over the "
        "$φ(x)$ and not, as printed, over the $x$.",
    )


def svm_loss(duals: pd.DataFrame) -> Outcome:
    return Outcome(
        checks(duals["svm_loss"] <= duals["loss_bound"] + LOSS_SLACK),
        f"For $C$ from ${number(duals['C'].min(), 2)}$ to ${number(duals['C'].max(), 2)}$, the "
        f"loss reaches {(duals['svm_loss'] / duals['loss_bound']).max():.3f} of the bound, and no "
        "more.",
    )


def weights_are_the_svm(path: pd.DataFrame) -> Outcome:
    return Outcome(
        checks((path["weight_share"] <= 1 + ROUND_OFF) & (path["margin_mismatch"] <= ROUND_OFF)),
        f"The largest $w/p(y)$ is {path['weight_share'].max():.6g}, and the margins agree to "
        f"${number(path['margin_mismatch'].max())}$.",
    )


def promise_kept(proofs: pd.DataFrame, verdict: str = "holds") -> Outcome:
    used = (proofs["achieved"] - proofs["epsilon0"]) / proofs["epsilon1"]
    return Outcome(
        checks(proofs["feasible"] & (proofs["achieved"] <= proofs["promised"] + LOSS_SLACK)),
        f"The proof's weights use at most {max(used.max(), 0):.3f} of the extra loss $ε₁$ that "
        "they are allowed.",
        verdict,
    )


def continuous(cells: pd.DataFrame) -> Outcome:
    levels = cells.drop_duplicates("cells").sort_values("cells")
    finest = levels.iloc[-1]
    distance = (levels["objective_upper"] / finest["objective_lower"] - 1).abs()
    error = 4 * finest["fresh_standard_error"]
    return Outcome(
        checks(
            distance.iloc[-2] < distance.iloc[0], finest["fresh_loss"] - error <= finest["promised"]
        ),
        f"The SVM optimum is {distance.iloc[0]:.1%} from its finest value at "
        f"{levels['cells'].iloc[0]} cells, and {distance.iloc[-2]:.2%} at "
        f"{levels['cells'].iloc[-2]}. "
        f"On fresh draws the finest weights lose an estimated {finest['fresh_loss']:.3f} "
        f"(standard error {finest['fresh_standard_error']:.3f}), against a promise of "
        f"{finest['promised']:.3f}.",
        "illustrated",
    )


def identity_holds(identities: pd.DataFrame) -> Outcome:
    return Outcome(
        checks(identities["residual"] <= ROUND_OFF),
        f"On the stored weights the largest residual is ${number(identities['residual'].max())}$.",
    )


def improves_on_balcan_blum(proofs: pd.DataFrame) -> Outcome:
    """Wherever their error is below 1, the stored weights beat their error and their margin."""
    gamma, epsilon0, epsilon1 = (proofs[key] for key in ("kernel_margin", "epsilon0", "epsilon1"))
    error = np.vectorize(formulas.balcan_blum_error)(gamma, epsilon0, epsilon1)
    gain = proofs["margin"] / np.vectorize(formulas.balcan_blum)(gamma, epsilon1)
    return Outcome(
        checks((proofs["achieved"] <= error) & (gain > 1)),
        "Wherever their error is below 1, the proof's weights stay within it, at a margin of at "
        f"least {np.floor(gain.min()):.0f} times the one that they guarantee.",
    )


def landmarks_keep_the_margin(trials: pd.DataFrame) -> Outcome:
    """A count of landmarks is a check only if its promise stands clear of the sampling noise."""
    promised = trials["promised"]
    least = promised - 4 * np.sqrt(promised * (1 - promised) / trials["draws"])
    tested = trials[~(least <= 0)]
    return Outcome(
        checks(tested["kept"] >= least[tested.index]),
        f"Where Hoeffding's inequality promises a probability of {tested['promised'].min():.2f} "
        f"to {tested['promised'].max():.3f}, the lowest share that keeps it, of "
        f"{trials['draws'].min()} random maps, is {tested['kept'].min():.0%}.",
    )


def _theorem(proof: str) -> str:
    return f"proof == '{proof}' and definition == 'balanced' and {SAYS_SOMETHING}"


CLAIMS = [
    Claim(
        "two_forms_of_the_margin",
        "The margin has two equal forms",
        "(1)",
        "The two forms of the similarity margin are equal.",
        two_forms,
        ("identities",),
        "identity.str.startswith('first_form')",
        correction="The first form has a stray $Y′$. The second is the definition.",
    ),
    Claim(
        "no_duality_gap",
        "The SVM has no duality gap",
        "(3), (4)",
        "The SVM has no duality gap.",
        no_duality_gap,
        ("duals",),
        "upper != 0",  # a proof that keeps no row has no SVM to solve
    ),
    Claim(
        "svm_hinge_loss",
        "The SVM loses little to the best classifier",
        "(7)",
        "For every $C$, the hinge loss of $β*$ is at most $ε₀ + 1/(2Cγ²)$.",
        svm_loss,
        ("duals",),
        "loss_bound < 1",  # β = 0 already has a loss of 1
    ),
    Claim(
        "weights_from_the_dual",
        "The SVM dual gives valid weights",
        "(8), (9)",
        "The weights are at most $p(y)$, and their margins are the SVM's divided by $C$.",
        weights_are_the_svm,
        ("path_weights",),
        "applies",
    ),
    Claim(
        "theorem2",
        "A good kernel is a good similarity, in hinge loss",
        "Theorem 2",
        "An $(ε₀, γ)$-good kernel is an $(ε₀ + ε₁, 2ε₁γ²)$-good similarity, in hinge loss.",
        promise_kept,
        ("proofs",),
        _theorem("theorem2"),
    ),
    Claim(
        "continuous_distributions",
        "That holds for continuous distributions too",
        "(12)–(18)",
        "Theorem 2 holds for continuous distributions too.",
        continuous,
        ("continuous",),
    ),
    Claim(
        "hinge_bounds_violations",
        "The hinge loss bounds the violations",
        "Section 4.2",
        "Violations at $γ/2$ are at most twice the hinge loss at $γ$, and goodness under (19) "
        "implies goodness under (1).",
        identity_holds,
        ("identities",),
        "identity in ('violations_under_twice_hinge', 'unweighted_implies_balanced')",
    ),
    Claim(
        "theorem1",
        "A good kernel is a good similarity, in violations",
        "Theorem 1, (20), (21)",
        "An $(ε₀, γ)$-good kernel is an $(ε₀ + ε₁, ½(1 − ε₀)ε₁γ²)$-good similarity, in violations.",
        promise_kept,
        ("proofs",),
        _theorem("theorem1"),
    ),
    Claim(
        "unweighted_definition",
        "Both theorems hold without balancing the classes",
        "Section 2",
        "Theorems 1 and 2 carry over to the margin (19).",
        promise_kept,
        ("proofs",),
        f"proof.str.startswith('theorem') and definition == 'unweighted' and {SAYS_SOMETHING}",
    ),
    Claim(
        "improves_on_balcan_blum",
        "Theorem 1 improves on the earlier bound",
        "Sections 1, 3",
        "Theorem 1 improves on Balcan and Blum's error of $8ε₀/γ + ε₁$ at the margin "
        "$γε₁/(96/γ² − 32 ln ε₁)$.",
        improves_on_balcan_blum,
        ("proofs",),
        f"{_theorem('theorem1')} and 8 * epsilon0 / kernel_margin + epsilon1 < 1",
    ),
    Claim(
        "landmark_map",
        "A few landmarks keep the margin",
        "Section 2, after Balcan and Blum",
        "Up to constants and logarithms, $1/γ²$ landmarks from each class give a feature map "
        "that keeps a quarter of a similarity's margin $γ$.",
        landmarks_keep_the_margin,
        ("landmark_theorem",),
    ),
]
