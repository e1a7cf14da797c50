"""A similarity of the user's own: a function, or a class with `fit(rows)` that is then called."""

import reprlib
import warnings
from collections.abc import Callable
from contextlib import suppress
from copy import copy, deepcopy
from functools import partial
from inspect import isclass, signature
from typing import Any, Self

import numpy as np

from simgood.core.errors import InputError
from simgood.core.options import Options, Schema, defaults_of, open_schema_of
from simgood.core.rows import dense, is_sparse
from simgood.core.types import Matrix, Rows
from simgood.core.user_code import UserCode, explained
from simgood.similarities.base import Similarity

LIKE_A_DISTANCE = (
    "{name} looks like a distance, because rows share their labels with the rows that it scores "
    "lowest, and not highest. It was taken as a similarity; have it return exp(−d) or −d."
)


class Own(Similarity):
    """It gets raw rows, and may compare two blocks of them or two single rows.

    A function takes its options after the rows, and a class in its constructor. Either may have
    the attributes `kernel` and `settings`, which mean what they do for our own similarities.
    """

    bounded = False
    symmetric = False
    wants_dense = False

    def __init__(self, code: str | Callable[..., Any], takes: str) -> None:
        self.code = UserCode(code) if isinstance(code, str) else code
        self.name = code if isinstance(code, str) else getattr(code, "__name__", "function")
        self.takes = takes
        self.given: Options = {}
        self.kernel = getattr(self.target, "kernel", False) is True
        self.is_class = isclass(self.target)
        self.computed_once = not self.is_class
        if isinstance(settings := getattr(self.target, "settings", None), list | tuple):
            self.settings = settings
        if self.is_class and not hasattr(self.target, "fit"):
            raise InputError(f"{self.name} is a class, and so needs a method fit(self, rows)")

    @property
    def target(self) -> Any:
        return self.code.target if isinstance(self.code, UserCode) else self.code

    @property
    def schema(self) -> Schema:
        return open_schema_of(self.target, skip=0 if self.is_class else 2)

    @property
    def options(self) -> Options:
        return defaults_of(self.schema) | self.given

    def having(self, options: Options) -> Self:
        similarity = copy(self)
        similarity.given = self.given | options
        return similarity

    def fit(self, rows: Rows, rng: np.random.Generator) -> None:
        # What a saved model needs, to fit the code again once the user has named it.
        self.fitted_on = rows if self.is_class else _first(rows, 12), deepcopy(rng)
        self.wants_dense = is_sparse(rows) and not self._works_on_sparse(_first(rows, 12), rng)
        self._fit(rows, rng)

    def _works_on_sparse(self, rows: Rows, rng: np.random.Generator) -> bool:
        """Code for arrays may fail on sparse rows, or mean something else there, as `*` can."""
        found = {}
        for wants_dense in (True, False):
            trial = copy(self)
            trial.wants_dense = wants_dense
            with suppress(InputError), warnings.catch_warnings(action="ignore"):
                trial._fit(rows, deepcopy(rng))
                found[wants_dense] = trial(rows, rows[:5])
        if len(found) == 2:
            return np.allclose(found[True], found[False], rtol=1e-4, atol=1e-6)
        return True not in found

    def _fit(self, rows: Rows, rng: np.random.Generator) -> None:
        if self.is_class:
            with explained(f"{self.name} failed"):
                self.instance = self.target(**deepcopy(self.given))
                takes_rng = "rng" in signature(self.instance.fit).parameters
                self.instance.fit(self._given(rows), **({"rng": rng} if takes_rng else {}))
        self._try_out(rows)

    def _try_out(self, rows: Rows) -> None:
        self.on_blocks = self._takes_blocks(rows)
        self.depends_on_block = self.on_blocks and not self._is_pairwise(rows)

    def __call__(self, A: Rows, B: Rows) -> Matrix:
        S = self._compare(A, B, self.on_blocks)
        if not np.isfinite(S).all():
            i, j = np.argwhere(~np.isfinite(S))[0]
            raise InputError(
                f"{self.name} must give a finite number for each pair of rows, and never NaN, "
                f"None or infinity, but it gave {S[i, j]} for {_shown(A[i])} and {_shown(B[j])}"
            )
        return S

    @property
    def remarks(self) -> list[str]:
        remarks = []
        if self.wants_dense:
            remarks.append(f"{self.name} does not work on sparse rows, so it got dense blocks.")
        if self.depends_on_block:
            remarks.append(
                f"The value of {self.name} for two rows changes with the other rows in the "
                "call, or at random, so its results cannot be trusted. To learn something from the "
                "data, make it a class with fit(rows)."
            )
        return remarks

    def _given(self, rows: Rows) -> Rows:
        return dense(rows) if self.wants_dense and is_sparse(rows) else rows.copy()

    def _takes_blocks(self, rows: Rows) -> bool:
        """Found by trying, on blocks of sizes that match nothing else. So a function of two single
        rows cannot pass for one on blocks."""
        height, width = [size for size in (2, 3, 4) if size != rows.shape[-1]][:2]
        try:
            self._compare(_first(rows, height), _first(rows, width), on_blocks=True)
        except InputError as on_blocks:
            try:
                self._compare(rows[:1], rows[1:2], on_blocks=False)
            except InputError as on_rows:
                if str(on_rows) == str(on_blocks):
                    raise
                raise InputError(
                    f"{on_blocks}\nThat was on two blocks of rows. Ignore the rest unless it is "
                    f"meant for two single rows, on which {on_rows}"
                ) from on_blocks
            return False
        return True

    def _is_pairwise(self, rows: Rows) -> bool:
        """Whether some small blocks agree with the same places in a larger one."""
        some = _first(rows, 12)
        whole, starts = self._compare(some, some, on_blocks=True), range(0, 12, 3)
        parts = [self._compare(some[i : i + 2], some[i : i + 3], on_blocks=True) for i in starts]
        expected = [whole[i : i + 2, i : i + 3] for i in starts]
        size = np.abs(whole[np.isfinite(whole)]).max(initial=0)
        return np.allclose(parts, expected, rtol=0, atol=1e-3 * size, equal_nan=True)

    def _compare(self, A: Rows, B: Rows, on_blocks: bool) -> Matrix:
        """The user's code gets copies, and we keep a copy, so that neither can spoil the other."""
        compare = self.instance if self.is_class else partial(self.target, **self.given)
        A, B = self._given(A), self._given(B)
        with explained(f"{self.name} failed"):
            if on_blocks:
                found = compare(A, B)
            else:
                found = [[compare(copy(a), copy(b)) for b in B] for a in A]
            if np.iscomplexobj(found):
                raise InputError("it gave complex numbers")
            S = np.array(dense(found), dtype=np.float64)
        wanted = (A.shape[0], B.shape[0])
        if S.shape != wanted:
            raise InputError(
                f"{self.name} must give one number for each pair of rows, but for {wanted[0]} and "
                f"{wanted[1]} rows that came to the shape {S.shape}"
            )
        return S


class PassedFunction(Own):
    """A function that is handed to `LandmarkClassifier`. Unless it fails on blocks, it is asked
    only for what is needed. Its own exceptions pass through, because the caller may catch them."""

    def fit(self, rows: Rows, rng: np.random.Generator) -> None:
        self.on_blocks, self.depends_on_block = True, False

    def __call__(self, A: Rows, B: Rows) -> Matrix:
        try:
            return super().__call__(A, B)
        except InputError as error:
            if not (self.on_blocks and self._is_for_single_rows(A)):
                raise (error.__cause__ or error) from None
        self.on_blocks = False
        return self(A, B)

    def _is_for_single_rows(self, rows: Rows) -> bool:
        try:
            return not self._takes_blocks(rows)
        except InputError:
            return False


def _shown(row: Any) -> str:
    values = dense(row).ravel() if is_sparse(row) else row
    return reprlib.repr(np.asarray(values).tolist())


def _first(rows: Rows, count: int) -> Rows:
    """That many rows, repeated if there are fewer."""
    some: Rows = rows[np.arange(count) % rows.shape[0]]
    return some
