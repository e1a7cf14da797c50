"""The paper's side remarks on its definitions of the margin."""

import pandas as pd

from simgood.study.claims import ROUND_OFF, Outcome, checks, claim, holds_or_corrected
from simgood.study.report.mathematics import number


def _identity_holds(identities: pd.DataFrame) -> Outcome:
    return Outcome(
        checks(identities["residual"] <= ROUND_OFF),
        f"On the stored weights the largest residual is ${number(identities['residual'].max())}$.",
    )


@claim(
    "The margin has two equal forms",
    "(1)",
    "The two forms of the similarity margin are equal.",
    reads=["identities"],
    where="identity.str.startswith('first_form')",
    correction="The first form has a stray $Y′$. The second is the definition.",
)
def two_forms_of_the_margin(identities: pd.DataFrame) -> Outcome:
    printed = identities.query("identity == 'first_form_as_printed'")["residual"]
    mended = identities.query("identity == 'first_form_without_label'")["residual"]
    return Outcome(
        checks(mended <= ROUND_OFF),
        f"As printed the two forms differ by up to {printed.max():.3g}. Without the $Y′$ in the "
        f"first they agree to ${number(mended.max())}$.",
        holds_or_corrected(printed <= ROUND_OFF),
    )


@claim(
    "The hinge loss bounds the violations",
    "Section 4.2",
    "Violations at $γ/2$ are at most twice the hinge loss at $γ$, and goodness under (19) "
    "implies goodness under (1).",
    reads=["identities"],
    where="identity in ('violations_under_twice_hinge', 'unweighted_implies_balanced')",
)
def hinge_bounds_violations(identities: pd.DataFrame) -> Outcome:
    return _identity_holds(identities)


@claim(
    "An object with a random label adds nothing",
    "Section 6, noise",
    "An object with $Pr(1|x) = ½$ contributes nothing to the margin.",
    reads=["identities"],
    where="identity.str.startswith('coin')",
    correction="Under the paper's main definition, that needs classes of equal mass.",
)
def ambiguous_object(identities: pd.DataFrame) -> Outcome:
    unequal = identities["identity"] == "coin_balanced_unequal_classes"
    nothing, something = identities["residual"][~unequal], identities["residual"][unequal]
    return Outcome(
        checks(nothing <= ROUND_OFF),
        f"Under (19), or with equal classes, it adds ${number(nothing.max())}$ to a margin. "
        f"Under (1) with unequal classes the largest that was measured is "
        f"{max(something, default=0):.3g}.",
        holds_or_corrected(something <= ROUND_OFF),
    )


@claim(
    "Signed weights lose at most the smaller class's mass as a factor",
    "(28)",
    "Signed weights lose at most a factor $min p(y)$ against (1).",
    reads=["identities"],
    where="identity == 'signed_from_balanced'",
)
def signed_weights(identities: pd.DataFrame) -> Outcome:
    return _identity_holds(identities)
