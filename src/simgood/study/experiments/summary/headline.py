"""The summary for reading. Of a sweep, it has the middle case."""

import numpy as np
import pandas as pd

from simgood.study.report.headline import Headline
from simgood.study.report.names import middle_cases, problem_name, similarity_name

SHARES = {"Data": 0.42, "Similarity": 0.58}


def headline(summary: pd.DataFrame) -> Headline:
    """Hinge losses: Theorem 2's bound, that of its proof's weights, and that of the best."""
    summary = middle_cases(summary)
    similarities = summary["similarity"].map(similarity_name) + " " + summary["case"]
    losses = {"guarantee": "Bound", "proof_weights": "Proof's", "best_weights": "Best"}
    cells = {
        "Data": summary["problem"].map(problem_name),
        "Similarity": similarities.str.strip(),
        "Definition": summary["definition"],
        "Margin": summary["margin"].map(np.format_float_positional),
        **{title: summary[key].map(_loss) for key, title in losses.items()},
        "Basis": summary["basis"].str.replace("_", " "),
    }
    return Headline(
        pd.DataFrame(cells),
        numeric=["Margin", *losses.values()],
        users_text=["Data", "Similarity"],
        shares=SHARES,
        other_columns=26.5,
    )


def _loss(value: float) -> str:
    return "–" if np.isnan(value) else f"{value:.3f}"
