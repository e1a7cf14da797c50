"""The square root has no margin on three points, unless weights may be negative."""

import pandas as pd

from simgood.study.claims import RELATIVE, Outcome, checks, claim, has_no_margin
from simgood.study.report.mathematics import number

THREE_POINTS_MARGIN = 0.3


@claim(
    "Signed weights can have a margin where others have none",
    "(28)",
    "Signed weights give a strictly more flexible definition than (1), up to that factor.",
    where="similarity == 'square_root' and allowed_loss == 0",
)
def signed_is_more_flexible(best: pd.DataFrame) -> Outcome:
    """On the three points, √K has a margin under (28) and none under (1)."""
    signed, balanced = (best[best["definition"] == name] for name in ("signed", "balanced"))
    return Outcome(
        checks(signed["lower"] > RELATIVE, has_no_margin(balanced, balanced["allowed_loss"])),
        f"On three points, $√K$ has the margin ${number(signed['value'].min(), 2)}$ with no loss "
        f"under (28), and at most ${number(balanced['upper'].max())}$ under (1).",
    )


@claim(
    "The square root of the kernel can be useless",
    "Section 6, answered here",
    f"On three points with a kernel margin of {THREE_POINTS_MARGIN}, $√K$ does no better than "
    "no weights at all, under (1) and (19).",
    origin="project",
)
def square_root_fails(three: pd.DataFrame) -> Outcome:
    """A best margin of 0, at a loss just under 1, covers the margins that were not solved."""
    kernel = three.query("quantity == 'kernel_loss'").iloc[0]
    root = three.query("similarity == 'square_root' and definition != 'signed'")
    losses = root[root["quantity"] == "similarity_loss"]
    margins = root[root["quantity"] == "best_margin"]
    return Outcome(
        checks(
            kernel["margin"] >= THREE_POINTS_MARGIN and kernel["upper"] <= RELATIVE,
            losses["lower"] >= 1 - RELATIVE,
            has_no_margin(margins, margins["allowed_loss"]),
        ),
        f"The kernel has no loss at the margin {kernel['margin']:.4f}. The loss of $√K$ is at "
        f"least {losses['lower'].min():.6f} at every margin that was solved, and it has no margin "
        f"even at a loss of {margins['allowed_loss'].max():g}.",
    )
