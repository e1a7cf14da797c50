"""Section 6: what noisy labels cost."""

import pandas as pd

from simgood.study.claims import RELATIVE, Outcome, checks, claim, relative_error


@claim(
    "Noisy labels cost margin",
    "Section 6, noise",
    "Under (1), noise costs a factor that depends on the ambiguity allowed.",
    where="problem == 'paper.noisy_pair' and definition == 'balanced'",
)
def cost_of_noise(noise: pd.DataFrame) -> Outcome:
    worst = noise.sort_values("x").iloc[-1]
    return Outcome(
        checks(relative_error(noise, 2 * (1 - 2 * noise["x"])) <= RELATIVE),
        "On $x = ±1$ with labels flipped at the rate $η$, the best margin at error $η + ½$ is "
        f"$2(1 − 2η)$. At $η = {worst['x']:g}$ that is {worst['value']:.4g}, where Theorem 1 would "
        f"promise {worst['reference']:.4g}.",
        "illustrated",
    )
