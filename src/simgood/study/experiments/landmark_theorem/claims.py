"""Section 2: the landmark map keeps the margin."""

import numpy as np
import pandas as pd

from simgood.study.claims import Outcome, checks, claim


@claim(
    "A few landmarks keep the margin",
    "Section 2, after Balcan and Blum",
    "Up to constants and logarithms, $1/γ²$ landmarks from each class give a feature map "
    "that keeps a quarter of a similarity's margin $γ$.",
)
def landmark_map(trials: pd.DataFrame) -> Outcome:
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
