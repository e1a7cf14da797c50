"""Our guarantees, against a search for counter-examples."""

import pandas as pd

from simgood.study.claims import RELATIVE, Outcome, checks, claim


@claim(
    "A search finds no counter-example to our guarantees",
    "Theorem 2, sharpened here",
    "This run's search finds no distribution that refutes the margin $4ε₁γ²/ρ$ for the kernel, or "
    "half of that for its distance.",
    reads=["conjectures"],
    where="origin == 'guarantee'",
    origin="project",
)
def guarantees_not_refuted(searched: pd.DataFrame) -> Outcome:
    keeps_the_margin = searched["upper"] >= searched["claimed"] * (1 - RELATIVE)
    return Outcome(
        checks(keeps_the_margin & (searched["verdict"] == "not refuted")),
        f"The closest of {searched['starts'].sum()} starts has {searched['ratio'].min():.4f} times "
        "the guaranteed margin.",
    )
