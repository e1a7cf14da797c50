"""What the user asks of an input, and what is read from it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import TYPE_CHECKING, Self

import numpy as np

from simgood.core.types import MATRIX_KINDS, Indices, Mask, Matrix, Rows, Vector
from simgood.readers.notes import Noted
from simgood.readers.options import Dialect, Reading

if TYPE_CHECKING:  # it loads pandas, which a config does not need
    from simgood.readers.table import Table

CORNER = 8
BIT = ["true"]  # the only category of a column that is one bit
Roles = dict[str, list[str]]  # for the label, group, weight and fold, the cell of each row


@dataclass(frozen=True)
class Request:
    """The options for one input, with the tables that they name.

    `roles` maps label, group, weight and fold to the columns that the user named for them.
    """

    options: Reading = field(default_factory=Reading)
    roles: dict[str, str | int] = field(default_factory=dict)
    labels: "Table | None" = None  # if they come from elsewhere
    label_name: str | None = None  # what they are called there
    ids: "Table | None" = None

    @property
    def positive(self) -> str | None:
        return _as_text(self.options.positive)

    @property
    def missing_pairs(self) -> str | None:
        return _as_text(self.options.missing_pairs)


def _as_text(value: object) -> str | None:
    if value is None:
        return None
    return str(value)


@dataclass(frozen=True)
class Layout(Noted):
    """What each column of a table is, and why. New rows can be read by the same layout."""

    kind: str
    values: Sequence[str] = ()  # the columns of the features, the sequence or the scores
    ids: str | None = None
    roles: dict[str, str] = field(default_factory=dict)
    pair: Sequence[str] = ()  # in a list of pairs, the two columns of names
    categories: dict[str, list[str]] = field(default_factory=dict)  # for the one-hot columns
    indices: Indices | None = None  # in svmlight format, those that are features
    is_biological: bool = False  # then sequences lose their case and their gaps
    doubt: str = ""  # why no label was found


@dataclass(frozen=True, eq=False)
class Outline:
    """What new rows of scores need of the training matrix."""

    name: str
    size: int
    ids: list[str] | None
    lowest: float
    highest: float
    corner: Matrix  # the first few rows and columns, by which to know the same scores again


@dataclass(frozen=True, eq=False)
class Scores(Noted):
    """A matrix on its way from the file. NaN marks what the file does not give."""

    name: str
    M: Matrix
    rows: list[str] | None = None
    columns: list[str] | None = None
    is_list: bool = False  # then a pair that is given one way holds both ways
    lacks_diagonal: bool = False

    @property
    def titles(self) -> list[str]:
        """The IDs of the columns. A square may have them only beside its rows."""
        if not self.columns and self.M.shape[0] == self.M.shape[1]:
            return self.rows or []
        return self.columns or []

    @property
    def outline(self) -> Outline:
        lowest, highest = float(np.nanmin(self.M)), float(np.nanmax(self.M))
        corner = self.M[:CORNER, :CORNER].copy()
        return Outline(self.name, len(self.M), self.rows, lowest, highest, corner)


@dataclass(frozen=True, eq=False)
class Profile:
    """What the training rows were like, in the numbers that `likeness` measures on each row."""

    quantiles: Matrix  # of each number: the least, the two quartiles, and the most
    means: Vector
    counts: Vector  # of the rows that have it
    letters: dict[str, float] | None = None  # the share of each, in sequences
    usual: Vector | None = None  # in a matrix, the mean of each column
    own: Vector | None = None  # and its diagonal


@dataclass(frozen=True, eq=False)
class Encoding:
    """How one input was read. A saved model keeps it, to read new rows in the same way."""

    layout: Layout
    titles: list[str]  # of all the columns of its table
    has_names: bool  # whether those came from the user
    transpose: bool
    width: int  # of the values, as they were built
    is_sparse: bool
    kept: Indices | None = None  # the columns of those that are used, in their order
    matrix: Outline | None = None
    missing_pairs: str | None = None
    score_column: str | int | None = None
    sizes: tuple[float, float] | None = None  # the least and the most `row_sizes` of features
    profile: Profile | None = None
    delimiter: str | None = None  # these two are the user's, and never a guess
    charset: str | None = None

    @property
    def dialect(self) -> Dialect:
        return Dialect(self.delimiter, self.charset, is_prose=self.layout.kind == "text")


@dataclass(frozen=True)
class Roster:
    """Who the rows of one file are."""

    name: str
    size: int
    ids: list[str] | None = None
    index: list[str] | None = None  # of a pandas object
    roles: Roles = field(default_factory=dict)
    ordered: bool = True  # a list of named pairs gives its objects no order to match labels by

    def roles_at(self, places: Sequence[int]) -> Roles:
        return {role: [cells[i] for i in places] for role, cells in self.roles.items()}


@dataclass(frozen=True, eq=False)
class Source(Noted):
    """One input. Any test rows come last, and have a roster of their own. A matrix has no columns
    for them."""

    name: str
    kind: str
    values: Rows
    rosters: list[Roster]
    encoding: Encoding
    features: Sequence[str] = ()  # the name of each column of the values, if they have names
    asked_for: frozenset[str] = frozenset()  # the columns that the user named as features
    matched: Collection[str] = ()  # those of the user's names for columns that fit any here
    copies: Sequence[str] = ()  # of the label, which were dropped
    guessed: bool = False  # whether the kind was
    is_list: bool = False  # of pairs
    lacks_diagonal: bool = False
    doubt: str = ""

    def taken(self, rows: Indices) -> Self:
        """A matrix keeps the columns of those that are training rows."""
        if self.kind not in MATRIX_KINDS:
            return replace(self, values=self.values[rows])
        columns = rows[rows < self.rosters[0].size]
        return replace(self, values=self.values[np.ix_(rows, columns)])._keeping(columns)

    def with_features(self, wanted: Mask) -> Self:
        features = [*compress(self.features, wanted)]
        narrower = replace(self, values=self.values[:, wanted], features=features)
        return narrower._keeping(np.flatnonzero(wanted))

    def _keeping(self, columns: Indices) -> Self:
        """With a record that these columns of the values were taken."""
        if self.encoding.kept is not None:
            columns = self.encoding.kept[columns]
        return replace(self, encoding=replace(self.encoding, kept=columns))
