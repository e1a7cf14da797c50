"""How far the paper's factor is closed."""

import pandas as pd

from simgood.study.experiments.gap.headline import gap_steps


def closing_the_gap(gap: pd.DataFrame) -> str:
    steps = gap_steps(gap).query("loss == 'hinge'").set_index(["example", "guarantee"])
    paper = steps["ratio"]["Theorem 4", "Theorem 2"]
    example, both = (steps["ratio"]["sharp example", key] for key in ("Theorem 2", "sharp bound"))
    return (
        f"The paper leaves a factor of {paper:.0f} between its guarantee and its worst case. With "
        f"equal classes, a tighter example brings that down to {example:.2f}, and the raised "
        f"guarantee then to {both:.6f}, at γ = {steps['gamma'].iloc[0]:g}."
    )
