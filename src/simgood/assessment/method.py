"""The options of an assessment that are not about reading, checked once."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from simgood.assessment.choices import Requested, parse_choices
from simgood.core.arguments import check_choice, positive_grid
from simgood.core.errors import InputError
from simgood.core.options import Options
from simgood.core.types import Definition, Vector
from simgood.learning.learners import BestWeights
from simgood.similarities.definiteness import Repair

READING = (
    *("labels", "kind", "label_column", "positive", "groups", "row_weights", "test"),
    *("test_labels", "missing_pairs", "score_column", "ids", "transpose"),
)


@dataclass(frozen=True, eq=False)
class Method:
    """The fields are the options of `simgood.assess`, but `folds` is only ever a number."""

    choices: list[Requested]
    standardize: bool | None = None
    combine: bool = False
    folds: int | None = None
    repeats: int | None = None
    definition: Definition = "balanced"
    margins: Vector | None = None
    landmarks: int | None = None
    center: bool = False
    repair: Repair | None = None
    baselines: bool = False
    seed: int = 0

    @property
    def learner(self) -> BestWeights:
        return BestWeights(self.definition, hides_selves=True)


def split_options(options: Options) -> tuple[Options, Method]:
    """Those of `simgood.assess`, as the arguments of `read_sample` and the method."""
    reading = {name: value for name, value in options.items() if name in READING}
    rest = {name: value for name, value in options.items() if name not in READING}
    if not isinstance(rest.get("folds"), Integral | float):
        reading["folds"] = rest.pop("folds", None)
    if rest.get("margins") is not None:
        rest["margins"] = np.unique(positive_grid(rest["margins"], "margins"))[::-1]
    method = Method(parse_choices(rest.pop("similarity", None)), **rest)

    check_choice(method.definition, Definition, "definition")
    if method.repair is not None:
        check_choice(method.repair, Repair, "repair")
    check_whole_number(method.landmarks, "landmarks", 4, 5000)
    check_whole_number(method.seed, "seed", 0, 2**63)
    check_whole_number(method.folds, "folds", 2, 1000)
    check_whole_number(method.repeats, "repeats", 1, 100)
    has_own_folds = reading.get("folds") is not None
    if reading.get("test") is not None and (has_own_folds or method.folds or method.repeats):
        raise InputError("--test replaces the folds; leave out --folds and --repeats")
    if has_own_folds and (method.repeats or 1) > 1:
        raise InputError("your own folds cannot be drawn again; leave out --repeats")
    return reading | {"to_compare": True}, method


def check_whole_number(number: Any, name: str, least: int, most: int) -> None:
    if number is not None and not (isinstance(number, Integral) and least <= int(number) <= most):
        raise InputError(f"{name} must be a whole number from {least} to {most}, not {number!r}")
