"""The headline tables, cut down and formatted for reading. Mathematics is between dollar signs."""

import re

import numpy as np
import pandas as pd

from simgood.reporting.names import middle_cases, problem_name, similarity_name

NUMERIC = {"Checks", "$γ$", "$ε₁$", "Ratio", "Margin", "Bound", "Proof's", "Best"}
USERS_TEXT = {"Data", "Similarity"}  # in these columns, a dollar sign is only a dollar sign


def headline(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """A table of strings, with column names for people."""
    return {"claims": _claims, "gap": _gap, "summary": _summary}[name](table)


def _claims(claims: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Source": claims["source"],
            "Stated": claims["stated_marked"],
            "Measured": claims["measured_marked"],
            "Checks": claims["checks"].astype(str),
            "Verdict": claims["verdict"],
        }
    )


def gap_steps(gap: pd.DataFrame) -> pd.DataFrame:
    """Each step with equal classes, at the smallest γ and the ε₁ nearest 0.05."""
    rows = gap[(gap["gamma"] == gap["gamma"].min()) & (gap["example"] != "unequal classes")]
    return at_usual_epsilon(rows, ["loss", "example", "guarantee"])


def at_usual_epsilon(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """For each value of the keys, the row whose ε₁ is nearest 0.05."""
    by_distance = rows.sort_values("epsilon1", key=lambda e: abs(np.log(e / 0.05)), kind="stable")
    return by_distance.drop_duplicates(keys).sort_index()


def _gap(gap: pd.DataFrame) -> pd.DataFrame:
    rows = gap_steps(gap)
    return pd.DataFrame(
        {
            "Loss": rows["loss"],
            "Worst case": [re.sub(r"ε = 2?ε₁|ε₁|ε", r"$\g<0>$", name) for name in rows["example"]],
            "Over": rows["guarantee"],
            "$γ$": rows["gamma"].map("{:g}".format),
            "$ε₁$": rows["epsilon1"].map("{:.3f}".format),
            "Ratio": rows["ratio"].map("{:.4f}".format),
            "Basis": rows["basis"].str.replace("_", " "),
        }
    )


def _summary(summary: pd.DataFrame) -> pd.DataFrame:
    """Hinge losses: Theorem 2's bound, that of its proof's weights, and that of the best."""
    summary = middle_cases(summary)
    similarities = summary["similarity"].map(similarity_name) + " " + summary["case"]
    losses = {"guarantee": "Bound", "proof_weights": "Proof's", "best_weights": "Best"}
    return pd.DataFrame(
        {
            "Data": summary["problem"].map(problem_name),
            "Similarity": similarities.str.strip(),
            "Definition": summary["definition"],
            "Margin": summary["margin"].map(np.format_float_positional),
            **{title: summary[key].map(_loss) for key, title in losses.items()},
            "Basis": summary["basis"].str.replace("_", " "),
        }
    )


def _loss(value: float) -> str:
    return "–" if np.isnan(value) else f"{value:.3f}"
