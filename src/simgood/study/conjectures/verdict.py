"""The verdict on a conjecture, from what the searches found. Only a certificate refutes."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from simgood.core.types import Record
from simgood.study.conjectures.certificates import certificate, ratio_in, refutes
from simgood.study.conjectures.conjecture import Conjecture
from simgood.study.conjectures.example import Example, Question
from simgood.study.conjectures.search import rank
from simgood.study.conjectures.simplify import simplified

CERTIFIED = 16  # of the closest examples
SIMPLIFIED = 3  # of the smallest among those that refute
TIE = Fraction(1, 10**9)


@dataclass(frozen=True, eq=False)
class Finding:
    """An example, with its exact ceiling."""

    example: Example
    question: Question
    certificate: Record

    @classmethod
    def of(cls, example: Example, question: Question, conjecture: Conjecture) -> Self:
        claimed = conjecture.claimed(question, example.positive_mass)
        return cls(example, question, certificate(example, question, claimed))

    @property
    def ratio(self) -> Fraction:
        return ratio_in(self.certificate)

    def exactly(self, field: str) -> float:
        return float(Fraction(self.certificate[field]))

    @property
    def size(self) -> tuple[bool, int, int]:
        """One with no margin at all comes first, and then the fewest points, and digits."""
        typed = str([self.certificate[key] for key in ("points", "masses")])
        return self.ratio > 0, self.example.size, len(typed)


def findings(conjecture: Conjecture, searched: list[Record]) -> tuple[Finding, Finding]:
    """The example with the least ratio; and the smallest that refutes, or else the same again."""
    questions = {(each.gamma, each.epsilon): each for each in conjecture.questions}
    found = [
        (Example.of_record(example), questions[record["gamma"], record["epsilon1"]])
        for record in searched
        for example in record["examples"]
    ]
    found.sort(key=lambda pair: rank(pair[0], conjecture, pair[1]))
    exact = [
        Finding.of(example.solved(question), question, conjecture)
        for example, question in found[:CERTIFIED]
    ]

    refuting = sorted(filter(_refutes, exact), key=lambda finding: finding.size)
    for finding in refuting[:SIMPLIFIED]:
        simpler = simplified(finding.example, conjecture, finding.question)
        with suppress(ValueError):  # a rounded point may lie outside the ball by its last bit
            exact.append(Finding.of(simpler, finding.question, conjecture))
    least = min(finding.ratio for finding in exact)
    closest = next(finding for finding in exact if finding.ratio <= least * (1 + TIE))
    return closest, min(filter(_refutes, exact), key=lambda each: each.size, default=closest)


def _refutes(finding: Finding) -> bool:
    return refutes(finding.certificate)
