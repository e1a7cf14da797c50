"""The landmarks that the Section 5 example needs, as ε and γ shrink.

Its similarity margin is 8εγ², so the theorem asks for about 1/(ε²γ⁴). Here the map is drawn, and
the landmarks are counted at which nine draws in ten keep a quarter of that margin on all four
points.
"""

from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from simgood.core.types import Matrix, Record, Vector
from simgood.study.case import Case
from simgood.theory.landmarks import landmarks_per_class, mapped_margins, random_counts

DRAWS, DELTA = 200, 0.1


def table(cases: list[Case], rng: np.random.Generator) -> pd.DataFrame:
    """`slope_gamma` is the log-log slope along the line of a row's ε, and `slope_epsilon` that
    along the line of its γ. All counts use the same random numbers, so a flat line stays flat."""
    seed = int(rng.integers(2**63))
    frame = pd.DataFrame(row for case in cases for row in _needed(case, seed))
    for varied, fixed in [("gamma", "epsilon"), ("epsilon", "gamma")]:
        for _, line in frame.groupby(["separator", fixed]):
            x, y = np.log(line[[varied, "landmarks_per_class"]].to_numpy(float)).T
            column: str = f"slope_{varied}"
            frame.loc[line.index, column] = round(float(np.polyfit(x, y, 1)[0]), 6) + 0.0
    return frame


def _needed(case: Case, seed: int) -> Iterator[Record]:
    (best,) = case.records("best_weights")
    S, y = case.matrix, case.distribution.y
    gamma = float(best["margins"].min())
    enough = landmarks_per_class(gamma, DELTA)

    def smallest(least_margins: Callable[[Matrix], Vector]) -> int:
        d = 1
        while d < enough:
            counts = random_counts(case.distribution, d, DRAWS, np.random.default_rng(seed))
            if np.mean(least_margins(counts) >= gamma / 4) >= 1 - DELTA:
                break
            d = int(np.ceil(1.4 * d))
        return d

    counts = {
        "theorem": enough,
        "fixed_weights": smallest(
            lambda counts: mapped_margins(S, y, best["weights"], counts).min(axis=1)
        ),
        "refitted": smallest(lambda counts: _refitted_margins(S, y, counts)),
    }
    about = case.parameters | {"similarity_margin": gamma}
    for name, d in counts.items():
        basis = "formula" if name == "theorem" else "estimate"
        yield about | {"separator": name, "landmarks_per_class": d, "basis": basis}


def _refitted_margins(S: Matrix, y: Vector, counts: Matrix) -> Vector:
    """For each draw, the margin, recomputed, of the widest separator of the four mapped points.

    That is the shortest β with Zβ = 1 on its support vectors, and each set of those is tried.
    """
    shares = counts / counts.sum(axis=1, keepdims=True)
    Z = y[:, None] * S * np.sqrt(shares[:, None, :])  # by draw, point and landmark
    widest = np.full(len(counts), -np.inf)
    for size in range(1, len(y) + 1):
        for support in combinations(range(len(y)), size):
            beta = np.linalg.pinv(Z[:, support], rcond=1e-13).sum(axis=2)
            least = np.einsum("dpl,dl->dp", Z, beta).min(axis=1)
            length = np.linalg.norm(beta, axis=1)
            widest = np.maximum(widest, least / np.where(length > 0, length, 1))
    return widest
