"""What the configured data tested."""

import pandas as pd

from simgood.study.report.names import named
from simgood.study.report.wording import counted
from simgood.study.tables.rows import PAIR


def coverage(summary: pd.DataFrame, proofs: pd.DataFrame) -> str:
    """Which of the configured similarities the theorems were checked on, and why not the others."""
    kernels = proofs.drop_duplicates(PAIR).reindex(columns=[*PAIR, "consistent"])
    rows = named(summary.drop_duplicates(PAIR).merge(kernels, "left", on=PAIR))
    noisy, no_kernel = rows["consistent"].eq(False), rows["consistent"].isna()
    reasons = {
        "Some objects have both labels, so only the versions under (28) apply to": noisy,
        "They need a whole kernel matrix, and so do not apply to": no_kernel,
    }
    sentences = [
        f"Theorems 1 and 2 were checked under (1) on {rows['consistent'].eq(True).sum()} of the "
        f"{counted(len(rows), 'configured pair')} of data and similarity."
    ]
    for reason, excluded in reasons.items():
        if excluded.any():
            sentences.append(f"{reason} these: {'; '.join(rows['name'][excluded].unique())}.")
    return " ".join(sentences)
