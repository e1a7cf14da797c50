"""The similarities by name. A class with a `name` in one of MODULES needs no other entry."""

from collections.abc import Callable
from inspect import isclass
from typing import Any

from simgood.core.errors import InputError
from simgood.core.options import Options
from simgood.core.user_code import is_user_code
from simgood.similarities import fisher, precomputed, raw, series, strings, text, vectors
from simgood.similarities.base import Similarity
from simgood.similarities.own import Own
from simgood.similarities.transformed import with_transform

Choice = str | Callable[..., Any]  # a name, FILE.py:NAME, module:NAME, a function or a class

MODULES = (vectors, strings, fisher, raw, series, text, precomputed)
SIMILARITIES: list[Similarity] = [
    member()
    for module in MODULES
    for member in vars(module).values()
    if isclass(member) and issubclass(member, Similarity)
    if member.__module__ == module.__name__ and "name" in vars(member)
]


def similarities_for(kind: str) -> dict[str, Similarity]:
    """Those that take this kind of rows, with their default options. The first is the usual one."""
    return {similarity.name: similarity for similarity in SIMILARITIES if similarity.takes == kind}


def is_own(choice: Choice) -> bool:
    return callable(choice) or is_user_code(choice)


def find_similarity(kind: str, choice: Choice, options: Options | None = None) -> Similarity:
    """The similarity, not yet fitted. Its `options` must have been checked against its schema."""
    options = options or {}
    return with_transform(_plain(kind, choice), options).having(options)


def _plain(kind: str, choice: Choice) -> Similarity:
    known = similarities_for(kind)
    if isinstance(choice, str) and choice in known:
        return known[choice]
    if not is_own(choice):
        raise InputError(
            f"{choice!r} is no similarity for {kind}; choose from {', '.join(known)}, or give "
            "your own as FILE.py:NAME"
        )
    if kind in ("similarity", "distance"):
        raise InputError("the data is a matrix, and a function needs the objects themselves")
    return Own(choice, kind)
