"""Numbers that were measured on new rows, against their range among the training rows.

New rows may differ a little, or by chance. What is both large and unlikely is a fault.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy.special import gammaln

from simgood.core.types import Mask, Matrix, Vector
from simgood.readers.cells import some
from simgood.readers.source import Profile

UNLIKELY = 1e-4  # for all the columns together
MANY, MOST = 0.15, 0.75  # of the rows
WIDE = 200  # columns
TOTALS = re.compile(r"(?i)(grand |sub)?(totals?|sum|mean|average)")


def _named(ids: Sequence[str], wanted: Mask) -> list[str]:
    return [name or f"row {row}" for row, name in compress(enumerate(ids, 1), wanted)]


@dataclass(frozen=True, eq=False)
class Measures:
    X: Matrix  # the numbers that were measured on each
    profile: Profile
    titles: Sequence[str]
    are_scores: bool = False  # then each number is a mean over a row, and seldom strays far

    def odd_columns(self) -> Iterator[str]:
        """One fault for each, however many features its categories make."""
        low, _, _, high = self.profile.quantiles
        least, most = np.fmin.reduce(self.X), np.fmax.reduce(self.X)
        shares, old = np.mean(self.X == 1, axis=0), self.profile.means
        faults = {}
        for j, title in self._where(self._have_moved() | self._have_shrunk(most - least)):
            now, then = f"{least[j]:.3g} to {most[j]:.3g}", f"{low[j]:.3g} to {high[j]:.3g}"
            faults[title] = f"{title} is from {now}, and was from {then}"
        if len(self.X) >= 20:
            are_bits = (low == 0) & (high == 1) & ((self.X == 0) | (self.X == 1)).all(axis=0)
            for j, title in self._where(are_bits & (np.abs(shares - old) > 0.6)):
                now, then = f"{shares[j]:.0%}", f"{old[j]:.0%}"
                faults[title] = f"a value of {title} has {now} of the rows, and had {then}"
        if len(self.X) >= 10:
            was_full = self.profile.counts > self.profile.counts.max() / 2
            for _, title in self._where(was_full & np.isnan(most)):
                faults[title] = f"{title} is empty"
        for i, j in self._swapped():
            faults.setdefault(self.titles[i], f"{self.titles[i]} and {self.titles[j]} look swapped")
        yield from faults.values()

    def _where(self, is_odd: Mask) -> Iterator[tuple[int, str]]:
        return compress(enumerate(self.titles), is_odd)

    def odd_rows(self, ids: Sequence[str]) -> Iterator[str]:
        is_code = self._are_codes()
        has_code = np.asarray(is_code.any(axis=1))
        if has_code.any():
            title, lowest = self.titles[int(is_code.any(axis=0).argmax())], self.X[is_code].min()
            yield (
                f"{title} was never negative, and is now as low as {lowest:g}, in "
                f"{some(_named(ids, has_code))}. If that stands for a missing number, "
                "leave the cell empty."
            )
        if (is_far := self._are_far(ids) & ~has_code).any():
            yield (
                "these rows are far from all the training rows, as a row of totals or a header is: "
                f"{some(_named(ids, is_far))}. Their predictions mean little."
            )

    def _are_codes(self) -> Mask:
        """Cells such as −999."""
        low, _, _, high = self.profile.quantiles
        return np.asarray((low >= 0) & (high > low) & (-2 * high > self.X))

    def _are_far(self, ids: Sequence[str]) -> Mask:
        low, _, _, high = self.profile.quantiles
        varies = high > low
        is_far = self._beyond(high - low)[:, varies].sum(axis=1) > max(varies.sum() / 2, 1)
        is_far |= self._beyond(10 * self._reach()).any(axis=1)
        if self.are_scores and len(low) > 1:
            is_far |= self.X[:, 1] < low[1] / 100  # its scores are all alike
        is_total = np.array([bool(TOTALS.fullmatch(name)) for name in ids[-3:]])
        is_far[-3:] |= is_total & (len(ids) > 3)
        return np.asarray(is_far)

    def _have_moved(self) -> Mask:
        """If old and new rows are alike, the k most extreme of them are all new with the chance
        C(m, k)/C(m + n, k), for m new and n old ones."""
        low, _, _, high = self.profile.quantiles
        m, n = len(self.X), self.profile.counts
        k = self._beyond((high - low) / 2).sum(axis=0)
        outside = self._beyond(1e-6 * np.abs(high)).sum(axis=0)
        k = np.where(outside >= MANY * m, outside, k)
        log_chance = (
            gammaln(m + 1) - gammaln(m - k + 1) - gammaln(m + n + 1) + gammaln(m + n - k + 1)
        )
        is_unlikely = log_chance + np.log(2 * len(n)) < np.log(UNLIKELY)
        if is_unlikely.mean() < 1 / WIDE:  # a few of many columns drift between any two batches
            is_unlikely[:] = False
        is_far = self._beyond(self._reach()) | self._has_other_scale()
        if self.are_scores:
            is_far |= self._beyond((high - low) / 2)
        return np.asarray(is_unlikely | (is_far.sum(axis=0) >= MOST * m))

    def _has_other_scale(self) -> Mask:
        """A column of positive numbers within a factor of 30 does not fall by another 30."""
        low, _, _, high = self.profile.quantiles
        is_narrow = (high < 30 * low) & (len(low) <= WIDE)
        return np.asarray(is_narrow & (self.X > 0) & (low / 30 > self.X))

    def _have_shrunk(self, ranges: Vector) -> Mask:
        low, lower, upper, high = self.profile.quantiles
        are_enough = np.count_nonzero(~np.isnan(self.X), axis=0) >= 10
        least = (upper - lower) / 8
        if len(self.X) >= 30:
            least = np.minimum((high - low) / 8, (upper - lower) / 2)
        return np.asarray(are_enough & (ranges > 0) & (ranges < least))

    def _swapped(self) -> Iterator[tuple[int, int]]:
        """Pairs of columns of which each has left its own mean, and has the other's."""
        _, lower, upper, _ = self.profile.quantiles
        if self.are_scores or len(self.X) < 20 or len(lower) > WIDE:
            return
        filled = np.maximum(np.count_nonzero(~np.isnan(self.X), axis=0), 1)
        error = (upper - lower) * np.sqrt(1 / filled + 1 / np.maximum(self.profile.counts, 1))
        apart = np.abs(np.nansum(self.X, axis=0)[:, None] / filled[:, None] - self.profile.means)
        own = apart.diagonal()
        has_left = (error > 0) & (own > np.maximum(3.5 * error, (upper - lower) / 3))
        took = has_left[:, None] & (apart < np.minimum(2 * error, own[:, None] / 3))
        yield from zip(*np.nonzero(np.triu(took & took.T)), strict=True)

    def _reach(self) -> Vector:
        """How far past its range a column could go by chance. That is further if it has long tails,
        and has no end if most of its values are one."""
        low, lower, upper, high = self.profile.quantiles
        tails = np.divide(
            high - low, upper - lower, out=np.full(len(low), np.nan), where=upper > lower
        )
        return np.asarray((high - low) * np.maximum(np.minimum(tails, 1e9) ** 2 / 8, 2))

    def _beyond(self, room: Vector) -> Mask:
        low, _, _, high = self.profile.quantiles
        return np.asarray((low - room > self.X) | (high + room < self.X))
