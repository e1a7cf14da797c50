"""(12) to (18): Theorem 2 on a continuous distribution."""

import pandas as pd

from simgood.study.claims import Outcome, checks, claim


@claim(
    "That holds for continuous distributions too",
    "(12)–(18)",
    "Theorem 2 holds for continuous distributions too.",
)
def continuous_distributions(cells: pd.DataFrame) -> Outcome:
    levels = cells.drop_duplicates("cells").sort_values("cells")
    finest = levels.iloc[-1]
    distance = (levels["objective_upper"] / finest["objective_lower"] - 1).abs()
    settles = distance.iloc[-2] < distance.iloc[0]
    generalises = finest["fresh_loss"] - 4 * finest["fresh_standard_error"] <= finest["promised"]
    return Outcome(
        checks(settles, generalises),
        f"The SVM optimum is {distance.iloc[0]:.1%} from its finest value at "
        f"{levels['cells'].iloc[0]} cells, and {distance.iloc[-2]:.2%} at "
        f"{levels['cells'].iloc[-2]}. "
        f"On fresh draws the finest weights lose an estimated {finest['fresh_loss']:.3f} "
        f"(standard error {finest['fresh_standard_error']:.3f}), against a promise of "
        f"{finest['promised']:.3f}.",
        "illustrated",
    )
