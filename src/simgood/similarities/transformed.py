"""Any kernel under a transform, as a similarity. The option `transform` asks for it."""

from copy import copy
from typing import Self

import numpy as np

from simgood.core.errors import InputError
from simgood.core.options import Options, Schema
from simgood.core.types import Matrix, Rows, Vector
from simgood.numerics.precision import entry_error
from simgood.similarities.base import Similarity, evenly_spaced, options_text
from simgood.similarities.definiteness import as_kernel
from simgood.similarities.transforms import Transform, lifted

WIDTH_RULES = {"type": "number", "minimum": 1e-6, "maximum": 1e6, "default": 1.0}
OPTIONS = {"transform": {}, "transform_width": WIDTH_RULES}
CHECKED_ROWS = 500  # what is not known to be a kernel is tested on so many training rows
DIAGONAL_BLOCK = 32


def with_transform(similarity: Similarity, options: Options) -> Similarity:
    """One that takes these options. A user's own parameter called `transform` hides ours."""
    own = similarity.schema["properties"]
    if "transform" in options and "transform" not in own:
        return Transformed(similarity)
    if "transform_width" in options and "transform_width" not in own:
        raise InputError("transform_width needs transform: gaussian beside it")
    return similarity


class Transformed(Similarity):
    """f(K), after the `inner` kernel K is lifted to unit length."""

    def __init__(self, inner: Similarity) -> None:
        self.inner, self.transform = inner, Transform("identity")
        self.name, self.takes, self.settings = inner.name, inner.takes, inner.settings
        self.wants_standardized = inner.wants_standardized

    @property
    def schema(self) -> Schema:
        schema = self.inner.schema
        return schema | {"properties": schema["properties"] | OPTIONS}

    @property
    def options(self) -> Options:
        return self.inner.options | {"transform": self.transform.choice} | self._width

    @property
    def setting(self) -> str:
        own = options_text({"transform": self.transform.name} | self._width)
        return ", ".join(filter(None, [self.inner.setting, own]))

    def having(self, options: Options) -> Self:
        similarity = copy(self)
        similarity.inner = self.inner.having({k: v for k, v in options.items() if k not in OPTIONS})
        similarity.transform = Transform(
            options.get("transform", self.transform.choice),
            options.get("transform_width", self.transform.width),
        )
        similarity.kernel = similarity.transform.slope is not None
        similarity.bounded = not similarity.transform.is_own
        return similarity

    def objection(self, rows: Rows) -> str | None:
        return self.inner.objection(rows)

    def fit(self, rows: Rows, rng: np.random.Generator) -> None:
        self.inner = self.inner.fitted(rows, rng)
        self.depends_on_block = self.inner.depends_on_block
        self.scale = 1.0 if self.inner.bounded else max(float(self._squares(rows).max()), 1.0)
        if not self.inner.is_sure_kernel:
            some = evenly_spaced(rows, CHECKED_ROWS)
            S = self.inner(some, some)
            size = max(float(np.abs(S).max()), 1.0)
            if as_kernel(S / size, entry_error(S) / size) is None:
                raise InputError(
                    f"a transform needs a kernel, and {self.name} is asymmetric or indefinite on "
                    "this data; remove the transform, or choose another similarity"
                )

    def __call__(self, A: Rows, B: Rows) -> Matrix:
        """A new row that is longer than every training row is pulled back to their length."""
        a, b = self._squares(A), self._squares(B)
        a_unit, b_unit = np.maximum(a, self.scale), np.maximum(b, self.scale)
        K = self.inner(A, B) / np.sqrt(np.outer(a_unit, b_unit))
        return self.transform(lifted(K, a / a_unit, b / b_unit))

    @property
    def is_sure_kernel(self) -> bool:
        return self.kernel and self.inner.is_sure_kernel

    @property
    def remarks(self) -> list[str]:
        if self.scale < 1 + 1e-9:
            return self.inner.remarks
        shrunk = f"Before its transform, {self.name} was divided by {self.scale:.9g}."
        return [*self.inner.remarks, shrunk]

    def _squares(self, rows: Rows) -> Vector:
        """K(x, x) for each row."""
        starts = range(0, rows.shape[0], DIAGONAL_BLOCK)
        blocks = (rows[start : start + DIAGONAL_BLOCK] for start in starts)
        return np.concatenate([self.inner(block, block).diagonal() for block in blocks])

    @property
    def _width(self) -> Options:
        uses_width = self.transform.choice == "gaussian"
        return {"transform_width": self.transform.width} if uses_width else {}
