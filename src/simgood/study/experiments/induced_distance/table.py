"""The paper's open question: is the distance that a kernel induces a better similarity?"""

from collections.abc import Iterator

import pandas as pd

from simgood.core.types import Record
from simgood.study.case import Case
from simgood.study.tables.rows import BRACKET, PAIR


def table(cases: list[Case]) -> pd.DataFrame:
    """The `stretched_` columns are for the same form scaled to fill [-1, 1].

    The `difference` columns are its held-out error less the inner product's, split by split.
    `constant_loss` is the hinge loss of always voting for the larger class.
    """
    rows = [row for case in cases for row in _rows(case)]
    return pd.DataFrame(rows) if rows else pd.DataFrame(columns=PAIR)


def _rows(case: Case) -> Iterator[Record]:
    solved = case.measured("trial_margins", experiment="induced_distance")
    margins = {record["variant"]: record for record in solved}
    if not margins:
        return
    for form, variant in [("inner_product", "kernel"), ("distance", "distance")]:
        errors = _errors(case, variant)
        difference = errors - _errors(case, "kernel")
        yield case.pair | {
            "form": form,
            "hinge_loss": margins[variant]["allowed_loss"],
            **{key: margins[variant][key] for key in BRACKET},
            "held_out_error": errors.mean(),
            "held_out_low": errors.min(),
            "held_out_high": errors.max(),
            **{f"stretched_{key}": margins[f"stretched_{variant}"][key] for key in BRACKET},
            "difference": difference.mean(),
            "difference_low": difference.min(),
            "difference_high": difference.max(),
            "constant_loss": 2 * (1 - margins[variant]["pi"]),
        }


def _errors(case: Case, variant: str) -> "pd.Series[float]":
    records = case.records("trials", table="held_out", variant=variant)
    return pd.Series({record["seed"]: record["error"] for record in records}, dtype=float)
