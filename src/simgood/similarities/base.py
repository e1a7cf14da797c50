"""What a similarity is: one class that describes itself."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np

from simgood.core.options import Options, Positive, Schema, defaults_of, schema_of, value_text
from simgood.core.types import Matrix, Rows
from simgood.similarities.conversions import Conversion, ConversionName, Rescaling

Compare = Callable[[Rows, Rows], Matrix]
Step = Callable[[Matrix], Matrix]  # from one block of scores to another

BLOCK_ENTRIES = 4_000_000
USUAL_CONVERSIONS: Sequence[Options] = (
    {"conversion": "laplacian", "width": 0.3},
    {"conversion": "gaussian", "width": 0.3},
    {"conversion": "laplacian", "width": 1.0},
)


class Similarity:
    """Fitted on training rows, it gives any block s(A, B), with entries in [-1, 1].

    A subclass is a dataclass whose fields are its options, and whose docstring starts with its
    definition. The config's schema, the checks on options, the candidates of `assess` and the
    docs' table all derive from the class.
    """

    name: str
    takes = "features"  # or sequences, series, similarity or distance: the kind of its rows
    kernel = False  # a kernel gets SVM duals, and is checked to be one
    is_distance = False  # if so, its `scores` are distances, and `bounding` converts them
    wants_standardized = False  # if so, it has the option `standardize`
    bounded = True  # if not, its entries may have any size, and `bounding` scales them

    settings: Sequence[Options] = ({},)  # those that `assess` chooses among
    more_settings: Sequence[Options] = ()  # that suit an SVM or ridge, and not the paper's vote
    on_request = False  # `assess` tries it only if it is named, or `is_usual_for` the rows
    computed_once = False  # its `scores` need no training rows, so `assess` keeps their matrix
    symmetric = True
    depends_on_block = False  # a user's function may turn out to, and then cannot be trusted

    def fit(self, rows: Rows, rng: np.random.Generator) -> None:
        """Learn all that it needs, such as a scale or a model, from rows without labels."""

    def __call__(self, A: Rows, B: Rows) -> Matrix:
        raise NotImplementedError

    def scores(self, A: Rows, B: Rows) -> Matrix:
        """What `bounding` starts from. For most similarities that is s(A, B) itself."""
        return self(A, B)

    def bounding(self, among: Matrix) -> Step:
        """The map from `scores` into [-1, 1], given the scores among some training rows."""
        return Rescaling(among)

    def is_usual_for(self, rows: Rows) -> bool:
        """Whether `assess` tries it on these rows without being asked."""
        return not self.on_request

    def objection(self, rows: Rows) -> str | None:
        """Why `assess` cannot try it on these rows, if it cannot."""
        return None

    @property
    def is_sure_kernel(self) -> bool:
        """One of our own, and not one that a user only says is a kernel."""
        return self.kernel and self.bounded

    @property
    def remarks(self) -> list[str]:
        """What its `fit` decided, for the user to read."""
        return []

    @property
    def schema(self) -> Schema:
        """Its options, with their ranges and defaults."""
        return schema_of(type(self))

    @property
    def options(self) -> Options:
        return {name: getattr(self, name) for name in defaults_of(self.schema)}

    @property
    def score_options(self) -> Options:
        """The options that its `scores` depend on."""
        return self.options

    @property
    def setting(self) -> str:
        """Every option that it uses, as text."""
        return options_text(self.options)

    def having(self, options: Options) -> Self:
        """A copy with these options, which must have been checked against its `schema`."""
        return type(self)(**(self.options | options))

    def fitted(self, rows: Rows, rng: np.random.Generator) -> Self:
        """A fitted copy."""
        similarity = copy(self)
        similarity.fit(rows, rng)
        return similarity


@dataclass
class FromDistances(Similarity):
    """A distance, which a subclass gives as its `scores`, through a conversion."""

    conversion: ConversionName = "laplacian"
    width: Positive = 1.0

    is_distance = True
    settings = USUAL_CONVERSIONS
    unit_rows = 100  # the unit of the conversion is measured on at most this many training rows

    def fit(self, rows: Rows, rng: np.random.Generator) -> None:
        some = evenly_spaced(rows, self.unit_rows)
        self.convert = self.bounding(self.scores(some, some))

    def __call__(self, A: Rows, B: Rows) -> Matrix:
        return self.convert(self.scores(A, B))

    def bounding(self, among: Matrix) -> Step:
        return Conversion(among, self.conversion, self.width)

    @property
    def score_options(self) -> Options:
        return {k: v for k, v in self.options.items() if k not in ("conversion", "width")}

    @property
    def setting(self) -> str:
        options = self.options
        if self.conversion == "negative":  # its unit is the largest distance
            del options["width"]
        return options_text(options)


def options_text(options: Options) -> str:
    return ", ".join(f"{name} {value_text(value)}" for name, value in options.items())


def evenly_spaced(rows: Rows, most: int) -> Rows:
    step = -(-rows.shape[0] // most)
    return rows[::step]


def in_blocks(compare: Compare, A: Rows, B: Rows) -> Matrix:
    """compare(A, B), a few million entries at a time, so that the temporaries stay small."""
    height, width = A.shape[0], B.shape[0]
    step = max(BLOCK_ENTRIES // width, 1)
    if height <= step:
        return compare(A, B)
    S = np.empty((height, width))
    for start in range(0, height, step):
        S[start : start + step] = compare(A[start : start + step], B)
    return S
