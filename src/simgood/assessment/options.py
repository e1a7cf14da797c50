"""How to measure: the options of `assess` that are not about reading. Its docstring has more."""

import argparse
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Annotated, Any, Literal, Self

import numpy as np
import yaml

from simgood.assessment.entries import Entry, entries_of
from simgood.core.arguments import positive_grid
from simgood.core.errors import InputError
from simgood.core.forms import (
    Form,
    OptionGroup,
    check_whole_number,
    one_of,
    switch,
    whole_number,
    yes_or_no,
)
from simgood.core.options import listed
from simgood.core.types import Definition, Vector
from simgood.core.validation import guess_types
from simgood.similarities.definiteness import Repair

LearnerName = Literal["auto", "svm", "ridge", "neighbours", "landmarks", "vote"]


def _similarity_of_flag(text: str) -> object:
    if not text.lstrip().startswith("{"):
        return text
    try:
        return _similarities_of_config(yaml.safe_load(text))[0]
    except yaml.YAMLError:
        example = "'{name: gaussian, width: 0.5}'"
        raise argparse.ArgumentTypeError(f"{text!r} is not written like {example}") from None


def _similarities_of_config(given: Any) -> list[dict[str, Any]]:
    """Each as a mapping, and with its numbers as such: YAML takes 1e-3 for text."""
    entries = [each if isinstance(each, dict) else {"name": each} for each in listed(given)]
    return [{key: guess_types(value) for key, value in entry.items()} for entry in entries]


SIMILARITY = Form(
    "a name, FILE.py:NAME or module:NAME, or with options as in a config: "
    "'{name: gaussian, width: [0.5, 1]}'; may be repeated",
    schema={
        "type": ["string", "object", "array"],
        "required": ["name"],
        "minItems": 1,
        "items": {
            "type": ["string", "object"],
            "required": ["name"],
            "properties": {"name": {"type": "string"}},
        },
    },
    flag={"action": "append", "type": _similarity_of_flag, "metavar": "NAME"},
    from_config=_similarities_of_config,
)
STANDARDIZE = yes_or_no(
    "the features; by default yes, unless they are sparse, binary or unit vectors"
)
LEARNER = one_of(
    "under which the candidates are ranked; auto chooses between svm and ridge, and vote is the "
    "paper's classifier",
    LearnerName,
)
CURVES = yes_or_no("the paper's goodness curves and its vote; --no-curves is quicker")
FOLDS = Form(
    "how many, or a column with your own",
    schema={"type": ["string", "integer"]},
    flag={"type": lambda text: int(text) if text.isdecimal() else text, "metavar": "N|COLUMN"},
    from_config=guess_types,
)
MARGINS = Form(
    "for the curves; by default they follow each similarity's scale",
    schema={
        "type": "array",
        "items": {"type": "number"},
        "minItems": 1,
        "maxItems": 50,
        "uniqueItems": True,
    },
    flag={"nargs": "+", "type": float, "metavar": "G"},
)


@dataclass(frozen=True, eq=False)
class Measuring(OptionGroup):
    similarity: Annotated[Any, SIMILARITY] = None
    learner: Annotated[LearnerName, LEARNER] = "auto"
    curves: Annotated[bool, CURVES] = True
    standardize: Annotated[bool | None, STANDARDIZE] = None
    combine: Annotated[bool, switch("add the combination of the files as a candidate")] = False
    folds: Annotated[Any, FOLDS] = None
    repeats: Annotated[int | None, whole_number("how often the folds are drawn", 1, 100)] = None
    definition: Annotated[Definition, one_of("of the margin", Definition)] = "balanced"
    margins: Annotated[Any, MARGINS] = None
    landmarks: Annotated[int | None, whole_number("compare with N rows only", 4, 5000)] = None
    center: Annotated[bool, switch("centre each similarity on the training rows")] = False
    repair: Annotated[Repair | None, one_of("how to mend negative eigenvalues", Repair)] = None
    baselines: Annotated[bool, switch("also try the landmark learner, SVMs and neighbours")] = False
    seed: Annotated[int, whole_number("of the folds and of every other draw", 0, 2**63)] = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_whole_number(self.fold_count, "folds", 2, 1000)
        _ = self.entries, self.margin_grid  # making them finds any fault
        if self.curves not in (True, False):
            raise InputError(f"curves must be True or False, not {self.curves!r}")
        if self.margins is not None and not self.curves:
            raise InputError("--margins is for the curves; leave it out, or --no-curves")

    def for_numbers(self) -> Self:
        """The paper's goodness is for classes, and so is every learner but ridge."""
        only_for_classes = {
            f"--learner {self.learner}": self.learner not in ("auto", "ridge"),
            "--baselines": self.baselines,
            "--definition": self.definition != "balanced",
            "--margins": self.margins is not None,
        }
        for flag, is_given in only_for_classes.items():
            if is_given:
                raise InputError(
                    f"{flag} is for classes, and the labels are read as numbers; leave it out, or "
                    "if they are classes, pass --target classes"
                )
        return replace(self, curves=False)

    @property
    def ranks_by_vote(self) -> bool:
        return self.learner == "vote"

    @property
    def has_vote_beside(self) -> bool:
        """Whether the vote is measured too, beside the learner that ranks."""
        return self.curves and not self.ranks_by_vote

    @property
    def entries(self) -> list[Entry]:
        return entries_of(self.similarity)

    @property
    def fold_count(self) -> int | None:
        is_number = isinstance(self.folds, Integral | float)
        return self.folds if is_number else None

    @property
    def own_folds(self) -> Any:
        """A column, or one value for each row."""
        return self.folds if self.fold_count is None else None

    @property
    def margin_grid(self) -> Vector | None:
        """The margins, from the largest down."""
        if self.margins is None:
            return None
        return np.unique(positive_grid(self.margins, "margins"))[::-1]
