"""Label noise and class imbalance under the three definitions."""

import pandas as pd

from simgood.study.case import Case
from simgood.study.tables.frames import measured
from simgood.study.tables.rows import BRACKET

PANELS = [
    ("paper.noisy_pair", "noise", "margin"),
    ("paper.unequal_pair", "positive_mass", "margin"),
    ("paper.noisy", "noise", "hinge_loss"),
    ("paper.unequal", "positive_mass", "hinge_loss"),
]


def table(cases: list[Case]) -> pd.DataFrame:
    """Each optimum beside a `reference`.

    For a best margin that is what Theorem 1 promises, where it applies. For a hinge loss it is the
    kernel's own loss at the same margin.
    """
    parts = []
    for problem, variable, quantity in PANELS:
        own = [case for case in cases if case.problem == problem]
        proofs = measured(own, "proofs")
        if quantity == "margin":
            best = measured(own, "best_margins")
            proofs = proofs.query("proof == 'theorem1'").rename(columns={"margin": "reference"})
        else:
            best = measured(own, "similarity_losses")
            proofs = proofs.query("proof == 'theorem2'").rename(columns={"epsilon0": "reference"})
        keys = [variable, "definition"]
        both = best[["problem", *keys, *BRACKET]].merge(
            proofs[[*keys, "reference", "applies", "kernel_margin", "epsilon1"]], on=keys
        )
        parts.append(
            both.rename(columns={variable: "x"}).assign(variable=variable, quantity=quantity)
        )
    return pd.concat(parts, ignore_index=True)
