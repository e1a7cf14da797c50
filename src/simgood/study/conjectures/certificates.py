"""From an example in floating point to a certificate in fractions, for `simgood.verify`."""

import json
import re
from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from simgood import verify
from simgood.core.types import Loss, Record, Vector
from simgood.similarities.transforms import Transform
from simgood.study.conjectures.example import Example, Question

CLEARLY = 1 - Fraction(1, 10**9)  # so that round-off in the user's formula refutes nothing


def exact(value: float) -> Fraction:
    """The simplest fraction that is this number to its last bits: 0.1 is 1/10."""
    for digits in range(16):
        fraction = Fraction(value).limit_denominator(10**digits)
        if abs(fraction - Fraction(value)) <= 1e-15 * abs(value):
            return fraction
    return Fraction(value).limit_denominator(10**15)


def certificate(
    example: Example,
    question: Question,
    claimed: float,
    loss: Loss = "hinge",
    classifier: Vector | None = None,
) -> Record:
    """Without a `classifier`, the first coordinate is one. The result may refute nothing.

    It raises ValueError if the example, in fractions, is not what it should be.
    """
    X = [[exact(value) for value in point] for point in example.X]
    y, N = ([Fraction(int(value)) for value in values] for values in (example.y, example.N))
    p = _masses(example)
    if classifier is None:
        classifier = np.eye(len(X[0]))[0]
        for x, label in zip(X, y, strict=True):  # the last bit must not cost the margin
            x[0] = label * max(label * x[0], exact(question.gamma))
    beta = [exact(value) for value in classifier]
    least_score = min(label * verify.dot(beta, x) for label, x in zip(y, X, strict=True))
    shares = np.clip(example.u / example.p, 0, 1)

    f = question.transform
    given: Record = {
        "format": verify.FORMAT,
        "statement": "",
        "definition": question.definition,
        "loss": loss,
        "transform": f and f.choice,
        "gamma": str(exact(question.gamma)),
        "epsilon1": str(exact(question.epsilon)),
        "claimed": str(Fraction(f"{claimed:.12g}")),
        "points": [_texts(x) for x in X],
        "copies": _texts(N),
        "labels": _texts(y),
        "masses": _texts(p),
        "classifier": _texts(value / least_score for value in beta),
        "dual": _texts(mass * exact(share) for mass, share in zip(p, shares, strict=True)),
    }
    if f and f.choice == "gaussian":
        given["width"] = str(exact(f.width))
    if f and f.is_own:
        given["matrix"] = [[_returned(f, verify.dot(a, b)) for b in X] for a in X]
        given["at_one"] = _returned(f, Fraction(1))
    return given | verify.conclusions(given)


def ratio_in(certificate: Record) -> Fraction:
    return Fraction(certificate["ceiling"]) / Fraction(certificate["claimed"])


def refutes(certificate: Record) -> bool:
    return ratio_in(certificate) < CLEARLY


def as_text(certificate: Record) -> str:
    """JSON, with a vector on each line. It is checked as a reader will find it."""
    text = json.dumps(certificate, indent=1)
    text = re.sub(r'\[\s+("[-\d/",\s]+")\s+\]', lambda row: f"[{' '.join(row[1].split())}]", text)
    verify.check(json.loads(text))
    return text + "\n"


def _texts(numbers: Iterable[Fraction]) -> list[str]:
    return [str(number) for number in numbers]


def _masses(example: Example) -> list[Fraction]:
    """The heaviest point of each class takes what is left of the class's mass."""
    p, positive = [exact(mass) for mass in example.p], exact(example.positive_mass)
    for label, total in [(1, positive), (-1, 1 - positive)]:
        members = np.flatnonzero(example.y == label)
        p[max(members, key=p.__getitem__)] += total - sum(p[i] for i in members)
    return p


def _returned(f: Transform, product: Fraction) -> str:
    """What a user's function gives for this entry alone."""
    return str(Fraction(f(np.full((1, 1), float(product))).item()))
