"""A decision is an ordered list of rules. Each answers, or gives None to let the next one try."""

from collections.abc import Callable, Iterable
from typing import TypeVar, TypeVarTuple

Answer = TypeVar("Answer")
Evidence = TypeVarTuple("Evidence")


def first_answer(
    rules: Iterable[Callable[[*Evidence], Answer | None]], *evidence: *Evidence
) -> Answer | None:
    for rule in rules:
        if (answer := rule(*evidence)) is not None:
            return answer
    return None
