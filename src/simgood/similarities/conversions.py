"""From scores or distances of any size to similarities in [-1, 1]."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from simgood.core.types import Matrix

ConversionName = Literal["negative", "laplacian", "gaussian", "inverse"]
CONVERSIONS: dict[str, Callable[[Matrix], Matrix]] = {
    "negative": lambda d: -d,
    "laplacian": lambda d: np.exp(-d),
    "gaussian": lambda d: np.exp(-(d**2)),
    "inverse": lambda d: 1 / (1 + d),
}
ROUND_OFF = 1e-12  # an entry that passes 1 by less than this is only clipped


class Conversion:
    """From distance to similarity. The unit is `width` × the median of the training distances;
    for "negative", which must stay in range, it is the largest."""

    def __init__(self, distances: Matrix, name: str, width: float) -> None:
        positive = distances[distances > 0]
        self.name = name
        if not positive.size:
            self.unit = 1.0
        elif name == "negative":
            self.unit = float(positive.max())
        else:
            self.unit = width * float(np.median(positive))

    def __call__(self, distances: Matrix) -> Matrix:
        return np.clip(CONVERSIONS[self.name](distances / self.unit), -1, 1)


class Rescaling:
    """Division by the largest training score in size, if that is over 1. It works in place."""

    def __init__(self, scores: Matrix) -> None:
        largest = float(max(scores.max(), -scores.min()))
        self.scale = largest if largest > 1 + ROUND_OFF else 1.0

    def __call__(self, S: Matrix) -> Matrix:
        S /= self.scale
        return np.clip(S, -1, 1, out=S)

    @property
    def remarks(self) -> list[str]:
        if self.scale == 1:
            return []
        return [f"The scores reach {self.scale:.9g}, outside [-1, 1], and were divided by that."]
