"""What a saved model keeps of the user's own code: its name, and a few of its values.

The code itself is never stored, and never found from the file. The user names it again, and the
values show whether it is the same.
"""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from simgood.core.errors import InputError
from simgood.core.options import Options
from simgood.core.types import Matrix, Rows
from simgood.learning.model import RawScores
from simgood.prediction.predictor import Predictor
from simgood.similarities.catalogue import Choice, is_own
from simgood.similarities.own import Own
from simgood.similarities.transformed import Transformed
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


def without_code(model: Predictor) -> Predictor:
    return _changed(model, _saved)


def with_code(model: Predictor, given: Any) -> Predictor:
    """`given` is what the user named: a mapping by name, a list, or one."""
    names: dict[str, None] = {}

    def noted(item: Any) -> Any:
        if isinstance(item, Saved):
            names[item.name] = None
        return item

    _changed(model, noted)
    if not names:
        return model
    return _changed(model, partial(_restored, codes=_codes_for(list(names), given)))


def _changed(model: Predictor, change: Callable[[Any], Any]) -> Predictor:
    """With each similarity and transform replaced by what `change` makes of it."""

    def changed(compare: Any) -> Any:
        if isinstance(compare, RawScores):
            return RawScores(change(compare.similarity))
        if isinstance(compare, Transformed):
            compare = copy(compare)
            compare.inner, compare.transform = change(compare.inner), change(compare.transform)
            return compare
        return change(compare)

    parts = [replace(part, compare=changed(part.compare)) for part in model._parts]
    return replace(model, _parts=parts)


def _saved(item: Any) -> Any:
    if isinstance(item, Own):
        rows, rng = item.fitted_on
        values = item(rows[:SOME_ROWS], rows[:SOME_ROWS])
        state = dict(rng.bit_generator.state)
        return SavedSimilarity(item.name, item.takes, item.given, rows, state, values)
    if isinstance(item, Transform) and item.is_own:
        return SavedTransform(item.name, item(SOME_VALUES))
    return item


def _codes_for(names: list[str], given: Any) -> dict[str, Choice]:
    """A list goes by the names of its members, or else by the order of `names`."""
    if isinstance(given, Mapping):
        found = dict(given)
    else:
        codes = list(given) if isinstance(given, list | tuple) else [given]
        found = {getattr(code, "__name__", code): code for code in codes}
        if not found.keys() >= set(names) and len(codes) == len(names):
            found = dict(zip(names, codes, strict=True))
    if absent := [name for name in names if not is_own(found.get(name, ""))]:
        raise InputError(
            f"this model uses your own {', '.join(absent)}, which a model never stores or runs by "
            "itself; name that code again with --similarity FILE.py:NAME, or in Python with "
            "similarity="
        )
    return found


def _restored(item: Any, codes: Mapping[str, Choice]) -> Any:
    if not isinstance(item, Saved):
        return item
    restored, values = item.restored(codes[item.name])
    slack = 1e-6 * np.abs(item.values).max(initial=0)
    if values.shape != item.values.shape or not np.allclose(values, item.values, 1e-5, slack):
        raise InputError(
            f"the code that you named for {item.name} does not give the values that the model was "
            "fitted with; name the code as it was then, or assess again"
        )
    return restored
