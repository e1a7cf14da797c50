"""What a saved model keeps of the user's own code: its name, and a few of its values.

The code itself is never stored, and never found from the file. The user names it again, and the
values show whether it is the same.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from simgood.core.errors import InputError
from simgood.core.options import Options
from simgood.core.types import Matrix, Rows
from simgood.similarities.catalogue import Choice, is_own
from simgood.similarities.own import Own
from simgood.similarities.transforms import Transform

SOME_ROWS = 4
SOME_VALUES = np.linspace(0.1, 1, 10)[None]


@dataclass(frozen=True, eq=False)
class SavedSimilarity:
    name: str
    takes: str
    options: Options
    rows: Rows  # on which it was fitted
    rng: dict[str, Any]
    values: Matrix

    def restored(self, code: Choice) -> tuple[Own, Matrix]:
        rng = np.random.default_rng()
        rng.bit_generator.state = self.rng
        own = Own(code, self.takes).having(self.options).fitted(self.rows, rng)
        own.name = self.name
        return own, own(self.rows[:SOME_ROWS], self.rows[:SOME_ROWS])


@dataclass(frozen=True, eq=False)
class SavedTransform:
    name: str
    values: Matrix

    def restored(self, code: Choice) -> tuple[Transform, Matrix]:
        return Transform(code), Transform(code)(SOME_VALUES)


Saved = SavedSimilarity | SavedTransform


def without_code(item: Any) -> Any:
    if isinstance(item, Own):
        rows, rng = item.fitted_on
        values, state = item(rows[:SOME_ROWS], rows[:SOME_ROWS]), dict(rng.bit_generator.state)
        return SavedSimilarity(item.name, item.takes, item.given, rows, state, values)
    if isinstance(item, Transform) and item.is_own:
        return SavedTransform(item.name, item(SOME_VALUES))
    return item


def codes_for(names: list[str], given: Any) -> dict[str, Choice]:
    """From what the user named: a mapping by name, a list in the order of `names`, or one."""
    codes = list(given) if isinstance(given, list | tuple) else [given] * (given is not None)
    if isinstance(given, Mapping):
        found = dict(given)
    else:
        found = {getattr(code, "__name__", code): code for code in codes}
    if (
        not found.keys() >= set(names)
        and len(codes) == len(names)
        and not isinstance(given, Mapping)
    ):
        found = dict(zip(names, codes, strict=True))
    if absent := [name for name in names if not is_own(found.get(name, ""))]:
        raise InputError(
            f"this model uses your own {', '.join(absent)}, which a model never stores or runs by "
            "itself; name that code again with --similarity FILE.py:NAME, or in Python with "
            "similarity="
        )
    return found


def with_code(item: Any, codes: Mapping[str, Choice]) -> Any:
    if not isinstance(item, Saved):
        return item
    restored, values = item.restored(codes[item.name])
    if not np.allclose(values, item.values, rtol=1e-5, atol=1e-6 * np.abs(item.values).max()):
        raise InputError(
            f"the code that you named for {item.name} does not give the values that the model was "
            "fitted with; name the code as it was then, or assess again"
        )
    return restored
