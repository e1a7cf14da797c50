"""A claimed margin: "every (0, γ)-good kernel is an (ε₁, margin)-good similarity"."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import ROUND_UP, Context
from functools import cached_property
from inspect import signature
from itertools import product
from math import isfinite
from numbers import Real

import numpy as np

from simgood.core.errors import InputError
from simgood.core.types import Definition
from simgood.core.user_code import UserCode, explained
from simgood.similarities.transforms import Transform
from simgood.study.conjectures.example import Question

ARGUMENTS = ("gamma", "epsilon1", "pi")
STARTS_PER_JOB = 16
LARGER_MASSES = tuple(percent / 100 for percent in range(50, 100))


@dataclass(frozen=True)
class Conjecture:
    """The fields are the keys of its entry in a config."""

    name: str
    margin: str  # FILE.py:NAME, a function of γ, ε₁ and the mass of the larger class
    gamma: Sequence[float] = (0.3, 0.1, 0.03)
    epsilon1: Sequence[float] = (0.2, 0.05)
    transform: str | None = None
    transform_width: float = 1.0
    definition: Definition = "balanced"
    starts: int = 32  # at each γ and ε₁
    points: int = 6  # the most that an example lists

    @cached_property
    def f(self) -> Transform | None:
        if self.transform is None:
            return None
        return Transform(self.transform, self.transform_width)

    @cached_property
    def margin_code(self) -> UserCode:
        return UserCode(self.margin)

    @cached_property
    def _function(self) -> Callable[..., object]:
        """It gets the arguments by their names, if it has those, and otherwise in order."""
        function: Callable[..., object] = self.margin_code.target
        if signature(function).parameters.keys() != set(ARGUMENTS):
            return function
        return lambda *values: function(**dict(zip(ARGUMENTS, values, strict=True)))

    @property
    def user_codes(self) -> list[UserCode]:
        if self.f and self.f.user_code:
            return [self.margin_code, self.f.user_code]
        return [self.margin_code]

    @property
    def batches(self) -> range:
        """Each is one job."""
        return range(-(-self.starts // STARTS_PER_JOB))

    @property
    def questions(self) -> list[Question]:
        pairs = product(self.gamma, self.epsilon1)
        return [Question(gamma, epsilon, self.definition, self.f) for gamma, epsilon in pairs]

    def pi(self, positive_mass: float) -> float:
        """ρ, as the bounds take it."""
        if self.definition != "balanced":
            return 1.0
        return max(positive_mass, round(1 - positive_mass, 9))

    def claimed(self, question: Question, positive_mass: float) -> float:
        """A margin of 0 or less claims nothing."""
        arguments = float(question.gamma), float(question.epsilon), self.pi(positive_mass)
        with explained(f"{self.margin}{arguments} failed"):
            margin = self._function(*arguments)
            if isinstance(margin, np.ndarray) and margin.shape == ():
                margin = margin.item()
            if isinstance(margin, bool) or not isinstance(margin, Real) or not isfinite(margin):
                raise InputError(f"it must return a finite number, and not {margin!r}")
            if float(margin) > 0 and not 1e-100 < float(margin) < 1e100:
                raise InputError(f"it must return 0, or a margin from 1e-100 to 1e100: {margin!r}")
        return float(margin)

    def claimed_masses(self, question: Question) -> list[float]:
        """The masses of the larger class for which something is claimed."""
        return [mass for mass in LARGER_MASSES if self.claimed(question, mass) > 0]

    def check(self) -> None:
        """Try the user's functions, so that a fault in one stops the run before any job."""
        if self.transform_width != 1 and self.transform != "gaussian":
            raise InputError("transform_width needs transform: gaussian beside it")
        _ = self.user_codes
        if not any([self.claimed_masses(question) for question in self.questions]):  # noqa: C419
            raise InputError(f"{self.margin} claims no positive margin, at any gamma or epsilon1")
        if self.f and self.f.is_own:
            _check_transform(self.f)


def _check_transform(f: Transform) -> None:
    K = np.linspace(-1, 1, 45**2).reshape(45, 45)
    try:
        S = f(K)
    except InputError as error:
        raise InputError(
            f"{error}\nA transform must give a finite number for every value from -1 to 1. It gets "
            "a whole array, so wrap a function of one number in numpy.vectorize."
        ) from None
    if (size := np.abs(S).max()) > 1 + 1e-12:
        divisor = Context(prec=6, rounding=ROUND_UP).create_decimal(float(size))
        raise InputError(
            f"a similarity lies in [-1, 1], but {f.name} reaches the size {size:.13g}; divide it "
            f"by {divisor}, and the claimed margin too"
        )
    alone = [f(np.full((1, 1), entry)).item() for entry in K.flat[::7]]
    if not np.allclose(alone, S.flat[::7], rtol=1e-9, atol=1e-12):
        raise InputError(
            f"{f.name} must work entry by entry, but a value depends on its neighbours"
        )
