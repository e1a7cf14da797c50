"""Seeded starts, each followed downhill. The search only proposes; `verdict` decides."""

from functools import partial

import numpy as np
from numpy.random import Generator

from simgood.core.seeds import random_stream
from simgood.core.types import Record
from simgood.study.conjectures.conjecture import STARTS_PER_JOB, Conjecture
from simgood.study.conjectures.descent import THOROUGH, hardened, towards_useless
from simgood.study.conjectures.example import Example, Question
from simgood.study.conjectures.starts import at_two_scales, least_definite

POLISHED = 2  # of a batch's examples


def search(conjecture: Conjecture, batch: int, seed: int) -> list[Record]:
    """At each γ and ε₁, the hardest examples of one batch of starts, and how many were tried."""
    records = []
    for question in conjecture.questions:
        if not (masses := conjecture.claimed_masses(question)):
            continue
        found = _from_starts(conjecture, question, masses, batch, seed)
        found.sort(key=partial(rank, conjecture=conjecture, question=question))
        examples = [hardened(each, question, THOROUGH).record() for each in found[:POLISHED]]
        place = {"gamma": question.gamma, "epsilon1": question.epsilon}
        records.append(place | {"starts": len(found), "examples": examples})
    return records


def ratio_of(example: Example, conjecture: Conjecture, question: Question) -> float:
    """Its ceiling over the claimed margin."""
    claimed = conjecture.claimed(question, example.positive_mass)
    if claimed <= 0:
        return np.inf
    return example.ceiling(question) / claimed


def rank(example: Example, conjecture: Conjecture, question: Question) -> tuple[float, float]:
    """The hardest first. Of those that tie, the one with the most equal classes."""
    return float(f"{ratio_of(example, conjecture, question):.6g}"), example.positive_mass


def _from_starts(
    conjecture: Conjecture, question: Question, masses: list[float], batch: int, seed: int
) -> list[Example]:
    """It stops at an example with no margin at all, which nothing can beat."""
    found: list[Example] = []
    suspects = _likely_masses(conjecture, question, masses)
    for number in range(batch * STARTS_PER_JOB, (batch + 1) * STARTS_PER_JOB):
        rng = random_stream(seed, "search", f"{question.gamma} {question.epsilon} {number}")
        mass = [*suspects, float(rng.choice(masses))][number % 4]
        points = conjecture.points - (number + number // 4) % (conjecture.points - 2)
        found.append(_from_one_start(question, points, mass, rng))
        if found[-1].ceiling(question) == 0:
            break
    return found


def _likely_masses(conjecture: Conjecture, question: Question, masses: list[float]) -> list[float]:
    """The most equal classes; those where the most is claimed; and those where the most is claimed
    beside the known worst case, which falls as 1/ρ."""
    claimed = np.array([conjecture.claimed(question, mass) for mass in masses])
    shares = claimed / claimed.max()
    highest = (np.argmax(each.round(9)) for each in (shares, shares * masses))
    return [masses[0], *(masses[place] for place in highest)]


def _from_one_start(question: Question, points: int, mass: float, rng: Generator) -> Example:
    """A descent of the margin seldom finds that there is none, so that has a descent of its own."""
    start = at_two_scales(question, points, mass, rng)
    if question.may_be_useless:
        example = towards_useless(least_definite(question, points, mass, rng), question)
        if example.ceiling(question) == 0:
            return example
    return hardened(start, question)
